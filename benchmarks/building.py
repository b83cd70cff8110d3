"""How fast and how exactly the bot builds, by the server's account.

.venv/bin/python -m benchmarks.building [planning] [house] [shapes] [schematic] [cabin] [--speed K] [--home DIR]
"""

import argparse
import asyncio
import math
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from benchmarks.figures import Figure, report
from crofter.blueprints.plan import bill_of
from crofter.blueprints.schematics import read_file
from crofter.blueprints.shapes import bounds, shifted
from crofter.blueprints.states import AIR, Blocks
from crofter.core.boxes import Cell, cell_of, moved
from crofter.core.values import Json
from tests.abilities.building.sites import differences, stock
from tests.blueprints.simulation import block_data, expand
from tests.support.home import CHECKOUT, NAME, BotHome
from tests.support.scene import Scene

SMALL_HOUSE = CHECKOUT.parent / "shared/schematics/smallhouse1.schem"
STORES_X = -3
HOUSE = """
floor 11x11 of cobblestone; walls 11x5x11 at 0,1,0; pillar 5 of oak_log at 0,1,0 repeat 2 by 10,0,0 repeat 2 by 0,0,10
roof 11x11 at 0,6,0 overhang 1; oak_door at 5,1,0 facing south; window 2x2 at 2,2,0 repeat 2 by 5,0,0 repeat 2 by 0,0,10
"""
CABIN = """
walls 5x3x5; roof 5x5 at 0,3,0 overhang 1; oak_door at 2,0,0 facing south
window 1x1 of glass at 0,1,2 repeat 2 by 4,0,0
"""
SHAPES = (
    "wall 4x2; wall 3x3 along z at 0,0,2",
    "floor 5x4",
    "pillar 9 of oak_log[axis=y]",
    "box 3x4x3",
    "hollow box 4x4x4",
    "line to 4,3,2",
    "cylinder 5x2",
    "hollow cylinder 5x6",
    "walls 5x2x4; opening 1x2 at 2,0,0; roof 5x4 at 0,2,0 along z",
    "{ wall 3x1; oak_stairs[facing=east,half=top] at 0,1,0 } rotate 90 repeat 2 by 2,0,0",
)


@asynccontextmanager
async def scene(options: argparse.Namespace, **more: Any) -> AsyncIterator[tuple[Scene, BotHome]]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(tempfile.mkdtemp(dir=options.home) if options.home else temporary)
        async with await Scene.open(speed=options.speed, **more) as world:
            bot = BotHome(folder).found()
            bot.use_world(world)
            try:
                yield world, await bot.start(IDLE_AFTER_SECONDS=86_400)
            finally:
                await bot.stop()


async def build(world: Scene, bot: BotHome, shape: str, at: Cell, **more: str) -> tuple[Json, float]:
    """With the game seconds that it took, by the server's ticks."""
    began = (await world.status()).age
    outcome = await bot.do("build", shape=shape, **{"item": "oak_planks", **more}, **dict(zip("xyz", at, strict=True)))
    print(f"{outcome['status']}: {outcome['detail']}", flush=True)
    return outcome, ((await world.status()).age - began) / 20


async def exactness(world: Scene, title: str, wanted: Blocks, least: float = 1) -> list[Figure]:
    wrong, total = await differences(world, wanted), sum(state != AIR for state in wanted.values())
    for cell, difference in wrong.items():
        print(f"  {cell}: {difference}")
    share = 1 - len(wrong) / total
    return [Figure(f"{title}: blocks right", f"{total - len(wrong)} of {total}", f">= {least:.0%}", share >= least)]


async def strays(world: Scene, title: str, wanted: Blocks) -> Figure:
    """On flat land, whatever stands above the ground and is not in the plan, apart from the chests of materials."""
    box = bounds(wanted)
    standing = await world.find_blocks(moved(box.low, (-8, 0, -8)), moved(box.high, (8, 8, 8)))
    stores = {cell for cell, name in standing.items() if name == "chest" and cell[0] == STORES_X}
    left = [cell for cell in standing.keys() - stores if wanted.get(cell, AIR) == AIR]
    return Figure(f"{title}: scaffolding left", str(len(left)), "0", not left)


def bill(wanted: Blocks) -> dict[str, int]:
    return {item: count for item, count in bill_of((each.item, each.cost) for each in wanted.values()).items() if count}


async def planning(options: argparse.Namespace) -> list[Figure]:
    """`plan_build` as the operator waits for it: reading the site, the rails, the bill and the picture."""
    seconds = {}
    async with scene(argparse.Namespace(**{**vars(options), "speed": 1}), view_distance=6) as (_, bot):
        for height in (1, 8, 16, 32, 64):
            runs = []
            for _attempt in range(3):
                began = time.perf_counter()
                outcome = await bot.do("plan_build", shape=f"box 25x{height}x25", item="stone", x=2, y=64, z=2)
                runs.append(time.perf_counter() - began)
                assert outcome["evidence"]["bill"] == {"stone": 625 * height}, outcome
            seconds[625 * height] = sorted(runs)[1]
    growth = seconds[40_000] / seconds[10_000]
    return [
        *(Figure(f"Planning {count:,} blocks", f"{seconds[count]:.2f} s") for count in (5000, 10_000, 40_000)),
        Figure("Planning 20,000 blocks", f"{seconds[20_000]:.2f} s", "< 2 s", seconds[20_000] < 2),
        Figure("Four times the blocks take", f"{growth:.1f} times as long", "<= 4.4", growth <= 4.4),
    ]


async def house(options: argparse.Namespace) -> list[Figure]:
    wanted = expand(HOUSE, at=(at := (3, 64, 3)))
    async with scene(options) as (world, bot):
        await stock(world, bot, {**bill(wanted), "dirt": 32})
        _, seconds = await build(world, bot, HOUSE, at)
        rate = sum(state != AIR for state in wanted.values()) / seconds
        speed = Figure("House: blocks a game second", f"{rate:.2f}", ">= 1.5", rate >= 1.5)
        return [*await exactness(world, "House", wanted), speed, await strays(world, "House", wanted)]


async def shapes(options: argparse.Namespace) -> list[Figure]:
    wanted: Blocks = {}
    async with scene(options) as (world, bot):
        await stock(world, bot, {"oak_planks": 448, "oak_log": 9, "oak_stairs": 32, "oak_slab": 4, "dirt": 32})
        for index, shape in enumerate(SHAPES):
            wanted |= expand(shape, at=(at := (3 + index % 4 * 8, 64, 3 + index // 4 * 8)))
            await build(world, bot, shape, at)
        return [*await exactness(world, "Every shape", wanted), await strays(world, "Every shape", wanted)]


async def schematic(options: argparse.Namespace) -> list[Figure]:
    """The materials are more than it can carry, so they lie in chests of its own."""
    blocks = read_file(options.schematic).blocks
    wanted = shifted({cell: block_data().adapted(state) for cell, state in blocks.items()}, at := (4, 64, 4))
    wanted = {cell: state for cell, state in wanted.items() if not block_data().why_unplaceable(state)}
    async with scene(options) as (world, bot):
        await fill_chests(world, bot, {**bill(wanted), "dirt": 192})
        await stock(world, bot, {"iron_shovel": 1, "dirt": 64})
        assert not (await bot.cli("schematics", "import", options.schematic, "--name", "house")).status
        outcome, seconds = await build(world, bot, "schematic house", at, skip="missing")
        named = {cell_of(each["position"]) for each in outcome["evidence"].get("differences", ())}
        unnamed = (await differences(world, wanted)).keys() - named
        return [
            *await exactness(world, "Schematic", wanted, 0.98),
            Figure("Schematic: wrong and not named", str(len(unnamed)), "0", not unnamed),
            await strays(world, "Schematic", wanted),
            Figure("Schematic: game minutes", f"{seconds / 60:.0f}"),
        ]


async def fill_chests(world: Scene, bot: BotHome, items: Mapping[str, int]) -> None:
    sizes = {item: 1 if item.endswith("_bed") else 16 if item.endswith(("_banner", "_sign")) else 64 for item in items}
    stacks = [(item, min(sizes[item], n - had)) for item, n in items.items() for had in range(0, n, sizes[item])]
    await stock(world, bot, {"chest": (count := math.ceil(len(stacks) / 27))})
    for index in range(count):
        assert (await bot.do("place", item="chest", x=STORES_X, y=64, z=2 * index))["status"] == "verified"
        held = [{"item": item, "count": n} for item, n in stacks[27 * index : 27 * index + 27]]
        await world.control("stock", at=(STORES_X, 64, 2 * index), items=held)


async def cabin(options: argparse.Namespace) -> list[Figure]:
    """On generated land, from empty pockets."""
    async with scene(options, flat=False, seed=options.seed, view_distance=6) as (world, bot):
        at = moved(cell_of(await world.position(NAME)), (2, 0, 2))
        assert not await world.inventory(NAME)
        _, seconds = await build(world, bot, CABIN, at)
        dug = Counter(change.before for change in await world.changes(NAME) if change.after == "air")
        print("It dug", dict(dug.most_common(6)))
        minutes = Figure("Cabin: game minutes", f"{seconds / 60:.0f}")
        return [*await exactness(world, "Cabin", expand(CABIN, at=at)), minutes]


PARTS = {part.__name__: part for part in (planning, house, shapes, schematic, cabin)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Of {', '.join(PARTS)}; by default all.")
    parser.add_argument("--speed", type=float, default=4)
    parser.add_argument("--seed", type=int, default=1, help="Of the cabin's land.")
    parser.add_argument("--schematic", type=Path, default=SMALL_HOUSE)
    parser.add_argument("--home", type=Path, help="Keep the bots' homes in this folder.")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)}")
    figures = []
    for part in options.parts or PARTS:
        if part == "schematic" and not options.schematic.exists():
            print(f"The schematic is skipped: there is no {options.schematic}.")
            continue
        figures += asyncio.run(PARTS[part](options))
    report(figures)


if __name__ == "__main__":
    main()
