"""Chooses the next thing to do on a building site.

It clears from the top down and builds from the bottom up, doing all that is in reach before it moves. It always keeps
a way out, and changes no cell that would cut the last one. Scaffolding that the way out does not need is taken down.
"""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple

from crofter.blueprints.ground import REACH, Ground, Kind
from crofter.blueprints.routes import Move, Routes, cells_used
from crofter.blueprints.shapes import bounds
from crofter.blueprints.states import AIR, Blocks, State
from crofter.blueprints.tasks import Task, Tasks
from crofter.core.boxes import DOWN, UP, Box, Cell, moved

_PROP = State("dirt")
# Layers beyond the one in hand that are worked on when they happen to be in reach.
_AHEAD = 2
# A place this much further than the nearest is taken if it has more within reach; in blocks of walking.
_DETOUR = 4
_WORTH_OF_A_TASK = 0.8
# How much further it goes, in blocks of walking, to look at what it places while it faces the right way.
_DETOUR_TO_AIM = 14
_MOST_FOR_A_CLIMB = 100
# Layers that are in reach from the ground.
_LOW = 5
_LOW_EXIT = 2
# For one task, before it is put off.
_MOST_TRIPS = 8


class Walk(NamedTuple):
    to: Cell
    drops: bool = False


class Fetch(NamedTuple):
    """It has left the site, and needs more materials, or this many blocks of scaffolding."""

    scaffolding: int = 0


Step = Task | Move | Walk | Fetch


class WorkOrder:
    def __init__(self, ground: Ground, wanted: Blocks, scaffold: Iterable[Cell] = ()) -> None:
        self.tasks = Tasks(ground, wanted, set(scaffold))
        self.routes = Routes(ground, self.tasks.scaffold, self.tasks.is_reserved, bounds(wanted))
        self.may_scaffold = True
        self._ground = ground
        self._bottom = bounds(wanted).low[1]
        self._route: list[Move] = []
        self._aim: Task | None = None
        """What the route is for."""
        self._props: tuple[Cell, list[Cell]] | None = None
        self._postponed = self.tasks.postponed
        """They are tried again at the end, for as long as that achieves anything."""
        self._undone_at_last_try: int | None = None
        self._undug_at_last_try = 0
        self._trips = Counter[Task]()
        self._misaimed: set[Cell] = set()
        """Placed with the head turned away, which an anti-cheat may refuse, since no place nearby gives the facing."""
        self._far = True
        self._exits = [self._bottom + _LOW_EXIT, ground.box.high[1]]
        """How high the way out may end. Leaving by the top of a cliff would cut it off from its scaffolding below."""
        self._exit_cells: dict[Cell, Kind | None] | None = None
        """The cells that the way out needs to stay as they are."""
        self._exit_from: Cell | None = None
        self._traps: dict[Cell, set[Cell]] = {}
        """For a cell, the places from which there would be no way out once it was changed."""

    def forget_route(self) -> None:
        self._route, self._aim = [], None

    def postpone(self, cell: Cell) -> None:
        self._postponed.add(cell)
        self.forget_route()

    def next(self, at: Cell, stock: Mapping[str, int], scaffolding: int) -> Step | None:
        """None when nothing more can be done. `scaffolding` is how many blocks it can spare for that."""
        if step := self._follow(at):
            return step
        aim, self._aim = self._aim, None
        while True:
            self._find_exit(at)
            # From here the shortest way out may run over the scaffolding that it came to take down.
            if aim and aim.verb == "dig" and aim.at in self.tasks.scaffold and self._can_do(at, aim, []):
                return aim
            front, beyond = self._choices(stock)
            if any(task.verb == "prop" for task in front) and not scaffolding:
                return self._leave(at) or Fetch(1)
            # What it came for goes first: taking scaffolding down might take away what made that possible.
            near = (task for task in (*front, *beyond) if _squared(at, task.at) <= REACH**2 + 4)
            for task in sorted(near, key=lambda task: (task != aim, _rank(task, at))):
                if self._can_aim(at, task) and self._can_do(at, task, []):
                    return task
            if aim and aim in front:
                # It came here for that and cannot do it after all, so coming again would not help.
                self.routes.avoided.add(at)
            aim = None
            if not front:
                if self._try_again():
                    continue
                is_short = any(not stock.get(item) for item, _ in self.tasks.still_needed())
                return self._leave(at) or (Fetch() if is_short else None)
            if not (found := self._where_to_stand(at, [], front) or self._where_to_stand_outside(at, front)):
                self._postponed.update(task.at for task in front)
                continue
            route, self._aim = found
            self._trips[found[1]] += 1
            if self._trips[found[1]] % _MOST_TRIPS == 0:
                self.postpone(found[1].at)
                continue
            if (needed := sum(bool(move.scaffold) for move in route)) > scaffolding:
                return self._leave(at) or Fetch(needed)
            self._route = route
            if step := self._follow(at):
                return step
            self._postponed.add(found[1].at)

    def _follow(self, at: Cell) -> Move | Walk | None:
        """The next piece of the route; steps on foot are joined, since the walker finds its own way."""
        route = self._route
        while route and route[0].to == at:
            route.pop(0)
        if not route:
            return None
        if route[0].how in ("walk", "drop"):
            count = next((index for index, move in enumerate(route) if move.how not in ("walk", "drop")), len(route))
            walked, self._route = route[:count], route[count:]
            return Walk(walked[-1].to, any(move.how == "drop" for move in walked))
        if self.routes.allows(at, move := route.pop(0)):
            if move.how == "bridge":
                route.insert(0, Move("walk", move.to))
            return move
        self._route = []
        return None

    def _leave(self, at: Cell) -> Move | Walk | None:
        """Climbs down from the building and its scaffolding."""
        way = self.routes.way_out(at, far=self._far) or []
        floors = [moved(cell, DOWN) for cell in (at, *(move.to for move in way))]
        last = max((index for index, floor in enumerate(floors) if floor in self.tasks.scaffold), default=-1)
        self._route, self._aim = way[: last + 1], None
        return self._follow(at)

    def _find_exit(self, at: Cell) -> None:
        self._traps.clear()
        kind = self._ground.kinds.get
        if self._exit_cells and at == self._exit_from and all(kind(c) is was for c, was in self._exit_cells.items()):
            return
        self._exit_cells, self._exit_from = None, at
        for highest, far in product(self._exits, (True, False)):
            self.routes.highest_exit, self._far = highest, far
            if (way := self.routes.way_out(at, far=self._far)) is not None:
                self._exit_cells = {cell: kind(cell) for cell in cells_used(at, way)}
                self._exits = self._exits[self._exits.index(highest) :]
                return

    def _choices(self, stock: Mapping[str, int]) -> tuple[list[Task], list[Task]]:
        """What is worth going to, and what else is worth doing if it is in reach."""
        tasks, postponed = self.tasks, self._postponed
        if self._props and (not tasks.is_pending(self._props[0]) or postponed & {self._props[0], *self._props[1]}):
            if tasks.is_pending(self._props[0]):
                postponed.add(self._props[0])
            self._props = None
        in_use = {*(self._exit_cells or tasks.scaffold), *(self._props[1] if self._props else ())}
        spare = [Task("dig", cell) for cell in tasks.scaffold - in_use - tasks.left.keys() - postponed]
        if self._props and (propped := self._propped(*self._props)):
            return [propped], []
        if tasks.digs and tasks.digs <= postponed and len(tasks.digs) != self._undug_at_last_try:
            # The clearing may have laid them open, and the building would hide them again.
            self._undug_at_last_try = len(tasks.digs)
            postponed -= tasks.digs
        if digs := tasks.digs - postponed:
            top = max(y for _, y, _ in digs)
            ready = [Task("dig", cell) for cell in digs if cell[1] >= top - 2 * _AHEAD and tasks.may_dig(cell)]
            if ready:
                top = max(task.at[1] for task in ready)
                return spare or [task for task in ready if task.at[1] == top], ready
        niches = self._niches(stock)
        front, beyond = _by_layer(niches) if niches else self._puts(stock)
        return spare or front, [*front, *beyond] if not spare or not self._props else []

    def _niches(self, stock: Mapping[str, int]) -> list[Task]:
        tasks = self.tasks
        cells = (cell for cell in tasks.niches.keys() - self._postponed if tasks.is_pending(cell))
        ready = [task for cell in cells if stock.get(tasks.wanted[cell].item) and (task := tasks.put_at(cell))]
        deepest = max((tasks.niches[task.at] for task in ready), default=0)
        return sorted((task for task in ready if tasks.niches[task.at] == deepest), key=lambda task: task.at[1])

    def _puts(self, stock: Mapping[str, int]) -> tuple[list[Task], list[Task]]:
        tasks = self.tasks
        ready: list[Task] = []
        waiting: list[Cell] = []
        for y in sorted(tasks.puts):
            if ready and y > ready[0].at[1] + _AHEAD:
                break
            # The layer above may bring something to place a block against; no later one is waited for.
            if not ready and (propped := self._prop_one([cell for cell in waiting if cell[1] < y - 1])):
                return [propped], []
            is_short = False
            for cell in sorted(tasks.puts[y] - self._postponed):
                task = tasks.put_at(cell)
                if not stock.get(tasks.wanted[cell].item) and not (task and task.verb == "swing"):
                    is_short = True
                elif task:
                    ready.append(task)
                else:
                    waiting.append(cell)
            if is_short:
                break
        if not ready:
            return [propped] if (propped := self._prop_one(waiting)) else [], []
        return _by_layer(ready)

    def _prop_one(self, cells: list[Cell]) -> Task | None:
        rows = [(cell, row) for cell in cells if self.may_scaffold and (row := self.tasks.props_for(cell))]
        self._props = min(rows, key=lambda each: (each[0][1], len(each[1])), default=None)
        return self._propped(*self._props) if self._props else None

    def _propped(self, cell: Cell, row: list[Cell]) -> Task | None:
        if task := self.tasks.put_at(cell):
            return task
        for prop in row:
            if self._ground.has_room(prop) and (click := self.tasks.click_for_prop(prop)):
                return Task("prop", prop, _PROP, click)
        self._postponed.add(cell)
        self._props = None
        return None

    def _try_again(self) -> bool:
        tasks = self.tasks
        undone = len(tasks.digs) + sum(map(len, tasks.puts.values()))
        if not self._postponed or undone == self._undone_at_last_try:
            return False
        self._undone_at_last_try = undone
        self._postponed.clear()
        return True

    def _where_to_stand_outside(self, at: Cell, front: list[Task]) -> tuple[list[Move], Task] | None:
        """Where the work is itself the way up, the nearest places are all traps, and it must come by another way."""
        if self._exit_cells is None or not (steps := {task.at for task in front} & self._exit_cells.keys()):
            return None
        way = self.routes.way_out(at, far=False) or []
        closed = {moved(cell, UP, height) for cell in steps for height in (-1, 0)} - self.routes.avoided
        self.routes.avoided |= closed
        try:
            with self._supposing(_scaffolding_of(way)):
                return self._where_to_stand(at, way, front)
        finally:
            self.routes.avoided -= closed

    def _where_to_stand(self, at: Cell, first: list[Move], front: list[Task]) -> tuple[list[Move], Task] | None:
        """The route to a good place from which one of the tasks can be done, and that task."""
        best: tuple[float, list[Move], Task] | None = None
        misaimed: list[Task] = []
        limit, box = float("inf"), bounds(task.at for task in front)
        around = Box(moved(box.low, (-4, -5, -4)), moved(box.high, (4, 2, 4)))
        level, worth_of_top = box.low[1], self._worth_of_top(front[0])
        for cost, cell, route_to in self.routes.explore(first[-1].to if first else at, building=self.may_scaffold):
            if cost > limit:
                break
            if not (cost or first) or cell not in around:
                continue
            near = [task for task in front if _squared(cell, task.at) <= REACH**2]
            is_on_top = cell[1] >= level and self.tasks.wanted.get(moved(cell, DOWN), AIR) != AIR
            aimed = [task for task in near if self._can_aim(cell, task)]
            near, turned_away = aimed or near, 0 if aimed else _DETOUR_TO_AIM
            score = cost - _WORTH_OF_A_TASK * len(aimed) - worth_of_top * is_on_top + turned_away
            if not near or (best and score >= best[0]):
                continue
            route = first + route_to()
            with self._supposing(_scaffolding_of(route), as_scaffold=True):
                task = next((task for task in near if self._can_do(cell, task, route, at)), None)
            if task:
                best, misaimed = (score, route, task), [] if aimed else near
                limit = min(limit, cost + _DETOUR + worth_of_top * (not is_on_top) + turned_away)
        self._misaimed.update(task.at for task in misaimed)
        return (best[1], best[2]) if best else None

    def _can_aim(self, feet: Cell, task: Task) -> bool:
        return not task.click or task.at in self._misaimed or task.click.can_be_aimed(feet, task.at)

    def _worth_of_top(self, task: Task) -> float:
        """From the top of the work each next place is a step away, so a climb pays when much is still to come."""
        if task.verb != "put":
            return 0
        to_come = sum(len(layer) for y, layer in self.tasks.puts.items() if y >= task.at[1])
        return min(_MOST_FOR_A_CLIMB, to_come) if max(self.tasks.puts) >= self._bottom + _LOW else 0

    def _can_do(self, feet: Cell, task: Task, route: list[Move], start: Cell | None = None) -> bool:
        ground, (x, y, z) = self._ground, feet
        changes = task.changes
        if any((x, y + height, z) in changes for height in (-1, 0, 1)) and not self._is_harmless(task, feet):
            return False
        if task.verb in ("put", "prop") and not all(map(ground.has_room, changes)):
            return False
        if not ground.can_touch(feet, task.at) or self.tasks.would_seal(task):
            return False
        if self._exit_cells is None:
            return True
        # A bridge may block the very way that it came by.
        can_return = all(move.how in ("walk", "rise") for move in route)
        if can_return and changes.keys().isdisjoint({*self._exit_cells, *cells_used(start or feet, route)}):
            return True
        trap = self._traps.setdefault(task.at, set())
        if feet in trap and not any(move.scaffold for move in route):
            return False
        with self._supposing(changes):
            return self.routes.way_out(feet, far=self._far, seen=trap) is not None

    def _is_harmless(self, task: Task, feet: Cell) -> bool:
        """A torch or a weed can be placed or dug where it stands."""
        state = self._ground[task.at] if task.verb == "dig" else task.state
        return task.at[1] >= feet[1] and state.name in self._ground.block_data.intangible

    @contextlib.contextmanager
    def _supposing(self, changes: Blocks, *, as_scaffold: bool = False) -> Iterator[None]:
        ground, scaffold = self._ground, self.tasks.scaffold
        before = {cell: (ground[cell], cell in scaffold) for cell in changes}
        for cell, state in changes.items():
            ground.put(cell, state)
            (scaffold.add if as_scaffold and state != AIR else scaffold.discard)(cell)
        try:
            yield
        finally:
            for cell, (state, was_scaffold) in before.items():
                ground.put(cell, state)
                (scaffold.add if was_scaffold else scaffold.discard)(cell)


def _by_layer(ready: list[Task]) -> tuple[list[Task], list[Task]]:
    lowest = ready[0].at[1]
    return [task for task in ready if task.at[1] == lowest], [*_clear_of_lower(ready, lowest)]


def _clear_of_lower(ready: list[Task], lowest: int) -> Iterator[Task]:
    """Those of the higher layers that would not leave a lower cell at the bottom of a shaft."""
    columns: dict[tuple[int, int], int] = {}
    for task in ready:
        x, y, z = task.at
        columns.setdefault((x, z), y)
        if y > lowest and all(columns.get((x + dx, z + dz), y) == y for dx in (-1, 0, 1) for dz in (-1, 0, 1)):
            yield task


def _scaffolding_of(route: list[Move]) -> Blocks:
    changes = {}
    for move in route:
        if move.scaffold:
            changes[move.scaffold] = _PROP
        elif move.how == "sink":
            changes[move.to] = AIR
    return changes


def _squared(feet: Cell, cell: Cell) -> float:
    """From the eye to the middle of the cell."""
    return (feet[0] - cell[0]) ** 2 + (feet[1] + 1.12 - cell[1]) ** 2 + (feet[2] - cell[2]) ** 2


def _rank(task: Task, at: Cell) -> tuple[bool, int, float]:
    """Far before near, so that nothing is put in front of what is still to do."""
    if task.verb == "dig":
        return False, -task.at[1], -_squared(at, task.at)
    return True, task.at[1], -_squared(at, task.at)
