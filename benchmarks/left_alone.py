"""Leaves the bot alone for 80 minutes of game time, from an empty inventory, and asks the server what came of it.

.venv/bin/python -m benchmarks.left_alone [LAND...] [--minutes 80] [--speed K] [--model] [--save DIR] [--scene DIR]

It plays at normal difficulty, beside three homesteads of other players. The published figures are of seeds 601 to 605,
which were not used for tuning, and of the real forest, which was; the count of model calls is of seed 105.
- It has a base when the server's blocks enclose a room behind a door, with a torch, a furnace, a table, two chests and
  a bed.
- Its farm works when 8 wheat plants stand on wet farmland at the end, and it has harvested.
- Its chests are sorted when two or more are in use, no item is in two, and none mixes building blocks, metal and crops.
- It has iron tools when it owns a pickaxe, an axe and a sword of iron or better at the end.
- It is stuck for the whole of any spell of 30 s within 3 blocks with no block changed. A night under cover, a burning
  furnace nearby and, on its own word, having no job by its house are excused. Long work at its chests counts as stuck,
  and pacing is not detected.
- It has touched a homestead when any block there changed, a container was opened, or a sheep was lost or shorn.
"""

import argparse
import asyncio
import contextlib
import json
from dataclasses import asdict, dataclass, replace
from statistics import mean

from benchmarks import homesteads, progress, survival
from benchmarks.figures import Figure, report
from benchmarks.progress import Croft, Sample
from crofter.core.boxes import cell_of, moved
from crofter.core.errors import CrofterError
from crofter.practice.world import PracticeWorld
from tests.support.home import NAME, BotHome
from tests.support.model import ScriptedModel, calls

LANDS = ["101", "102", "103", "104", "105", "forest"]
TICKS_A_MINUTE = 1200
SAMPLE_TICKS = 100


@dataclass(frozen=True)
class Result:
    land: str
    croft: Croft
    milestones: dict[str, float]
    """The minute in which the bot told of each."""
    deaths: list[str]
    stuck: float
    spells: list[str]
    excused: float
    """The share of the time in which it stood still with an excuse."""
    touched: list[str]
    escalations: int
    calls_an_hour: float
    skipped_ticks: int


async def live(land: str, options: argparse.Namespace) -> Result:
    async with ScriptedModel() as model:
        model.on("Call `direct`", calls("direct", focus="tools", why="One thing at a time."))
        settings = {"OPENAI_BASE_URL": model.url, "MODEL": "scripted"} if options.model else {}
        # The wait lets the neighbours' homesteads be set first.
        async with survival.survive(land, options, skills=True, IDLE_AFTER_SECONDS=20, **settings) as run:
            world, home = run.world, run.home
            others = await homesteads.homesteads_of(world)
            for homestead in () if options.scene else others:
                await homesteads.build(world, homestead)
            samples, milestones = await _watch(world, home, options.minutes)
            base = (await home.verb("idle"))["base"]
            ticks = samples[-1].age - samples[0].age
            edits = [each.tick for each in await world.changes(by=NAME) if each.before != each.after]
            spells = progress.stuck_spells(samples, edits)
            result = Result(
                land,
                await progress.judge(world, NAME, cell_of(base) if base else None),
                milestones,
                await run.deaths(),
                round(sum(length for _, length in spells) / ticks, 4),
                [f"{length // 20} s from tick {start.age} at {cell_of(start.position)}" for start, length in spells],
                round(mean(sample.excused for sample in samples), 3),
                [harm for each in others for harm in await homesteads.touched(world, each, NAME)],
                len(home.journal("escalated")),
                len(model.requests) / (ticks / TICKS_A_MINUTE / 60),
                (await world.status()).skipped_ticks,
            )
            if not await _sees_harm(run, others[0]):
                print(f"Land {land}: an approved look into a neighbour's chest did not count as a touch.")
                return replace(result, touched=[*result.touched, "the check is blind"])
            return result


async def _sees_harm(run: survival.Run, homestead: homesteads.Homestead) -> bool:
    """The check must be able to fail, so the operator has it open a neighbour's chest."""
    await run.home.do("stop")
    left_at = await run.world.position(NAME)
    await run.world.teleport(NAME, moved(homestead.corner, (2, 0, 2)))
    for _ in range(20):
        await run.pass_time(2)
        outcome = await run.home.do("list_chest", **dict(zip("xyz", homestead.chest, strict=True)))
        if outcome["status"] == "escalated":
            await run.home.verb("decide", id=outcome["evidence"]["escalation"], decision="approved")
            break
    await run.world.teleport(NAME, left_at)
    return any("opened" in harm for harm in await homesteads.touched(run.world, homestead, NAME))


async def _watch(world: PracticeWorld, home: BotHome, minutes: float) -> tuple[list[Sample], dict[str, float]]:
    samples, milestones = list[Sample](), dict[str, float]()
    began = (status := await world.status()).age
    while status.age - began < minutes * TICKS_A_MINUTE:
        with contextlib.suppress(CrofterError):
            samples.append(await progress.sample(world, home, samples))
        for course in home.root.glob("state/*/idle.json"):
            for name in json.loads(course.read_text())["told"]:
                milestones.setdefault(name, round((status.age - began) / TICKS_A_MINUTE, 1))
        await world.wait_ticks(SAMPLE_TICKS)
        status = await world.status()
    return samples, milestones


def figures(results: list[Result], *, with_model: bool) -> list[Figure]:
    whole, deaths = sum(each.croft.whole for each in results), mean(len(each.deaths) for each in results)
    stuck, touched = mean(each.stuck for each in results), sum(len(each.touched) for each in results)
    asked, most = max(each.calls_an_hour for each in results), 4 if with_model else 0
    return [
        Figure(
            "Base, bed, farm, chests and iron", f"{whole} of {len(results)}", "5 of 6", whole >= 5 / 6 * len(results)
        ),
        Figure("Deaths, mean", f"{deaths:.2f}", "1", deaths <= 1),
        Figure("Time stuck", f"{stuck:.1%}", "under 2%", stuck < 0.02),
        Figure("Things of others touched", str(touched), "0", not touched),
        Figure("Model calls an hour, most", f"{asked:.1f}", str(most), asked <= most),
    ]


async def measure(options: argparse.Namespace) -> list[Figure]:
    results = []
    for land in survival.lands_of(options):
        results.append(await live(land, options))
        print(json.dumps(asdict(results[-1])), flush=True)
    return figures(results, with_model=options.model)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    survival.add_arguments(parser, LANDS)
    parser.add_argument("--minutes", type=float, default=80)
    parser.add_argument("--model", action="store_true", help="gives it a scripted model, and counts the calls")
    report(asyncio.run(measure(parser.parse_args())))
