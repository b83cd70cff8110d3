"""Pull requests on GitHub, Gitea and Forgejo. Their APIs agree except where a comment here says otherwise."""

import contextlib
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.proxies import UnusableProxy, by_way_of, http_proxy
from crofter.core.values import Json
from crofter.learning.review.address import RemoteAddress

T = TypeVar("T")

REQUEST_WALL_SECONDS = 30
PAGE = 50
MOST_PAGES = 20
OWN_MARK = "<!-- crofter -->"
"""Begins the bot's comments, since its token may well be a reviewer's."""
_REMEDIES = {
    401: "check SKILLS_REMOTE_TOKEN",
    403: "let the token write contents and pull requests, or wait if it is over a rate limit",
    404: "check SKILLS_REMOTE, SKILLS_REMOTE_API, and that the token may see the repository",
}


class NotYet(CrofterError):
    """A refusal that may pass."""


@dataclass(frozen=True)
class Pull:
    number: int
    url: str
    state: Literal["open", "merged", "closed"]
    branch: str
    """Empty for a fork's, which anyone may name as they like."""
    updated: str


@dataclass(frozen=True)
class Comment:
    id: str
    author: str
    text: str


class Forge:
    def __init__(self, address: RemoteAddress) -> None:
        self._address = address

    async def open_pulls(self) -> list[Pull]:
        # Gitea ignores `head=`, so there is no asking for one branch's.
        return [_pull(each) for each in await self._pages("pulls", state="open")]

    async def pull(self, number: int) -> Pull:
        try:
            return _pull(await self._call("GET", f"pulls/{number}"))
        except NotYet:
            # Gitea lets an owner delete one.
            return Pull(number, "the forge", "closed", "", "")

    async def open(self, branch: str, base: str, title: str, body: str) -> Pull:
        return _pull(await self._call("POST", "pulls", {"head": branch, "base": base, "title": title, "body": body}))

    async def describe(self, number: int, body: str) -> None:
        await self._call("PATCH", f"pulls/{number}", {"body": body})

    async def close(self, number: int) -> None:
        await self._call("PATCH", f"pulls/{number}", {"state": "closed"})

    async def say(self, number: int, text: str) -> None:
        await self._call("POST", f"issues/{number}/comments", {"body": f"{OWN_MARK}\n{text}"})

    async def merge(self, number: int, head: str) -> None:
        """Refused if the branch is no longer at `head`."""
        if self._address.is_github:
            await self._call("PUT", f"pulls/{number}/merge", {"merge_method": "merge", "sha": head})
        else:
            await self._call("POST", f"pulls/{number}/merge", {"Do": "merge", "head_commit_id": head})

    async def comments(self, number: int) -> list[Comment]:
        """In the thread, in reviews and on lines. A review that approves, or is not yet sent, asks for nothing."""
        found = [("comment", each) for each in await self._pages(f"issues/{number}/comments")]
        for review in await self._pages(f"pulls/{number}/reviews"):
            if review.get("state") in ("APPROVED", "PENDING", "DISMISSED") or review.get("dismissed"):
                continue
            found.append(("review", review))
            # Only Gitea counts them.
            if review.get("comments_count", 1):
                on_lines = await self._pages(f"pulls/{number}/reviews/{review['id']}/comments")
                found += [("line", each) for each in on_lines]
        with _understanding():
            return [
                Comment(f"{kind}-{each['id']}", (each["user"] or {}).get("login", ""), _with_place(each))
                for kind, each in found
                if (each["body"] or "").strip() and not each["body"].startswith(OWN_MARK)
            ]

    async def _pages(self, path: str, **query: str) -> list[Json]:
        found: list[Json] = []
        size = "per_page" if self._address.is_github else "limit"
        for page in range(1, MOST_PAGES + 1):
            items, has_more = await self._request("GET", path, None, {**query, size: str(PAGE), "page": str(page)})
            with _understanding():
                found += [dict(item, id=item["id"]) for item in items or ()]
            if not has_more:
                break
        return found

    async def _call(self, method: str, path: str, body: Json | None = None) -> Any:
        return (await self._request(method, path, body, {}))[0]

    async def _request(self, method: str, path: str, body: Json | None, query: dict[str, str]) -> tuple[Any, bool]:
        import aiohttp

        headers = {"Authorization": f"token {self._address.token}", "Accept": "application/json"}
        timeout, url = aiohttp.ClientTimeout(total=REQUEST_WALL_SECONDS), f"{self._address.api}/{path}"
        try:
            async with (
                aiohttp.ClientSession(timeout=timeout) as session,
                # aiohttp would show the session's own headers to the proxy, token and all.
                session.request(
                    method, url, json=body, params=query, headers=headers, proxy=http_proxy(url)
                ) as response,
            ):
                if not response.ok:
                    said = " ".join((await response.text(errors="replace")).split())[:200]
                    remedy = f"; {_REMEDIES[response.status]}" if response.status in _REMEDIES else ""
                    kind = NotYet if response.status in (404, 405) else CrofterError
                    raise kind(f"The forge answered {response.status} to {method} {path} ({said}){remedy}.")
                with _understanding():
                    return await response.json(content_type=None), "next" in response.links
        except UnusableProxy as error:
            raise CrofterError(f"The forge cannot be reached: {error}.") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            cause = f"{str(error) or 'it does not answer'}{by_way_of(url)}"
            raise CrofterError(f"The forge cannot be reached ({cause}).") from None


async def patiently(ask: Callable[[], Awaitable[T]]) -> T:
    """After a push, a forge refuses for a moment while it takes the branch in."""
    for seconds in (0.5, 1, 2, 4):
        with contextlib.suppress(NotYet):
            return await ask()
        await Clock().sleep(seconds)
    return await ask()


@contextlib.contextmanager
def _understanding() -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError, AttributeError):
        raise CrofterError("The forge's answer is not GitHub's or Gitea's; check SKILLS_REMOTE_API.") from None


def _pull(data: Json) -> Pull:
    with _understanding():
        is_ours = (data["head"].get("repo") or {}).get("id") == data["base"]["repo"]["id"]
        # GitHub's lists have no `merged`.
        state: Any = "merged" if data.get("merged_at") else data["state"]
        branch = data["head"]["ref"] if is_ours else ""
        return Pull(int(data["number"]), data["html_url"], state, branch, data["updated_at"])


def _with_place(comment: Json) -> str:
    text = str(comment["body"]).strip()
    if not comment.get("path"):
        return text
    last_line = (comment.get("diff_hunk") or "").rpartition("\n")[2][1:].strip()
    return f"On `{last_line}` in {comment['path']}: {text}"
