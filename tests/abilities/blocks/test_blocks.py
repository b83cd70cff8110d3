"""Finding, digging and placing blocks, judged by the server's account."""

import asyncio

import pytest

from tests.support.actions import ended
from tests.support.home import NAME
from tests.support.scene import eventually


async def test_it_digs_with_the_right_tool_and_picks_up_the_drop(world, bot):
    await world.set_blocks({(8, 64, 3): "iron_ore", (9, 64, 3): "stone"})
    assert ended(await bot.do("dig", x=8, y=64, z=3)) == ("failed", "missing_tool")
    await world.set_block((2, 64, 1), "snow")
    assert ended(await bot.do("dig", x=2, y=64, z=1)) == ("verified", "dug")
    assert await world.block((2, 64, 1)) == "air"
    await world.give(NAME, "stone_pickaxe", slot=20)
    await bot.carries("stone_pickaxe")
    outcome = await bot.do("dig", x=8, y=64, z=3)
    assert ended(outcome) == ("verified", "dug")
    assert outcome["evidence"]["picked_up"] == {"raw_iron": 1}
    assert await world.block((8, 64, 3)) == "air"
    assert (await world.inventory(NAME))["raw_iron"] == 1
    assert not world.refusals


async def test_it_steps_off_the_block_that_it_digs(world, bot):
    assert ended(await bot.do("dig", x=0, y=63, z=0)) == ("verified", "dug")
    assert (await world.inventory(NAME))["dirt"] == 1
    assert ended(await bot.do("dig", x=9, y=60, z=9)) == ("failed", "not_exposed")
    assert ended(await bot.do("dig", x=9, y=70, z=9)) == ("failed", "nothing_there")


async def test_it_places_a_block_and_may_take_back_only_its_own(world, bot):
    assert ended(await bot.do("place", item="oak_planks", x=6, y=64, z=0)) == ("failed", "missing_item")
    await world.give(NAME, "oak_planks", 2)
    await world.set_block((6, 64, 5), "oak_planks")
    await bot.carries("oak_planks")
    assert ended(await bot.do("place", item="oak_planks", x=6, y=67, z=0)) == ("failed", "no_support")
    assert ended(await bot.do("place", item="oak_planks", x=6, y=63, z=0)) == ("failed", "occupied")
    assert ended(await bot.do("place", item="tnt", x=6, y=64, z=0)) == ("refused", "harmful")
    assert ended(await bot.do("place", item="oak_planks", x=6, y=64, z=0)) == ("verified", "placed")
    assert await world.block((6, 64, 0)) == "oak_planks"

    assert ended(await bot.do("dig", x=6, y=64, z=5)) == ("escalated", "part_of_a_build")
    assert ended(await bot.do("dig", x=6, y=64, z=0)) == ("verified", "dug")
    assert [await world.block((6, 64, z)) for z in (0, 5)] == ["air", "oak_planks"]


async def test_a_placement_that_the_server_refuses_is_a_failure(world, bot, alex):
    await world.give(NAME, "dirt")
    await bot.carries("dirt")
    assert ended(await bot.do("place", item="dirt", x=10, y=64, z=0)) == ("failed", "rejected_by_server")
    assert await world.block((10, 64, 0)) == "air"


async def test_it_finds_the_nearest_blocks_and_no_hidden_ore(world, bot):
    await world.set_blocks({(9, 63, 0): "sand", (-4, 63, 1): "sand", (2, 60, 0): "sand", (30, 63, 0): "sand"})
    await world.set_blocks({(1, 60, 1): "diamond_ore", (7, 63, 7): "diamond_ore"})

    async def found(name, **limits):
        blocks = (await bot.do("find_blocks", name=name, **limits))["evidence"]["blocks"]
        return [(block["x"], block["y"], block["z"]) for block in blocks]

    await eventually(lambda: found("diamond_ore"), [(7, 63, 7)])
    assert await found("sand") == [(-4, 63, 1), (9, 63, 0), (2, 60, 0)]
    assert await found("minecraft:Sand", radius=512, count=3) == [(-4, 63, 1), (9, 63, 0), (30, 63, 0)]
    assert {block["name"] for block in (await bot.do("find_blocks", name="*and"))["evidence"]["blocks"]} == {"sand"}
    # Only a later version has these, and a skill that was written there must not stop at them.
    assert ended(await bot.do("find_blocks", name="firefly_bush")) == ("verified", "searched")
    misspelt = await bot.do("find_blocks", name="snad")
    assert ended(misspelt) == ("failed", "unknown_block")
    assert "sand" in misspelt["detail"]


@pytest.mark.world(speed=1)
async def test_dirt_that_turns_to_grass_in_mid_dig_is_dug_all_the_same(world, bot):
    await world.set_block(at := (2, 63, 0), "dirt")
    digging = asyncio.create_task(bot.do("dig", x=2, y=63, z=0))
    await eventually(lambda: bot.records("ledger.jsonl"), longest_pause=0.01)
    await world.set_block(at, "grass_block")

    assert (await digging)["evidence"]["after"] == await world.block(at) == "air"
    assert bot.records("ledger.jsonl")[-1]["stage"] == "done"
