"""Finds out which world the bot has come into before it may act there, and keeps that world's record fresh."""

import asyncio
import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NoReturn, TypedDict

from crofter.body.connection import Connection
from crofter.body.operations import Heartbeat, Query
from crofter.core.boxes import Cell, cell_of
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.text import counted
from crofter.core.values import Ended, Event
from crofter.sight.map.tiles import MapTiles, Spot
from crofter.sight.worlds import matching
from crofter.sight.worlds.evidence import LandMatch, PastWork, WorkMatch, compare_land, done_in_lost_time, look_at_land
from crofter.sight.worlds.matching import SLACK_SECONDS, TICKS_A_SECOND, Arrival, Checks, Fit
from crofter.store import lines
from crofter.store.journal import Journal
from crofter.store.ledger import Ledger
from crofter.store.worlds import Level, Sign, World, Worlds

RECORD_WALL_SECONDS = 60
LOOK_AGAIN_BLOCKS = 16

SIGN_TEXTS: dict[Sign, str] = {
    "name": "it has another name",
    "seed": "it has another seed",
    "age": "it is of another age",
    "land": "its land is not as it was mapped",
    "work": "what was built and dug is not there",
    "things": "I came into it with none of my things",
    "word": "you said so",
}


class EnteredLevel(TypedDict):
    name: str | None
    seed: str | None
    by_portal: bool
    dimension: str
    age: int | None
    position: list[int]
    has_things: bool


class LevelQuery(Query[EnteredLevel]):
    pass


@dataclass(eq=False)
class _Visit:
    """In one level, on one connection."""

    connection: Connection
    dimension: str
    position: Cell
    """Around which it last looked for its work."""
    level: Level
    is_over: bool = False
    land: dict[Spot, bytes] | None = None
    traces: dict[int, PastWork] = field(default_factory=dict)


class Recogniser:
    def __init__(self, worlds: Worlds, journal: Journal, clock: Clock) -> None:
        self._worlds = worlds
        self._journal = journal
        self._clock = clock
        self._wall = Clock()
        self._open: dict[int, Ledger] = {}
        """The one world whose memory is in use."""
        self._changed = asyncio.Event()
        self._visit: _Visit | None = None
        self._record_at = 0.0
        self._moved = asyncio.Event()

    def opened(self, number: int, ledger: Ledger) -> None:
        """This world's memory is now the one in use."""
        self._open = {number: ledger}
        ledger.listeners.add(self._follow_ledger)
        self._tell_change()

    async def until_open(self) -> None:
        await self._until(lambda: self._worlds.present.number in self._open)

    async def until_outdated(self) -> None:
        await self._until(lambda: self._worlds.present.number not in self._open)

    async def arrive(self, connection: Connection) -> None:
        """Makes the world that the bot has come into the present one."""
        await self.until_open()
        seen, before = await connection.ask(LevelQuery()), self._visit
        level = Level.model_validate({**seen, "seen": self._wall.now()})
        visit = _Visit(connection, seen["dimension"], cell_of(seen["position"]), level)
        left = self._worlds.present.number if before and before.connection is connection else None
        arrival = Arrival(visit.dimension, level, left, bool(left and seen["by_portal"]), self._clock.speed)
        world, fit = await self._find(visit, arrival)
        is_uncharted = not isinstance(fit, Fit) or visit.dimension not in world.levels
        land = await self._land(visit) if is_uncharted else {}
        if not isinstance(fit, Fit):
            self._visit = visit
            self._begin(fit)
        else:
            await self._resume(world, visit, arrival)
        self._worlds.age = level.age
        # So that a world which is left again at once, as a lobby is, can be known by its land.
        with contextlib.suppress(OSError):
            MapTiles(self._worlds.folder() / "map").write(visit.dimension, land)

    def leave(self) -> None:
        self._record()
        if self._visit:
            self._visit.is_over = True

    def on_heartbeat(self, heartbeat: Heartbeat) -> None:
        """Every few seconds, while the bot is in a world that it knows."""
        if not (visit := self._visit) or visit.is_over:
            return
        felt = {"age": heartbeat["age"], "has_things": heartbeat["has_things"], "seen": self._wall.now()}
        visit.level = visit.level.model_copy(update=felt)
        self._worlds.age = heartbeat["age"]
        if self._wall.monotonic() >= self._record_at:
            self._record()
        if math.dist(visit.position, heartbeat["position"]) > LOOK_AGAIN_BLOCKS:
            self._look_again(visit, cell_of(heartbeat["position"]))

    async def watch(self) -> NoReturn:
        """Where a reset could not be ruled out, it looks for its old work as it goes, long before it can reach any."""
        while True:
            await self._moved.wait()
            self._moved.clear()
            visit, world = self._visit, self._worlds.present
            if not visit or world.unproven is None:
                continue
            with contextlib.suppress(Ended):
                work = await self._prove(visit, world)
                if visit.is_over or self._worlds.present.number != world.number:
                    continue
                if work == "stands":
                    self._worlds.enter(self._with_level(self._worlds.present, unproven=None))
                elif work == "gone":
                    self._begin("work")

    def begin_anew(self) -> None:
        """The operator says that this is a new world."""
        present = self._worlds.present
        self._worlds.enter(present.model_copy(update={"closed": True}))
        self._begin("word")

    def take_for(self, number: int | None) -> None:
        """The operator says that this is that world after all; without a number, the one before."""
        self._record()
        *others, present = self._worlds.all()
        if number == present.number:
            raise CrofterError(f"The bot already takes this for world {number}.")
        if not (meant := next((each for each in reversed(others) if number in (None, each.number)), None)):
            which = "other world" if number is None else f"world {number}"
            raise CrofterError(f"The bot has met no {which} on this server; `crofter worlds` lists those that it has.")
        self._worlds.enter(present.model_copy(update={"closed": True}))
        meant = meant.model_copy(update={"levels": meant.levels | present.levels})
        excused = (*meant.excused, *filter(None, [present.told_by]))
        self._enter(self._with_level(meant, closed=False, unproven=None, excused=excused))

    async def _find(self, visit: _Visit, arrival: Arrival) -> tuple[World, Fit | Sign]:
        """The world that fits best, or else the present one and how this differs from it."""

        def gap(world: World) -> float:
            known = world.levels.get(visit.dimension)
            return abs(known.age - visit.level.age) if known and known.age and visit.level.age else math.inf

        present, verdicts = self._worlds.present, []
        latest_first = self._worlds.all()[::-1]
        for world in sorted(latest_first, key=gap):
            land, work = partial(self._same_land, visit, world), partial(self._work, visit, world)
            look = Checks(land, work, partial(self._least_age, visit, world))
            verdicts.append((world, await matching.compare(world, arrival, look, is_present=world == present)))
        if fitting := [(world, fit) for world, fit in verdicts if isinstance(fit, Fit)]:
            return min(fitting, key=lambda each: each[1])
        return next(each for each in verdicts if each[0] == present)

    async def _resume(self, world: World, visit: _Visit, arrival: Arrival) -> None:
        known, changes = world.levels.get(visit.dimension), dict[str, object]()
        if known and known.seed and visit.level.seed and world.seed_is != "random":
            changes["seed_is"] = "steady" if known.seed == visit.level.seed else "random"
        unproven = world.unproven
        if unproven is None and known and arrival.may_be_newer_than(known) and world.trusts("work"):
            unproven = lines.end_of_last(self._worlds.ledger_of(world.number))
        if unproven is not None and await self._prove(visit, world) == "stands":
            unproven = None
        if known and arrival.went_back(known) and world.trusts("age"):
            await self._roll_back(visit, world, known)
        self._visit = visit
        # A memory with no record of its world gets one only by its work: the bot may be in that world's lobby.
        if world.levels or unproven is None or (await self._traces(visit, world)).are_few:
            world = self._with_level(world)
        self._enter(world.model_copy(update={**changes, "unproven": unproven}))

    async def _prove(self, visit: _Visit, world: World) -> WorkMatch:
        """Too little work cannot tell a reset, and so costs no memory. If some is gone, the rest may be anyone's."""
        traces = await self._traces(visit, world)
        if not traces.are_few:
            return await self._work(visit, world)
        if not (own := list(traces.own)):
            return "stands"
        found = await traces.look(visit.connection, visit.dimension, visit.position)
        if not found or visit.is_over:
            return "unknown"
        if not all(found):
            for dimension, cell in own:
                traces.ledger.lose(dimension, cell, "unknown")
            text = (
                "Some of the little that I built and dug is gone, and the world may have been reset. I keep my memory, "
                f"but no longer count as mine {counted(len(own), 'block')} that I placed. "
                "If this is a new world, say `crofter worlds new`."
            )
            self._journal.note("tell_operator", topic="world", text=text)
        return "stands"

    async def _roll_back(self, visit: _Visit, world: World, known: Level) -> None:
        """What it placed in the lost time may be gone, and what stands there now may be anyone's."""
        age = visit.level.age or 0
        ledger, since = self._ledger(world), age - SLACK_SECONDS * TICKS_A_SECOND * self._clock.speed
        lost = await asyncio.to_thread(done_in_lost_time, ledger.path, visit.dimension, since, known.age or 0)
        count = sum(bool(ledger.holdings.own.get(*each)) for each in lost)
        for dimension, cell in lost:
            ledger.lose(dimension, cell, "unknown")
        minutes = math.ceil(((known.age or 0) - age) / TICKS_A_SECOND / 60)
        self._journal.note("rolled_back_world", world=world.number, minutes=minutes, disowned=count)
        if count:
            text = (
                f"The world has gone back by about {minutes} min, as after a crash or from a backup. "
                f"I no longer count as mine the {count} blocks that I placed in that time."
            )
            self._journal.note("tell_operator", topic="world", text=text)

    def _begin(self, sign: Sign) -> None:
        old, world = self._worlds.present, World(number=self._worlds.next_number(), told_by=sign)
        self._enter(self._with_level(world))
        if sign != "word":
            text = (
                f"This is not the world that I remember: {SIGN_TEXTS[sign]}. I start a new memory for it, as world "
                f"{world.number}, and keep that of world {old.number} in case it returns. "
                f"If it is the same world after all, say `crofter worlds same {old.number}`."
            )
            self._journal.note("tell_operator", topic="world", text=text)

    def _enter(self, world: World) -> None:
        is_other = world.number != self._worlds.present.number
        self._worlds.enter(world, sync=is_other)
        self._record_at = self._wall.monotonic() + RECORD_WALL_SECONDS
        if is_other:
            self._journal.note("entered_world", world=world.number)
            self._tell_change()

    def _with_level(self, world: World, **changes: object) -> World:
        """With the level that the bot is in, or was last in."""
        here = {self._visit.dimension: self._visit.level} if self._visit else {}
        return world.model_copy(update={"levels": world.levels | here, **changes})

    def _record(self) -> None:
        world = self._worlds.present
        if self._visit and world.levels.get(self._visit.dimension) not in (None, self._visit.level):
            self._enter(self._with_level(world))

    def _follow_ledger(self, event: Event) -> None:
        if visit := self._visit:
            for traces in visit.traces.values():
                traces.follow(event.data)
            if event.kind == "lost":
                self._look_again(visit, event.data["position"])
        # After a kill, the record must be no older than the last edit, or a roll-back over it would go unseen.
        self._record_at = 0

    def _look_again(self, visit: _Visit, around: Cell) -> None:
        visit.position = cell_of(around)
        self._moved.set()

    async def _land(self, visit: _Visit) -> dict[Spot, bytes]:
        if visit.land is None:
            visit.land = await look_at_land(visit.connection)
        return visit.land

    async def _same_land(self, visit: _Visit, world: World) -> LandMatch:
        return compare_land(
            MapTiles(self._worlds.folder(world.number) / "map"), visit.dimension, await self._land(visit)
        )

    async def _work(self, visit: _Visit, world: World) -> WorkMatch:
        return await (await self._traces(visit, world)).compare(visit.connection, visit.dimension, visit.position)

    async def _least_age(self, visit: _Visit, world: World) -> int | None:
        return (await self._traces(visit, world)).least_age

    async def _traces(self, visit: _Visit, world: World) -> PastWork:
        if world.number not in visit.traces:
            path = self._worlds.ledger_of(world.number)
            length = lines.end_of_last(path) if world.unproven is None else world.unproven
            visit.traces[world.number] = await asyncio.to_thread(PastWork.read, self._ledger(world), path, length)
        return visit.traces[world.number]

    def _ledger(self, world: World) -> Ledger:
        return self._open.get(world.number) or Ledger(self._worlds.ledger_of(world.number), self._clock)

    def _tell_change(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def _until(self, holds: Callable[[], bool]) -> None:
        while not holds():
            await self._changed.wait()
