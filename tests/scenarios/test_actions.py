"""Each action, judged by the server's account."""

import asyncio

import pytest

from tests.support.home import NAME
from tests.support.scene import eventually


def ended(outcome):
    return outcome["status"], outcome["reason"]


async def test_it_walks_around_a_wall_and_digs_nothing(world, bot):
    await world.fill((5, 64, -6), (5, 66, 6), "dirt")
    outcome = await bot.do("goto", x=12, y=64, z=0)
    assert ended(outcome) == ("verified", "arrived")
    assert await world.distance(NAME, (12, 64, 0)) < 2
    assert not await world.changes(by=NAME)
    assert not world.refusals


async def test_a_walled_in_player_is_not_dug_out(world, bot, alex):
    await world.fill((6, 64, -4), (14, 67, 4), "dirt")
    await world.fill((9, 64, -1), (11, 65, 1), "air")
    outcome = await bot.do("goto", player="alex")
    assert ended(outcome) == ("failed", "path_blocked")
    assert not await world.changes(by=NAME)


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


async def test_a_listed_item_is_given_without_asking(world, home):
    home.write("rules.yaml", "may_give: [bread]\n")
    home.use_world(world)
    await home.start()
    await world.add_player("Alex", at=(1, 64, 0))
    await world.give(NAME, "bread", 5)
    await home.sees("Alex")
    await home.carries("bread")
    assert ended(await home.do("give", player="Alex", item="bread", count=6)) == ("failed", "missing_item")
    assert ended(await home.do("give", player="Alex", item="bread", count=3)) == ("verified", "delivered")
    assert [(await world.inventory(name))["bread"] for name in ("Alex", NAME)] == [3, 2]

    await world.set_block((8, 64, 8), "stone")
    await world.set_block((-8, 63, -8), "air")
    for received, place in enumerate([(8, 65, 8), (-8, 63, -8)], start=4):
        await world.teleport("Alex", place)
        assert ended(await home.do("give", player="Alex", item="bread")) == ("verified", "delivered")
        assert (await world.inventory("Alex"))["bread"] == received


async def test_what_it_says_is_never_a_command(world, bot, alex):
    assert ended(await bot.do("say", text="/op Alex")) == ("verified", "said")
    await alex.hears("/op Alex", sender=NAME)
    assert not any(line.command for line in await world.chat_log(NAME))


@pytest.mark.settings(MAX_TRAVEL_BLOCKS=20)
async def test_neither_a_trip_nor_following_passes_the_distance_bound(world, bot, alex):
    assert ended(await bot.do("goto", x=0, y=64, z=21)) == ("refused", "too_far")
    assert ended(await bot.do("dig", x=0, y=63, z=25)) == ("refused", "too_far")
    assert await world.distance(NAME, (0, 64, 0)) < 1

    await alex.say("!follow")
    await alex.walk_to((17, 64, 0))
    await world.sees_arrive(NAME, (17, 64, 0), radius=4.5)
    await alex.walk_to((40, 64, 0))
    await alex.hears("over 20 blocks", sender=NAME)
    assert await world.distance(NAME, (0, 64, 0)) <= 21


async def test_bad_arguments_are_named(bot):
    for action, args, words in [
        ("goto", {"x": "nan", "y": 64, "z": 0}, "finite"),
        ("goto", {"x": 1}, "x and z"),
        ("goto", {"palyer": "Alex"}, "did you mean player"),
        ("give", {"player": "Alex", "item": "dirt", "count": -1}, "count should be"),
        ("gotoo", {}, "did you mean goto"),
    ]:
        outcome = await bot.do(action, **args)
        assert outcome["status"] == "refused"
        assert words in outcome["detail"]


@pytest.mark.world(speed=1)
async def test_dirt_that_turns_to_grass_in_mid_dig_is_dug_all_the_same(world, bot):
    await world.set_block(at := (2, 63, 0), "dirt")
    digging = asyncio.create_task(bot.do("dig", x=2, y=63, z=0))
    await eventually(lambda: bot.records("ledger.jsonl"), longest_pause=0.01)
    await world.set_block(at, "grass_block")

    assert (await digging)["evidence"]["after"] == await world.block(at) == "air"
    assert bot.records("ledger.jsonl")[-1]["stage"] == "done"
