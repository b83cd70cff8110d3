"""What has been decided about versions of skills: the part of a status that neither git nor the runs can tell."""

from collections import defaultdict
from pathlib import Path
from typing import Literal

from crofter.core.clock import Clock
from crofter.core.values import Json
from crofter.learning.skill import Skill
from crofter.store import lines

Mark = Literal["active", "demoted", "repaired", "announced", "rejected", "retired", "rolled_back"]


class Standing:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._path = path
        self._clock = clock
        self._marks: defaultdict[tuple[str, str], dict[str, Json]] = defaultdict(dict)
        for record in lines.read(path):
            self._apply(record)

    def get(self, mark: Mark, skill: Skill) -> Json | None:
        return self._marks.get((mark, skill.name), {}).get(_version(mark, skill))

    def all(self, mark: Mark, name: str) -> list[Json]:
        """Of every version, the latest last."""
        return list(self._marks.get((mark, name), {}).values())

    def set(self, mark: Mark, skill: Skill, **details: str) -> None:
        self._append({"mark": mark, "skill": skill.name, "version": _version(mark, skill), **details})

    def lift(self, record: Json | None) -> None:
        if record:
            self._append({**{key: record[key] for key in ("mark", "skill", "version")}, "lifted": True})

    def _append(self, record: Json) -> None:
        record = {"ts": self._clock.stamp(), **record}
        lines.append(self._path, record)
        self._apply(record)

    def _apply(self, record: Json) -> None:
        versions = self._marks[record["mark"], record["skill"]]
        versions.pop(record["version"], None)
        if not record.get("lifted"):
            versions[record["version"]] = record


def _version(mark: Mark, skill: Skill) -> str:
    # Turning down new words must not touch the code that they describe.
    return skill.revision if mark in ("announced", "rejected") else skill.digest
