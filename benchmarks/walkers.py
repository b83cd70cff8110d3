"""The real bot and stock mineflayer-pathfinder in one practice world, and the server's account of a trip."""

import asyncio
import json
import math
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from crofter.core.child import Child
from crofter.core.node import node_binary, node_environment
from crofter.practice.scripted import standing_at
from crofter.practice.truth import Cell, Hurt, Point, Step
from crofter.practice.world import PracticeWorld, WorldOptions
from tests.support.home import NAME, BotHome
from tests.support.scene import eventually

SPRINT = 5.612
NEAR = 2.0
"""Blocks from the middle of the goal that count as being there."""
STALLED_SECONDS = 30
THINKING_WALL_SECONDS = 6
"""Added to each deadline, since a faster game does not make a search faster."""


@dataclass(frozen=True)
class Land:
    name: str
    area: tuple[int, int, int, int]
    seed: int = 0
    source: Path | None = None
    flat: bool = False


@dataclass(frozen=True)
class Trip:
    start: Point
    goal: Cell
    reachable: bool

    @property
    def sprint_seconds(self) -> float:
        return (math.dist(self.start[::2], standing_at(self.goal)[::2]) - NEAR) / SPRINT


@dataclass(frozen=True)
class Account:
    trip: Trip
    steps: list[Step]
    claimed: bool
    answered: bool
    """False if it had to be stopped."""
    hurts: list[Hurt]
    words: str

    def away(self, step: Step) -> float:
        return math.dist(step.position, standing_at(self.trip.goal))

    @property
    def died(self) -> bool:
        return any(hurt.fatal for hurt in self.hurts)

    @property
    def is_there(self) -> bool:
        return self.away(self.steps[-1]) <= NEAR and not self.died

    @property
    def arrived(self) -> bool:
        return self.claimed and self.is_there

    @property
    def ratio(self) -> float:
        """From the order until it first came near, against a straight sprint over the same blocks."""
        there = next(step for step in self.steps if self.away(step) <= NEAR)
        return (there.seconds - self.steps[0].seconds) / self.trip.sprint_seconds

    @property
    def seconds_after_progress(self) -> float:
        """From when it last came a block nearer than ever before, until its answer."""
        best = self.steps[0]
        for step in self.steps:
            if self.away(step) <= self.away(best) - 1:
                best = step
        return self.steps[-1].seconds - best.seconds


class Walker(Protocol):
    name: str

    async def goto(self, goal: Cell) -> tuple[bool, str]:
        """Whether it says that it arrived, and its words."""

    async def stop(self) -> None: ...


@dataclass
class Crofter:
    home: BotHome
    name: str = NAME

    async def goto(self, goal: Cell) -> tuple[bool, str]:
        outcome = await self.home.do("goto", **dict(zip("xyz", goal, strict=True)))
        return outcome["status"] == "verified", outcome["detail"]

    async def stop(self) -> None:
        await self.home.do("stop")


@dataclass
class Stock:
    child: Child
    name: str = "Stock"

    async def goto(self, goal: Cell) -> tuple[bool, str]:
        return await self.child.request("goto", to=goal), ""

    async def stop(self) -> None:
        await self.child.request("stop")


@dataclass
class Course:
    world: PracticeWorld
    crofter: Crofter
    stock: Stock

    @property
    def walkers(self) -> tuple[Walker, Walker]:
        return self.crofter, self.stock

    async def line_up(self, start: Point) -> None:
        for walker in self.walkers:
            await self.world.teleport(walker.name, start)
            await self.world.set_vitals(walker.name, health=20, food=20, saturation=20)
        await self.world.wait_ticks(5)
        await eventually(lambda: self.stock.child.request("sees"), within=120, what="the land to load")

    async def race(self, trip: Trip) -> tuple[Account, Account]:
        await self.line_up(trip.start)
        return await asyncio.gather(self._walk(self.crofter, trip), self._walk(self.stock, trip))

    async def _walk(self, walker: Walker, trip: Trip) -> Account:
        """It is stopped after a minute and six times the sprint, or when it has stayed in one place for long."""
        world = self.world
        hurts_before = len(await world.hurts(walker.name))
        moved = (await world.track(walker.name))[-1]
        deadline = moved.seconds + 60 + 6 * trip.sprint_seconds
        thinking = THINKING_WALL_SECONDS * world.options.speed
        going = asyncio.create_task(walker.goto(trip.goal))
        steps: list[Step] = []
        while not steps or steps[-1].seconds < min(deadline, moved.seconds + STALLED_SECONDS) + thinking:
            answered = bool((await asyncio.wait([going], timeout=1))[0])
            steps += await world.track(walker.name)
            if answered:
                break
            if math.dist(steps[-1].position, moved.position) > NEAR:
                moved = steps[-1]
        await walker.stop()
        claimed, words = await going
        hurts = (await world.hurts(walker.name))[hurts_before:]
        return Account(trip, steps, claimed, answered, hurts, words)


def draw_trips(land: Land, count: int, seed: int) -> list[Trip]:
    options = {"seed": land.seed, "source": land.source and str(land.source), "flat": land.flat}
    request = json.dumps({"options": options, "area": land.area, "count": count, "seed": seed})
    command = [node_binary(), Path(__file__).with_name("trips.js")]
    drawn = subprocess.check_output(command, input=request, env=node_environment("practice"), text=True)
    return [Trip(tuple(trip["start"]), tuple(trip["goal"]), trip["reachable"]) for trip in json.loads(drawn)]


@asynccontextmanager
async def course_on(land: Land, speed: float, spawn: Point) -> AsyncIterator[Course]:
    calm = {"spawn_mobs": False, "daylight_cycle": False}
    options = WorldOptions(seed=land.seed, source=land.source, flat=land.flat, speed=speed, spawn=spawn, **calm)
    command = [node_binary(), Path(__file__).with_name("stock-pathfinder.js")]
    async with await PracticeWorld.start(options) as world:
        with tempfile.TemporaryDirectory() as folder:
            home = BotHome(Path(folder)).found()
            home.use_world(world)
            stock = Stock(await Child.start("stock bot", command, node_environment("bridge", speed), lambda _: None))
            try:
                await asyncio.gather(home.launch(), stock.child.request("join", port=world.port, name=stock.name))
                await eventually(home.connected, within=300, what="the bot to join")
                yield Course(world, Crofter(home), stock)
            finally:
                await asyncio.gather(home.stop(), stock.child.stop())
