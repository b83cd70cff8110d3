"""Enchanted, named, worn and filled items, in any slot, judged by the server's account."""

import pytest

from tests.support.actions import ended
from tests.support.home import NAME
from tests.support.scene import eventually
from tests.support.trees import plant_tree

pytestmark = pytest.mark.world(speed=6)
BOOTS, BACKPACK, OFF_HAND = 8, 20, 45


async def hand_out(world, *stacks):
    await world.clear_inventory(NAME)
    for item, count, more in stacks:
        await world.give(NAME, item, count, **more)
    await world.syncs(NAME)


async def stacks_of(world, item):
    return [stack for stack in (await world.player(NAME)).slots.values() if stack.name == item]


async def wear_of(world, item):
    return sorted(stack.damage for stack in await stacks_of(world, item))


async def dig(world, bot, block):
    await world.set_block((2, 64, 0), block)
    await world.teleport(NAME, (0, 64, 0))
    await world.catches_up(NAME)
    return await bot.do("dig", x=2, y=64, z=0)


async def test_enchanted_tools_dig_and_are_chosen_by_what_they_do(world, bot):
    await hand_out(
        world,
        ("iron_helmet", 1, {"enchantments": {"aqua_affinity": 1}, "slot": 5}),
        ("diamond_pickaxe", 1, {"enchantments": {"efficiency": 5, "silk_touch": 1}}),
        ("diamond_pickaxe", 1, {"enchantments": {"efficiency": 2}, "slot": OFF_HAND}),
        ("iron_pickaxe", 1, {"enchantments": {"fortune": 3}, "slot": BACKPACK}),
    )
    assert (await dig(world, bot, "stone"))["evidence"]["picked_up"] == {"cobblestone": 1}
    assert (await world.player(NAME)).held.enchantments == {"efficiency": 2}
    assert (await dig(world, bot, "coal_ore"))["evidence"]["picked_up"].keys() == {"coal"}
    assert (await wear_of(world, "iron_pickaxe"), await wear_of(world, "diamond_pickaxe")) == ([1], [0, 1])

    await hand_out(world, ("diamond_pickaxe", 1, {"enchantments": {"unbreaking": 3}, "damage": 1559}))
    assert ended(await dig(world, bot, "stone")) == ("failed", "missing_tool")
    assert not world.refusals


async def test_every_action_spares_a_good_tool_that_is_nearly_worn_out(world, bot):
    await hand_out(
        world,
        *((f"diamond_{tool}", 1, {"damage": 1558}) for tool in ("pickaxe", "axe", "hoe", "sword")),
        ("shears", 1, {"damage": 235}),
        ("shears", 1, {}),
        *((item, 1, {}) for item in ("stone_pickaxe", "stone_sword", "netherite_hoe", "oak_sapling")),
    )
    for _ in range(5):
        assert ended(await dig(world, bot, "stone")) == ("verified", "dug")
    assert await wear_of(world, "stone_pickaxe") == [5]
    assert ended(await bot.do("till", x=-2, y=63, z=0)) == ("verified", "tilled")
    await plant_tree(world, 0, 9)
    assert (await bot.do("fell", x=0, y=64, z=9))["status"] == "verified"
    await world.spawn_entity("sheep", (4, 64, 4), still=True)
    await world.syncs(NAME)
    assert (await bot.do("use", item="shears", animal="sheep"))["status"] == "verified"
    assert (await bot.do("hunt", animal="sheep"))["status"] == "verified"
    assert [await wear_of(world, f"diamond_{tool}") for tool in ("pickaxe", "axe", "hoe", "sword")] == [[1558]] * 4
    assert await wear_of(world, "shears") == [1, 235]


async def test_with_only_silk_touch_it_makes_a_pickaxe_to_get_cobblestone(world, bot):
    await hand_out(
        world,
        ("diamond_pickaxe", 1, {"enchantments": {"silk_touch": 1}}),
        ("oak_planks", 9, {"custom_name": "Heirloom"}),
        ("birch_log", 3, {}),
    )
    refused = await bot.do("mine", item="cobblestone")
    assert (refused["reason"], "Silk Touch" in refused["detail"]) == ("missing_tool", True)
    assert ended(await bot.do("obtain", item="cobblestone", count=2)) == ("verified", "obtained")
    carried = await world.inventory(NAME)
    assert (carried["cobblestone"] >= 2, carried["stone"], carried["oak_planks"]) == (True, 0, 9)


async def test_plain_things_are_used_up_before_special_ones_from_any_slot(world, bot):
    special = (
        ("cobblestone", 2, {"custom_name": "Pet rock"}),
        ("coal", 1, {"custom_name": "Christmas"}),
        ("oak_log", 1, {"enchantments": {"unbreaking": 1}}),
        ("shulker_box", 1, {"contents": {"diamond": 5}}),
    )
    await hand_out(
        world,
        *special,
        ("cobblestone", 20, {"slot": OFF_HAND}),
        *((item, 1, {}) for item in ("birch_log", "charcoal", "beef", "shulker_box", "furnace", "crafting_table")),
    )
    assert (await bot.do("inventory"))["evidence"]["special"] == {item: count for item, count, _ in special}
    assert (await bot.do("craft", item="furnace"))["evidence"]["spent"] == {"cobblestone": 8}
    assert (await bot.do("craft", item="planks"))["evidence"]["spent"] == {"birch_log": 1}
    assert (await bot.do("smelt", item="beef"))["evidence"]["burnt"] == {"charcoal": 1}
    for x, item in ((-4, "cobblestone"), (-6, "shulker_box")):
        assert ended(await bot.do("place", item=item, x=x, y=64, z=4)) == ("verified", "placed")
    assert (await bot.do("discard", item="cobblestone"))["evidence"]["spent"] == {"cobblestone": 11}
    assert ended(await bot.do("discard", item="cobblestone")) == ("escalated", "discards_valuables")
    for item, count, _ in special:
        (stack,) = await stacks_of(world, item)
        assert stack.count == count
        assert stack.custom_name or stack.enchantments or stack.contents


async def test_what_it_may_give_does_not_cover_a_named_one(world, home):
    home.write("rules.yaml", "may_give: [bread]\n")
    home.use_world(world)
    await home.start()
    await hand_out(world, ("bread", 1, {"custom_name": "Prize loaf"}), ("bread", 1, {}))
    assert ended(await home.do("give", player="Alex", item="bread", count=2)) == ("escalated", "gives_away_items")
    assert (await home.do("give", player="Alex", item="bread"))["reason"] == "unknown_player"


async def test_armour_and_weapons_are_chosen_by_their_enchantments(world, bot):
    await hand_out(
        world,
        ("diamond_helmet", 1, {"enchantments": {"binding_curse": 1}}),
        ("diamond_boots", 1, {"enchantments": {"frost_walker": 2}, "slot": BOOTS}),
        ("diamond_chestplate", 1, {}),
        ("iron_chestplate", 1, {"enchantments": {"protection": 4}}),
        ("diamond_sword", 1, {"enchantments": {"sharpness": 5, "fire_aspect": 2}}),
        ("iron_sword", 1, {}),
        ("stone_sword", 1, {"enchantments": {"sharpness": 4}, "slot": BACKPACK}),
    )

    async def worn():
        return [stack.name for slot, stack in (await world.player(NAME)).slots.items() if slot <= BOOTS]

    await eventually(worn, ["iron_chestplate"])
    for item in ("diamond_helmet", "diamond_boots"):
        assert ended(await bot.do("equip", item=item)) == ("refused", "harmful")
    await world.spawn_entity("cow", (4, 64, 0), still=True)
    await world.syncs(NAME)
    assert (await bot.do("hunt", animal="cow"))["status"] == "verified"
    assert (await wear_of(world, "diamond_sword"), await wear_of(world, "iron_sword")) == ([0], [0])
    assert await worn() == ["iron_chestplate"]


@pytest.mark.world(speed=1)
async def test_it_takes_the_next_stack_when_one_runs_out_in_mid_build(world, bot):
    """The server shows a placed block at once, and the empty hand only at the end of its tick."""
    for slot in range(36, 44):
        await world.give(NAME, "cobblestone", slot=slot)
    await bot.carries("cobblestone", 8)
    built = await bot.do("build", shape="wall 4x2", item="cobblestone", x=-1, y=64, z=2)
    assert list((await world.find_blocks((-1, 64, 2), (2, 65, 2))).values()) == ["cobblestone"] * 8, built
    assert not bot.records("areas.jsonl")
