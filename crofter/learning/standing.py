"""What has been decided about versions of skills: the part of a status that neither git nor the runs can tell."""

from collections import defaultdict
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Literal

from crofter.core.clock import Clock
from crofter.core.values import Json
from crofter.learning.skill import Skill
from crofter.store.table import Table

Mark = Literal["active", "demoted", "repaired", "announced", "rejected", "retired", "rolled_back"]


class Standing:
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
        return self._table.get((mark, skill.name, _version(mark, skill)))

    def all(self, mark: Mark, name: str) -> list[Json]:
        """Of every version, the latest last."""
        return list(self._by_skill.get((mark, name), ()))

    def set(self, mark: Mark, skill: Skill, **details: str) -> None:
        self._append({"mark": mark, "skill": skill.name, "version": _version(mark, skill), **details})

    def lift(self, record: Json | None) -> None:
        if record:
            self._append({**{key: record[key] for key in ("mark", "skill", "version")}, "lifted": True})

    def _append(self, record: Json) -> None:
        self._table.put(record)
        vars(self).pop("_by_skill", None)

    @cached_property
    def _by_skill(self) -> dict[tuple[str, str], list[Json]]:
        found = defaultdict(list)
        for (mark, name, _), record in self._table.items():
            found[mark, name].append(record)
        return found


def _version(mark: Mark, skill: Skill) -> str:
    # Turning down new words must not touch the code that they describe.
    return skill.revision if mark in ("announced", "rejected") else skill.digest
