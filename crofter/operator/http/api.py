"""The HTTP API: `POST /v1/VERB` with a JSON object, on loopback, behind a token that only the owner can read."""

import asyncio
import contextlib
import hmac
import json
import logging
import os
import secrets
import socket
from collections.abc import AsyncIterator, Callable, Iterable
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from crofter.core.clock import Clock, RateLimit
from crofter.core.errors import CrofterError, UsageError
from crofter.core.values import Event
from crofter.operator.http import limits
from crofter.operator.http.client import SURFACE_HEADER, parse_params
from crofter.operator.service import Operator, tell_failure
from crofter.operator.verb import Actor
from crofter.store import disk

MOST_UNREAD_EVENTS = 1000
KEEP_ALIVE_SECONDS = 15
_LAST_ANSWERS_SECONDS = 0.2
SURFACES = ("api", "cli", "terminal", "page", "pi", "mcp")
_LOOPBACK = ("127.0.0.1", "localhost", "::1")

OPERATOR = web.AppKey("operator", Operator)
TOKEN = web.AppKey("token", str)
RATE = web.AppKey("rate", RateLimit)
WALL_CLOCK = web.AppKey("wall_clock", Clock)
ANSWERING = web.AppKey("answering", set[asyncio.Task[object]])

Mount = Callable[[web.Application], None]
"""Adds routes. Those under /v1/ need the token; all have Host and Origin checked."""


@contextlib.asynccontextmanager
async def serve_api(operator: Operator, mounts: Iterable[Mount] = ()) -> AsyncIterator[None]:
    app = web.Application(middlewares=[_track, _admit, _explain_errors])
    app[ANSWERING] = set()
    app.on_shutdown.append(_end_requests)
    app[OPERATOR], app[TOKEN] = operator, secrets.token_urlsafe(32)
    app[RATE], app[WALL_CLOCK] = RateLimit(limits.MOST_REQUESTS, limits.REQUEST_SECONDS), Clock()
    operator.keep_secret(app[TOKEN])
    app.add_routes(ROUTES)
    for mount in mounts:
        mount(app)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=_LAST_ANSWERS_SECONDS)
    await runner.setup()
    control_file = operator.bot.home.control_file
    try:
        await web.SockSite(runner, _bind(operator)).start()
        control = {"port": runner.addresses[0][1], "token": app[TOKEN], "pid": os.getpid(), "v": disk.FORMAT}
        control["home"] = operator.bot.home.identity
        disk.replace(control_file, json.dumps(control).encode(), sync=False)
        yield
    finally:
        control_file.unlink(missing_ok=True)
        await runner.cleanup()


def _bind(operator: Operator) -> socket.socket:
    """On API_PORT; failing that on a free port, so that the commands still find the bot."""
    if port := operator.services.settings.api_port:
        try:
            return socket.create_server(("127.0.0.1", port))
        except OSError as error:
            cause = os.strerror(error.errno or 0)
            tell_failure(operator, "API", f"API_PORT {port} cannot be used ({cause}), so a free one is; set another.")
    return socket.create_server(("127.0.0.1", 0))


@web.middleware
async def _track(request: web.Request, handler: Handler) -> web.StreamResponse:
    if task := asyncio.current_task():
        request.app[ANSWERING].add(task)
        task.add_done_callback(request.app[ANSWERING].discard)
    return await handler(request)


async def _end_requests(app: web.Application) -> None:
    """Left to aiohttp, a request that ends just as the wait for it does raises InvalidStateError."""
    if app[ANSWERING]:
        _, late = await asyncio.wait(app[ANSWERING], timeout=_LAST_ANSWERS_SECONDS)
        for task in late:
            task.cancel()
        if late:
            await asyncio.wait(late, timeout=_LAST_ANSWERS_SECONDS)


@web.middleware
async def _admit(request: web.Request, handler: Handler) -> web.StreamResponse:
    # A page elsewhere can aim a browser at loopback, even under a name of its own, but cannot forge these two.
    host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
    proxies = request.app[OPERATOR].services.settings.api_hosts
    if _hostname(host) not in (*_LOOPBACK, *filter(None, map(_hostname, proxies))):
        return _error(403, "The Host header must be 127.0.0.1, localhost, or a name in API_HOSTS.")
    if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        return _error(403, "Requests from other sites are refused.")
    offered = request.headers.get("Authorization", "").encode(errors="replace")
    if request.path.startswith("/v1/") and not hmac.compare_digest(offered, f"Bearer {request.app[TOKEN]}".encode()):
        return _error(401, "Send the token from state/control.json as `Authorization: Bearer TOKEN`.")
    # Only what bears the token counts, so that no other program can shut the owner out.
    if request.path.startswith("/v1/") and not request.app[RATE].allows(request.app[WALL_CLOCK].monotonic()):
        response = _error(429, limits.TOO_MANY)
        response.headers["Retry-After"] = str(limits.REQUEST_SECONDS)
        return response
    return await handler(request)


def _hostname(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


@web.middleware
async def _explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except CrofterError as error:
        return _error(400 if isinstance(error, UsageError) else 409, request.app[OPERATOR].bot.secrets.hide(str(error)))
    except web.HTTPRequestEntityTooLarge:
        return _error(413, limits.too_large(request.match_info["verb"]))
    except web.HTTPClientError as error:
        return _error(error.status, f"{error.reason}; verbs are `POST /v1/VERB`.")
    except web.HTTPException:
        raise
    except Exception as error:
        logging.getLogger(__name__).exception("The request for %s failed", request.path)
        return _error(500, f"Crofter hit a bug ({type(error).__name__}); state/crofter.log has the details.")


def actor_of(request: web.Request) -> Actor:
    if (surface := request.headers.get(SURFACE_HEADER, "api")) not in SURFACES:
        raise UsageError(f"{SURFACE_HEADER} must be one of {', '.join(SURFACES)}.")
    return Actor(surface)


async def _health(request: web.Request) -> web.Response:
    """`ok`, `connected` and `connection`. It needs no token, so it names no server and no player.

    The status is 503 only when the bot has given up joining; see docs/running.md#watch-it.
    """
    bot = request.app[OPERATOR].bot
    ok = bot.presence.state != "stopped"
    health = {"ok": ok, "connected": bot.services.body.connected, "connection": bot.presence.state}
    return web.json_response(health, status=200 if ok else 503)


async def _perform(request: web.Request) -> web.Response:
    """The verb's result, which is what its command prints with `--json`. The body is a JSON object of parameters."""
    verb = request.match_info["verb"]
    params = parse_params(await request.clone(client_max_size=limits.largest_request(verb)).read())
    return web.json_response(await request.app[OPERATOR].perform(verb, params, actor_of(request)))


async def _stream_events(request: web.Request) -> web.StreamResponse:
    """The journal from now on, a JSON object a line, with an empty line every 15 s to show that the bot is there.

    It goes on across `join PROFILE`, marked by a record of the kind `moved`. A reader that is far behind loses the
    newer records; see docs/limits.md#the-api-and-telegram.
    """
    unread: asyncio.Queue[Event] = asyncio.Queue(MOST_UNREAD_EVENTS)

    def follow(event: Event) -> None:
        # A reader that has fallen this far behind loses records, rather than fill the bot's memory.
        with contextlib.suppress(asyncio.QueueFull):
            unread.put_nowait(event)

    response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson", "Cache-Control": "no-store"})
    with request.app[OPERATOR].listeners.during(follow), contextlib.suppress(ConnectionError):
        await response.prepare(request)
        line = ""
        while True:
            await response.write(f"{line}\n".encode())
            try:
                async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                    event = await unread.get()
                line = json.dumps({**event.data, "kind": event.kind})
            except TimeoutError:
                line = ""
    return response


def _error(status: int, sentence: str) -> web.Response:
    return web.json_response({"error": sentence}, status=status)


ROUTES = (web.post("/v1/{verb}", _perform), web.get("/v1/events", _stream_events), web.get("/health", _health))
