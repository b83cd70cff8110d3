"""How soon a warm start is in the world, and whether reconnecting leaks anything.

.venv/bin/python -m benchmarks.presence [--starts N] [--reconnects N]

The start is a median. Memory, threads and file handles are compared between the first ten reconnects and the last ten.
"""

import argparse
import asyncio
import time
from statistics import median

from benchmarks.figures import Figure, report
from benchmarks.processes import Usage, new_home
from crofter.practice.world import PracticeWorld, WorldOptions
from tests.support.home import NAME
from tests.support.scene import eventually

LONGEST_START_SECONDS = 4
MOST_GROWTH = 0.05
SAMPLES = 10


async def warm_start(where: str, world: PracticeWorld | None, starts: int) -> Figure:
    """From starting the program until it may act, with the chunks around it loaded. The first start only warms up."""
    seconds = []
    async with new_home(world) as home:
        for _ in range(starts + 1):
            began = time.monotonic()
            await home.launch()
            await home.prints("Joined as")
            seconds.append(time.monotonic() - began)
            await asyncio.sleep(1)
            await home.stop()
    taken = median(seconds[1:])
    value = f"{taken:.2f} s (worst {max(seconds[1:]):.2f})"
    target, baseline = f"<= {LONGEST_START_SECONDS} s", "Mindcraft: 3.1 s" if world else ""
    return Figure(f"Warm start, {where}", value, target, taken <= LONGEST_START_SECONDS, baseline)


async def reconnecting(count: int) -> list[Figure]:
    """The server kicks the bot each time, and `join` stands in for the wait, which would take days."""
    samples = []
    options = WorldOptions(flat=True, view_distance=2, spawn_mobs=False)
    async with await PracticeWorld.start(options) as world, new_home(world) as home:
        await home.start()
        for _ in range(count):
            await world.kick(NAME)
            await eventually(home.connected, False)
            # The first answer may be the news of the kick.
            await eventually(lambda: home.verb("join"), lambda outcome: outcome["status"] == "verified")
            samples.append(Usage.of(home.process.pid))
        joins = len(home.journal("joined"))
    early, late = Usage.typical(samples[:SAMPLES]), Usage.typical(samples[-SAMPLES:])

    def level(measure: str, field: str, slack: float) -> Figure:
        before, after = getattr(early, field), getattr(late, field)
        target = f"<= +{slack:.0%}" if slack else "no more"
        return Figure(measure, f"{before:.0f} -> {after:.0f}", target, after <= before * (1 + slack))

    return [
        Figure("Reconnects", str(joins - 1), str(count), joins - 1 == count),
        level("Memory of the bot's process (MB)", "own_mb", MOST_GROWTH),
        level("Memory of the bridge and Node (MB)", "children_mb", MOST_GROWTH),
        level("Threads", "threads", 0),
        level("File handles", "handles", 0),
        level("Processes", "processes", 0),
    ]


async def measure(starts: int, reconnects: int) -> list[Figure]:
    figures = []
    if starts:
        async with await PracticeWorld.start(WorldOptions()) as world:
            figures.append(await warm_start("on a running server", world, starts))
        figures.append(await warm_start("with its own practice world", None, starts))
    return figures + (await reconnecting(reconnects) if reconnects else [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--starts", type=int, default=5)
    parser.add_argument("--reconnects", type=int, default=200)
    figures = asyncio.run(measure(**vars(parser.parse_args())))
    report(figures)


if __name__ == "__main__":
    main()
