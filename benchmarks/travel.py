"""Whether the bot arrives, how fast, and how soon it stops or gives up, beside stock mineflayer-pathfinder.

.venv/bin/python -m benchmarks.travel [--trips N] [--seed N] [--worlds DIR]

Stock is mineflayer-pathfinder with digging off and `tick_end` added, on the same trips at the same time. It gets three
tries at each, and a faster game does not shorten its five seconds to think.
- The 200 seeded trips are 68 in a real 1.19.4 forest, 44 in real 1.21.11 snow, and 44 on each of two generated worlds,
  with no mobs. Timed trips run at twice game speed, and the others at four times.
- A goal is reachable if a flood over the terrain, which shares no code with the planner, reaches it, or if either
  walker got there unhurt. It is reached when the walker says so and the server has it within 2 blocks.
- A trip's time is the server's, from the order through the HTTP API, against a sprint along the straight line at 5.612
  blocks a second. The slow trips in the forest are those that swim its river.
- The unreachable goals are a room, a tower and a pocket in the rock, all in sight, and a tower out of sight. They are
  timed in real time from the last progress. A goal on a large island takes a longer search, and is not timed.
- A stop is timed in real time, from the order to the last move of 0.01 blocks or more, up and down included.
"""

import argparse
import asyncio
import math
import random
import sys
import time
from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, report
from benchmarks.walkers import SPRINT, Account, Course, Land, Trip, Walker, course_on, draw_trips
from crofter.core.errors import CrofterError
from crofter.practice.truth import Point
from tests.support.scene import eventually

Race = tuple[Account, Account]
"""Crofter's account of a trip, and stock's."""

# A faster game magnifies every delay, so what is timed runs slowly.
FAST, TIMED, REAL_TIME = 4, 2, 1
TIMED_SHARE = 0.12
STOPS = 8
MOST_RESTARTS = 3
STILL = 0.01
"""A step shorter than this, in blocks a tick, is standing still."""
UNDER_WAY = 0.15
AROUND_SPAWN = (-96, -96, 95, 95)
FLAT = Land("flat ground", AROUND_SPAWN, flat=True)
FOREST_CLEARING = (96.5, 67.0, 96.5)


class Table:
    def __init__(self) -> None:
        self.figures: list[Figure] = []

    def add(self, measure: str, values: Sequence[str], target: str = "", met: bool = True) -> None:
        self.figures.append(Figure(measure, values[0], target, met, f"stock: {values[1]}"))

    def count(self, measure: str, races: list[Race], holds: Callable[[Account], bool], *, target: bool) -> None:
        counts = [sum(holds(race[side]) for race in races) for side in (0, 1)]
        self.add(measure, [str(count) for count in counts], "0" if target else "", not (target and counts[0]))


async def race_on(land: Land, count: int, seed: int, speed: float) -> list[Race]:
    if count < 1:
        return []
    began = time.monotonic()
    trips = await asyncio.to_thread(draw_trips, land, count, seed)
    races: list[Race] = []
    for restarts_left in range(MOST_RESTARTS, -1, -1):
        async with course_on(land, speed, trips[len(races)].start) as course:
            try:
                for trip in trips[len(races) :]:
                    races.append(await course.race(trip))
                    if (ours := races[-1][0]).hurts or not ours.arrived:
                        print(f"  {land.name}, {trip}: {ours.words} {ours.hurts}", file=sys.stderr)
                break
            except CrofterError as error:
                # On a starved machine a client can miss its keep-alives.
                print(f"  {land.name}: {error} {list(course.world.kicks)} Starting that trip again.", file=sys.stderr)
                if not restarts_left:
                    raise
    arrivals = " and ".join(str(sum(race[side].arrived for race in races)) for side in (0, 1))
    made = f"{arrivals} of {count} arrived ({sum(trip.reachable for trip in trips)} reachable by the flood)"
    print(f"{land.name}: {made}, in {time.monotonic() - began:.0f} s", file=sys.stderr)
    return races


def add_arrivals(table: Table, races: list[Race]) -> None:
    # What either walker did unhurt can be done, whatever the flood says.
    possible = [race for race in races if race[0].trip.reachable or any(a.is_there and not a.hurts for a in race)]
    shares = [sum(race[side].arrived for race in possible) / len(possible) for side in (0, 1)]
    values = [f"{share:.1%} ({share * len(possible):.0f} of {len(possible)})" for share in shares]
    table.add(f"Reachable goals reached, of {len(races)} trips", values, "98% or more", shares[0] >= 0.98)
    table.count("Deaths", races, lambda account: account.died, target=True)
    table.count("False arrivals", races, lambda account: account.claimed and not account.is_there, target=True)
    table.count("Trips with any damage", races, lambda account: bool(account.hurts), target=False)


def add_times(table: Table, where: str, races: list[Race], target: float) -> None:
    def median_of(accounts: list[Account]) -> float:
        return median([account.ratio for account in accounts] or [math.inf])

    arrived = [[race[side] for race in races if race[side].arrived] for side in (0, 1)]
    values = [f"{median_of(accounts):.3f}× ({len(accounts)} of {len(races)})" for accounts in arrived]
    table.add(f"Median time, {where}", values, f"{target}× or less", median_of(arrived[0]) <= target)
    shared = [race for race in races if race[0].arrived and race[1].arrived]
    ours, stock = (median_of([race[side] for race in shared]) for side in (0, 1))
    table.add("  on the trips that both finished", [f"{ours:.3f}×", f"{stock:.3f}×"], "no slower", ours <= stock)


async def seconds_to_stop(course: Course, walker: Walker, trip: Trip, after: float) -> float:
    """From the order to the last step that the server saw, up and down included."""
    going = asyncio.create_task(walker.goto(trip.goal))
    await asyncio.sleep(after)

    async def pace() -> float:
        await course.world.track(walker.name)
        await course.world.wait_ticks(2)
        steps = await course.world.track(walker.name)
        return math.dist(steps[0].position, steps[-1].position)

    await eventually(pace, lambda blocks: blocks > UNDER_WAY, what=f"{walker.name} to be under way")
    await walker.stop()
    await going
    await asyncio.sleep(1.2)
    steps = await course.world.track(walker.name)
    moves = [step for before, step in pairwise(steps) if math.dist(before.position, step.position) >= STILL]
    return moves[-1].seconds - steps[0].seconds if moves else 0


async def add_stops(table: Table, course: Course, trips: list[Trip], seed: int, where: str) -> None:
    dice = random.Random(seed)
    stops = []
    for trip in trips:
        await course.line_up(trip.start)
        after = dice.uniform(1, 2.5)
        stops.append(await asyncio.gather(*(seconds_to_stop(course, walker, trip, after) for walker in course.walkers)))
    sides = [[stop[side] * 1000 for stop in stops] for side in (0, 1)]
    values = [f"{median(side):.0f} / {max(side):.0f} ms" for side in sides]
    table.add(f"Stop, {where} (median / worst of {len(stops)})", values, "250 ms or less", max(sides[0]) <= 250)


async def add_unreachable(table: Table, course: Course) -> None:
    """In the forest, where there is much to search: a sealed room, a tower, a pocket in the rock, a far tower."""
    world = course.world
    await world.fill((112, 60, 92), (118, 76, 98), "obsidian")
    await world.fill((114, 68, 94), (116, 69, 96), "air")
    await world.fill((80, 60, 110), (82, 95, 112), "obsidian")
    await world.fill((93, 50, 73), (99, 56, 79), "obsidian")
    await world.fill((96, 53, 76), (96, 54, 76), "air")
    await world.fill((180, 60, 180), (182, 110, 182), "obsidian")
    races = [
        await course.race(Trip(FOREST_CLEARING, goal, False))
        for goal in [(115, 68, 95), (81, 96, 111), (96, 53, 76), (181, 111, 181)]
    ]
    worst, values = [], []
    for side in (0, 1):
        waits = [race[side].seconds_after_progress for race in races if race[side].answered and not race[side].claimed]
        worst.append(max(waits) if len(waits) == len(races) else math.inf)
        values.append(f"{max(waits):.1f} s ({len(waits)} of {len(races)} said)" if waits else "never said so")
    table.add("Unreachable: last progress to saying so, worst", values, "10 s or less", worst[0] <= 10)


async def in_real_time(land: Land, start: Point, stops: int, seed: int) -> Table:
    table = Table()
    x, y, z = map(round, start)
    headings = [2 * math.pi * (turn + 0.3) / STOPS for turn in range(stops)]
    trips = [Trip(start, (x + round(40 * math.cos(a)), y, z + round(40 * math.sin(a))), True) for a in headings]
    async with course_on(land, REAL_TIME, start) as course:
        await add_stops(table, course, trips, seed, land.name)
        if not land.flat:
            await add_unreachable(table, course)
    return table


async def measure(trips: int, seed: int, worlds: Path) -> list[Figure]:
    forest = Land("real forest", (0, 0, 191, 191), source=worlds / "forest")
    snow = Land("real snow", (512, 512, 767, 623), source=worlds / "snow")
    lands = [forest, snow, *(Land(f"generated, seed {n}", AROUND_SPAWN, seed=n) for n in (seed, seed + 1))]
    timed = max(1, round(trips * TIMED_SHARE))
    counts = [len(range(n, trips - timed, len(lands))) for n in range(len(lands))]
    fast = await asyncio.gather(*(race_on(land, counts[n], seed + 1 + n, FAST) for n, land in enumerate(lands)))

    async def on_flat() -> tuple[list[Race], Table]:
        races = await race_on(FLAT, max(1, timed // 3), seed, TIMED)
        return races, await in_real_time(FLAT, (0.5, 64.0, 0.5), min(STOPS, trips), seed)

    in_forest, (on_the_flat, flat_stops), forest_stops = await asyncio.gather(
        race_on(forest, timed, seed, TIMED), on_flat(), in_real_time(forest, FOREST_CLEARING, min(STOPS, trips), seed)
    )
    table = Table()
    add_arrivals(table, [*in_forest, *chain(*fast)])
    add_times(table, FLAT.name, on_the_flat, 1.05)
    add_times(table, forest.name, in_forest, 1.25)
    return [*table.figures, *flat_stops.figures, *forest_stops.figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trips", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    shared = Path(__file__).resolve().parents[2] / "shared" / "worlds"
    parser.add_argument("--worlds", type=Path, default=shared, help="holds the real worlds `forest` and `snow`")
    arguments = parser.parse_args()
    if arguments.trips < 1:
        parser.error("--trips is at least 1")
    if not all((arguments.worlds / name).is_dir() for name in ("forest", "snow")):
        parser.error(
            f"the real worlds `forest` and `snow` are not in {arguments.worlds}; name their folder with --worlds"
        )
    print(f"Times are against a straight sprint at {SPRINT} blocks a second.")
    report(asyncio.run(measure(arguments.trips, arguments.seed, arguments.worlds)))


if __name__ == "__main__":
    main()
