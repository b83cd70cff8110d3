"""How long a one-minute chore takes to rehearse, and how quickly the live bot answers meanwhile.

.venv/bin/python -m benchmarks.rehearsal [--takes N]
"""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path
from statistics import median

from crofter.world.practice import PracticeWorld, WorldOptions
from tests.home import NAME, BotHome

LONGEST_SECONDS = 15
CHORE_SECONDS = 60
# Digs and refills the ground around it until a minute's work is done.
CODE = """import bot


async def run(count: int = 24) -> None:
    done = 0
    for found in await bot.find_blocks("grass_block", radius=24, count=120):
        if done < count and (found["x"] + found["z"]) % 2:
            try:
                await bot.dig(found["x"], found["y"], found["z"])
                await bot.place("cobblestone", found["x"], found["y"], found["z"])
                done += 1
            except RuntimeError:
                continue
"""
CONTRACT = "goal: [placed: {block: cobblestone, count: $count}]\neffects: [move, dig, place]\n"


async def measure(bot: BotHome, count: int) -> tuple[float, float]:
    """Wall seconds for the whole command, and the slowest answer of the live bot."""
    began, slowest = time.monotonic(), 0.0
    command = asyncio.ensure_future(bot.cli("skills", "rehearse", "paving", f"count={count}", "--json"))
    while not command.done():
        asked = time.monotonic()
        await bot.do("position")
        slowest = max(slowest, time.monotonic() - asked)
        await asyncio.wait([command], timeout=0.25)
    took, result = time.monotonic() - began, command.result().json
    assert result["status"] == "verified", result
    played = result["takes"][0]["evidence"]["seconds"]
    print(f"{played} s of game time in {took:.1f} s; the live bot answered within {slowest * 1000:.0f} ms")
    assert played >= CHORE_SECONDS, "the chore was too short to count; raise --count"
    return took, slowest


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--takes", type=int, default=3)
    parser.add_argument("--count", type=int, default=24, help="blocks to pave")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        async with await PracticeWorld.start(WorldOptions(seed=0, spawn_mobs=False)) as world:
            bot = BotHome(Path(folder)).found()
            bot.commit_skill("paving", CODE, CONTRACT)
            bot.use_world(world)
            try:
                await bot.start()
                await world.give(NAME, "cobblestone", 64)
                await bot.carries("cobblestone")
                figures = [await measure(bot, options.count) for _ in range(options.takes)]
            finally:
                await bot.stop()
    times = [took for took, _ in figures]
    print(f"Median {median(times):.1f} s, slowest {max(times):.1f} s (target: {LONGEST_SECONDS} s or less)")


if __name__ == "__main__":
    asyncio.run(main())
