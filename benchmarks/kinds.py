"""How many kinds of item does `obtain` deliver? Wood and colour variants count once.

Run as `python -m benchmarks.kinds [LAND] [--groups a,b] [--save DIR] [--scene DIR]`. Each group is one run from an
empty inventory. Before each request the bot loses any of that kind, so that none counts for being a by-product.

The list of kinds was fixed beforehand. The published figure is of seed 106, at `--speed 2`.
"""

import argparse
import asyncio
import re

from benchmarks.figures import Figure, report
from benchmarks.survival import Run, add_arguments, clock, is_kind, lands_of, request, survive
from tests.support.home import NAME

TARGET = 80
MINUTES = 25
# `word:ending` is an everyday word and how the names of its variants end; `*N` asks for N, for later items to draw on.
GROUPS = {
    "wood": """logs:_log*24 planks:_planks*32 stick*16 crafting_table wooden_axe wooden_pickaxe wooden_shovel
        wooden_hoe wooden_sword chest bowl ladder wooden_slab:_slab barrel composter wooden_door:_door
        wooden_trapdoor:_trapdoor wooden_fence:_fence fence_gate:_fence_gate wooden_stairs:_stairs
        wooden_button:_button sign:_sign boat:_boat sapling:_sapling dirt wheat_seeds""",
    "stone": """logs:_log*12 cobblestone*60 stone_pickaxe stone_axe stone_shovel stone_hoe stone_sword furnace smoker
        cobblestone_slab cobblestone_stairs cobblestone_wall lever charcoal*2 torch campfire stone*12 stone_button
        stone_pressure_plate stone_slab stone_bricks grindstone smooth_stone""",
    "land": """logs:_log*10 stone_sword beef cooked_beef leather item_frame porkchop cooked_porkchop mutton
        cooked_mutton wool:_wool carpet:_carpet bed:_bed painting chicken cooked_chicken feather dandelion poppy
        dye:_dye sand*8 sandstone glass*3 glass_bottle clay_ball brick flower_pot gravel flint arrow""",
    "deep": """logs:_log*16 raw_iron*22 coal*3 iron_ingot*20 iron_pickaxe iron_nugget iron_shovel iron_sword shears
        shield bucket water_bucket lantern chain tripwire_hook iron_boots raw_copper*3 copper_ingot*3 lightning_rod
        cobbled_deepslate*4 polished_deepslate redstone*4 redstone_torch piston dropper note_block diamond jukebox""",
}
# It keeps what later items are made with or of.
_KEPT = re.compile(r"\w+_pickaxe|stone_(axe|sword)|crafting_table|furnace|torch|bucket|leather|flint|feather|diamond")


def entries(group: str) -> list[tuple[str, str, int]]:
    parts = (re.fullmatch(r"(\w+)(?::(\w+))?(?:\*(\d+))?", entry) for entry in GROUPS[group].split())
    return [(each[1], each[2] or "", int(each[3] or 1)) for each in parts if each]


async def take_away(run: Run, item: str, family: str) -> None:
    slots = (await run.world.player(NAME)).slots
    kept = {slot: stack for slot, stack in slots.items() if not is_kind(stack.name, item, family)}
    if kept != slots:
        await run.world.clear_inventory(NAME)
        for slot, stack in kept.items():
            await run.world.give(NAME, stack.name, stack.count, damage=stack.damage, slot=slot)
        await run.pass_time(0.5)


async def measure(options: argparse.Namespace) -> list[Figure]:
    delivered, asked = set[str](), set[str]()
    for group in options.groups:
        async with survive(lands_of(options)[0], options) as run:
            for item, family, count in entries(group):
                await take_away(run, item, family)
                result = await request(run, item, MINUTES, count, family)
                asked.add(item)
                delivered.update([item] if result.seconds is not None else [])
                print(f"{item}: {result.account}", flush=True)
                if count == 1 and not _KEPT.fullmatch(item):
                    await take_away(run, item, family)
            print(f"The group {group} took {clock(await run.seconds())}.")
    print(f"Not delivered: {', '.join(sorted(asked - delivered)) or 'none'}")
    value, target = f"{len(delivered)} of {len(asked)}", f">= {TARGET}, of all groups"
    return [Figure("Kinds delivered", value, target, len(delivered) >= TARGET, "Voyager: 63 items")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser, ["106"])
    parser.add_argument("--groups", type=lambda text: text.split(","), default=list(GROUPS))
    options = parser.parse_args()
    if set(options.groups) - set(GROUPS) or len(options.lands) > 1:
        parser.error(f"it takes one land, and groups from {', '.join(GROUPS)}")
    report(asyncio.run(measure(options)))


if __name__ == "__main__":
    main()
