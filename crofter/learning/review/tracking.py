"""What the bot remembers of each skill's latest pull request. A later line replaces an earlier one."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from crofter.store import lines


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
        self._path = path
        self._remote = remote
        self._by_skill = {
            record["skill"]: Tracked(**{key: record[key] for key in Tracked.__dataclass_fields__})
            for record in lines.read(path)
            if record["remote"] == remote
        }

    def get(self, name: str) -> Tracked | None:
        return self._by_skill.get(name)

    def open(self) -> list[Tracked]:
        return [each for each in self._by_skill.values() if each.state == "open"]

    def put(self, tracked: Tracked) -> Tracked:
        if tracked != self.get(tracked.skill):
            lines.append(self._path, {"remote": self._remote, **asdict(tracked)})
            self._by_skill[tracked.skill] = tracked
        return tracked

    def change(self, name: str, **fields: Any) -> Tracked:
        return self.put(replace(self._by_skill[name], **fields))
