"""The HTTP API: `POST /v1/VERB` with a JSON object, on loopback, behind a token that only the owner can read."""

import contextlib
import hmac
import json
import logging
import os
import secrets
from collections.abc import AsyncIterator

from aiohttp import web

from crofter.core.errors import CrofterError, UsageError
from crofter.operator.service import Operator

LARGEST_REQUEST = 64 * 1024


@contextlib.asynccontextmanager
async def serve_api(operator: Operator) -> AsyncIterator[None]:
    token = secrets.token_urlsafe(32)
    operator.bot.secrets.add(token)

    async def handle(request: web.Request) -> web.Response:
        offered = request.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(offered, f"Bearer {token}".encode()):
            return _error(401, "Send the token from state/control.json as `Authorization: Bearer TOKEN`.")
        try:
            params = _parse(await request.read())
            return web.json_response(await operator.perform(request.match_info["verb"], params))
        except CrofterError as error:
            return _error(400 if isinstance(error, UsageError) else 409, operator.bot.secrets.hide(str(error)))
        except web.HTTPRequestEntityTooLarge:
            return _error(413, f"The request is larger than {LARGEST_REQUEST // 1024} KB; shorten it.")
        except Exception as error:
            logging.getLogger(__name__).exception("The verb %s failed", request.match_info["verb"])
            return _error(500, f"Crofter hit a bug ({type(error).__name__}); state/crofter.log has the details.")

    app = web.Application(client_max_size=LARGEST_REQUEST)
    app.router.add_post("/v1/{verb}", handle)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    control_file = operator.bot.home.control_file
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        staged = control_file.with_suffix(".new")
        staged.unlink(missing_ok=True)
        with os.fdopen(os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            json.dump({"port": runner.addresses[0][1], "token": token, "pid": os.getpid()}, file)
        staged.replace(control_file)
        yield
    finally:
        control_file.unlink(missing_ok=True)
        await runner.cleanup()


def _parse(body: bytes) -> dict[str, object]:
    try:
        # NaN is not JSON, and would make the journal unreadable to other programs.
        params = json.loads(body or b"{}", parse_constant=str)
    except (ValueError, RecursionError):
        params = None
    if not isinstance(params, dict):
        raise UsageError("The request's body must be a JSON object.")
    return params


def _error(status: int, sentence: str) -> web.Response:
    return web.json_response({"error": sentence}, status=status)
