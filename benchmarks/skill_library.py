"""What a thousand skills and a year of their runs add to the start, and how long a search takes.

.venv/bin/python -m benchmarks.skill_library [--skills N] [--runs N] [--starts N]
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import random
import tempfile
import time
from dataclasses import asdict
from pathlib import Path
from statistics import median

import psutil

from benchmarks.figures import Figure, report
from crofter.core.errors import CrofterError
from crofter.learning.runs import Run
from crofter.learning.skill import Skill
from crofter.world.practice import PracticeWorld, WorldOptions
from tests.home import NAME, BotHome
from tests.review.shelf import Shelf, sand
from tests.scene import eventually

MOST_GROWTH_SECONDS = 1
LONGEST_SEARCH_MS = 50
VERBS = ("gather", "store", "deliver", "smelt", "plant", "harvest", "sort", "clear", "fetch", "stack")
THINGS = ("sand", "gravel", "clay", "wheat", "carrot", "potato", "coal", "cobblestone", "dirt", "bamboo")
PLACES = ("river", "hill", "cave", "barn", "field", "forest", "beach", "swamp", "village", "mine")


def make_skills(count: int) -> list[Skill]:
    """No two share a file, since git would store and read that only once."""
    kinds = zip(range(count), itertools.cycle(itertools.product(VERBS, THINGS, PLACES)))
    return [
        sand(
            f"{verb}-{thing}-{place}-{number}",
            radius=number + 1,
            description=f"{verb.title()} {thing} near the {place}. Use when someone asks for {thing}.",
            contract=f"# {number}\ngoal:\n  - gained: {{item: {thing}, count: $count}}\neffects: [move, dig]\n",
        )
        for number, (verb, thing, place) in kinds
    ]


async def stock(home: BotHome, skills: list[Skill], runs: int) -> None:
    """A tenth of them wait on branches."""
    shelf = Shelf(home)
    for skill in skills[::10]:
        await shelf.library.propose(skill, "Draft")
    await shelf.commit(*(skill for number, skill in enumerate(skills) if number % 10))
    with (home.root / "state/_skills/runs.jsonl").open("w") as file:
        for skill in itertools.islice(itertools.cycle(skills), runs):
            facts = ("2026-01-01T00:00:00+00:00", skill.name, skill.digest, "example.org", "job", {"count": 1})
            file.write(json.dumps(asdict(Run(*facts, "verified", "goal_met", f"finished {skill.name}"))) + "\n")


async def time_start(home: BotHome, world: PracticeWorld) -> tuple[float, float]:
    """By the wall, and in processor time of the bot's Python and its git, which other load distorts less."""
    began = time.monotonic()
    await home.launch()
    try:
        await eventually(world.players, lambda names: NAME in names)
        # The skills are read while it joins, and the start is not over until they can be used.
        with contextlib.suppress(CrofterError):
            await home.verb("skill", name="gather-sand-hill-1")
        return time.monotonic() - began, sum(psutil.Process(home.process.pid).cpu_times()[:4])
    finally:
        await home.stop()
        await eventually(world.players, lambda names: NAME not in names)


async def time_searches(home: BotHome) -> list[float]:
    """From cold: each skill that is found is parsed within the time."""
    library, dice, times = Shelf(home).library, random.Random(0), []
    await library.refresh()
    for _ in range(200):
        verb, thing, place = map(dice.choice, (VERBS, THINGS, PLACES))
        began = time.perf_counter()
        found = library.search(f"could you {verb} some {thing} by the {place} for me?", 8)
        times.append(1000 * (time.perf_counter() - began))
        assert thing in found[0].skill.name
    return times


async def measure(folder: Path, skills: int, runs: int, starts: int) -> list[Figure]:
    for name in ("bare", "stocked"):
        (folder / name).mkdir()
    bare, stocked = BotHome(folder / "bare").found(), BotHome(folder / "stocked").found()
    await stock(stocked, make_skills(skills), runs)
    searches = await time_searches(stocked)
    async with await PracticeWorld.start(WorldOptions(flat=True, spawn_mobs=False)) as world:
        bare.use_world(world)
        stocked.use_world(world)
        # In turns, so that both meet the same load. The first pair only warms the caches.
        pairs = [(await time_start(bare, world), await time_start(stocked, world)) for _ in range(starts + 1)][1:]
    without = median(first[0] for first, _ in pairs)
    growth, processor = (median(second[kind] - first[kind] for first, second in pairs) for kind in (0, 1))
    slowest = max(searches)
    return [
        Figure("Start with no skills", f"{without:.2f} s"),
        Figure(f"Added by {skills} skills, {runs} runs", f"{growth:.2f} s", "under 1 s", growth < MOST_GROWTH_SECONDS),
        Figure("The same in processor time", f"{processor:.2f} s"),
        Figure("Search, median of 200", f"{median(searches):.1f} ms"),
        Figure("Search, slowest", f"{slowest:.1f} ms", "under 50 ms", slowest < LONGEST_SEARCH_MS),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skills", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=100_000)
    parser.add_argument("--starts", type=int, default=5)
    with tempfile.TemporaryDirectory() as folder:
        figures = asyncio.run(measure(Path(folder), **vars(parser.parse_args())))
    report(figures)


if __name__ == "__main__":
    main()
