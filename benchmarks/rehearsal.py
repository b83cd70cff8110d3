"""How long a one-minute chore takes to rehearse, and how quickly the live bot answers meanwhile.

.venv/bin/python -m benchmarks.rehearsal [--takes N]

A live bot on generated land rehearses a paving chore. The whole `skills rehearse` command is timed, copying included.
"""

import argparse
import asyncio
import time
from statistics import median

from benchmarks.figures import Figure, report
from benchmarks.processes import new_home
from crofter.practice.world import PracticeWorld, WorldOptions
from tests.support.home import NAME, BotHome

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


async def rehearse(bot: BotHome, count: int) -> tuple[float, float, float]:
    """Wall seconds for the whole command, game seconds of the chore, and the slowest answer of the live bot."""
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
    return took, played, slowest


async def measure(takes: int, count: int) -> list[Figure]:
    async with await PracticeWorld.start(WorldOptions(seed=0, spawn_mobs=False)) as world, new_home(world) as bot:
        bot.commit_skill("paving", CODE, CONTRACT)
        await bot.start()
        await world.give(NAME, "cobblestone", 64)
        await bot.carries("cobblestone")
        walls, chores, answers = zip(*[await rehearse(bot, count) for _ in range(takes)], strict=True)
    minute = median(wall * CHORE_SECONDS / chore for wall, chore in zip(walls, chores, strict=True))
    return [
        Figure(f"A chore of {median(chores):.0f} s", f"{median(walls):.1f} s (worst {max(walls):.1f})"),
        Figure(
            "  For each minute of it, median", f"{minute:.1f} s", f"<= {LONGEST_SECONDS} s", minute <= LONGEST_SECONDS
        ),
        Figure("Slowest answer of the live bot meanwhile", f"{max(answers) * 1000:.0f} ms"),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--takes", type=int, default=3)
    parser.add_argument("--count", type=int, default=24, help="blocks to pave")
    report(asyncio.run(measure(**vars(parser.parse_args()))))
