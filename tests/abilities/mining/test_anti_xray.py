"""The real bot on a server whose buried rock is sent as false blocks."""

import pytest

from crofter.core.boxes import Box
from crofter.practice.manners import Manners
from tests.support.home import NAME
from tests.support.scene import eventually


async def found(bot, name, **more):
    blocks = (await bot.do("find_blocks", name=name, **more))["evidence"]["blocks"]
    return [(each["x"], each["y"], each["z"]) for each in blocks]


@pytest.mark.long
@pytest.mark.timeout(400)
@pytest.mark.world(manners=Manners(anti_xray=2, anti_cheat=True), speed=8)
async def test_under_an_anti_cheat_too_it_gets_an_iron_pickaxe_and_settles(world, home):
    await world.fill((-40, 54, -40), (40, 55, 40), "iron_ore")
    home.use_world(world)
    await home.start()
    home.add_shipped_skills()
    await world.give(NAME, "oak_log", 12)
    await world.give(NAME, "torch", 8)
    await home.carries("torch", 8)

    done = await home.do("obtain", item="iron_pickaxe")
    assert done["status"] == "verified", done
    assert (await world.inventory(NAME))["iron_pickaxe"] == 1
    # The stairs and the ore take about 70 changes. False ore lies behind every wall on the way.
    assert len(await world.changes(NAME)) < 120

    # Gathering for the house is left to benchmarks/left_alone.py.
    materials = {"oak_planks": 110, "oak_door": 1, "chest": 3, "furnace": 1, "crafting_table": 1, "red_bed": 1}
    for item, count in materials.items():
        await world.give(NAME, item, count)
    await home.carries("red_bed")
    await world.set_time(0)
    done = await home.do("starter-base")
    assert done["status"] == "verified", done
    base = tuple((await home.verb("idle"))["base"])
    house = Box.around(base, 4)
    assert {"oak_door", "red_bed", "chest"} <= set((await world.find_blocks(house.low, house.high)).values())

    # The game counts a dig in its own ticks, which a busy machine delays. The anti-cheat counts in the client's.
    assert not [refusal for refusal in world.refusals if refusal.reason != "dug too fast"]
    assert not home.records("escalations.jsonl")
    assert not home.records("areas.jsonl") and not home.records("placed.jsonl")


@pytest.mark.settings(SEE_HIDDEN_ORE=True)
@pytest.mark.parametrize(
    "mode", [pytest.param(mode, marks=pytest.mark.world(manners=Manners(anti_xray=mode))) for mode in (2, 3)]
)
async def test_false_blocks_are_neither_found_nor_in_its_way(world, bot, mode, subtests):
    await world.fill((4, 57, 0), (4, 63, 0), "air")
    await world.set_block((5, 58, 0), "clay")
    await eventually(lambda: found(bot, "clay"), [(5, 58, 0)])
    for name in ("diamond_ore", "mossy_cobblestone", "obsidian"):
        with subtests.test(name):
            assert await found(bot, name) == []
    assert (await bot.do("block_at", x=0, y=40, z=0))["evidence"]["block"]["name"] == "stone"

    await world.give(NAME, "stone_pickaxe")
    await bot.carries("stone_pickaxe")
    assert (await bot.do("obtain", item="cobblestone", count=6))["status"] == "verified"
    assert (await world.inventory(NAME))["cobblestone"] >= 6


@pytest.mark.world(manners=Manners(anti_xray=1))
async def test_where_rock_is_not_scrambled_a_buried_mossy_wall_is_a_build(world, bot):
    await world.fill((2, 61, -3), (2, 62, 3), "mossy_cobblestone")
    assert (await bot.do("dig", x=3, y=63, z=0))["reason"] == "near_a_build"
    assert not await world.changes(NAME)


@pytest.mark.world(manners=Manners(anti_xray=2), view_distance=2)
async def test_a_block_that_it_saw_placed_stays_a_build_while_hidden_and_once_revealed(world, bot):
    stone, hole = (6, 61, 0), Box((6, 61, 0), (6, 63, 0))
    await world.fill(hole.low, hole.high, "air")
    alex = await world.add_player("Alex", at=(7, 64, 0))
    await bot.sees("Alex")
    assert await alex.place("stone", stone)
    await eventually(lambda: bot.records("placed.jsonl"))
    await alex.leave()
    await world.sees_leave("Alex")
    await world.fill((6, 62, 0), hole.high, "dirt")

    # The chunk is sent anew, this time with the stone buried.
    await world.teleport(NAME, (300, 64, 0))
    await eventually(lambda: bot.do("block_at", x=6, y=61, z=0), lambda seen: seen["reason"] == "out_of_range")
    await world.teleport(NAME, (3, 64, 0))
    await eventually(lambda: bot.do("block_at", x=-10, y=61, z=-10), lambda seen: seen["status"] == "verified")
    assert stone not in await found(bot, "stone", radius=5)
    assert (await bot.do("dig", x=4, y=63, z=0))["reason"] == "near_a_build"

    await world.set_block(hole.high, "air")
    await eventually(lambda: found(bot, "stone", radius=5), lambda cells: stone in cells)
    assert (await bot.do("dig", x=4, y=63, z=1))["reason"] == "near_a_build"
    assert not await world.changes(NAME)
