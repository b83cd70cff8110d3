import pytest

from crofter.abilities.blocks.leftovers import Leftovers, Mark
from crofter.core.boxes import UP, moved
from crofter.core.clock import Clock
from tests.support.actions import supply
from tests.support.home import NAME
from tests.support.scene import eventually
from tests.support.trees import GROUND, plant_tree

pytestmark = pytest.mark.world(speed=8)


async def gaps_in_the_ground(world, radius=24):
    return await world.find_blocks((-radius, GROUND, -radius), (radius, GROUND, radius), "air")


async def standing(world, radius=24):
    above = await world.find_blocks((-radius, GROUND + 1, -radius), (radius, GROUND + 16, radius))
    return {at: name for at, name in above.items() if not name.endswith("_leaves")}


async def test_it_takes_sand_from_a_slope_and_fills_the_dents_that_it_leaves_on_level_land(world, bot):
    await world.fill((2, GROUND, -3), (14, GROUND, 3), "sand")
    await world.fill((11, GROUND + 1, 0), (12, GROUND + 1, 0), "sand")
    assert (await bot.do("obtain", item="sand", count=2))["detail"] == "now have 2 sand"
    assert (await standing(world), await gaps_in_the_ground(world)) == ({}, {})

    await supply(world, bot, dirt=8)
    assert (await bot.do("obtain", item="sand", count=4))["detail"] == "now have 4 sand"
    assert (await world.inventory(NAME))["sand"] == 4
    assert (await standing(world), await gaps_in_the_ground(world)) == ({}, {})


async def test_from_nothing_to_a_stone_pickaxe_leaves_only_a_sapling_behind(world, bot):
    await plant_tree(world, 5, 0, height=9)
    await world.fill((-9, 64, 4), (-6, 66, 4), "oak_log")
    cabin = await world.find_blocks((-9, 64, 4), (-6, 66, 4))
    await world.give(NAME, "oak_sapling")

    done = await bot.do("obtain", item="stone pick")

    assert done["status"] == "verified", done
    assert (await world.inventory(NAME)).keys() >= {"stone_pickaxe", "crafting_table"}
    assert (await world.position(NAME))[1] == GROUND + 1
    assert await standing(world) == {**cabin, (5, 64, 0): "oak_sapling"}
    assert not await gaps_in_the_ground(world)
    assert not await world.hurts(NAME)
    assert not await bot.verb("escalations")

    changes = len(await world.changes(NAME))
    assert "already have" in (await bot.do("obtain", item="pickaxe"))["detail"]
    impossible = await bot.do("obtain", item="brewing_stand")
    assert (impossible["reason"], impossible["evidence"]["lacking"]) == ("unobtainable", "blaze_rod")
    assert "Nether" in impossible["detail"]
    assert "diamond" in (await bot.do("obtain", item="diamnod"))["detail"]
    assert len(await world.changes(NAME)) == changes


async def test_it_mines_only_ore_that_it_can_see_and_keeps_clear_of_liquids(world, bot):
    # Whichever way its stairs go, they meet the seam, past a ring of pockets.
    await world.fill((-20, 52, -20), (20, 53, 20), "iron_ore")
    pockets = {(6, 57, 0): "lava", (-6, 57, 0): "lava", (0, 57, 6): "water", (0, 57, -6): "water"}
    await world.set_blocks({**pockets, (3, 58, 3): "diamond_ore", (3, 59, 3): "air"}, quiet=True)
    for item, count in {"iron_pickaxe": 1, "stone_pickaxe": 1}.items():
        await world.give(NAME, item, count)
    await bot.carries("stone_pickaxe")
    assert (await bot.do("find_blocks", name="diamond_ore"))["evidence"]["blocks"] == []
    assert (await bot.do("block_at", x=3, y=58, z=3))["evidence"]["block"]["name"] == "stone"
    assert (await bot.do("mine", item="iron"))["reason"] == "no_torches"
    await world.give(NAME, "torch", 8)
    await bot.carries("torch")
    await world.track(NAME)

    done = await bot.do("mine", item="iron", count=2)

    assert done["status"] == "verified", done
    assert (await world.inventory(NAME))["raw_iron"] >= 2
    assert await world.block((3, 58, 3)) == "diamond_ore"
    for at, liquid in pockets.items():
        around = await world.find_blocks(tuple(axis - 2 for axis in at), tuple(axis + 2 for axis in at), liquid)
        assert around == {at: liquid}
    assert await world.find_blocks((-20, 50, -20), (20, 62, 20), "torch")
    assert (await world.position(NAME))[1] == GROUND + 1
    assert not await gaps_in_the_ground(world)
    assert not await world.hurts(NAME)

    mouth = {change.position for change in await world.changes(NAME) if change.position[1] == GROUND}
    assert (await bot.do("mine", item="raw_iron"))["status"] == "verified"
    assert {change.position for change in await world.changes(NAME) if change.position[1] == GROUND} == mouth
    assert not await gaps_in_the_ground(world)


async def test_what_it_gathered_for_a_player_is_theirs_and_its_own_things_are_not(world, bot, alex):
    await plant_tree(world, 3, 5, height=4, kind="birch")
    await world.give(NAME, "oak_log", 16)
    await world.give(NAME, "birch_sapling")
    await world.give(NAME, "diamond_axe")
    await world.give(NAME, "diamond")
    await bot.carries("diamond")

    await alex.say("!obtain item=logs count=2 player=Alex")
    await world.sees_carry("Alex", "birch_log", 2)
    await alex.hears("gave 2 birch_log")
    assert (await world.inventory(NAME))["birch_log"] == 2, await world.entities("item")
    await alex.say("!discard item=birch_log count=2")
    await eventually(lambda: bot.verb("escalations"))
    await alex.say("!give player=Alex item=wood count=2")
    await world.sees_carry("Alex", "birch_log", 4)
    await alex.hears("gave 2 birch_log")
    assert len(await bot.verb("escalations")) == 1

    await alex.say("!obtain item=diamond")
    await alex.hears("already have")
    for item, waiting in (("diamond", 2), ("logs", 3)):
        await alex.say(f"!give player=Alex item={item}")
        await eventually(lambda: bot.verb("escalations"), lambda held, waiting=waiting: len(held) == waiting)
    assert await world.inventory("Alex") == {"birch_log": 4}

    await world.give(NAME, "chest")
    await bot.carries("chest")
    await alex.say("!place item=chest x=6 y=64 z=-4")
    await world.sees_block((6, 64, -4), "chest")
    await world.stock((6, 64, -4), {"blaze_rod": 1})
    await alex.hears("placed")
    assert (await bot.do("obtain", item="blaze_rod"))["reason"] == "unobtainable"
    assert not world.openings


async def test_it_draws_on_its_chest_and_puts_right_what_a_stopped_job_left(world, bot):
    for item, count in {"chest": 1, "stone_pickaxe": 1, "dirt": 4}.items():
        await world.give(NAME, item, count)
    await bot.carries("dirt")
    assert (await bot.do("place", item="chest", x=2, y=64, z=2))["status"] == "verified"
    await world.stock((2, 64, 2), {"raw_iron": 2, "coal": 1, "furnace": 1})

    await bot.do("obtain", wait=False, item="iron", count=2)
    await eventually(lambda: standing(world), lambda blocks: "furnace" in blocks.values())
    await bot.do("stop")
    assert not await world.container((2, 64, 2))

    await eventually(lambda: standing(world), {(2, 64, 2): "chest"})
    await world.sees_carry(NAME, "furnace")

    await plant_tree(world, -6, 0, height=13)
    for item, count in {"diamond_axe": 1, "oak_sapling": 1, "dirt": 8}.items():
        await world.give(NAME, item, count)
    await bot.do("fell", wait=False, x=-6, y=64, z=0)
    await eventually(lambda: world.position(NAME), lambda at: at[1] >= GROUND + 5)
    assert (await bot.do("goto", x=0, z=0))["status"] == "verified"
    assert "dirt" not in (await standing(world)).values()
    assert (await bot.do("tidy_up"))["status"] == "verified"
    assert await standing(world) == {(2, 64, 2): "chest", (-6, 64, 0): "oak_sapling"}

    await world.fill((20, 60, 20), (20, 63, 20), "air")
    await world.teleport(NAME, (20, 60, 20))
    await eventually(lambda: bot.verb("status"), lambda status: status["position"][1] == 60)
    assert (await bot.do("goto", x=0, z=0))["reason"] == "arrived"
    assert await world.distance(NAME, (0, 64, 0)) < 2
    assert not await world.hurts(NAME)


async def test_it_makes_a_pickaxe_for_stone_when_its_iron_one_is_nearly_spent(world, bot):
    await world.give(NAME, "iron_pickaxe", damage=240)
    await world.give(NAME, "oak_log", 4)
    await bot.carries("oak_log", 4)
    assert (await bot.do("obtain", item="cobblestone", count=2))["status"] == "verified"
    assert (await world.inventory(NAME))["cobblestone"] >= 2
    slots = (await world.player(NAME)).slots.values()
    assert [stack.damage for stack in slots if stack.name == "iron_pickaxe"] == [240]


async def test_its_stairs_go_round_the_stumps_that_it_has_yet_to_replant(world, home):
    leftovers = Leftovers(home.root / f"state/127.0.0.1_{world.port}/workings.jsonl", Clock())
    stumps = [(2, GROUND, 0), (-2, GROUND, 0), (0, GROUND, 2), (0, GROUND, -2)]
    for stump in stumps:
        leftovers.mark("overworld", stump, Mark("stump", "oak_sapling"))
    home.use_world(world)
    await home.start()
    await supply(world, home, stone_pickaxe=1, oak_sapling=4)

    assert (await home.do("obtain", item="cobblestone", count=2))["status"] == "verified"
    assert await standing(world) == {moved(stump, UP): "oak_sapling" for stump in stumps}


@pytest.mark.world(view_distance=2)
async def test_called_from_its_mine_it_walks_out_by_stairs_that_are_out_of_sight(world, home):
    leftovers, mouth = Leftovers(home.root / f"state/127.0.0.1_{world.port}/workings.jsonl", Clock()), (94, 64, 0)
    for step in range(1, 15):
        await world.fill((94 - step, 64 - step, 0), (94 - step, 66 - step, 0), "air")
        leftovers.reach(mouth, (94 - step, 64 - step, 0), 2)
    await world.fill((0, 50, 0), (80, 51, 0), "air")
    leftovers.reach(mouth, (0, 50, 0), 2)
    home.use_world(world)
    await home.start()
    await world.teleport(NAME, (0, 50, 0))
    alex = await world.add_player("Alex", at=(0, 64, 4))
    await eventually(lambda: home.verb("status"), lambda status: status["position"][1] == 50)
    await home.sees("Alex")

    await alex.say("come here")

    await alex.hears("I'm here")
    assert await world.distance(NAME, (0, 64, 4)) < 4
    assert not await world.changes(by=NAME)

    await world.give(NAME, "stone_pickaxe")
    await world.fill((10, 50, 0), (10, 51, 0), "stone")
    await world.teleport(NAME, (0, 50, 0))
    await eventually(lambda: home.verb("status"), lambda status: status["position"][1] == 50)
    await alex.say("come here")
    await alex.hears("I'm here")
    assert await world.distance(NAME, (0, 64, 4)) < 4
    assert "stone" in {change.before for change in await world.changes(by=NAME)}


async def test_it_crosses_water_to_close_a_hole_that_is_close_by(world, bot):
    await world.fill((-8, 50, -8), (8, 59, 8), "stone")
    await supply(world, bot, stone_pickaxe=1, dirt=8)
    await bot.do("mine", wait=False, item="cobblestone", count=64)
    await eventually(lambda: world.position(NAME), lambda at: at[1] <= GROUND - 3)
    await bot.do("stop")
    holes = [each.position for each in await world.changes(by=NAME) if each.position[1] == GROUND]
    x, y, z = moved(holes[0], (6, 0, 6))
    await world.fill((x - 1, y - 1, z - 1), (x + 1, y, z + 1), "water")
    await world.fill((x, y - 1, z), (x, y, z), "dirt")
    await world.teleport(NAME, (x, y + 1, z))
    await eventually(lambda: bot.verb("status"), lambda status: status["position"][1] == y + 1)

    assert (await bot.do("tidy_up"))["status"] == "verified"
    assert "air" not in [await world.block(hole) for hole in holes]
