"""How soon idle work stops when a player speaks, in real time and by the server's account, and when it goes on.

.venv/bin/python -m benchmarks.spoken_to [--lines N] [--seed N]

The lines come in the first minutes of idle life, when the bot is often standing still. `benchmarks.travel` times a stop
in mid-walk.
"""

import argparse
import asyncio
import itertools
import math
import random
from statistics import median

from benchmarks.figures import Figure, report
from benchmarks.processes import new_home
from crofter.practice.scripted import ScriptedPlayer
from crofter.practice.world import PracticeWorld, WorldOptions
from tests.support.home import NAME
from tests.support.scene import eventually

IDLE_AFTER = 20
WATCHED_SECONDS = 10
AGAIN_WITHIN = 60
LINES = {"addressed": f"{NAME}, good morning", "overheard": "has anyone seen my horse"}


async def last_sign_of_work(world: PracticeWorld, age: int) -> float | None:
    """Seconds from `age`, when the track was last read, to the last step or block changed."""
    track = await world.track(NAME)
    steps = itertools.pairwise(track)
    moves = [to.seconds - track[0].seconds for start, to in steps if math.dist(start.position, to.position) >= 0.01]
    edits = [(each.tick - age) / 20 for each in await world.changes(by=NAME) if each.tick > age]
    return max([*moves, *edits], default=None)


async def mark(world: PracticeWorld) -> int:
    await world.track(NAME)
    return (await world.status()).age


async def until_at_work(world: PracticeWorld) -> None:
    while await last_sign_of_work(world, await _after_a_moment(world)) is None:
        continue


async def _after_a_moment(world: PracticeWorld) -> int:
    age = await mark(world)
    await world.wait_ticks(10)
    return age


async def interrupt(world: PracticeWorld, alex: ScriptedPlayer, line: str) -> tuple[float, float]:
    """Seconds until it stood still, and until it was at work again."""
    age = await mark(world)
    await alex.say(line)
    await world.wait_ticks(20 * WATCHED_SECONDS)
    stopped = await last_sign_of_work(world, age) or 0
    await asyncio.wait_for(until_at_work(world), 120)
    return stopped, ((await world.status()).age - age) / 20


async def measure(lines: int, seed: int) -> list[Figure]:
    dice, seen = random.Random(seed), {kind: list[tuple[float, float]]() for kind in LINES}
    options = WorldOptions(seed=seed, spawn_mobs=False, daylight_cycle=False)
    async with await PracticeWorld.start(options) as world, new_home(world, skills=True) as home:
        alex = await world.add_player("Alex")
        await home.start(IDLE_AFTER_SECONDS=IDLE_AFTER)
        await eventually(lambda: world.changes(by=NAME), within=180)
        for kind, line in [*LINES.items()] * lines:
            await world.wait_ticks(dice.randrange(40, 160))
            await until_at_work(world)
            seen[kind].append(await interrupt(world, alex, line))
            print(kind, seen[kind][-1], flush=True)
    return [figure for kind, pairs in seen.items() for figure in figures(kind, pairs)]


def figures(kind: str, pairs: list[tuple[float, float]]) -> list[Figure]:
    stops, again = zip(*pairs, strict=True)
    still = f"median {median(stops):.2f} s, worst {max(stops):.2f} s"
    back = f"{min(again):.0f} to {max(again):.0f} s"
    return [
        Figure(f"Still after a line {kind}", still, "1 s", max(stops) <= 1),
        Figure(f"At work again, {kind}", back, f"within {AGAIN_WITHIN} s", max(again) <= AGAIN_WITHIN),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=8, help="of each kind")
    parser.add_argument("--seed", type=int, default=101)
    arguments = parser.parse_args()
    report(asyncio.run(measure(arguments.lines, arguments.seed)))
