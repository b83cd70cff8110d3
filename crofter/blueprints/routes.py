"""Routes about a building site: on foot, and up, down and across on scaffolding.

It allows less than the walker does, so that the walker can follow wherever this leads.
"""

import heapq
from collections.abc import Callable, Collection, Iterator
from typing import Literal, NamedTuple

from crofter.blueprints.ground import Ground, Kind
from crofter.core.boxes import Box, Cell

How = Literal["walk", "drop", "rise", "bridge", "sink"]
_COSTS: dict[How, float] = {"walk": 1, "drop": 4, "rise": 7, "bridge": 12, "sink": 2}
"""In blocks of walking. Scaffolding is charged for its removal too."""
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_SAFE_FALL = 3
_FREE, _THIN, _DOOR, _HALF, _TOP = Kind.FREE, Kind.THIN, Kind.DOOR, Kind.HALF, Kind.TOP


class Move(NamedTuple):
    how: How
    to: Cell
    """Where the feet are afterwards. On a slab, that is the cell above it."""

    @property
    def scaffold(self) -> Cell | None:
        """Where it puts a block."""
        x, y, z = self.to
        return (x, y - 1, z) if self.how in ("rise", "bridge") else None


class Routes:
    def __init__(self, ground: Ground, scaffold: Collection[Cell], reserved: Callable[[Cell], bool], site: Box) -> None:
        """No scaffolding goes into a cell that is `reserved`. `site` is the box around the building."""
        self._ground = ground
        self._scaffold = scaffold
        self._reserved = reserved
        self._site = site
        self.avoided: set[Cell] = set()
        """Where the walker could not get to, or no scaffolding may stand."""
        self.highest_exit = ground.box.high[1]

    def explore(self, start: Cell, *, building: bool) -> Iterator[tuple[float, Cell, Callable[[], list[Move]]]]:
        """Every place to stand, the cheapest first, with its cost and a way to ask for the route."""
        came: dict[Cell, tuple[Cell, How]] = {}
        for cost, cell in self._search(start, came, building, lambda _: 0):
            if self._ground.kind(cell) is not _DOOR:
                yield cost, cell, lambda cell=cell: _route(came, cell)  # type: ignore[misc]

    def way_out(self, start: Cell, *, far: bool, seen: set[Cell] | None = None) -> list[Move] | None:
        """Down and away with nothing built: to the edge of the ground if `far`, or else just off the site."""
        box = self._ground.box if far else self._site
        (west, _, north), (east, _, south), edge = box.low, box.high, 0 if far else 1

        def left(cell: Cell) -> int:
            return max(0, edge + min(cell[0] - west, east - cell[0], cell[2] - north, south - cell[2]))

        came: dict[Cell, tuple[Cell, How]] = {}
        for _, cell in self._search(start, came, False, left):
            is_firm = (cell[0], cell[1] - 1, cell[2]) not in self._scaffold
            if not left(cell) and is_firm and cell[1] <= self.highest_exit:
                return _route(came, cell)
        if seen is not None:
            seen.update(came, [start])
        return None

    def allows(self, at: Cell, move: Move) -> bool:
        return move in map(Move._make, self._moves(at, building=True, on_new=False))

    def _search(
        self, start: Cell, came: dict[Cell, tuple[Cell, How]], building: bool, left: Callable[[Cell], int]
    ) -> Iterator[tuple[float, Cell]]:
        costs, edge = {start: 0.0}, [(0.0, 0.0, start)]
        while edge:
            _, cost, cell = heapq.heappop(edge)
            if cost > costs[cell]:
                continue
            yield cost, cell
            on_new = cell in came and came[cell][1] in ("rise", "bridge")
            for how, to in self._moves(cell, building=building, on_new=on_new):
                further = cost + _COSTS[how] + abs(to[1] - cell[1]) / 2
                if not building and how == "walk" and (to[0], to[1] - 1, to[2]) in self._scaffold:
                    further += _COSTS["bridge"]
                if further < costs.get(to, 1e9):
                    costs[to], came[to] = further, (cell, how)
                    heapq.heappush(edge, (further + left(to), further, to))

    def _moves(self, at: Cell, *, building: bool, on_new: bool) -> Iterator[tuple[How, Cell]]:
        kind, (x, y, z), avoided = self._ground.kinds.get, at, self.avoided
        (west, bottom, north), (east, top, south) = self._ground.box.low, self._ground.box.high
        floor, here = Kind.CUBE if on_new else kind((x, y - 1, z), _FREE), kind(at, _FREE)
        can_jump = here is not _DOOR and y + 2 <= top and kind((x, y + 2, z), _FREE) <= _THIN
        for dx, dz in _SIDES:
            u, w = x + dx, z + dz
            if not (west <= u <= east and north <= w <= south) or (head := kind((u, y + 1, w), _FREE)) > _DOOR:
                continue
            feet, under = kind((u, y, w), _FREE), kind((u, y - 1, w), _FREE)
            if feet <= _DOOR and under >= _HALF:
                fits = under is floor or _DOOR not in (here, feet) or min(under, floor) >= _TOP
                if fits and (u, y, w) not in avoided:
                    yield "walk", (u, y, w)
            elif head is _DOOR:
                # A doorstep: the door is opened from below.
                if feet >= _TOP and floor >= _TOP and can_jump and (u, y + 1, w) not in avoided:
                    yield "walk", (u, y + 1, w)
            elif feet >= _HALF:
                fits = can_jump and (floor is not _HALF or feet is _HALF) and kind((u, y + 2, w), _FREE) <= _THIN
                if fits and (u, y + 1, w) not in avoided:
                    yield "walk", (u, y + 1, w)
            elif feet <= _THIN:
                if under <= _THIN:
                    yield from self._down(at, u, w, floor, on_new)
                if building and floor >= _HALF and here is not _DOOR and self._takes_scaffold((u, y - 1, w)):
                    yield "bridge", (u, y, w)
        if building and can_jump and floor >= _TOP and here is _FREE and self._takes_scaffold(at):
            yield "rise", (x, y + 1, z)
        if (x, y - 1, z) in self._scaffold and y - 2 >= bottom and kind((x, y - 2, z), _FREE) >= _TOP:
            yield "sink", (x, y - 1, z)

    def _down(self, at: Cell, u: int, w: int, floor: Kind, on_new: bool) -> Iterator[tuple[How, Cell]]:
        """A drop cannot be climbed again, so it is taken only from the land around the building."""
        x, y, z = at
        for fall in range(1, _SAFE_FALL + 1):
            if (under := self._ground.kind((u, y - fall - 1, w))) <= _THIN:
                continue
            if under < _HALF or (u, y - fall, w) in self.avoided:
                return
            if fall == 1 and (under is not _HALF or floor is _HALF):
                yield "walk", (u, y - 1, w)
            elif under is not _HALF and not (on_new or (x, y - 1, z) in self._site or (x, y - 1, z) in self._scaffold):
                yield "drop", (u, y - fall, w)
            return

    def _takes_scaffold(self, cell: Cell) -> bool:
        x, y, z = cell
        if cell in self.avoided or (x, y + 1, z) in self.avoided or self._reserved(cell):
            return False
        return self._ground.has_room(cell) and cell in self._ground.box


def cells_used(start: Cell, route: list[Move]) -> set[Cell]:
    """All that a route stands on or passes through."""
    used, (x, y, z) = set[Cell](), start
    for _, to in (Move("walk", start), *route):
        head = max(y, to[1]) + 1
        used.update((x, height, z) for height in range(y - 1, head + 1))
        x, y, z = to
        used.update((x, height, z) for height in range(y - 1, head + 1))
    return used


def _route(came: dict[Cell, tuple[Cell, How]], cell: Cell) -> list[Move]:
    route = []
    while cell in came:
        before, how = came[cell]
        route.append(Move(how, cell))
        cell = before
    return route[::-1]
