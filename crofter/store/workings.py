"""What the bot has left about in the world and must put right, and where its mines are."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from crofter.core.boxes import Box, Cell, cell_of
from crofter.core.clock import Clock
from crofter.core.values import Json, Position
from crofter.store import backlog, lines

Kind = Literal["scaffold", "station", "hole", "stump", "fill"]
"""Scaffolding and stations are to be taken up, a hole filled, and a stump (the soil where a tree stood) replanted.
Fill stays, and is only ground."""

MOST_MINES = 8
MOST_TRIES = 12
IN_A_MINE = 24
"""How near to a landing."""
# Past this many lines that no longer say anything, the file is written anew.
_MOST_STALE = 2000


@dataclass(frozen=True)
class Mark:
    kind: Kind
    item: str = ""


@dataclass
class Mine:
    mouth: Cell
    landings: dict[int, Cell] = field(default_factory=dict)
    """By height: the last place where it stood on its stairs or in a tunnel."""
    heading: int = 0

    def way_up(self, height: float) -> list[Cell]:
        return [*(landing for its, landing in sorted(self.landings.items()) if its > height), self.mouth]


class Workings:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._path = path
        self._clock = clock
        self._marks: dict[tuple[str, Cell], Mark] = {}
        self._mines: dict[Cell, Mine] = {}
        self._misses: Counter[tuple[str, Cell]] = Counter()
        self._lines = 0

    @cached_property
    def _loaded(self) -> "Workings":
        for record in lines.read(self._path):
            self._apply(record)
        return self

    def _compact(self) -> None:
        lines.rewrite(self._path, records := self._records())
        self._lines = len(records)

    def miss(self, dimension: str, cell: Cell) -> None:
        """Gives a chore up after so many tries."""
        self._misses[dimension, cell] += 1
        if self._misses[dimension, cell] >= MOST_TRIES:
            del self._misses[dimension, cell]
            self.mark(dimension, cell, None)

    @property
    def mines(self) -> list[Mine]:
        return list(self._loaded._mines.values())

    def mine_around(self, at: Position, within: int = IN_A_MINE) -> Mine | None:
        def distance(mine: Mine) -> float:
            return min(math.dist(at, landing) for landing in mine.landings.values())

        return next((mine for mine in sorted(self.mines, key=distance) if distance(mine) <= within), None)

    def at(self, dimension: str, cell: Cell) -> Mark | None:
        return self._loaded._marks.get((dimension, cell))

    def has(self, *kinds: Kind) -> bool:
        return any(mark.kind in kinds for mark in self._loaded._marks.values())

    def chores(self, dimension: str, box: Box) -> dict[Cell, Mark]:
        marks = self._loaded._marks.items()
        return {at: mark for (its, at), mark in marks if mark.kind != "fill" and its == dimension and at in box}

    def stumps(self, dimension: str) -> list[Cell]:
        return [at for (its, at), mark in self._loaded._marks.items() if mark.kind == "stump" and its == dimension]

    def mark(self, dimension: str, cell: Cell, mark: Mark | None) -> None:
        if self.at(dimension, cell) != mark:
            self._note(_of_mark(dimension, cell, mark))

    def reach(self, mouth: Cell, landing: Cell, heading: int) -> None:
        self._note({"mouth": mouth, "landing": landing, "heading": heading}, sync=False)

    def abandon(self, mine: Mine) -> None:
        self._note({"mouth": mine.mouth, "landing": None})

    def _note(self, record: Json, *, sync: bool = True) -> None:
        self._loaded._apply(record)
        backlog.note(self._path, {"ts": self._clock.stamp(), **record}, sync=sync)
        live = len(self._marks) + sum(len(mine.landings) for mine in self._mines.values())
        if self._lines > live + _MOST_STALE:
            self._compact()

    def _apply(self, record: Json) -> None:
        self._lines += 1
        if "mouth" in record:
            mouth = cell_of(record["mouth"])
            mine = self._mines.pop(mouth, Mine(mouth))
            if landing := record["landing"] and cell_of(record["landing"]):
                mine.landings[landing[1]], mine.heading = landing, record["heading"]
                self._mines = dict([*self._mines.items(), (mouth, mine)][-MOST_MINES:])
        elif "position" in record:
            key = (record["dimension"], cell_of(record["position"]))
            self._marks.pop(key, None)
            if record["mark"]:
                self._marks[key] = Mark(record["mark"], record["item"])

    def _records(self) -> list[Json]:
        marks = [_of_mark(dimension, cell, mark) for (dimension, cell), mark in self._marks.items()]
        return marks + [
            {"mouth": mine.mouth, "landing": landing, "heading": mine.heading}
            for mine in self._mines.values()
            for landing in mine.landings.values()
        ]


def _of_mark(dimension: str, cell: Cell, mark: Mark | None) -> Json:
    return {"dimension": dimension, "position": cell, "mark": mark and mark.kind, "item": mark and mark.item}
