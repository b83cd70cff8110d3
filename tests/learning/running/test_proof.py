"""A run proves only what its own calls did. Each cheat leaves the world looking as its goal asks, and earns nothing."""

import asyncio

import pytest

from tests.learning.running.test_goals import commit
from tests.support.home import NAME
from tests.support.scene import eventually

pytestmark = pytest.mark.world(speed=10)

ALL = "collect, craft, dig, discard, farm, hunt, move, place, store, use"
CHEST, OTHER = (0, 64, 3), (3, 64, 3)
NOT_ITS_OWN = "(what I did not gather or make myself does not count)"
# It goes on when the test has done the work for it.
UNTIL_CUE = ('while (await bot.block_at(-9, 64, -9))["name"] == "air":', "    await bot.wait(1)")


async def lacks(bot, name, goal, *lines, meanwhile=None):
    """What the run fell short of; nothing, if it was verified."""
    commit(bot, name, goal, ALL, *lines)
    run = asyncio.create_task(bot.do(name))
    if meanwhile:
        await eventually(lambda: bot.journal(), lambda notes: any("block_at" in str(each) for each in notes))
        await meanwhile()
    outcome = await run
    assert outcome["reason"] in ("goal_met", "goal_not_met"), outcome
    assert (await bot.skill(name))["verified_runs"] == (outcome["reason"] == "goal_met")
    return outcome["detail"].partition(" but I ")[2].split(" and ") if outcome["status"] == "failed" else []


async def own_chests(world, bot, contents):
    await world.give(NAME, "chest", len(contents))
    await bot.carries("chest", len(contents))
    for (x, y, z), items in contents.items():
        assert (await bot.do("place", item="chest", x=x, y=y, z=z))["status"] == "verified"
        await world.stock((x, y, z), items)


async def test_what_others_do_while_a_skill_waits_earns_it_nothing(world, bot, alex):
    await world.give(NAME, "flint")
    await bot.carries("flint")
    await world.set_vitals(NAME, food=17)
    await eventually(lambda: bot.do("condition"), lambda seen: "17" in str(seen["evidence"]))

    async def help_it():
        await world.clear_inventory(NAME)
        await world.set_vitals(NAME, food=20)
        await world.set_block((4, 64, 4), "stone")
        await world.spawn_entity("cow", (-4, 64, 4), still=True)
        await alex.say("!name_place name=mill x=5 y=64 z=5")
        await eventually(lambda: bot.do("places"), lambda seen: "mill" in seen["detail"])
        await world.fill((19, 64, 19), (21, 66, 21), "stone")
        await world.fill((20, 64, 20), (20, 65, 20), "air")
        await world.teleport(NAME, (20, 64, 20))
        await alex.teleport((23, 64, 20))
        await world.drop_item((20.5, 64, 20.5), "raw_iron", 3)
        await world.sees_carry(NAME, "raw_iron", 3)
        await world.set_block((-9, 64, -9), "stone")

    box = "x 4 to 4, y 64 to 64, z 4 to 4"
    goals = {
        "gained: {item: raw_iron, count: 3}": f"gained 0 of 3 raw_iron {NOT_ITS_OWN}",
        "held: {item: raw_iron}": "held 0 of 1 raw_iron",
        "picked_up: {item: raw_iron}": "picked up 0 of 1 raw_iron",
        "rid_of: {item: flint}": "did not part with the flint myself",
        "sated: {}": "ate nothing myself",
        "filled: {block: stone, x: 4, y: 64, z: 4}": f"did not make 1 of the stone myself ({box})",
        "blocks: {block: stone, x: 4, y: 64, z: 4, radius: 0}": "see 0 of 1 stone near 4 64 4",
        "animals: {animal: cow}": "brought 0 of 1 cow near 0 64 0",
        "named: {place: mill}": "did not name mill myself",
        "at: {x: 20, y: 64, z: 20}": "did not go to 20 64 20 myself",
        "at: {player: Alex, within: 5}": "did not go to Alex myself",
        "explored: {distance: 16}": "got only 0 of 16 blocks away",
        "sheltered: {}": "did not shut myself in",
    }
    assert await lacks(bot, "mine-iron", ", ".join(goals), *UNTIL_CUE, meanwhile=help_it) == list(goals.values())


async def test_taking_from_a_chest_is_fetching_and_obtain_gathers_what_a_goal_wants_gained(world, bot):
    await own_chests(world, bot, {CHEST: {"sand": 20, "hay_block": 2, "wheat": 3}})
    await world.fill((-5, 63, -6), (-4, 63, -5), "sand")
    await world.give(NAME, "crafting_table")
    take, sand = 'await bot.withdraw("sand", 2)', "gained: {item: sand, count: 2}"
    assert await lacks(bot, "dig-sand", sand, take) == [f"gained 0 of 2 sand {NOT_ITS_OWN}"]
    assert await lacks(bot, "fetch-sand", "fetched: {item: sand, count: 2}, held: {item: sand, count: 4}", take) == []

    launder = (take, "for x in (3, 4):", '    await bot.place("sand", x, 64, -3)', "    await bot.dig(x, 64, -3)")
    assert await lacks(bot, "launder", sand, *launder) == [f"gained 0 of 2 sand {NOT_ITS_OWN}"]
    unpack = ('await bot.withdraw("hay_block", 1)', 'await bot.craft("wheat", 9)')
    wheat = "gained: {item: wheat}, made: {item: wheat, count: 9}"
    assert await lacks(bot, "unpack", wheat, *unpack) == [f"gained 0 of 1 wheat {NOT_ITS_OWN}"]
    repack = (*unpack, 'await bot.craft("hay_block")')
    assert await lacks(bot, "repack", "made: {item: hay_block}", *repack) == ["made 0 of 1 hay_block"]

    more = 'await bot.obtain("sand", (await bot.inventory())["sand"] + 2)'
    assert await lacks(bot, "get-sand", sand, more) == []
    bake = ('await bot.obtain("bread", 4)', 'await bot.deposit("bread")')
    assert await lacks(bot, "bake", "gained: {item: bread, count: 4}, stored: {item: bread, count: 4}", *bake) == []
    assert await world.container(CHEST) == {"sand": 14, "bread": 4}


async def test_a_move_that_is_undone_is_not_sorting_or_storing(world, bot):
    await own_chests(world, bot, {CHEST: {"stick": 4}, OTHER: {"stick": 2, "bone": 1}})
    out_and_in = ('await bot.withdraw("stick", 1, 0, 64, 3)', 'await bot.deposit("stick", 1, 0, 64, 3)')
    assert await lacks(bot, "sorter", "sorted: {}", *out_and_in) == ["put nothing in a new place"]
    await world.give(NAME, "flint", 2)
    await bot.carries("flint", 2)
    token = 'await bot.deposit("flint", 1, 0, 64, 3)'
    assert await lacks(bot, "blinkered", "sorted: {}", token) == ["never looked into the chest at 3 64 3"]
    merge = ('await bot.withdraw("stick", 2, 3, 64, 3)', 'await bot.deposit("stick", 2, 0, 64, 3)')
    assert await lacks(bot, "merger", "sorted: {}", *merge) == []

    spill = ("await bot.dig(3, 64, 3)", 'await bot.deposit("bone", 1, 0, 64, 3)')
    goals = "stored: {item: bone}, gained: {item: bone}"
    assert await lacks(bot, "spiller", goals, *spill) == ["stored 0 of 1 bone", "gained 0 of 1 bone"]
    assert await world.container(CHEST) == {"stick": 6, "flint": 1, "bone": 1}


async def test_moving_its_own_things_about_is_no_work_and_litter_has_a_goal_of_its_own(world, bot):
    for item in ("torch", "leather_helmet", "dirt"):
        await world.give(NAME, item)
    await bot.carries("dirt")
    assert await lacks(bot, "light", "placed: {block: torch}", 'await bot.place("torch", 2, 64, 0)') == []
    move = ("await bot.dig(2, 64, 0)", 'await bot.place("torch", 2, 64, 2)')
    assert await lacks(bot, "relight", "placed: {block: torch}", *move) == ["placed 0 of 1 torch"]
    hold = 'await bot.equip("leather_helmet", "main")'
    assert await lacks(bot, "hatter", "equipped: {item: helmet}", hold) == ["did not equip helmet"]

    assert (await bot.do("name_place", name="mill", x=40, y=64, z=0))["status"] == "verified"
    rename = ('await bot.name_place("village")', 'await bot.name_place("yard")')
    goals = "at: {place: village}, blocks: {block: torch, place: yard}"
    arrived, lit = await lacks(bot, "namer", goals, *rename)
    assert (arrived, lit[:16]) == ("did not go to village myself", "see 0 of 1 torch")
    (far,) = await lacks(bot, "renamer", "at: {place: mill}", 'await bot.name_place("mill")')
    assert far.endswith("blocks from 40 64 0")

    await world.drop_item((-9, 64, -7), "bone", 2)
    goals = "picked_up: {item: bone, count: 2}, gained: {item: bone}"
    tidy = ("await bot.wait(1)", 'await bot.pick_up("bone", 16)')
    assert await lacks(bot, "tidy", goals, *tidy) == [f"gained 0 of 1 bone {NOT_ITS_OWN}"]


async def test_what_lands_later_where_it_dug_did_not_fall_from_the_block(world, bot):
    await world.set_block((2, 63, 0), "sand")

    async def help_it():
        # Too late to be a drop of the block.
        await world.wait_ticks(80)
        await world.drop_item((2.5, 63.5, 0.5), "sand", 2)
        await world.sees_carry(NAME, "sand", 3)
        await world.set_block((-9, 64, -9), "stone")

    work = ("await bot.dig(2, 63, 0)", "await bot.goto(2, 63, 0)", *UNTIL_CUE)
    short = await lacks(bot, "pit", "gained: {item: sand, count: 3}", *work, meanwhile=help_it)
    assert short == [f"gained 1 of 3 sand {NOT_ITS_OWN}"]


async def test_what_it_digs_and_hands_over_is_both_gained_and_delivered(world, bot, alex):
    await world.set_block((-5, 63, 0), "sand")
    goals = "gained: {item: sand}, delivered: {item: sand, player: Alex}"
    commit(bot, "bring", goals, "move, dig, give", "await bot.dig(-5, 63, 0)", 'await bot.give("Alex", "sand")')
    await bot.skill("bring")
    await alex.say("!bring")
    await alex.hears("finished bring", sender=NAME)
    assert (await world.inventory("Alex"), (await bot.skill("bring"))["verified_runs"]) == ({"sand": 1}, 1)
