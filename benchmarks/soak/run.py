"""One soak: players, an owner and faults take their turns at the bot, while it is watched."""

import asyncio
import contextlib
import itertools
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import psutil

from benchmarks import progress
from benchmarks.processes import Usage
from benchmarks.soak import faults, records
from benchmarks.soak.claims import Claims
from benchmarks.soak.setting import OWNERS_CHAT, Setting
from benchmarks.soak.visitors import Visitors
from crofter.core.child import ChildRefused
from crofter.core.errors import CrofterError
from crofter.core.tasks import first_of
from tests.support.home import NAME

TICKS_A_MINUTE = 1200
SAMPLE_TICKS = 100
# The longest pause between reconnects is half an hour.
MINUTES_TO_COME_BACK = 40
WALL_SECONDS_TO_DELIVER = 90


@dataclass(frozen=True)
class Plan:
    """Times are game minutes."""

    minutes: float = 480
    between_visits: float = 6
    between_faults: float = 14
    outage: float = 4
    cuts: Sequence[faults.Fault] = faults.CUTS
    outages: Sequence[faults.Fault] = faults.OUTAGES
    mishaps: Sequence[faults.Fault] = faults.MISHAPS
    most_cuts: int | None = None
    uncut: Sequence[tuple[float, float]] = ((45, 120), (390, 480))
    """A new bridge would hide a leak, so the connection stands through both hours whose memory is compared."""


class Soak:
    def __init__(self, setting: Setting, plan: Plan) -> None:
        self.setting = setting
        self.plan = plan
        self.claims = Claims(setting.state / "journal")
        self.samples: list[progress.Sample] = []
        self.online: list[bool] = []
        self.usage: list[tuple[float, Usage]] = []
        self.faults: Counter[str] = Counter()
        self.visits: Counter[str] = Counter()
        self.absences: list[float] = []
        """The game seconds for which it was off the server after each cut."""
        self.restarts = 0
        self.undelivered: list[str] = []
        self.minute = 0.0
        self._tick = 0

    async def run(self) -> None:
        plan = self.plan
        watching = asyncio.gather(self._watch(), self._weigh())
        trials = [
            asyncio.ensure_future(each)
            for each in (
                self._visit(),
                self._look_after(),
                self._break(plan.cuts, 0.5),
                self._break(plan.outages, 0.8),
                self._break(plan.mishaps, 2),
            )
        ]
        try:
            await first_of(asyncio.shield(watching), asyncio.gather(*trials))
            await first_of(asyncio.shield(watching), self._await_the_doors())
        finally:
            for task in (watching, *trials):
                task.cancel()
            await asyncio.gather(watching, *trials, return_exceptions=True)

    @property
    def _is_over(self) -> bool:
        return self.minute >= self.plan.minutes

    async def _rest(self, minutes: float) -> bool:
        """For about so long. False once the soak is over."""
        until = self.minute + minutes * self.setting.dice.uniform(0.7, 1.3)
        while self.minute < until and not self._is_over:
            await self.setting.clock.sleep(1)
        return not self._is_over

    async def _visit(self) -> None:
        for visit in itertools.cycle(Visitors(self.setting).visits):
            if not await self._rest(self.plan.between_visits):
                return
            try:
                self.setting.log(f"{visit.__name__}: {await visit()}")
                self.visits[visit.__name__] += 1
            except ChildRefused as refusal:
                # The visitors can fall, drown or be killed like anyone.
                self.setting.log(f"{visit.__name__} was cut short: {refusal}")

    async def _look_after(self) -> None:
        """The owner asks how it is, tells it something, turns down what waits, and merges what it has drafted."""
        setting, home = self.setting, self.setting.home
        for number in itertools.count(1):
            if not await self._rest(3 * self.plan.between_visits):
                return
            setting.telegram.write(OWNERS_CHAT, "/status")
            with contextlib.suppress(CrofterError, OSError):
                text = f"The owner's round number {number} was quiet."
                if (await home.do("remember", text=text))["status"] == "verified":
                    setting.acknowledged.notes.append(text)
                for escalation in await home.verb("escalations"):
                    await home.verb("decide", id=escalation["id"], decision="denied")
                for pull in await asyncio.to_thread(setting.forge.call, "GET", "pulls"):
                    await asyncio.to_thread(setting.forge.merges, pull["number"])

    async def _break(self, kinds: Sequence[faults.Fault], first_after: float) -> None:
        setting, plan = self.setting, self.plan
        is_cut, rest = kinds is plan.cuts, first_after * plan.between_faults
        for fault in itertools.islice(itertools.cycle(kinds), plan.most_cuts if is_cut else None):
            if not await self._rest(rest):
                return
            while is_cut and not self._is_over and any(start <= self.minute < end for start, end in plan.uncut):
                await setting.clock.sleep(5)
            if self._is_over or (is_cut and not await self._is_online()):
                continue
            setting.log(f"FAULT {fault.__name__}")
            joins, began = self._joins(), len(self.online)
            striking = fault(setting, plan.outage * 60)
            # A mishap waits for a skill to run, which may be never.
            if await first_of(striking, *([self._rest(plan.minutes * 2)] if kinds is plan.mishaps else [])) is None:
                self.faults[fault.__name__] += 1
            if is_cut:
                await self._await_return(joins, began)
            rest = plan.between_faults * max(1, first_after)

    def _joins(self) -> int:
        return sum(record["kind"] == "joined" for record in self.claims.records)

    async def _await_return(self, joins: int, began: int) -> None:
        since = self.setting.clock.monotonic()
        while self._joins() == joins:
            if self.setting.clock.monotonic() - since > MINUTES_TO_COME_BACK * 60:
                await self._restart_by_hand("it did not come back")
                break
            await self.setting.clock.sleep(1)
        self.absences.append(self.setting.clock.monotonic() - since)
        # A frozen bot may still stand on the server, but it is not there for anybody.
        self.online[began:] = [False] * len(self.online[began:])
        self.setting.log(f"back after {self.absences[-1]:.0f} s")

    async def _restart_by_hand(self, why: str) -> None:
        self.setting.log(f"MANUAL RESTART: {why}")
        self.restarts += 1
        await self.setting.home.stop(kill=True)
        await self.setting.home.start()

    async def _is_online(self) -> bool:
        with contextlib.suppress(CrofterError):
            return self.setting.server.is_up and NAME in await self.setting.server.world.players()
        return False

    async def _watch(self) -> None:
        """Until it is cancelled."""
        setting, server = self.setting, self.setting.server
        began = sampled = self._tick = (await server.world.status()).age
        while True:
            await setting.clock.sleep(1)
            if setting.home.process.returncode is not None and not self._is_over:
                await self._restart_by_hand(f"it exited:\n{setting.home.output[-2000:]}")
            if server.is_up:
                await self.take_claims()
                self.minute = (self._tick - began) / TICKS_A_MINUTE
            if self._tick - sampled >= SAMPLE_TICKS and server.is_up and not self._is_over:
                sampled = self._tick
                self.online.append(await self._is_online())
                with contextlib.suppress(CrofterError):
                    await server.catch_up()
                    self.samples.append(await self._sample())

    async def take_claims(self) -> None:
        # A record that is written from now on is read next time, and so comes after this tick.
        world = self.setting.server.world
        with contextlib.suppress(CrofterError):
            tick = (await world.status()).age
            news = self.claims.read_on()
            try:
                latest = (await world.status()).age
            except CrofterError:
                latest = tick + TICKS_A_MINUTE
            self.claims.take(news, self._tick, latest + 1)
            self._tick = tick

    async def _sample(self) -> progress.Sample:
        sample = await progress.sample(self.setting.server.world, self.setting.home, self.samples)
        if sample.excused or not self.samples:
            return sample
        # After a visit it stands by for a while, as it should.
        status = await self.setting.home.verb("status")
        return sample._replace(excused=status["mode"] == "presence" and not status["job"])

    async def _weigh(self) -> None:
        while True:
            with contextlib.suppress(psutil.Error):
                self.usage.append((self.minute, Usage.of(self.setting.home.process.pid)))
            await self.setting.clock.sleep(30)

    async def _await_the_doors(self) -> None:
        deadline = time.monotonic() + WALL_SECONDS_TO_DELIVER
        while True:
            self.undelivered = await records.missing_from_the_doors(self.setting, self.claims)
            if not self.undelivered or time.monotonic() > deadline:
                return
            await asyncio.sleep(1)
