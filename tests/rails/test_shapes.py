"""What is built of nature's own blocks is known by its shape."""

import math

import pytest

from benchmarks.village_plans import bed, house, ring, tree
from crofter.abilities.survival.actions import freeing
from crofter.core.boxes import Box, moved
from crofter.core.values import Position
from crofter.kernel.survey import boxes_around
from crofter.rails.intents import Break, Put
from crofter.rails.site import UNSEEN, Entity, Scan, Site
from tests.rails.sites import block, box, site, verdict
from tests.support.home import NAME
from tests.support.scene import eventually

HERE = (0, 64, 0)
PROTECTED = {"part_of_a_build", "near_a_build", "inside_a_build"}


def surveyed(at, blocks, **known):
    """No more of it than the bot sees before a dig."""
    whole, boxes = site(blocks).block, boxes_around(at, 3)
    scans = [Scan.of(whole, each) for each in boxes]
    return Site(lambda cell: whole(cell) if any(cell in each for each in boxes) else UNSEEN, scans=scans, **known)


def dig(at, blocks, **known):
    return verdict(Break(at, surveyed(at, blocks, **known)))


def square(side, y=64):
    return Box((-(side // 2), y, -(side // 2)), (side // 2, y, side // 2))


def walls(side, height, name):
    return {moved(cell, (0, up, 0)): name for cell in ring(square(side)) for up in range(height)}


def dome(radius, name):
    cells = Box((-radius, 64, -radius), (radius, 64 + radius, radius))
    return {cell: name for cell in cells if radius - 1.5 < math.dist(cell, HERE) <= radius}


def pitched(side, name):
    half = side // 2
    roof = {(x, 67 + half - abs(x), z): name for x, _, z in square(side)}
    return walls(side, 3, name) | roof


def cave():
    return {
        cell: "air" for cell in Box.around((0, 52, 0), 8) if math.dist((cell[0], 2 * cell[1], cell[2]), (0, 104, 0)) < 7
    }


def hill():
    return {(x, y, z): "stone" for x, y, z in Box((-9, 64, -9), (9, 72, 9)) if math.dist((x, y, z), (0, 62, 0)) < 9}


PIT = box((-3, 62, -2), (3, 63, 2), "air")
COW = {"entities": (Entity("cow", Position(0.5, 62, 0.5)),)}
THICK = box((-6, 64, -6), (6, 69, 6), "dirt") | box((-3, 64, -3), (3, 66, 3), "air")
SOMEONES = {
    "a bare dirt hut": ([(0, 67, 0), (2, 64, 2), (0, 63, 0)], house(square(5), "dirt"), {}),
    "the smallest hut": ([(0, 66, 0), (1, 64, 1)], house(square(3), "dirt", 2), {}),
    "a snow dome": ([(0, 69, 0), (5, 64, 0), (0, 63, 0)], dome(5, "snow_block"), {}),
    "a hall with a pitched roof": ([(0, 79, 0), (6, 73, 0), (0, 63, 0)], pitched(25, "stone"), {}),
    "a bunker three blocks thick": ([(0, 69, 0), (6, 64, 6), (0, 63, 0)], THICK, {}),
    "a wide yard": ([(0, 63, 0), (12, 65, 3)], walls(25, 2, "sand"), {}),
    "a wide yard of logs": ([(0, 63, 0)], walls(31, 2, "oak_log"), {}),
    "a short wall": ([HERE, (2, 65, 0)], box(HERE, (2, 65, 0), "ice"), {}),
    "a low wall": ([HERE], box(HERE, (0, 64, 7), "dirt"), {}),
    "a thick wall": ([HERE], box(HERE, (1, 66, 6), "stone"), {}),
    "a bridge": ([(4, 70, 0)], box((0, 70, 0), (9, 70, 0), "dirt"), {}),
    "a platform": ([HERE], dict.fromkeys(square(7), "dirt"), {}),
    "a floor in the turf": ([(0, 63, 0)], dict.fromkeys(square(5, 63), "snow_block"), {}),
    "a paved square": ([(0, 63, 0), (12, 63, 0), (12, 63, 12)], dict.fromkeys(square(25, 63), "stone"), {}),
    "a bare cellar": ([(3, 50, 0), (0, 53, 0), (0, 49, 0)], box((-2, 50, -2), (2, 52, 2), "air"), {}),
    "a dug-out hall": ([(0, 49, 0), (0, 54, 0), (13, 51, 0)], box((-12, 50, -12), (12, 53, 12), "air"), {}),
    "a cave with a bed": ([(7, 52, 0), (0, 56, 0)], cave() | bed((-4, 50, 0)), {}),
    "a pit with a cow": ([(4, 63, 0), (3, 61, 2)], PIT, COW),
    "a long pit with a cow": ([(2, 63, 0)], box((-18, 62, -4), (1, 63, 4), "air"), COW),
    "ore on the lawn": ([HERE], {HERE: "iron_ore"}, {}),
    "ore on a stand": ([(0, 65, 0)], {HERE: "stone", (0, 65, 0): "iron_ore"}, {}),
    "diamond ore set in a hillside": ([(8, 64, 0)], hill() | {(8, 64, 0): "diamond_ore"}, {}),
    "a wall on ground that it cleared": ([HERE], box(HERE, (4, 65, 0), "dirt"), {"dug": [*square(9), *square(9, 65)]}),
}
HUT, ROOM = house(square(5), "dirt"), box((-4, 50, -4), (4, 52, 4), "air")
CUT = box((-4, 64, -9), (-1, 72, 9), "air") | box((1, 64, -9), (4, 72, 9), "air")
NOBODYS = {
    "a hill": ((8, 64, 0), hill(), {}),
    "iron in a hillside": ((8, 64, 0), hill() | {(8, 64, 0): "iron_ore"}, {}),
    "a cave": ((7, 52, 0), cave(), {}),
    "diamond ore in a cave": ((7, 52, 0), cave() | {(7, 52, 0): "diamond_ore"}, {}),
    "a cave with a torch at its far end": ((7, 52, 0), cave() | {(-4, 50, 0): "torch"}, {}),
    "an empty pit": ((4, 63, 0), PIT, {}),
    "a hollow that a cow can leave": ((4, 63, 0), PIT | {(-3, 62, 0): "dirt"}, COW),
    "the ground by a cow and a rock": (
        (0, 63, 0),
        box((2, 64, -3), (8, 66, 3), "stone"),
        {"entities": (Entity("cow", Position(0.5, 64, 2.5)),)},
    ),
    "a patch of sand": ((0, 63, 0), dict.fromkeys(square(7, 63), "sand"), {}),
    "the ground between trees": ((0, 63, 0), tree((2, 64, 0)) | tree((-2, 64, 0)) | tree((0, 64, 2)), {}),
    "the ground in its own hut": ((0, 62, 0), HUT, {"own": HUT, "dug": [*square(5, 63)]}),
    "its own quarry": ((5, 50, 0), ROOM, {"dug": ROOM}),
    "the wall between its own cuttings": ((0, 65, 0), hill() | CUT, {"dug": CUT.keys() & hill().keys()}),
}


@pytest.mark.parametrize("case", SOMEONES)
def test_a_shape_that_nature_would_not_make_is_someones(case):
    cells, blocks, known = SOMEONES[case]
    assert [at for at in cells if dig(at, blocks, **known) not in PROTECTED] == []


@pytest.mark.parametrize("case", NOBODYS)
def test_the_land_and_its_own_work_are_not(case):
    at, blocks, known = NOBODYS[case]
    assert dig(at, blocks, **known) is None


@pytest.mark.parametrize(("side", "material"), [(11, "snow_block"), (25, "stone"), (7, "packed_ice"), (9, "sandstone")])
def test_the_whole_shell_of_a_bare_house_is_someones(side, material):
    blocks, half = house(square(side), material, 4), side // 2
    shell = [(0, 63, 0), (0, 68, 0), (half, 66, 0), (half, 68, half), (-half, 63, -half), (half // 2, 63, 1)]
    assert {dig(at, blocks) for at in shell} <= PROTECTED
    assert verdict(Put(HERE, "dirt", surveyed(HERE, blocks))) == "near_a_build"
    assert dig((half + 5, 63, 0), blocks) is None


def test_it_may_dig_out_of_gravel_beside_a_wall_and_not_out_of_the_wall():
    blocks = box((1, 64, -2), (1, 66, 2), "stone") | {HERE: "gravel"}
    assert dig(HERE, blocks) == "near_a_build"
    assert [verdict(freeing(at, surveyed(at, blocks))) for at in (HERE, (1, 65, 0))] == [None, "part_of_a_build"]


@pytest.mark.parametrize("around_it", ["gravel", "sand", "powder_snow", "dirt"])
def test_it_may_dig_itself_free_beside_a_house_but_brings_none_of_the_house_down(around_it):
    blocks = box((1, 64, -2), (1, 66, 2), "oak_planks") | box(HERE, (0, 67, 0), around_it)
    assert dig(HERE, blocks) == "near_a_build"
    assert verdict(freeing(HERE, surveyed(HERE, blocks))) is None
    assert verdict(freeing((1, 65, 0), surveyed((1, 65, 0), blocks))) == "part_of_a_build"
    assert verdict(freeing(HERE, surveyed(HERE, blocks | {(0, 65, 0): "red_concrete_powder"}))) == "would_collapse"


def test_only_what_grows_on_it_tells_a_fallen_tree_from_a_bench_and_a_stool():
    logs = box(HERE, (3, 64, 0), block("oak_log", axis="x")) | {(-3, 64, 0): "oak_log"}
    assert {dig(at, logs, has_fallen_trees=True) for at in (HERE, (-3, 64, 0))} == {"may_be_wanted"}
    assert dig((1, 63, 1), logs, has_fallen_trees=True) is None
    assert dig(HERE, logs | {(-3, 64, 1): "vine"}, has_fallen_trees=True) is None


@pytest.mark.world(speed=10)
async def test_jobs_take_nothing_from_houses_and_displays_that_were_there_first(world, home):
    snow, stone = Box((3, 64, -5), (13, 64, 5)), Box((-13, 64, -5), (-3, 64, 5))
    display = box((-2, 64, -12), (2, 66, -12), "stone") | box((-1, 65, -12), (1, 65, -12), "diamond_ore")
    built = house(snow, "snow_block", furnished=True) | house(stone, "stone", furnished=True) | display
    await world.set_blocks(built | {(0, 63, 22): "snow_block"}, quiet=True)
    home.use_world(world)
    bot = await home.start()
    for item, count in {"diamond_pickaxe": 1, "diamond_shovel": 1, "torch": 16, "bread": 8}.items():
        await world.give(NAME, item, count)

    await bot.do("obtain", item="snowball", count=4)
    assert (await world.inventory(NAME))["snowball"] == 4
    for corner in (snow.low, stone.low):
        levelled = await bot.do("level", x=corner[0] + 8, y=64, z=3, width=3, depth=3, height=4)
        assert (levelled["status"], levelled["reason"]) == ("escalated", "part_of_a_build")

    await world.teleport(NAME, (0, 64, -14))
    before = len(await world.changes(by=NAME))
    await bot.do("obtain", item="diamond", wait=False)
    await eventually(lambda: world.changes(by=NAME), lambda changes: len(changes) > before + 3)
    await bot.do("stop")
    assert [each for each in await world.changes(by=NAME) if each.position in built] == []


async def test_it_settles_away_from_a_bare_dirt_hut(world, bot):
    start, hut = (80, 64, 0), Box((80, 64, 30), (84, 64, 34))
    await world.set_blocks(house(hut, "dirt"), quiet=True)
    await world.teleport(NAME, start)
    await eventually(
        lambda: bot.do("block_at", x=80, y=67, z=30),
        lambda seen: seen["evidence"].get("block", {}).get("name") == "dirt",
    )
    plot = (await bot.do("plot", name="house"))["evidence"]["plot"]
    assert math.dist((plot["x"], 64, plot["z"]), hut.low) >= 48
