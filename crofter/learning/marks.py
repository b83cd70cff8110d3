"""Marks on versions of skills, such as `approved`: the part of a status that neither git nor the runs can tell."""

from collections import defaultdict
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal

from crofter.core.clock import Clock
from crofter.core.values import Json
from crofter.learning.files.skill import Skill
from crofter.store.table import Table

Mark = Literal[
    "active",
    "announced",
    "approved",
    "demoted",
    "drafted_again",
    "faulty",
    "merged",
    "rechecked",
    "rejected",
    "repaired",
    "retired",
    "rolled_back",
    "shown",
    "undone",
]
# These belong to all that a reviewer reads. Turning down new words must not touch the code that they describe.
_OF_A_REVISION = ("announced", "approved", "drafted_again", "rejected")


class Marks:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._table: Table[tuple[str, str, str], Json] = Table(
            path,
            lambda line: line,
            itemgetter("mark", "skill", "version"),
            gone=lambda line: line.get("lifted"),
            newest_last=True,
            clock=clock,
            vital="a decision about a skill",
        )

    def get(self, mark: Mark, skill: Skill) -> Json | None:
        return self.find(mark, skill.name, _version(mark, skill))

    def find(self, mark: Mark, name: str, version: str) -> Json | None:
        return self._table.get((mark, name, version))

    def all(self, mark: Mark, name: str) -> list[Json]:
        """Of every version, the latest last."""
        return [
            record for version in self._versions.get((mark, name), ()) if (record := self.find(mark, name, version))
        ]

    def set(self, mark: Mark, skill: Skill, **details: Any) -> None:
        """On disk when it returns."""
        self._table.put(self._listed(mark, skill.name, _version(mark, skill), details))

    def note(self, mark: Mark, name: str, version: str, *, sync: bool = False, **details: Any) -> None:
        """For what has happened already. It counts at once, and on a full disk is written later."""
        self._table.note(self._listed(mark, name, version, details), sync=sync)

    def remove(self, record: Json | None) -> None:
        if record:
            self._table.put({**{key: record[key] for key in ("mark", "skill", "version")}, "lifted": True})

    def _listed(self, mark: Mark, name: str, version: str, details: Json) -> Json:
        versions = self._versions[mark, name]
        versions[:] = [*(each for each in versions if each != version), version]
        return {"mark": mark, "skill": name, "version": version, **details}

    @cached_property
    def _versions(self) -> dict[tuple[str, str], list[str]]:
        found = defaultdict(list)
        for mark, name, version in self._table:
            found[mark, name].append(version)
        return found


def _version(mark: Mark, skill: Skill) -> str:
    return skill.revision if mark in _OF_A_REVISION else skill.digest
