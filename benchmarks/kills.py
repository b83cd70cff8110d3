"""Kills the real bot at seeded moments of its work, and checks what it knows and does after each restart.

python -m benchmarks.kills [--seed N] [--kills N] [--only Undoing ...]

One home and one world go through all the kills, in eleven kinds of work. The seed picks after which record each kill
falls, how long after, and whether the bot's children die with it. After each restart the files and the server's account
are checked for lost records, repeated work, stuck jobs, damaged lines and leftover processes. As a control, each check
must catch a planted fault. A kill is not a power cut: what the system had yet to write is not lost.
"""

import argparse
import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from benchmarks.figures import Figure, report
from benchmarks.processes import new_home
from tests.scenarios.kills import workloads
from tests.scenarios.kills.faults import commit_every_fault
from tests.scenarios.kills.trial import CHECKS, KillSeries
from tests.support.model import ScriptedModel
from tests.support.scene import Scene

SHARES = {
    workloads.Starting: 10,
    workloads.Digging: 10,
    workloads.Building: 10,
    workloads.Undoing: 10,
    workloads.Giving: 8,
    workloads.Chatting: 10,
    workloads.Remembering: 10,
    workloads.Deciding: 10,
    workloads.Project: 8,
    workloads.Keeping: 10,
    workloads.Learning: 4,
}


@asynccontextmanager
async def new_series() -> AsyncIterator[KillSeries]:
    async with await Scene.open(speed=8) as world, ScriptedModel() as model, new_home(world) as bot:
        yield await KillSeries.open(world, bot, model)


async def measure(seed: int, kills: int, only: list[str]) -> list[Figure]:
    chance = random.Random(seed)
    kinds = [kind for kind, share in SHARES.items() if not only or kind.__name__ in only for _ in range(share)]
    chance.shuffle(kinds)
    async with new_series() as series:
        for kind in kinds[:kills]:
            doing = await kind.undergo(series, moment := kind.some_moment(chance))
            when = "after its answer" if doing.trial.was_answered else "in mid-work"
            print(doing.name, kind.__name__, moment, when, series.found() or "", flush=True)
            if series.faults["restart"]:
                break
        else:
            await series.audit(series.trials)
        await series.bot.stop()
        series.audit_files()
    async with new_series() as control:
        await commit_every_fault(control)
    print(series.found() or "")
    trials, caught = series.trials, len(control.found())
    return [
        Figure("Kills; of those, before the answer", f"{len(trials)}; {sum(not each.was_answered for each in trials)}"),
        Figure("Records acknowledged", str(sum(len(trial.records) for trial in trials))),
        *(Figure(name, str(len(series.faults[key])), "0", not series.faults[key]) for key, name in CHECKS.items()),
        Figure("Checks that catch a planted fault", str(caught), str(len(CHECKS)), caught == len(CHECKS)),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kills", type=int, default=sum(SHARES.values()), help="stop after so many")
    parser.add_argument("--only", nargs="+", default=[], choices=[kind.__name__ for kind in SHARES])
    report(asyncio.run(measure(**vars(parser.parse_args()))))
