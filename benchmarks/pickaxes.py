"""How long from nothing to a stone, an iron and a diamond pickaxe? Each is one request, on untouched land.

Run as `python -m benchmarks.pickaxes [LAND...] [--tiers stone,iron,diamond] [--minutes N] [--save DIR] [--scene DIR]`.
The time is the server's, until the job has ended, which includes coming up and tidying, and the server has the pickaxe
in its inventory.

A land is a seed or a real world. The published figures are of seeds 101 to 105 and the real forest; seeds 1 to 4 and
that forest were used for tuning.
"""

import argparse
import asyncio
import math
import statistics

from benchmarks.figures import Figure, report
from benchmarks.survival import add_arguments, clock, lands_of, request, survive

LANDS = ["101", "102", "103", "104", "105", "forest"]
MINUTES = {"stone": 10, "iron": 30, "diamond": 60}
MEDIAN_MINUTES = {"stone": 2, "iron": 10}
DIAMOND_SHARE = 5 / 6


def figure(tier: str, times: list[float | None]) -> Figure:
    got = [seconds for seconds in times if seconds is not None]
    median = statistics.median(math.inf if seconds is None else seconds for seconds in times)
    shown = clock(median if median < math.inf else None)
    target = f"median {MEDIAN_MINUTES[tier]}:00, every run" if tier in MEDIAN_MINUTES else "5 of 6 within 60:00"
    if tier in MEDIAN_MINUTES:
        met = len(got) == len(times) and median <= MEDIAN_MINUTES[tier] * 60
    else:
        met = len(got) >= DIAMOND_SHARE * len(times)
    return Figure(f"{tier.title()} pickaxe", f"{len(got)} of {len(times)}, median {shown}", target, met)


async def measure(options: argparse.Namespace) -> list[Figure]:
    times: dict[str, list[float | None]] = {tier: [] for tier in options.tiers}
    for tier in options.tiers:
        for land in lands_of(options):
            async with survive(land, options) as run:
                result = await request(run, f"{tier}_pickaxe", options.minutes or MINUTES[tier])
                skipped = (await run.world.status()).skipped_ticks
            times[tier].append(result.seconds)
            print(f"{tier} on {land}: {result.account}; ticks given up: {skipped}", flush=True)
    return [figure(tier, each) for tier, each in times.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser, LANDS)
    parser.add_argument("--tiers", type=lambda text: text.split(","), default=list(MINUTES))
    parser.add_argument("--minutes", type=float, help="stops each run early, as for saving a mid-game scene")
    options = parser.parse_args()
    if unknown := set(options.tiers) - set(MINUTES):
        parser.error(f"{', '.join(unknown)}: the tiers are {', '.join(MINUTES)}")
    report(asyncio.run(measure(options)))


if __name__ == "__main__":
    main()
