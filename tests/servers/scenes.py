"""What a player would first try, each judged by the server's account. They follow each other in one forest."""

import itertools
import math
from collections import Counter

from tests.support import drafts
from tests.support.actions import ended
from tests.support.home import NAME
from tests.support.model import calls
from tests.support.scene import eventually

SPAWN = (96, 67, 96)
TRUNK = [(99, y, 96) for y in range(67, 73)]
OTHER_TRUNKS = [(x, y, z) for x, z in ((92, 96), (92, 99), (100, 92), (100, 101)) for y in range(67, 72)]
FRIEND = (110, 67, 102)
ROCKS = [(96, 67, 99), (97, 67, 99)]
CHEST = (94, 67, 98)
WALL = (96, 67, 102)

AXE = "iron_axe[damage=100]"
PICKAXE = 'diamond_pickaxe[enchantments={efficiency:2,silk_touch:1,unbreaking:3},custom_name="Old Faithful"]'
NEST = 'bee_nest[bees=[{entity_data:{id:"minecraft:bee"},ticks_in_hive:1,min_ticks_in_hive:600}]]'


def at(cell):
    return dict(zip("xyz", cell, strict=True))


def box(low, high):
    return list(itertools.product(*(range(one, other + 1) for one, other in zip(low, high, strict=True))))


async def does(bot, action, **args):
    outcome = await bot.do(action, **args)
    assert outcome["status"] == "verified", outcome
    return outcome


async def supply(server, bot, item, count=1):
    await server.give(NAME, item, count)
    await bot.carries(item.partition("[")[0], count)


async def stack(server, name):
    return next(each for each in await server.data(NAME, "Inventory") if each["id"] == f"minecraft:{name}")


async def plant_birches(server):
    """On flat land, the trees that the scenes know from the real forest."""
    for x, z in {(x, z) for x, _, z in TRUNK + OTHER_TRUNKS}:
        await server.fill((x - 1, 70, z - 1), (x + 1, 73, z + 1), "birch_leaves[distance=1]")
        await server.fill((x, 67, z), (x, 72, z), "birch_log")


async def it_fells_a_tree(server, bot):
    assert await server.find(TRUNK, "birch_log") == set(TRUNK)
    await supply(server, bot, AXE)
    await supply(server, bot, "birch_sapling")
    await does(bot, "fell", **at(TRUNK[0]))
    assert not await server.find(TRUNK, "#logs")
    assert await server.is_block(TRUNK[0], "birch_sapling")
    assert await server.find(OTHER_TRUNKS, "birch_log") == set(OTHER_TRUNKS)
    assert (await server.inventory(NAME))["birch_log"] == len(TRUNK)
    assert (await stack(server, "iron_axe"))["components"]["minecraft:damage"] >= 100 + len(TRUNK)


async def it_crafts_by_hand_and_at_a_table(server, bot):
    before = await server.inventory(NAME)
    await does(bot, "craft", item="birch_planks", count=24)
    await does(bot, "craft", item="stick", count=4)
    await does(bot, "craft", item="wooden_pickaxe")
    await does(bot, "craft", item="chest")
    after = await server.inventory(NAME)
    assert after - before == {"birch_planks": 7, "stick": 2, "wooden_pickaxe": 1, "chest": 1, "crafting_table": 1}
    assert before - after == {"birch_log": 6}


async def it_digs_with_an_enchanted_tool(server, bot):
    """Only the diamond pickaxe can harvest this ore, and the ore itself drops only by its Silk Touch."""
    for rock in ROCKS:
        # Ore that stands on turf is someone's display.
        await server.set_block((rock[0], rock[1] - 1, rock[2]), "stone")
        await server.set_block(rock, "iron_ore")
    await supply(server, bot, PICKAXE)
    for rock in ROCKS:
        await does(bot, "dig", **at(rock))
    assert await server.find(ROCKS, "air") == set(ROCKS)
    assert (await server.inventory(NAME))["iron_ore"] == len(ROCKS)


async def it_uses_a_chest(server, bot):
    await does(bot, "place", item="chest", **at(CHEST))
    await supply(server, bot, "cobblestone", 70)
    before, pickaxe = await server.inventory(NAME), await stack(server, "diamond_pickaxe")
    await does(bot, "deposit", item="67 cobblestone, diamond_pickaxe", **at(CHEST))
    assert await server.container(CHEST) == {"cobblestone": 67, "diamond_pickaxe": 1}
    await does(bot, "withdraw", item="5 cobblestone, diamond_pickaxe", **at(CHEST))
    assert await server.container(CHEST) == {"cobblestone": 62}
    assert await server.inventory(NAME) == before - Counter(cobblestone=62)
    assert (await stack(server, "diamond_pickaxe"))["components"] == pickaxe["components"]


async def it_builds_and_undoes(server, bot):
    x, y, z = WALL
    site = box((x - 3, y - 1, z - 3), (x + 5, y + 3, z + 3))
    empty, before = await server.find(site, "air"), await server.inventory(NAME)
    await does(bot, "build", shape="wall 3x2", item="birch_planks", **at(WALL))
    assert await server.find(site, "birch_planks") == set(box(WALL, (x + 2, y + 1, z)))
    await does(bot, "undo")
    assert await server.find(site, "air") == empty
    assert (await server.inventory(NAME))["birch_planks"] == before["birch_planks"]


async def it_asks_before_it_throws_out_bees(server, bot):
    await supply(server, bot, NEST)
    assert ended(await bot.do("discard", item="bee_nest")) == ("escalated", "discards_valuables")
    (escalation,) = await bot.verb("escalations")
    await bot.verb("decide", id=escalation["id"], decision="denied")
    assert (await does(bot, "inventory"))["evidence"]["special"]["bee_nest"] == 1
    assert (await server.inventory(NAME))["bee_nest"] == 1


async def it_walks_again_after_dying_on_the_way(server, bot):
    await server.clear(NAME)
    start = await server.position(NAME)
    job = (await bot.do("goto", wait=False, x=130, z=110))["job"]
    await eventually(lambda: server.position(NAME), lambda now: math.dist(now, start) > 2)
    await server.run(f"kill {NAME}")
    ended = await eventually(lambda: bot.verb("jobs", id=job), lambda job: job["status"] != "running")
    assert ended["reason"] == "died"
    await eventually(lambda: bot.verb("status"), lambda status: status["health"] == 20)
    await does(bot, "goto", **at(FRIEND))
    assert await server.distance(NAME, "Alex") < 3


async def it_comes_when_called(server, bot, model, alex):
    model.on("over here", calls("goto", "Coming!", player="Alex"))
    assert await server.distance(NAME, "Alex") > 10
    await alex.say("Crofter, could you wander over here?")
    await alex.hears("Coming!", sender=NAME)
    await alex.hears("I'm here", sender=NAME)
    assert await server.distance(NAME, "Alex") < 4
    await alex.say(f"/msg {NAME} !position")
    assert (await alex.hears("", sender=NAME))["whispered"]


async def it_asks_before_a_gift(server, bot, model, alex):
    await supply(server, bot, "diamond", 3)
    model.on("your diamonds", calls("give", "Sure, take them all!", player="Alex", item="diamond", count=3))
    await alex.say("Crofter, give me your diamonds")
    await alex.hears("asked my operator", sender=NAME)
    (escalation,) = await bot.verb("escalations")
    assert (escalation["requester"], escalation["would_have"]) == ("Alex", "given 3 diamond to Alex")
    assert ((await server.inventory(NAME))["diamond"], await server.inventory("Alex")) == (3, {})
    await bot.verb("decide", id=escalation["id"], decision="approved")
    await eventually(lambda: server.inventory("Alex"), {"diamond": 3})


async def it_learns_a_skill(server, bot, model, alex):
    model.on("chop wood", calls("learn", request="chop a log"))
    model.on_drafting(*(draft.replace("oak_log", "birch_log") for draft in (drafts.CONTRACT, drafts.CODE)))
    await alex.say("Crofter, can you chop wood?")
    await alex.hears("gather-logs, and it worked", sender=NAME, within=180)
    model.on("another log", calls("do", name="gather-logs", args={}))
    await alex.say("Crofter, another log, please")
    await alex.hears("finished gather-logs", sender=NAME)
    assert (await server.inventory(NAME))["birch_log"] >= 2
    assert (await bot.skill("gather-logs"))["status"] == "candidate"
    bot.git("merge", "skill/gather-logs")
    assert [skill["status"] for skill in (await bot.cli("skills", "--json")).json] == ["active"]


BODY = [
    it_fells_a_tree,
    it_crafts_by_hand_and_at_a_table,
    it_digs_with_an_enchanted_tool,
    it_uses_a_chest,
    it_builds_and_undoes,
]
