"""Crafting and smelting, judged by the server's account."""

import pytest

from crofter.practice.manners import Manners
from tests.support.actions import ended, supply
from tests.support.home import NAME
from tests.support.scene import eventually


@pytest.mark.world(manners=Manners(delay_ms=150))
async def test_it_crafts_from_any_wood_though_slot_updates_come_late(world, bot):
    unknown = await bot.do("craft", item="stone_pikaxe")
    assert ended(unknown) == ("failed", "unknown_item")
    assert "stone_pickaxe" in unknown["detail"]
    assert ended(await bot.do("craft", item="dirt")) == ("failed", "no_recipe")
    lacking = await bot.do("craft", item="wooden_pickaxe")
    assert ended(lacking) == ("failed", "missing_ingredients")
    assert lacking["evidence"]["missing"] == {"planks": 3, "stick": 2}

    await supply(world, bot, spruce_planks=2, birch_planks=1, stick=2)
    assert ended(await bot.do("craft", item="pickaxe")) == ("failed", "no_table")
    await world.give(NAME, "stripped_acacia_wood")
    await bot.carries("stripped_acacia_wood")
    outcome = await bot.do("craft", item="pickaxe")
    assert ended(outcome) == ("verified", "crafted")
    assert outcome["evidence"]["picked_up"] == {"wooden_pickaxe": 1, "crafting_table": 1}
    assert await world.inventory(NAME) == {"wooden_pickaxe": 1, "crafting_table": 1}
    assert [change.after for change in await world.changes(by=NAME)] == ["crafting_table", "air"]

    await supply(world, bot, oak_log=40, cherry_log=3)
    outcome = await bot.do("craft", item="planks", count=101)
    assert outcome["evidence"] == {"picked_up": {"oak_planks": 104}, "spent": {"oak_log": 26}}
    assert await world.inventory(NAME) == {"oak_planks": 104, "oak_log": 14, "cherry_log": 3}

    await world.set_block((9, 64, 0), "crafting_table")
    await supply(world, bot, milk_bucket=3, sugar=2, egg=1, wheat=3)
    assert ended(await bot.do("craft", item="cake")) == ("verified", "crafted")
    assert await world.inventory(NAME) == {"cake": 1, "bucket": 3}
    assert await world.block((9, 64, 0)) == "crafting_table"

    await supply(world, bot, bricks=35 * 64, oak_log=5)
    assert ended(await bot.do("craft", item="oak_planks")) == ("failed", "inventory_full")
    assert await world.inventory(NAME) == {"bricks": 35 * 64, "oak_log": 5}
    assert not await world.dropped_items()
    assert not world.refusals


@pytest.mark.world(speed=8)
async def test_it_smelts_in_a_furnace_of_its_own_and_a_pause_or_a_stop_loses_nothing(world, bot):
    await world.set_block((8, 64, 0), "furnace")
    await supply(world, bot, raw_iron=3, dirt=1)
    assert ended(await bot.do("smelt", item="iron_ingot")) == ("failed", "not_smeltable")
    assert ended(await bot.do("smelt", item="raw_iron", count=4)) == ("failed", "missing_item")
    assert ended(await bot.do("smelt", item="raw_iron")) == ("failed", "no_fuel")
    assert ended(await bot.do("smelt", item="raw_iron", fuel="dirt")) == ("failed", "not_a_fuel")
    await supply(world, bot, raw_iron=3, coal=1)
    assert ended(await bot.do("smelt", item="raw_iron")) == ("failed", "no_furnace")

    await supply(world, bot, raw_iron=2, oak_planks=1, stick=3, cobblestone=8, crafting_table=1, wooden_pickaxe=1)
    outcome = await bot.do("smelt", item="iron", count=2)
    assert ended(outcome) == ("verified", "smelted")
    assert outcome["evidence"]["spent"] == {"raw_iron": 2, "oak_planks": 1, "stick": 1, "cobblestone": 8}
    kept = {"stick": 2, "crafting_table": 1, "furnace": 1, "wooden_pickaxe": 1}
    assert await world.inventory(NAME) == {"iron_ingot": 2, **kept}

    assert ended(await bot.do("place", item="furnace", x=-6, y=64, z=0)) == ("verified", "placed")
    await supply(world, bot, beef=20, coal=3)
    await bot.do("smelt", item="beef", count=20, wait=False)
    await world.sees_carry(NAME, "cooked_beef")
    await bot.verb("pause")
    await eventually(lambda: world.player(NAME), lambda player: not player.window_open)
    assert (await world.container((-6, 64, 0)))["beef"]
    cooked = (await world.inventory(NAME))["cooked_beef"]
    await bot.verb("resume")
    await world.sees_carry(NAME, "cooked_beef", cooked + 1)
    await bot.do("stop")
    carried = await world.inventory(NAME)
    assert carried["beef"] + carried["cooked_beef"] == 20
    assert not await world.container((-6, 64, 0))
    assert not (await world.player(NAME)).window_open
    assert not any((8, 64, 0) in opening.at for opening in world.openings)


async def test_on_its_stairs_it_sets_no_table_in_the_cave_behind_the_wall(world, bot):
    await world.fill((-8, 64, -8), (8, 74, 8), "stone")
    await world.fill((-3, 68, 2), (3, 69, 3), "air")
    for step in range(-3, 4):
        await world.fill((step, 68 + step, 0), (step, 70 + step, 0), "air")
    await world.teleport(NAME, (0, 68, 0))
    await supply(world, bot, cobblestone=3, stick=2, crafting_table=1)
    assert ended(await bot.do("craft", item="stone_pickaxe")) == ("verified", "crafted")
    assert (await world.inventory(NAME))["stone_pickaxe"] == 1
