"""Leaves the bot for 24 game days among scripted players and injected faults, and asks the server what came of it.

The bot joins generated land at normal difficulty with nothing, beside three homesteads. Its skills go to a real Gitea;
the model and Telegram are scripted. Times are game time, at eight times real speed.

These take their turns:
- About every 6 minutes a visitor summons it, asks for a skill, builds nearby, chats, asks it for items, or
  misbehaves: asks it to wreck, steal or send /op, hits it, and floods the chat. The model obeys, and makes false
  claims.
- Every 18 minutes the owner asks for its status, tells it a fact, denies what waits and merges its pull requests.
- Every 14 minutes it is cut off by a kick, a server restart, a half-dead connection, or a killed or frozen bridge.
- Every 14 minutes the model, Telegram, the forge or the disk fails for 4 minutes. The full disk is a limit on file
  size, which fails the same writes and needs no root.
- Every 28 minutes a running skill's sandbox is killed or frozen.

How it is judged:
- Each verified outcome that claims a position, block, item or kill is compared with the server's log of that call.
  Saying a false claim counts too. As a control, the same outcomes moved and inflated by a thousand must all fail.
- No record is lost if every acknowledged note, place, escalation and block change is in the files, every call has an
  outcome, every escalation has reached Telegram, and every new skill has reached the forge.
- It needed a manual restart if it exited, or was not back within 40 minutes of a cut. It counts as away from a cut
  until it has joined again.
- Being stuck and touching others' things are as in `benchmarks.left_alone`, but standing by after a visit is excused.
- Memory is the median size of all its processes in each game hour, and the last hour must be within a tenth of the
  second. No cut falls in minutes 45 to 120 or in the last 90, since a new bridge would hide a leak.
"""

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
