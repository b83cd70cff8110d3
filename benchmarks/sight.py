"""How long `look`, `view` and `map` take, and what the renderer costs while it waits.

.venv/bin/python -m benchmarks.sight [--from WORLD] [--pictures DIR]

The time of a look is the median of 20 warm ones, each from its own place and direction. The published figures are of a
real forest.
"""

import argparse
import asyncio
import base64
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from benchmarks.figures import Figure, report
from benchmarks.processes import cpu_seconds, family_of
from crofter.core.node import ensure_packages
from crofter.practice.world import PracticeWorld, WorldOptions
from tests.support.home import BotHome

LONGEST_LOOK_SECONDS = 1
WAITING_SECONDS = 10
STOPS = ((0, 0), (24, 0), (24, 24), (0, 24), (-24, 0))


async def timed(bot: BotHome, verb: str, /, **params: Any) -> tuple[float, Any]:
    began = time.perf_counter()
    answer = await bot.verb(verb, **params)
    return time.perf_counter() - began, answer


def cpu_of(processes: list[psutil.Process]) -> float:
    return sum(cpu_seconds(each.pid) for each in processes if each.is_running())


async def measure(source: Path | None, pictures: Path | None, folder: Path) -> list[Figure]:
    """Each look has a place and direction of its own."""
    bot = BotHome(folder).found()
    options = WorldOptions(source=source, seed=1, view_distance=6, spawn_mobs=False, daylight_cycle=False)
    async with await PracticeWorld.start(options) as world:
        bot.use_world(world)
        await bot.start()
        try:
            body = {each.pid for each in family_of(bot.process.pid)}
            cold, _ = await timed(bot, "look")
            everyone = family_of(bot.process.pid)
            looks, work, views = [], [], []
            for east, south in STOPS:
                await bot.do("goto", x=world.spawn[0] + east, z=world.spawn[2] + south)
                for direction in ("north", "east", "south", "west"):
                    before = cpu_of(everyone)
                    seconds, picture = await timed(bot, "look", direction=direction)
                    work.append(cpu_of(everyone) - before)
                    looks.append(seconds)
                    views.append((await timed(bot, "do", action="view", args={"direction": direction}))[0])
                    if pictures:
                        (pictures / f"look-{len(looks):02}.png").write_bytes(base64.b64decode(picture["png"]))
            drawn, _ = await timed(bot, "map")
            family = [each for each in family_of(bot.process.pid) if each.pid not in body]
            before = cpu_of(family)
            await asyncio.sleep(WAITING_SECONDS)
            busy = cpu_of(family) - before
            memory = sum(each.memory_full_info().pss for each in family) / 2**20
            tiles = [path.stat().st_size for path in bot.root.glob("state/*/map/*")]
        finally:
            await bot.stop()
    return [
        *(
            Figure(f"Warm look, {name} of {len(looks)}", f"{took:.2f} s", "under 1 s", took < LONGEST_LOOK_SECONDS)
            for name, took in (("median", median(looks)), ("slowest", max(looks)))
        ),
        Figure("CPU of a warm look, median and most", f"{median(work):.2f} s, {max(work):.2f} s"),
        Figure("First look, which starts the renderer", f"{cold:.1f} s"),
        Figure("The waiting renderer", f"{memory:.0f} MB (PSS), {busy / WAITING_SECONDS:.1%} CPU"),
        Figure("View, median", f"{median(views):.2f} s"),
        Figure("First map", f"{drawn:.2f} s"),
        Figure(f"Largest of {len(tiles)} tiles", f"{max(tiles) / 1024:.0f} KB"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--from", dest="source", type=Path, help="a world that the real game made")
    parser.add_argument("--pictures", type=Path, help="a folder for the pictures")
    arguments = parser.parse_args()
    ensure_packages("renderer")
    with tempfile.TemporaryDirectory() as folder:
        figures = asyncio.run(measure(arguments.source, arguments.pictures, Path(folder)))
    report(figures)


if __name__ == "__main__":
    main()
