"""The memory that a flood of the largest plans takes, from one player and from many.

.venv/bin/python -m benchmarks.flood
"""

import argparse
import asyncio
import re
from collections import Counter
from pathlib import Path

from benchmarks.figures import Figure, report
from benchmarks.processes import new_home
from crofter.practice.world import PracticeWorld, WorldOptions
from tests.support.home import BotHome
from tests.support.scene import eventually

PLAN = '!plan_build shape="box 79x79x79" item=stone x=-39 y=64 z=-39'
LINES = 12


def peak_mb(home: BotHome) -> int:
    peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{home.process.pid}/status").read_text())
    assert peak
    return int(peak[1]) // 1024


async def flood(players: int) -> Figure:
    world = await PracticeWorld.start(WorldOptions(flat=True, spawn_mobs=False))
    async with world, new_home(world) as home:
        await home.start()
        speakers = [await world.add_player(f"Player{number}") for number in range(players)]
        before = peak_mb(home)
        for number in range(LINES):
            await speakers[number % players].say(PLAN)
            await asyncio.sleep(0.3)
        ended = await eventually(lambda: home.journal("outcome"), lambda all_: len(all_) == LINES, within=900)
        reasons = ", ".join(f"{count} {reason}" for reason, count in Counter(each["reason"] for each in ended).items())
        return Figure(
            f"Python's peak memory, {LINES} plans from {players}", f"{before} to {peak_mb(home)} MB; {reasons}"
        )


async def measure() -> list[Figure]:
    return [await flood(1), await flood(6)]


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    report(asyncio.run(measure()))
