"""What the bot has left about in the world and must put right, and where its mines are."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from crofter.core.boxes import Box, Cell, cell_of
from crofter.core.clock import Clock
from crofter.core.values import Json, Position
from crofter.store.table import Table

Kind = Literal["scaffold", "station", "hole", "gap", "stump", "fill"]
"""Scaffolding and stations are to be taken up, a hole filled, and a stump (the soil where a tree stood) replanted.
A gap is where a block of its own is to go back. Fill stays, and is only ground."""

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
    part: str = ""
    """The build that a gap is in."""


@dataclass
class Mine:
    mouth: Cell
    landings: dict[int, Cell] = field(default_factory=dict)
    """By height: the last place where it stood on its stairs or in a tunnel."""
    heading: int = 0

    def way_up(self, height: float) -> list[Cell]:
        return [*(landing for its, landing in sorted(self.landings.items()) if its > height), self.mouth]


@dataclass(frozen=True)
class _Landing:
    mouth: Cell
    at: Cell
    heading: int


class Leftovers:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._table = Table(path, _row, _key, gone=_is_gone, newest_last=True, clock=clock, most_stale=_MOST_STALE)
        self._misses: Counter[tuple[str, Cell]] = Counter()

    def miss(self, dimension: str, cell: Cell) -> bool:
        """Gives a chore up after so many tries, and says whether it has."""
        self._misses[dimension, cell] += 1
        if self._misses[dimension, cell] >= MOST_TRIES:
            del self._misses[dimension, cell]
            self.mark(dimension, cell, None)
            return True
        return False

    @property
    def mines(self) -> list[Mine]:
        return list(self._mines.values())[-MOST_MINES:]

    def mine_around(self, at: Position, within: int = IN_A_MINE) -> Mine | None:
        def distance(mine: Mine) -> float:
            return min(math.dist(at, landing) for landing in mine.landings.values())

        return next((mine for mine in sorted(self.mines, key=distance) if distance(mine) <= within), None)

    def at(self, dimension: str, cell: Cell) -> Mark | None:
        row = self._table.get((dimension, cell))
        return row if isinstance(row, Mark) else None

    def has(self, *kinds: Kind) -> bool:
        return any(isinstance(row, Mark) and row.kind in kinds for row in self._table.values())

    def chores(self, dimension: str, box: Box) -> dict[Cell, Mark]:
        return {at: mark for at, mark in self._marks(dimension) if mark.kind != "fill" and at in box}

    def stumps(self, dimension: str) -> list[Cell]:
        return [at for at, mark in self._marks(dimension) if mark.kind == "stump"]

    def mark(self, dimension: str, cell: Cell, mark: Mark | None) -> None:
        if self.at(dimension, cell) != mark:
            what = {"mark": mark and mark.kind, "item": mark and mark.item}
            what |= {"part": mark.part} if mark and mark.part else {}
            self._table.note({"dimension": dimension, "position": cell, **what})

    def reach(self, mouth: Cell, landing: Cell, heading: int) -> None:
        _extend(self._mines, _Landing(mouth, landing, heading))
        self._table.note({"mouth": mouth, "landing": landing, "heading": heading}, sync=False)
        for oldest in list(self._mines.values())[:-MOST_MINES]:
            self.abandon(oldest)

    def abandon(self, mine: Mine) -> None:
        self._mines.pop(mine.mouth, None)
        self._table.note({"mouth": mine.mouth, "landing": None})

    def _marks(self, dimension: str) -> Iterator[tuple[Cell, Mark]]:
        return ((key[1], row) for key, row in self._table.items() if key[0] == dimension and isinstance(row, Mark))

    @cached_property
    def _mines(self) -> dict[Cell, Mine]:
        mines: dict[Cell, Mine] = {}
        for row in self._table.values():
            if isinstance(row, _Landing):
                _extend(mines, row)
        return mines


def _extend(mines: dict[Cell, Mine], landing: _Landing) -> None:
    mine = mines[landing.mouth] = mines.pop(landing.mouth, Mine(landing.mouth))
    mine.landings[landing.at[1]], mine.heading = landing.at, landing.heading


def _key(line: Json) -> tuple[Any, ...]:
    """A mine has a row for each height, and a line with no landing removes them all."""
    if "mouth" not in line:
        return line["dimension"], cell_of(line["position"])
    return (cell_of(line["mouth"]), cell_of(line["landing"])[1]) if line["landing"] else (cell_of(line["mouth"]),)


def _is_gone(line: Json) -> bool:
    return not line["landing" if "mouth" in line else "mark"]


def _row(line: Json) -> Mark | _Landing:
    if "mouth" in line:
        return _Landing(cell_of(line["mouth"]), cell_of(line["landing"]), line["heading"])
    return Mark(line["mark"], line["item"], line.get("part", ""))
