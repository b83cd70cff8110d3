"""What the game makes out of building blocks is nobody's, and what people make of the same blocks is theirs."""

import math
import random

import pytest

from benchmarks.village_plans import ring, tree
from crofter.core.boxes import Box, moved
from crofter.core.values import Position
from crofter.rails.features.finding import Features
from crofter.rails.others_work import OthersWork
from crofter.rails.site import Entity
from tests.rails.sites import block, box, dig, site
from tests.support.home import NAME
from tests.support.scene import eventually

HERE = (0, 64, 0)
TAIGA = {"biome": "old_growth_pine_taiga"}


def dungeon(wide=4, deep=3):
    """With its spawner at 0 50 0."""
    walls = box((-wide, 49, -deep), (wide, 53, deep), "cobblestone")
    floor = {at: "mossy_cobblestone" for at in Box((-wide, 49, -deep), (wide, 49, deep)) if (at[0] + at[2]) % 4}
    room = box((1 - wide, 50, 1 - deep), (wide - 1, 53, deep - 1), "cave_air")
    return walls | floor | room | {(0, 50, 0): "spawner", (wide - 1, 50, 0): "chest"}


def mineshaft(air="cave_air"):
    """A corridor along x with its floor at y 49, a stretch of which is planks."""
    blocks = box((-20, 50, -1), (20, 52, 1), air) | box((-3, 49, -1), (3, 49, 1), "oak_planks")
    for x in range(-20, 21, 5):
        blocks |= box((x, 50, -1), (x, 51, -1), "oak_fence") | box((x, 50, 1), (x, 51, 1), "oak_fence")
        blocks |= box((x, 52, -1), (x, 52, 1), "oak_planks")
    rails = {(x, 50, 0): RAIL for x in range(-20, 21) if x % 4}
    return blocks | rails | {(1, 52, 0): block("wall_torch", facing="east"), (4, 52, 1): "cobweb"}


def boulder(seed):
    """As the game rolls one."""
    dice, middle, blocks = random.Random(seed), HERE, {}
    for _ in range(3):
        radii = [dice.randrange(2) for _ in range(3)]
        for step in Box(moved((0, 0, 0), radii, -1), tuple(radii)):
            if sum(part**2 for part in step) <= (sum(radii) * 0.333 + 0.5) ** 2:
                blocks[moved(middle, step)] = "mossy_cobblestone"
        middle = moved(middle, [dice.randrange(2) for _ in range(3)], -1)
    return blocks


RAIL = block("rail", shape="east_west")
CART = Entity("chest_minecart", Position(1.5, 50, 0.5))
WALL, POST = (4, 51, 0), (0, 50, 1)
BENCH = box(HERE, (3, 64, 0), block("birch_log", axis="x"))
FALLEN = BENCH | {(-3, 64, 0): "birch_log", (2, 65, 0): "brown_mushroom"}
CAVE = box((-12, 46, -12), (12, 55, 12), "cave_air")
FRAME = Entity("item_frame", Position(-2.5, 51.5, -1.5))
VEIN = box((-1, 44, -1), (1, 46, 1), "granite") | {(0, 45, 0): "raw_copper_block"}
PALE_OAK = tree(HERE, "pale_oak", 8) | box(HERE, (1, 71, 1), "pale_oak_log")


def renamed(blocks, old, new):
    return {at: new if getattr(each, "name", each) == old else each for at, each in blocks.items()}


NOBODYS = {
    "a dungeon's wall": (WALL, dungeon(), {}),
    "the smallest dungeon's floor": ((1, 49, 0), dungeon(3, 3), {}),
    "a dungeon that it has lit": (WALL, dungeon() | {(1, 50, 1): "torch"}, {"own": {(1, 50, 1): "torch"}}),
    "a mineshaft's floor": ((0, 49, 0), mineshaft(), {}),
    "a mineshaft's post": (POST, mineshaft(), {}),
    "rock by a mineshaft's cart": ((1, 50, 2), mineshaft(), {"entities": (CART,)}),
    "a vein's raw block": ((0, 45, 0), VEIN, {}),
    "a fallen trunk": (HERE, FALLEN, {}),
    "its stump": ((-3, 64, 0), FALLEN, {}),
    "a tree that it fell against": ((4, 64, 0), FALLEN | tree((4, 64, 0), "birch"), {}),
    "a tree with a heart": (HERE, PALE_OAK | {(1, 67, 1): block("creaking_heart", natural=True)}, {}),
    "a poplar": (HERE, renamed(tree(HERE, "poplar"), "poplar_leaves", "red_poplar_leaves"), {}),
    "a poplar through ViaBackwards": (
        HERE,
        renamed(tree(HERE, "birch"), "birch_leaves", "oak_leaves") | {(1, 64, 0): block("cocoa", facing="west")},
        {},
    ),
    "a sulfur spring": (HERE, {HERE: "sulfur", (1, 64, 0): "cinnabar", (0, 63, 1): "potent_sulfur"}, {}),
    "an ice spike": (HERE, box(HERE, (1, 75, 1), "packed_ice"), {}),
    "the deep dark": ((0, 45, 0), {(1, 45, 0): "sculk_shrieker"}, {"biome": "deep_dark"}),
}
HUT = {at: "cobblestone" for at in Box(HERE, (4, 67, 4)) if at not in Box((1, 64, 1), (3, 66, 3))}
SOMEONES = {
    "a bare cobblestone hut": (HERE, HUT, {}),
    "a mossy hut among boulders": (HERE, renamed(HUT, "cobblestone", "mossy_cobblestone"), TAIGA),
    "a bare log cabin": (HERE, renamed(HUT, "cobblestone", block("oak_log", axis="x")), {}),
    "a cellar": (WALL, dungeon() | {(0, 50, 0): "air"}, {}),
    "a cellar round a spawner": (WALL, renamed(dungeon(), "mossy_cobblestone", "cobblestone"), {}),
    "a dungeon with a bed": (WALL, dungeon() | {(-3, 50, -2): "red_bed"}, {}),
    "a dungeon with a torch": (WALL, dungeon() | {(-3, 51, 2): block("wall_torch", facing="east")}, {}),
    "a dungeon with more chests": (WALL, dungeon() | box((-3, 50, 0), (-3, 50, 1), "chest"), {}),
    "a dungeon with a partition": (WALL, dungeon() | box((-2, 50, -2), (-2, 51, 2), "cobblestone"), {}),
    "a dungeon that was seen mended": (WALL, dungeon(), {"placed": {(-4, 50, 0): "cobblestone"}}),
    "a dungeon with an item frame": (WALL, dungeon(), {"entities": (FRAME,)}),
    "a deck in a cave": ((0, 50, 0), CAVE | box((-3, 50, -3), (3, 50, 3), "oak_planks"), {}),
    "a bridge over a cave": ((0, 50, 0), CAVE | box((-12, 50, 0), (12, 50, 0), "oak_planks"), {}),
    "a short track in a cave": ((0, 46, 0), CAVE | box((-3, 46, 0), (3, 46, 0), RAIL), {}),
    "a mine in the Nether": (POST, mineshaft(), {"dimension": "the_nether"}),
    "a mine that a player dug": (POST, mineshaft("air"), {}),
    "a mineshaft with a furnace": (POST, mineshaft() | {(7, 50, 1): "furnace"}, {}),
    "a mineshaft with a wall": (POST, mineshaft() | box((7, 50, -1), (7, 52, 1), "oak_planks"), {}),
    "a mineshaft with a pen": (POST, mineshaft() | box((7, 50, -1), (7, 50, 1), "oak_fence"), {}),
    "a mineshaft with a railway": (POST, mineshaft() | box((-20, 50, 0), (20, 50, 0), RAIL), {}),
    "a deck by a lava lake": (HERE, box(HERE, (2, 64, 2), "oak_planks") | box((0, 65, 0), (2, 67, 2), "cave_air"), {}),
    "a buried wall": ((0, 50, 0), box((-4, 48, 0), (4, 52, 0), "cobblestone"), {}),
    "a buried mossy wall": ((0, 50, 0), box((-4, 48, 0), (4, 52, 0), "mossy_cobblestone"), TAIGA),
    "a low mossy wall": (HERE, box(HERE, (3, 65, 0), "mossy_cobblestone"), TAIGA),
    "a mossy ring": (HERE, dict.fromkeys(ring(Box(HERE, (3, 64, 3))), "mossy_cobblestone"), TAIGA),
    "a boulder in a garden": (HERE, boulder(1), {"biome": "plains"}),
    "a store of raw copper": ((0, 45, 0), VEIN | box((0, 45, 0), (1, 45, 1), "raw_copper_block"), {}),
    "raw iron at the wrong height": ((0, 45, 0), VEIN | {(0, 45, 0): "raw_iron_block", (0, 44, 0): "tuff"}, {}),
    "a buried store of bones": ((0, 50, 0), box((0, 48, 0), (2, 50, 2), "bone_block"), {"biome": "desert"}),
    "a bench and a stool before 1.21.5": (HERE, FALLEN, {"has_fallen_trees": False}),
    "a bench and a stool by a cabin": (HERE, FALLEN | {moved(at, (0, 0, 5)): "oak_log" for at in HUT}, {}),
    "a dungeon with a log wall": (WALL, dungeon() | box((-2, 50, -2), (-2, 51, 2), "oak_log"), {}),
    "a log bench": (HERE, BENCH, {}),
    "a bench with a table": (HERE, BENCH | {(1, 64, 2): "birch_log"}, {}),
    "a bench between stools": (HERE, FALLEN | {(5, 64, 0): "birch_log"}, {}),
    "a fallen tree by a campfire": (HERE, FALLEN | {(1, 64, 5): "campfire"}, {}),
    "a log wall by a stump": (HERE, FALLEN | {moved(at, (0, 1, 0)): log for at, log in BENCH.items()}, {}),
    "a heart that was placed": ((1, 67, 1), PALE_OAK | {(1, 67, 1): block("creaking_heart", natural=False)}, {}),
    "a birch post under an oak": (HERE, tree((2, 64, 0), height=6) | box(HERE, (0, 67, 0), "birch_log"), {}),
}


@pytest.mark.parametrize("case", NOBODYS)
def test_what_the_game_made_may_be_dug(case):
    at, blocks, known = NOBODYS[case]
    assert dig(at, blocks, **known) is None


@pytest.mark.parametrize("case", SOMEONES)
def test_what_people_made_of_the_same_blocks_is_a_build(case):
    at, blocks, known = SOMEONES[case]
    assert dig(at, blocks, **known) == "part_of_a_build"


def test_every_boulder_that_the_game_rolls_is_nobodys():
    assert [seed for seed in range(60) if OthersWork(site(boulder(seed), **TAIGA)).at(HERE)] == []


def test_it_asks_before_it_breaks_a_spawner_a_chest_or_a_rail():
    found = [((0, 50, 0), dungeon()), ((3, 50, 0), dungeon()), ((1, 50, 0), mineshaft())]
    assert {dig(at, blocks) for at, blocks in found} == {"may_be_wanted"}


def test_a_mossy_hut_among_boulders_is_a_neighbour():
    assert not Features(site(renamed(HUT, "cobblestone", "mossy_cobblestone"), **TAIGA)).is_in_its_place(HERE)


async def test_it_settles_over_a_dungeon_and_a_vein_and_away_from_a_cobblestone_hut(world, bot):
    start, hut = (80, 64, 0), (80, 64, 42)
    await world.teleport(NAME, start)
    for at, name in (dungeon() | {(9, 45, 0): "raw_copper_block"}).items():
        await world.set_block(moved(at, (80, 0, 0)), name)
    await world.fill(hut, moved(hut, (4, 3, 4)), "cobblestone")
    await eventually(
        lambda: bot.do("block_at", x=80, y=67, z=42),
        lambda seen: seen["evidence"].get("block", {}).get("name") == "cobblestone",
    )

    plot = (await bot.do("plot", name="house"))["evidence"]["plot"]
    corner = (plot["x"], plot["y"], plot["z"])
    assert math.dist(corner, start) < 40 and math.dist(corner, hut) >= 48
