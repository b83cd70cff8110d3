"""What the bot remembers of each skill's latest pull request, and which comments there wait for an answer."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from operator import itemgetter
from pathlib import Path
from typing import Any

from crofter.core.listeners import Listeners
from crofter.core.values import Event
from crofter.learning.evidence.runs import Run
from crofter.learning.review.forge import OWN_MARK, Comment, Forge, Pull
from crofter.store.table import Table

MOST_STALE_LINES = 2000
CHANGED_A_PASS = 5


@dataclass(frozen=True)
class Reply:
    text: str
    """In Markdown, with all that a model or a player wrote already escaped."""
    runs: list[Run] = field(default_factory=list)


@dataclass(frozen=True)
class Tracked:
    skill: str
    state: str = "open"
    number: int = 0
    """0 until a pull request is opened for the branch."""
    url: str | None = None
    revision: str = ""
    """Of the skill as last seen on the remote."""
    head: str = ""
    """The branch's commit there, as last read or pushed."""
    shown: str = ""
    """Stands for the evidence that the branch holds."""
    described: str = ""
    """Stands for the evidence that the description shows."""
    pictures: dict[str, str] = field(default_factory=dict)
    """For each picture that is shown, the commit on the remote that holds it."""
    updated: str = ""
    """When the pull request had last changed, as its comments were read."""
    heard: list[str] = field(default_factory=list)
    """The keys of the reviewers' comments that have been read. An earlier release kept their ids."""
    asked: list[str] = field(default_factory=list)
    """The keys of those that wait for an answer. An earlier release kept their words."""
    edit: str = ""
    """The revision that a reviewer committed, until it has been rehearsed."""
    edit_changes: list[str] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    """Those that wait to be posted."""
    said: list[str] = field(default_factory=list)
    """The ids of the bot's own comments, since anyone can copy their mark."""
    told_of_delay: bool = False
    """Whether the reviewers know that their comments wait for a model."""


class Tracking:
    def __init__(self, path: Path, remote: str) -> None:
        self.listeners = Listeners()
        self.revising: set[str] = set()
        """The skills whose revision has begun and is not yet told of. Such a draft ends with its pull request."""
        self._table = Table(path, Tracked, itemgetter("remote", "skill"), most_stale=MOST_STALE_LINES)
        self._remote = remote

    def __getitem__(self, name: str) -> Tracked:
        return self._table[self._remote, name]

    def get(self, name: str) -> Tracked | None:
        return self._table.get((self._remote, name))

    def all(self) -> list[Tracked]:
        return [each for (remote, _), each in self._table.items() if remote == self._remote]

    def open(self) -> list[Tracked]:
        return [each for each in self.all() if each.state == "open"]

    def put(self, tracked: Tracked, *, sync: bool = True) -> Tracked:
        """What the forge would show again after a power cut needs no `sync`."""
        if tracked != self.get(tracked.skill):
            line = {"remote": self._remote, **asdict(tracked)}
            self._table.put(line) if sync else self._table.note(line, sync=False)
            self.listeners.tell(Event("changed"))
        return tracked

    def change(self, name: str, *, sync: bool = True, **fields: Any) -> Tracked:
        return self.put(replace(self[name], **fields), sync=sync)

    def end(self, name: str, state: str) -> None:
        self.change(name, state=state, asked=[], edit="", replies=[], pictures={})


class Threads:
    """Reads the comments on open pull requests, at a cost that does not grow with their number."""

    def __init__(self, forge: Forge, tracking: Tracking, reviewers: Iterable[str]) -> None:
        self._forge = forge
        self._tracking = tracking
        self._reviewers = {name.lower().removeprefix("@") for name in reviewers}
        self._turns = count(1)
        self._last_read: dict[int, int] = {}
        self._just_changed: set[int] = set()

    async def read(self, name: str) -> list[Comment]:
        """What the listed reviewers and the bot have said. What is new or edited is noted as waiting for an answer."""
        if not self._reviewers:
            return []
        number = self._tracking[name].number
        comments = await self._forge.comments(number)
        tracked, self._last_read[number] = self._tracking[name], next(self._turns)
        if (tracked.number, tracked.state) != (number, "open"):
            return []
        theirs = [each for each in comments if each.author.lower() in self._reviewers]
        theirs = [each for each in theirs if not each.text.startswith(OWN_MARK)]
        new = [each.key for each in theirs if not {each.key, each.id} & {*tracked.heard}]
        # One that was edited or deleted meanwhile waits no longer.
        kept = [each.key for each in theirs if {each.key, each.words} & {*tracked.asked}]
        self._tracking.change(name, heard=[*tracked.heard, *new], asked=[*kept, *new])
        return [each for each in comments if each in theirs or each.id in tracked.said]

    async def poll(self, pulls: Mapping[int, Pull]) -> None:
        if not self._reviewers:
            return
        threads = [each for each in self._tracking.open() if each.number in pulls]
        changed = [each for each in threads if each.updated != pulls[each.number].updated]
        changed = sorted(changed, key=lambda each: pulls[each.number].updated, reverse=True)[:CHANGED_A_PASS]
        for tracked in [*changed, *self._unsure([each for each in threads if each not in changed])]:
            await self.read(tracked.skill)
            self._tracking.change(tracked.skill, updated=pulls[tracked.number].updated, sync=False)
        self._just_changed = {each.number for each in changed}

    def _unsure(self, unchanged: list[Tracked]) -> list[Tracked]:
        """A forge's times miss a second comment within one second, and may miss an edit."""
        if self._forge.is_near_limit:
            return []
        again = [each for each in unchanged if each.number in self._just_changed]
        in_turn = [each for each in unchanged if each not in again]
        in_turn.sort(key=lambda each: self._last_read.get(each.number, 0))
        talked_on, quiet = ([each for each in in_turn if bool(each.heard) is was] for was in (True, False))
        return [*again, *talked_on[:1], *quiet[:1]]
