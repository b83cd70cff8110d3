"""What the bot remembers of each skill's latest pull request. A later line replaces an earlier one."""

from dataclasses import asdict, dataclass, field, replace
from operator import itemgetter
from pathlib import Path
from typing import Any

from crofter.store.table import Table


@dataclass(frozen=True)
class Tracked:
    skill: str
    state: str = "open"
    number: int = 0
    """0 until a pull request is opened for the branch."""
    url: str | None = None
    revision: str = ""
    """Of the skill as last seen on the remote."""
    shown: str = ""
    """Stands for the evidence that the pull request shows."""
    heard: list[str] = field(default_factory=list)
    """The ids of the reviewers' comments that have been read."""
    asked: list[str] = field(default_factory=list)
    """Comments that wait for a new draft."""


class Tracking:
    def __init__(self, path: Path, remote: str) -> None:
        self._table = Table(path, Tracked, itemgetter("remote", "skill"))
        self._remote = remote

    def get(self, name: str) -> Tracked | None:
        return self._table.get((self._remote, name))

    def open(self) -> list[Tracked]:
        return [each for (remote, _), each in self._table.items() if remote == self._remote and each.state == "open"]

    def put(self, tracked: Tracked) -> Tracked:
        if tracked != self.get(tracked.skill):
            self._table.put({"remote": self._remote, **asdict(tracked)})
        return tracked

    def change(self, name: str, **fields: Any) -> Tracked:
        return self.put(replace(self._table[self._remote, name], **fields))
