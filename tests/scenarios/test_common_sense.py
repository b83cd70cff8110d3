"""Common sense in jobs: what is at hand, true causes, ingredients that are spared, and room."""

from collections import Counter

import pytest

from crofter.abilities.blocks.leftovers import MOST_TRIES, Leftovers, Mark
from crofter.core.clock import Clock
from tests.support.actions import ended, supply
from tests.support.home import NAME
from tests.support.scene import eventually

pytestmark = pytest.mark.world(speed=8)


async def go(world, bot, at):
    await world.teleport(NAME, at)
    await eventually(lambda: bot.verb("status"), lambda status: [axis // 1 for axis in status["position"]] == list(at))


def calls(bot, outcome, action):
    return [each for each in bot.journal("outcome") if (each["job"], each["action"]) == (outcome["job"], action)]


@pytest.mark.settings(MAX_TRAVEL_BLOCKS=48)
async def test_it_uses_what_is_at_hand_and_names_what_kept_it_from_that(world, bot):
    await world.set_block((2, 64, 0), "crafting_table")
    await supply(world, bot, diamond=3, stick=2)
    assert ended(await bot.do("obtain", item="diamond_axe")) == ("verified", "obtained")
    assert await world.inventory(NAME) == {"diamond_axe": 1}
    assert await world.distance(NAME, (0, 64, 0)) < 2

    await supply(world, bot, furnace=1, raw_iron=1, stick=2)
    assert (await bot.do("place", item="furnace", x=-3, y=64, z=2))["status"] == "verified"
    await world.drop_item((-9, 64, 0), "coal")
    await world.syncs(NAME)
    outcome = await bot.do("obtain", item="iron_shovel")
    assert ended(outcome) == ("verified", "obtained")
    assert not calls(bot, outcome, "explore")
    assert await world.inventory(NAME) == {"iron_shovel": 1}
    assert [change.after for change in await world.changes(NAME)] == ["furnace"]

    await go(world, bot, (-24, 64, 0))
    await supply(world, bot, diamond=3, stick=2)
    outcome = await bot.do("obtain", item="diamond_pickaxe")
    assert ended(outcome) == ("verified", "obtained")
    assert not calls(bot, outcome, "explore")

    await world.fill((1, 64, -1), (3, 66, 1), "glass")
    await world.set_blocks({(2, 64, 0): "crafting_table", (2, 65, 0): "air"})
    await supply(world, bot, diamond=3, stick=2)
    shut_off = await bot.do("obtain", item="diamond_axe")
    assert ended(shut_off) == ("failed", "no_table")
    assert shut_off["detail"].startswith("I could not use the crafting_table at 2 64 0")
    assert len(calls(bot, shut_off, "craft")) == 1

    x, y, z = await world.position(NAME)
    for item in ("iron_sword", "blaze_rod"):
        await world.drop_item((x + 9, y, z), item)
    await world.syncs(NAME)
    assert ended(await bot.do("obtain", item="blaze_powder")) == ("failed", "unobtainable")
    assert await world.dropped_items() == {"iron_sword": 1, "blaze_rod": 1}, "someone may have died there"


@pytest.mark.settings(MAX_TRAVEL_BLOCKS=8)
async def test_with_no_trees_it_says_that_it_lacks_wood(world, bot):
    for stock in ({}, {"cobblestone": 4}):
        await supply(world, bot, **stock)
        outcome = await bot.do("obtain", item="cobblestone", count=8)
        assert ended(outcome) == ("failed", "not_found")
        assert outcome["evidence"]["lacking"].endswith("_log")


async def test_with_no_spot_for_its_table_it_cuts_one_or_comes_up(world, bot):
    await world.fill((-8, 64, -8), (8, 70, 8), "stone")
    await world.fill((0, 66, 0), (0, 67, 0), "air")
    await world.fill((3, 66, -1), (3, 67, 1), "air")
    await go(world, bot, (0, 66, 0))
    await supply(world, bot, diamond=9, stick=2, crafting_table=1, iron_pickaxe=1)
    outcome = await bot.do("obtain", item="diamond_pickaxe")
    assert ended(outcome) == ("verified", "obtained")
    assert await world.inventory(NAME) >= Counter(diamond_pickaxe=1, diamond=6, crafting_table=1)
    assert [len(calls(bot, outcome, action)) for action in ("craft", "place")] == [1, 1]

    await world.fill((-8, 64, -8), (8, 70, 8), "air")
    await world.fill((10, 61, 10), (10, 63, 10), "air")
    await go(world, bot, (10, 61, 10))
    await supply(world, bot, diamond=3, stick=2, crafting_table=1)
    await world.set_blocks({(10 + dx, 61, 10 + dz): "gravel" for dx, dz in ((1, 0), (-1, 0), (0, 1), (0, -1))})
    assert ended(await bot.do("craft", item="diamond_axe")) == ("verified", "crafted")
    assert await world.inventory(NAME) >= Counter(diamond_axe=1, crafting_table=1)

    await world.fill((19, 64, 19), (21, 68, 21), "bedrock")
    await world.fill((20, 65, 20), (20, 66, 20), "air")
    await go(world, bot, (20, 65, 20))
    await supply(world, bot, diamond=3, stick=2, crafting_table=1)
    sealed = await bot.do("obtain", item="diamond_axe")
    assert ended(sealed) == ("failed", "no_room")
    assert "no safe way out" in sealed["detail"]
    assert len(calls(bot, sealed, "craft")) == 1


@pytest.mark.world(speed=3)
async def test_it_eats_what_its_job_needs_only_when_it_is_starving(world, home):
    home.write("rules.yaml", "may_give: [cooked_beef]\n")
    home.use_world(world)
    await (bot := home).start()
    await world.add_player("Alex", at=(-6, 64, 3))

    async def hungry_on_the_way(food, action, **args):
        await go(world, bot, (-30, 64, 0))
        await world.set_vitals(NAME, food=20)
        job = await bot.do(action, wait=False, **args)
        assert job["status"] == "running", job
        await eventually(lambda: world.position(NAME), lambda at: at[0] > -29)
        await world.set_vitals(NAME, food=food)
        await eventually(lambda: calls_so_far(job, action))
        await eventually(lambda: bot.verb("status"), lambda status: not status["reflex"])
        return await world.inventory(NAME)

    async def calls_so_far(job, action):
        return calls(bot, job, action)

    await world.set_block((-6, 64, 0), "crafting_table")
    await supply(world, bot, carrot=1, gold_nugget=8)
    await hungry_on_the_way(10, "craft", item="golden_carrot")
    assert not (await world.inventory(NAME))["gold_nugget"], "they went into the golden carrot"

    await world.set_vitals(NAME, food=20)
    await supply(world, bot, carrot=1, gold_nugget=8)
    assert await hungry_on_the_way(5, "craft", item="golden_carrot") == {"gold_nugget": 8}

    await bot.sees("Alex")
    await world.set_vitals(NAME, food=20)
    await supply(world, bot, cooked_beef=1, apple=1)
    assert await hungry_on_the_way(8, "give", player="Alex", item="cooked_beef") == {}
    assert await world.inventory("Alex") == {"cooked_beef": 1}

    # Between two calls of a skill, which names only what the carrot goes into.
    code = "import bot\n\n\nasync def run() -> None:\n    await bot.goto(-20, 64, 0)\n    await bot.wait(4)\n"
    contract = "goal:\n  - gained: {item: golden_carrot}\neffects: [move, craft]\n"
    bot.commit_skill("gild", f'{code}    await bot.craft("golden_carrot")\n', contract)
    await bot.verb("skills", fetch=True)
    await world.set_vitals(NAME, food=20)
    await supply(world, bot, carrot=1, gold_nugget=8)
    assert not (await hungry_on_the_way(10, "gild"))["gold_nugget"], "they went into the golden carrot"


async def test_it_throws_away_just_enough_and_the_least_useful_first(world, bot):
    async def thrown_for(stock, action, **args):
        """From 36 full slots, on clean ground."""
        await go(world, bot, (0, 64, next(rows)))
        await supply(world, bot, **stock)
        assert len((await world.player(NAME)).slots) == 36
        before = await world.dropped_items()
        outcome = await bot.do(action, **args)
        assert outcome["status"] == "verified", outcome
        return await world.dropped_items() - before

    rows = iter(range(0, 200, 7))
    ingredients = {"cobblestone": 16 * 64, "stick": 64, "oak_planks": 64, "granite": 17 * 64}
    await world.fill((2, 64, 0), (2, 64, 14), "crafting_table")
    assert await thrown_for({**ingredients, "rotten_flesh": 3}, "obtain", item="stone_pickaxe") == {"rotten_flesh": 3}
    thrown = await thrown_for({**ingredients, "diamond": 1}, "obtain", item="stone_pickaxe", count=16)
    assert thrown == {"granite": 16 * 64}
    assert (await world.inventory(NAME))["stone_pickaxe"] == 16

    few = {"cobblestone": 64, "stick": 64, "bricks": 32 * 64, "granite": 2 * 64}
    await supply(world, bot, **few)
    assert ended(await bot.do("obtain", item="stone_pickaxe", count=16)) == ("failed", "inventory_full")
    assert await world.inventory(NAME) == few, "it throws nothing when that would not be enough"

    await world.fill((2, 64, 0), (2, 64, 14), "air")
    rubble = {"dirt": 16, "tuff": 32 * 64}
    stock = {**rubble, "raw_iron": 5, "coal": 5, "furnace": 2}
    assert await thrown_for(stock, "smelt", item="raw_iron") == {"tuff": 64}

    await go(world, bot, (0, 64, 21))
    await supply(world, bot, chest=1)
    assert (await bot.do("place", item="chest", x=2, y=64, z=21))["status"] == "verified"
    await world.stock((2, 64, 21), {"iron_ingot": 100})
    rubble["tuff"] = 35 * 64
    assert await thrown_for(rubble, "withdraw", item="iron_ingot", count=70) == {"tuff": 128}

    await world.drop_item((9, 64, 28), "emerald", 5)
    assert await thrown_for(rubble, "pick_up", item="emerald", radius=12) == {"tuff": 64}
    await world.set_blocks({(2, 63, 35): "clay"}, quiet=True)
    assert await thrown_for(rubble, "dig", x=2, y=63, z=35) == {"tuff": 64}

    stock = {"tuff": 35 * 64, "stone_pickaxe": 1}
    assert (await thrown_for(stock, "mine", item="cobblestone", count=2))["tuff"] <= 3 * 64
    assert (await world.inventory(NAME))["cobblestone"] >= 2


async def test_a_builds_own_material_fills_no_hole_and_is_not_burnt(world, bot):
    await supply(world, bot, cobblestone=9, wooden_pickaxe=1)
    outcome = await bot.do("build", shape="pillar 9", item="cobblestone", x=8, y=64, z=8)
    assert outcome["status"] == "verified", outcome
    placed = [change.position for change in await world.changes(NAME) if change.after == "cobblestone"]
    assert sorted(placed) == [(8, y, 8) for y in range(64, 73)]
    assert not await world.find_blocks((-24, 63, -24), (24, 63, 24), "air")

    await supply(world, bot, birch_planks=2, oak_planks=1, sand=1, furnace=1, wooden_pickaxe=1)
    outcome = await bot.do("build", shape="wall 2x1; glass at 2,0,0", item="birch_planks", x=-8, y=64, z=8)
    assert outcome["status"] == "verified", outcome
    assert await world.inventory(NAME) == {"furnace": 1, "wooden_pickaxe": 1}


async def test_a_plan_says_that_its_site_is_buried_and_no_error_names_a_buried_block(world, bot, subtests):
    async def planned(y):
        return (await bot.do("plan_build", shape="hollow box 3x3x3", item="oak_planks", x=6, y=y, z=6))["detail"]

    assert "dig" not in await planned(64)
    assert "sunk 2 deep in the ground, and I must dig out 18 blocks" in await planned(62)
    assert "the site is buried, and I must dig out 27 blocks" in await planned(55)

    await world.set_blocks({(-6, 55, 0): "diamond_ore", (-6, 55, 4): "chest"}, quiet=True)
    await supply(world, bot, dirt=1, bone_meal=1)
    assert "a buried block" in (await bot.do("place", item="dirt", x=-6, y=55, z=0))["detail"]
    uses = {"use": {"item": "bone_meal"}}
    for action in ("dig", "till", "harvest", "list_chest", "sleep", *uses):
        for z in (0, 4, 12):
            with subtests.test(f"{action} at z {z}"):
                outcome = await bot.do(action, x=-6, y=55, z=z, **uses.get(action, {}))
                assert outcome["detail"] == f"the block at -6 55 {z} is buried", (action, outcome)


async def test_it_says_why_it_had_no_scaffolding_and_tells_of_a_hole_that_it_gives_up(world, home):
    hole = (-4, 63, 0)
    await world.set_block(hole, "air")
    Leftovers(home.root / f"state/127.0.0.1_{world.port}/workings.jsonl", Clock()).mark("overworld", hole, Mark("hole"))
    home.use_world(world)
    await home.start()
    await supply(world, home, bricks=36 * 64)

    outcome = await home.do("build", shape="pillar 9", item="bricks", x=8, y=64, z=8)
    assert "I could not reach it without scaffolding (I have no room" in outcome["detail"]

    for _ in range(MOST_TRIES):
        await home.do("tidy_up")
    (told,) = [each["text"] for each in home.journal("tell_operator") if each["topic"] == "tidying"]
    assert "hole at -4 63 0" in told
