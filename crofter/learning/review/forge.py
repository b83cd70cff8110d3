"""Pull requests on GitHub, Gitea and Forgejo. Their APIs agree except where a comment here says otherwise."""

import hashlib
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeVar
from urllib.parse import quote

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.values import Json
from crofter.learning.review.address import RemoteAddress
from crofter.learning.review.forge_client import ForgeClient, Refused, parsing_reply

T = TypeVar("T")

OWN_MARK = "<!-- crofter -->"
"""Begins the bot's comments, since its token may well be a reviewer's."""
# Each style of merging, with the repository's setting that allows it.
_GITHUB_STYLES = {"merge": "allow_merge_commit", "squash": "allow_squash_merge", "rebase": "allow_rebase_merge"}
_GITEA_STYLES = {
    "merge": "allow_merge_commits",
    "squash": "allow_squash_merge",
    "rebase": "allow_rebase",
    "rebase-merge": "allow_rebase_explicit",
    "fast-forward-only": "allow_fast_forward_only_merge",
}
_OTHER_STYLE = re.compile(r"merge (commits|method|style)|merges are not allowed|be rebased", re.IGNORECASE)
_TEMPORARY = re.compile(r"try again|not mergeable|was modified|out of date", re.IGNORECASE)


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
    place: str
    """The line that it is on, if any."""
    url: str
    written: str
    verdict: str
    """Of a review, in the forge's word."""
    review: str
    """The id of the review that a comment on a line belongs to."""

    @property
    def key(self) -> str:
        """Changes when it is edited."""
        return f"{self.id}@{hashlib.sha256(self.text.encode(errors='replace')).hexdigest()[:8]}"

    @property
    def words(self) -> str:
        return f"On {self.place}: {self.text}" if self.place else self.text


class Forge:
    def __init__(self, address: RemoteAddress) -> None:
        self.client = ForgeClient(address)
        self._is_github = address.is_github
        self._site = ""

    @property
    def is_near_limit(self) -> bool:
        return self.client.is_near_limit

    async def open_pulls(self) -> list[Pull]:
        # Gitea ignores `head=`, so there is no asking for one branch's.
        return await self.client.pages("pulls?state=open", _pull)

    async def pull(self, number: int) -> Pull:
        try:
            return await self.client.get(f"pulls/{number}", _pull)
        except Refused as refusal:
            if refusal.status != 404:
                raise
            # Gitea lets an owner delete one.
            return Pull(number, "the forge", "closed", "", "")

    async def open(self, branch: str, base: str, title: str, body: str) -> Pull:
        wanted = {"head": branch, "base": base, "title": title, "body": body}
        return _pull(await self.client.send("POST", "pulls", wanted))

    async def describe(self, number: int, body: str) -> None:
        await self.client.send("PATCH", f"pulls/{number}", {"body": body})

    async def close(self, number: int) -> None:
        await self.client.send("PATCH", f"pulls/{number}", {"state": "closed"})

    async def say(self, number: int, text: str) -> str:
        """Returns the comment's id."""
        said = await self.client.send("POST", f"issues/{number}/comments", {"body": f"{OWN_MARK}\n{text}"})
        with parsing_reply():
            return _comment("comment", said).id

    async def picture_url(self, commit: str, file: str) -> str:
        """A reader's own sign-in opens it, so it shows in a private repository too."""
        if self._is_github:
            return f"../blob/{commit}/{quote(file)}?raw=true"
        self._site = self._site or (await self.client.get("", dict)).get("html_url", "")
        return f"{self._site}/raw/commit/{commit}/{quote(file)}"

    async def merge(self, number: int, head: str) -> None:
        """In a style that the repository allows. Refused if the branch is no longer at `head`."""
        styles = self._styles(await self.client.get("", dict))
        for style in styles:
            try:
                return await with_retries(partial(self._merge, number, head, style))
            except Refused as refusal:
                # A branch's rules can forbid a style that the repository allows.
                if style == styles[-1] or not _OTHER_STYLE.search(refusal.said):
                    raise
        raise CrofterError("The repository allows no style of merging; allow one in its settings.")

    async def is_approved(self, number: int) -> bool:
        return any(review.verdict == "APPROVED" for review, _ in await self._reviews(number))

    async def comments(self, number: int) -> list[Comment]:
        """In the thread, in reviews and on lines, oldest first. None of a review that is unsent or dismissed."""
        pages, path = self.client.pages, f"pulls/{number}"
        found = await pages(f"issues/{number}/comments", partial(_comment, "comment"))
        reviews = await self._reviews(number)
        sent = {
            review.id: (review, count) for review, count in reviews if review.verdict not in ("PENDING", "DISMISSED")
        }
        found += [review for review, _ in sent.values()]
        if not self._is_github:
            # Gitea lists the comments on lines only review by review, but says which have any.
            for review in (review.id.removeprefix("review-") for review, count in sent.values() if count):
                found += await pages(f"{path}/reviews/{review}/comments", partial(_comment, "line"))
        elif sent:
            on_lines = await pages(f"{path}/comments", partial(_comment, "line"))
            found += [each for each in on_lines if each.review in sent]
        return sorted((each for each in found if each.text), key=lambda each: each.written)

    async def _reviews(self, number: int) -> list[tuple[Comment, int | None]]:
        path = f"pulls/{number}/reviews"
        return await self.client.pages(path, lambda each: (_comment("review", each), each.get("comments_count")))

    def _styles(self, repository: Json) -> list[str]:
        """The repository's own default first. GitHub leaves the settings out for a token with few rights."""
        known = _GITHUB_STYLES if self._is_github else _GITEA_STYLES
        allowed = [style for style, setting in known.items() if repository.get(setting, self._is_github)]
        return sorted(allowed, key=lambda style: style != repository.get("default_merge_style"))

    async def _merge(self, number: int, head: str, style: str) -> None:
        if self._is_github:
            # Left to itself GitHub may copy the description there, where a player's "closes #1" would close an issue.
            wanted = {"merge_method": style, "sha": head, "commit_message": "Approved in the bot's home."}
            await self.client.send("PUT", f"pulls/{number}/merge", wanted)
        else:
            await self.client.send("POST", f"pulls/{number}/merge", {"Do": style, "head_commit_id": head})


async def with_retries(ask: Callable[[], Awaitable[T]]) -> T:
    """After a push, a forge refuses for a moment while it takes the branch in."""
    for seconds in (0.5, 1, 2, 4):
        try:
            return await ask()
        except Refused as refusal:
            if refusal.status != 404 and not _TEMPORARY.search(refusal.said):
                raise
        await Clock().sleep(seconds)
    return await ask()


def _pull(data: Json) -> Pull:
    with parsing_reply():
        is_ours = (data["head"].get("repo") or {}).get("id") == data["base"]["repo"]["id"]
        # GitHub's lists have no `merged`.
        state: Any = "merged" if data.get("merged_at") else data["state"]
        branch = data["head"]["ref"] if is_ours else ""
        return Pull(int(data["number"]), data["html_url"], state, branch, data["updated_at"])


def _comment(kind: str, data: Json) -> Comment:
    last_line = (data.get("diff_hunk") or "").rpartition("\n")[2][1:].strip()
    return Comment(
        id=f"{kind}-{data['id']}",
        author=(data["user"] or {}).get("login", ""),
        text=(data["body"] or "").strip(),
        place=f"`{last_line}` in {data['path']}" if data.get("path") else "",
        url=data.get("html_url") or "",
        written=data.get("submitted_at") or data.get("created_at") or "",
        verdict="DISMISSED" if data.get("dismissed") else data.get("state") or "",
        review=f"review-{data.get('pull_request_review_id')}",
    )
