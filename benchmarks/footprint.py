"""What the bot uses while it stands idle, and what years of state add to its start and to `crofter status`.

.venv/bin/python -m benchmarks.footprint [--rest SECONDS] [--starts N]

The idle figures are for all the bot's processes, without the practice world and with the renderer asleep. The bot makes
a pickaxe on generated land, rests, and is then watched for as long again, before idle life would begin.

The aged homes come from `benchmarks.ageing`. They take turns with an empty one, and each time is the median of 7 starts
or 21 calls. A first start, which makes the indexes that a bot of that age would have, is not counted. A start ends when
the bot is in the world and has answered `status`.
"""

import argparse
import asyncio
import resource
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from statistics import median

from benchmarks.ageing import age
from benchmarks.figures import Figure, report
from benchmarks.processes import Usage, cpu_seconds, family_of, new_home
from crofter.practice.world import PracticeWorld, WorldOptions
from tests.operator.telegram_server import BotApi
from tests.support.home import NAME, BotHome
from tests.support.model import ScriptedModel, calls
from tests.support.scene import eventually

MOST_MB, MOST_CPU, MOST_GROWTH, LONGEST_STATUS_SECONDS = 320, 0.04, 1.2, 0.4
YEARS = (0, 1, 10)
STATUSES_A_START = 3
OWNER = 11


async def idle(rest: float, *, telegram: bool) -> list[Figure]:
    """After work, since a bot that has only ever stood still is smaller than any in use."""
    world = await PracticeWorld.start(WorldOptions(seed=101))
    async with world, ScriptedModel() as model, BotApi({OWNER}) as api, new_home(world, skills=True) as home:
        home.use_model(model)
        model.on("a pickaxe", calls("obtain", item="wooden_pickaxe"))
        await home.start(**api.settings(OWNER) if telegram else {})
        await (await world.add_player("Alex")).say(f"{NAME}, make yourself a pickaxe")
        await eventually(lambda: world.inventory(NAME), lambda items: "wooden_pickaxe" in items, within=300)
        await eventually(lambda: home.verb("status"), lambda status: not status["job"])
        at_work = Usage.of(home.process.pid)
        await asyncio.sleep(rest)
        family = [each.pid for each in family_of(home.process.pid)]
        began, used, samples = time.monotonic(), sum(map(cpu_seconds, family)), []
        for _ in range(10):
            await asyncio.sleep(rest / 10)
            samples.append(Usage.of(home.process.pid))
        share = (sum(map(cpu_seconds, family)) - used) / (time.monotonic() - began)
        assert NAME in await world.players(), "the bot left, and so was not idle"
    most = max(samples, key=lambda each: each.total_mb)
    return [
        Figure("Idle: memory, most", str(most), f"<= {MOST_MB} MB", most.total_mb <= MOST_MB, "Mindcraft: 444 MB"),
        Figure("Idle: share of a core", f"{share:.1%}", f"<= {MOST_CPU:.0%}", share <= MOST_CPU, "Mindcraft: 10%"),
        Figure("Memory at the end of its work", str(at_work)),
    ]


@dataclass
class Times:
    """Seconds by the wall, and of the processor, which other load distorts less."""

    wall: list[float] = field(default_factory=list)
    processor: list[float] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{median(self.wall):.2f} s (processor {median(self.processor):.2f})"


async def time_start(home: BotHome, times: Times) -> None:
    """Until it is in the world and has answered `status`."""
    began = time.monotonic()
    await home.start()
    times.wall.append(time.monotonic() - began)
    times.processor.append(sum(cpu_seconds(each.pid) for each in family_of(home.process.pid)))


async def time_status(home: BotHome, times: Times) -> None:
    began, used = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    finished = await home.cli("status")
    times.wall.append(time.monotonic() - began)
    times.processor.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used)
    assert "Position" in finished.out, finished


async def ageing(count: int) -> list[Figure]:
    """The homes take turns, so that all meet the same load."""
    starts, statuses = ({years: Times() for years in YEARS} for _ in range(2))
    first_jobs = {}
    async with AsyncExitStack() as stack:
        world = await stack.enter_async_context(await PracticeWorld.start(WorldOptions(spawn_mobs=False)))
        homes = {years: await stack.enter_async_context(new_home(world, skills=True)) for years in YEARS}
        for years in filter(None, YEARS):
            await asyncio.to_thread(age, homes[years].root / "state" / f"127.0.0.1_{world.port}", years)
        for number in range(count + 1):
            for years, home in homes.items():
                # The first round makes the digests and indexes, which a bot that had lived those years would have.
                await time_start(home, starts[years] if number else Times())
                for _ in range(STATUSES_A_START if number else 0):
                    await time_status(home, statuses[years])
                first_jobs[years] = await first_job(home)
                await home.stop()
                await eventually(world.players, lambda names: NAME not in names)
    slowest = max(median(times.wall) for times in statuses.values())
    return [
        *growth("Start", starts),
        *growth("`status`", statuses),
        Figure(
            "`crofter status`, slowest of those",
            f"{slowest:.2f} s",
            f"<= {LONGEST_STATUS_SECONDS} s",
            slowest <= LONGEST_STATUS_SECONDS,
        ),
        *(Figure(f"First job, then own memory, {_aged(years)}", value) for years, value in first_jobs.items()),
    ]


async def first_job(home: BotHome) -> str:
    """It asks which blocks are the bot's own, and so needs the whole ledger."""
    began = time.monotonic()
    outcome = await home.do("own_blocks", name="chest")
    taken = time.monotonic() - began
    assert outcome["status"] == "verified", outcome
    return f"{taken:.2f} s, {Usage.of(home.process.pid).own_mb:.0f} MB"


def growth(measure: str, times: dict[int, Times]) -> list[Figure]:
    figures = [Figure(f"{measure}, {_aged(0)}", str(times[0]))]
    for years in filter(None, times):
        ratio = median(times[years].wall) / median(times[0].wall)
        value = f"{times[years]}: {ratio:.2f}x"
        figures.append(Figure(f"{measure}, {_aged(years)}", value, f"<= {MOST_GROWTH}x", ratio <= MOST_GROWTH))
    return figures


def _aged(years: int) -> str:
    return {0: "empty home", 1: "after a year"}.get(years, f"after {years} years")


async def measure(rest: float, starts: int, telegram: bool) -> list[Figure]:
    return [*(await idle(rest, telegram=telegram) if rest else []), *(await ageing(starts) if starts else [])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rest", type=float, default=60, help="seconds of rest, and then as many of measuring")
    parser.add_argument("--starts", type=int, default=7, help="for each age")
    parser.add_argument("--telegram", action="store_true", help="idle with Telegram on as well")
    report(asyncio.run(measure(**vars(parser.parse_args()))))


if __name__ == "__main__":
    main()
