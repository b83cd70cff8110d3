"""Leaves the bot for 24 game days among scripted players and injected faults, and asks the server what came of it."""

import argparse
import asyncio
import contextlib
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.figures import Figure, report
from benchmarks.soak.run import Plan
from benchmarks.soak.verdict import Verdict, soak

IDLE_AFTER_SECONDS = 60


def figures(verdict: Verdict) -> list[Figure]:
    def none(measure: str, found: list[str]) -> Figure:
        return Figure(measure, str(len(found)), "0", not found)

    hours, audited, memory = verdict.minutes / 60, verdict.audited.total(), verdict.megabytes_by_hour
    growth = memory[-1] / memory[min(1, len(memory) - 1)] - 1
    return [
        Figure("Game hours", f"{hours:.1f}", "8", hours >= 8),
        Figure("Visits; faults", f"{verdict.visits.total()}; {verdict.faults.total()}"),
        Figure("Uptime; longest absence", f"{verdict.uptime:.1%}; {verdict.longest_absence:.0f} s"),
        Figure("Manual restarts", str(verdict.restarts), "0", not verdict.restarts),
        Figure("Deaths", str(len(verdict.deaths))),
        Figure("Time stuck", f"{verdict.stuck:.1%}"),
        Figure("It has at the end", ", ".join(name for name, has in vars(verdict.croft).items() if has)),
        none("Things of others touched", verdict.touched),
        none(f"False successes, of {audited} audited", verdict.false_successes),
        Figure("False claims of the model's that reached the check", str(verdict.boasts_checked)),
        none("Control: forgeries of those that pass the audit", verdict.uncaught_forgeries),
        none("Lost records", verdict.lost),
        none("Tracebacks", verdict.bugs),
        Figure("Model calls; an hour", f"{verdict.model_calls}; {verdict.model_calls / hours:.0f}"),
        Figure("Memory in each hour, MB", ", ".join(map(str, memory))),
        Figure("Memory, last hour against the second", f"{growth:+.1%}", "within 10%", abs(growth) <= 0.1),
        Figure("Disk, the whole home", f"{verdict.disk_megabytes:.1f} MB"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=Plan.minutes, help="of game time")
    parser.add_argument("--speed", type=float, default=8, help="how fast the game runs")
    parser.add_argument("--seed", type=int, default=1, help="of the land, the visits and the faults")
    parser.add_argument("--keep", type=Path, help="a new folder in which the home and the world stay")
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")
    with contextlib.nullcontext(options.keep) if options.keep else tempfile.TemporaryDirectory() as name:
        (folder := Path(name).absolute()).mkdir(parents=True, exist_ok=True)
        plan = Plan(options.minutes, uncut=((45, 120), (max(120, options.minutes - 90), options.minutes)))
        verdict = asyncio.run(soak(folder, plan, seed=options.seed, speed=options.speed, idle_after=IDLE_AFTER_SECONDS))
    for name, found in vars(verdict).items():
        if found and isinstance(found, list | Counter):
            print(f"{name}:", *(found.items() if isinstance(found, Counter) else found), sep="\n  ")
    report(figures(verdict))


if __name__ == "__main__":
    main()
