"""One run of the real bot in survival: normal difficulty, day and night, monsters, no model, and nothing to start with.

A run starts on fresh land or from a scene, which is the world and the bot's memory as an earlier run left them.
"""

import argparse
import asyncio
import contextlib
import json
import shutil
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crofter.practice.manner_switches import parse_manners
from crofter.practice.options import WorldOptions
from tests.support.home import NAME, BotHome
from tests.support.scene import Scene

WORLDS = Path(__file__).resolve().parents[2] / "shared" / "worlds"
TICKS_A_SECOND = 20


@dataclass
class Run:
    land: str
    world: Scene
    home: BotHome
    began: int
    """The server's tick."""

    async def seconds(self) -> float:
        """Game time since the bot joined, as the server counts it."""
        return ((await self.world.status()).age - self.began) / TICKS_A_SECOND

    async def inventory(self) -> Counter[str]:
        return await self.world.inventory(NAME)

    async def deaths(self) -> list[str]:
        return [hurt.attacker or hurt.type for hurt in await self.world.hurts(NAME) if hurt.fatal]

    async def pass_time(self, seconds: float = 1) -> None:
        await self.world.wait_ticks(round(seconds * TICKS_A_SECOND))


def add_arguments(parser: argparse.ArgumentParser, lands: list[str]) -> None:
    parser.add_argument("lands", nargs="*", default=lands, help="seeds, or names of real worlds; one run on each")
    parser.add_argument("--speed", type=float, default=6, help="how fast the game runs")
    parser.add_argument("--worlds", type=Path, default=WORLDS, help="holds the real worlds")
    parser.add_argument("--manner", action="append", default=[], help="as for `crofter world`, such as anti-xray")
    parser.add_argument("--save", type=Path, help="keeps each run's end as a scene, in a folder named after its land")
    parser.add_argument("--scene", type=Path, help="starts from that saved scene, in place of any lands")


def lands_of(options: argparse.Namespace) -> list[str]:
    return [json.loads((options.scene / "scene.json").read_text())["land"]] if options.scene else options.lands


@contextlib.asynccontextmanager
async def survive(
    land: str, options: argparse.Namespace, *, skills: bool = False, **settings: Any
) -> AsyncIterator[Run]:
    """`options` are those of `add_arguments`; `skills` gives it the shipped skills; the rest are the bot's settings."""
    is_seed = land.lstrip("-").isdigit()
    if not is_seed and not (options.worlds / land).is_dir():
        raise SystemExit(f"{land} is no seed, and {options.worlds} holds no such world.")
    terrain: dict[str, Any] = {"seed": int(land)} if is_seed else {"source": options.worlds / land}
    terrain["manners"] = parse_manners(options.manner)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        home = BotHome(folder).found(skills=skills)
        if options.scene:
            shutil.copytree(options.scene / "world", folder / "world")
        world = await Scene.start(WorldOptions(**terrain, speed=options.speed, save_dir=folder / "world"))
        memory = home.root / "state" / f"127.0.0.1_{world.port}"
        try:
            async with world:
                if options.scene:
                    shutil.copytree(options.scene / "memory", memory)
                home.use_world(world)
                try:
                    await home.start(**settings)
                    if not options.scene:
                        await world.set_time(0)
                    yield Run(land, world, home, (await world.status()).age)
                finally:
                    await asyncio.shield(home.stop())
        finally:
            if options.save:
                _save(options.save / land, land, folder, memory)


def _save(scene: Path, land: str, folder: Path, memory: Path) -> None:
    for name, source in {"world": folder / "world", "memory": memory}.items():
        shutil.rmtree(scene / name, ignore_errors=True)
        if source.is_dir():
            shutil.copytree(source, scene / name)
    for log in (folder / "output.log", memory.parent / "crofter.log"):
        if log.exists():
            shutil.copy(log, scene)
    (scene / "scene.json").write_text(json.dumps({"land": land}))


def clock(seconds: float | None) -> str:
    return "never" if seconds is None else f"{int(seconds // 60)}:{int(seconds % 60):02}"


@dataclass(frozen=True)
class Result:
    seconds: float | None
    """None when it did not get it."""
    account: str


async def request(run: Run, item: str, minutes: float, count: int = 1, family: str = "") -> Result:
    """One `obtain`, judged by the server's inventory. Where `item` is an everyday word, names end with `family`."""

    async def has_them() -> bool:
        return sum(n for name, n in (await run.inventory()).items() if is_kind(name, item, family)) >= count

    began, in_hand, earlier_deaths = await run.seconds(), None, len(await run.deaths())
    job = await run.home.do("obtain", wait=False, item=item, count=count)
    while job["status"] == "running" and await run.seconds() - began < minutes * 60:
        await run.pass_time()
        job = await run.home.verb("jobs", id=job["job"])
        if in_hand is None and await has_them():
            in_hand = await run.seconds() - began
    seconds = await run.seconds() - began
    has_it = job["status"] == "verified" and await has_them()
    if job["status"] == "running":
        await run.home.do("stop")
    deaths = ", ".join((await run.deaths())[earlier_deaths:]) or "none"
    ending = f"{job['status']} after {clock(seconds)} ({job['detail']})"
    return Result(seconds if has_it else None, f"{ending}; in hand at {clock(in_hand)}; deaths: {deaths}")


def is_kind(name: str, item: str, family: str) -> bool:
    return name.endswith(family) if family else name == item
