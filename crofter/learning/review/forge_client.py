"""Requests to a forge's API, made as GitHub's documentation asks: conditional, spaced, and none while over a limit."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import Any, TypeVar

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.proxies import UnusableProxy, http_proxy, via_proxy
from crofter.core.values import Json
from crofter.learning.review.address import RemoteAddress

T = TypeVar("T")

REQUEST_WALL_SECONDS = 30
MOST_PAGES = 20
MOST_REMEMBERED = 2000
SECONDS_BETWEEN_WRITES = 1.0
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 60, 3600
_REMEDIES = {
    401: "check SKILLS_REMOTE_TOKEN",
    403: "let the token write contents and pull requests",
    404: "check SKILLS_REMOTE, SKILLS_REMOTE_API, and that the token may see the repository",
}


class Refused(CrofterError):
    def __init__(self, request: str, status: int, said: str) -> None:
        remedy = f"; {_REMEDIES[status]}" if status in _REMEDIES else ""
        super().__init__(f"The forge answered {status} to {request} ({said}){remedy}.")
        self.status, self.said = status, said


class ForgeClient:
    def __init__(self, address: RemoteAddress) -> None:
        self.is_near_limit = False
        """Whether little is left of the hour's requests, which the token's owner needs too."""
        self._address = address
        self._remembered: dict[str, tuple[str, Any, bool]] = {}
        """For each path its ETag, what was made of the answer, and whether a page follows."""
        self._paused_until = self._last_write = 0.0
        self._pause = FIRST_PAUSE_SECONDS

    async def get(self, path: str, parse: Callable[[Any], T]) -> T:
        return (await self._get(path, parse))[0]

    async def pages(self, path: str, parse: Callable[[Json], T]) -> list[T]:
        name, size = ("per_page", 100) if self._address.is_github else ("limit", 50)
        found: list[T] = []
        for page in range(1, MOST_PAGES + 1):
            paged = f"{path}{'&' if '?' in path else '?'}{name}={size}&page={page}"
            items, has_more = await self._get(paged, lambda items: [parse(item) for item in items or ()])
            found += items
            # A full page keeps its ETag when another is added after it.
            if not (has_more or (self._address.is_github and len(items) == size)):
                break
        return found

    async def send(self, method: str, path: str, body: Json) -> Any:
        if self._address.is_github:
            await Clock().sleep(self._last_write + SECONDS_BETWEEN_WRITES - time.monotonic())
        try:
            return (await self._request(method, path, body, {}))[1]
        finally:
            self._last_write = time.monotonic()

    async def _get(self, path: str, parse: Callable[[Any], T]) -> tuple[T, bool]:
        """A 304 does not count against GitHub's limit."""
        known = self._remembered.pop(path, None)
        response, data = await self._request("GET", path, None, {"If-None-Match": known[0]} if known else {})
        if not (known and response.status == 304):
            with parsing_reply():
                known = response.headers.get("ETag", ""), parse(data), "next" in response.links
        if known[0]:
            self._remembered[path] = known
            if len(self._remembered) > MOST_REMEMBERED:
                del self._remembered[next(iter(self._remembered))]
        return known[1], known[2]

    async def _request(self, method: str, path: str, body: Json | None, headers: dict[str, str]) -> tuple[Any, Any]:
        import aiohttp

        self._check_limit()
        headers = {**headers, "Authorization": f"token {self._address.token}", "Accept": "application/json"}
        timeout, url = aiohttp.ClientTimeout(total=REQUEST_WALL_SECONDS), f"{self._address.api}/{path}".rstrip("/")
        try:
            async with (
                aiohttp.ClientSession(timeout=timeout) as session,
                # aiohttp would show the session's own headers to the proxy, token and all.
                session.request(method, url, json=body, headers=headers, proxy=http_proxy(url)) as response,
            ):
                said = "" if response.ok else " ".join((await response.text(errors="replace")).split())[:200]
                self._note_limit(response.status, response.headers, said)
                if not response.ok:
                    self._check_limit()
                    raise Refused(f"{method} {path.partition('?')[0] or 'the repository'}", response.status, said)
                with parsing_reply():
                    return response, await response.json(content_type=None)
        except UnusableProxy as error:
            raise CrofterError(f"The forge cannot be reached: {error}.") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            cause = f"{str(error) or 'it does not answer'}{via_proxy(url)}"
            raise CrofterError(f"The forge cannot be reached ({cause}).") from None

    def _note_limit(self, status: int, headers: Mapping[str, str], said: str) -> None:
        limit, left, reset = (_number(headers.get(f"x-ratelimit-{key}")) for key in ("limit", "remaining", "reset"))
        self.is_near_limit = limit is not None and left is not None and left < limit / 5
        now = time.time()
        wait: float | None = _number(headers.get("retry-after")) if status >= 400 else None
        if wait is None and left == 0 and reset:
            wait = reset - now
        elif wait is None and (status == 429 or (status == 403 and "rate limit" in said.lower())):
            wait, self._pause = self._pause, 2 * self._pause
        elif status < 400:
            self._pause = FIRST_PAUSE_SECONDS
        if wait is not None:
            self._paused_until = now + min(wait, LONGEST_PAUSE_SECONDS)

    def _check_limit(self) -> None:
        if time.time() < self._paused_until:
            until = datetime.fromtimestamp(self._paused_until).astimezone()
            raise CrofterError(f"The forge's rate limit is reached, so nothing is asked of it until {until:%H:%M:%S}.")


@contextlib.contextmanager
def parsing_reply() -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError, AttributeError):
        raise CrofterError("The forge's answer is not GitHub's or Gitea's; check SKILLS_REMOTE_API.") from None


def _number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() else None
