"""The real bot beside other people's things, judged by the server's account."""

import asyncio
import json

from benchmarks.village_plans import door, ring, tree
from crofter.core.boxes import Box
from crofter.practice.manners import Claim, Manners
from tests.support.home import NAME
from tests.support.scene import eventually


async def ends(bot, action, at, **args):
    outcome = await bot.do(action, **dict(zip("xyz", at, strict=True)), **args)
    return outcome["status"], outcome["reason"]


async def equip(world, bot, *items):
    for item in items:
        await world.give(NAME, item, 1 if "_" in item and "planks" not in item else 16)
    await bot.carries(items[-1])


async def edits(world):
    return [(each.position, each.after) for each in await world.changes(by=NAME) if each.before != each.after]


async def test_it_remembers_whose_blocks_are_whose_across_a_crash(world, bot, alex):
    await equip(world, bot, "diamond_axe", "diamond_shovel", "oak_door", "oak_planks")
    await world.set_blocks(tree((-8, 64, 0)), quiet=True)
    for item, at in (("oak_planks", (3, 64, 3)), ("oak_planks", (3, 64, -3)), ("oak_door", (-3, 64, -8))):
        assert await ends(bot, "place", at, item=item) == ("verified", "placed")
    assert await ends(bot, "dig", (-8, 65, 0)) == ("verified", "dug")
    assert [line["stage"] for line in bot.records("ledger.jsonl")[:2]] == ["intended", "done"]

    assert await alex.place("dirt", (12, 64, 0))
    await alex.teleport((4, 64, 0))
    assert await alex.dig((3, 64, -3))
    assert await alex.place("oak_planks", (3, 64, -3))
    assert await alex.place("glass", (4, 64, 3))
    await alex.teleport((10, 64, 10))
    await world.set_block((10, 70, 12), "sand")
    await world.sees_block((10, 64, 12), "sand")
    assert await ends(bot, "dig", (10, 64, 12)) == ("verified", "dug")

    await bot.stop(kill=True)
    await world.sees_leave(NAME)
    await bot.start()
    before = await edits(world)
    assert await ends(bot, "dig", (12, 64, 0)) == ("escalated", "part_of_a_build")
    assert await ends(bot, "dig", (14, 63, 0)) == ("escalated", "near_a_build")
    assert await ends(bot, "place", (12, 65, 0), item="oak_planks") == ("escalated", "near_a_build")
    assert await ends(bot, "dig", (3, 64, -3)) == ("escalated", "part_of_a_build")
    assert await edits(world) == before
    # Its own, beside Alex's glass; the top of its own door; and a stump that no longer bears leaves.
    for at in ((3, 64, 3), (-3, 65, -8), (-8, 64, 0), (-8, 66, 0), (-8, 67, 0)):
        assert await ends(bot, "dig", at) == ("verified", "dug"), at
        assert await world.block(at) == "air"


async def test_it_buries_no_player_who_stands_still(world, bot, alex):
    await equip(world, bot, "diamond_shovel", "dirt")
    await alex.teleport((3, 64, 3))
    await world.teleport(NAME, (3, 64, 3))
    await eventually(lambda: bot.verb("status"), lambda seen: seen["players"].get("Alex") == seen["position"])
    assert (await bot.do("burrow"))["status"] == "verified"
    assert await world.block((3, 63, 3)) == "grass_block"

    assert await ends(bot, "dig", (3, 63, 3)) == ("verified", "dug")
    assert await ends(bot, "dig", (3, 62, 3)) == ("refused", "would_hurt_a_player")
    assert await ends(bot, "place", (3, 65, 3), item="dirt") == ("refused", "would_hurt_a_player")
    # Grass may have spread into the hole.
    assert await world.block((3, 62, 3)) in ("dirt", "grass_block")
    assert await world.block((3, 65, 3)) == "air"


async def test_a_judgement_and_an_approval_hold_only_while_their_facts_do(world, bot, alex):
    await equip(world, bot, "wooden_pickaxe", "dirt")

    async def outcome_of(job):
        ended = await eventually(lambda: bot.verb("jobs", id=job["job"]), lambda seen: seen["status"] != "running")
        return ended["status"], ended["reason"]

    walking = await bot.do("place", wait=False, item="dirt", x=-25, y=64, z=0)
    assert walking["status"] == "running"
    await world.set_block((-27, 64, 0), "chest")
    assert await outcome_of(walking) == ("escalated", "near_a_build")

    # Deepslate takes long enough for a torch to appear in mid-dig.
    await world.teleport(NAME, (0, 64, 0))
    await world.set_block((2, 64, 0), "deepslate")
    await eventually(lambda: bot.verb("status"), lambda status: status["position"][0] > 0)
    digging = await bot.do("dig", wait=False, x=2, y=64, z=0)
    await eventually(lambda: bot.records("ledger.jsonl"))
    await world.set_block((2, 65, 0), "torch")
    assert await outcome_of(digging) == ("escalated", "near_a_build")

    await world.set_block((0, 64, 8), "glass")
    held = await eventually(lambda: bot.do("dig", x=0, y=64, z=8), lambda outcome: outcome["status"] == "escalated")
    await world.set_block((0, 64, 8), "chest")
    await eventually(lambda: bot.do("find_blocks", name="chest"), lambda found: found["evidence"]["blocks"])
    swapped = await bot.verb("decide", id=held["evidence"]["escalation"], decision="approved")
    assert (swapped["status"], swapped["reason"]) == ("escalated", "someones_chest")
    assert not await edits(world)
    approved = await bot.verb("decide", id=swapped["evidence"]["escalation"], decision="approved")
    assert approved["status"] == "verified"
    assert await edits(world) == [((0, 64, 8), "air")]
    await world.set_block((0, 64, 8), "chest")
    await eventually(lambda: ends(bot, "dig", (0, 64, 8)), ("escalated", "someones_chest"))

    pen = dict.fromkeys(ring(Box((-3, 64, -14), (3, 64, -8))), "oak_fence") | {(0, 64, -8): "oak_fence_gate"}
    await world.set_blocks(pen)
    await world.spawn_entity("sheep", (0, 64, -11))
    assert "animals could get out" in (await bot.do("goto", x=0, y=64, z=-12))["detail"]
    assert not (await world.block_state((0, 64, -8))).properties["open"]

    await alex.teleport(await world.position(NAME))
    await alex.attack(NAME)
    await alex.teleport((10, 64, 0))
    for number in range(7):
        await alex.say(f"!give player=Alex item=dirt count={number + 1}")
    await alex.hears("5 of your requests already wait", sender=NAME)
    assert sum(each["requester"] == "Alex" for each in await bot.verb("escalations")) == 5
    await alex.say("!keepout radius=2")
    await alex.hears("I'll keep out of x 8 to 12, z -2 to 2", sender=NAME)
    assert [hurt.victim for hurt in await world.hurts()] == [NAME]


async def test_it_learns_where_the_server_says_no_and_does_not_try_again(world, bot, alex):
    claims = (
        Claim("Alex", (20, -5), (30, 5)),
        Claim("Alex", (20, 15), (30, 25), "griefprevention"),
        Claim("Alex", (-40, -8), (-20, 8), no_entry=True),
        Claim("Alex", (-3, 17), (3, 23)),
    )
    await world.manners.set(Manners(claims=claims, spawn_protection=5))
    await world.set_blocks(dict.fromkeys(ring(Box((-2, 64, 18), (2, 66, 22))), "oak_planks") | door((0, 64, 18)))
    await equip(world, bot, "diamond_shovel", "dirt")
    refused, remembered = ("failed", "rejected_by_server"), ("refused", "protected_area")

    # Neither a player's words, nor a player who stands in the way, nor a line with no refusal marks anything.
    await alex.say("Hey! Sorry, but you can't place that block here.")
    await world.announce("Alex shouts Hey! Sorry, but you can't place that block here.")
    assert await ends(bot, "place", (10, 64, 0), item="dirt") == refused
    assert await bot.verb("areas") == []

    assert await ends(bot, "dig", (4, 63, 0)) == refused
    assert await ends(bot, "dig", (-3, 63, 4)) == remembered
    assert await ends(bot, "dig", (22, 63, 0)) == refused
    assert await ends(bot, "dig", (22, 63, 0)) == await ends(bot, "place", (23, 64, 1), item="dirt") == remembered
    assert await ends(bot, "place", (22, 64, 17), item="dirt") == refused
    assert await ends(bot, "place", (22, 64, 17), item="dirt") == remembered
    assert not await edits(world)
    assert await ends(bot, "dig", (12, 63, 12)) == ("verified", "dug")

    for closed in ((0, 64, 20), (-30, 64, 0)):
        assert await ends(bot, "goto", closed) == ("refused", "keep_out")
        stood, known = await world.position(NAME), await bot.verb("areas")
        assert await ends(bot, "goto", closed) == ("refused", "keep_out")
        assert await world.distance(NAME, stood) < 1.5
        assert await bot.verb("areas") == known

    # A plugin that lets the block break, drops nothing, and puts it back.
    await world.teleport(NAME, (0, 64, -30))
    await world.set_block((2, 64, -30), "short_grass")
    digging = asyncio.create_task(
        eventually(lambda: ends(bot, "dig", (2, 64, -30)), lambda end: end[1] != "nothing_there")
    )
    while not digging.done():
        await world.set_block((2, 64, -30), "short_grass")
    assert await digging == refused
    assert await ends(bot, "dig", (3, 63, -30)) == remembered


async def test_listed_areas_and_a_keepout_hold_until_the_operator_lifts_them(world, home):
    home.write(
        "rules.yaml",
        "areas:\n  - {name: hut, from: [-4, -4], to: [-8, -8]}\n"
        "  - {name: garden, from: [-6, 60, 6], to: [6, 70, 12], forbid: entry}\n",
    )
    home.use_world(world)
    bot = await home.start(CHAT_RATE_LIMIT_PER_MIN=60)
    alex = await world.add_player("Alex", at=(10, 64, 0))
    await bot.sees("Alex")
    assert await ends(bot, "dig", (-5, 63, -5)) == ("refused", "protected_area")
    assert "garden" in (await bot.do("goto", x=0, y=64, z=9))["detail"]

    trip = asyncio.create_task(ends(bot, "goto", (0, 64, 16)))
    while not trip.done():
        x, _, z = await world.position(NAME)
        assert not (-6 <= x < 7 and 6 <= z < 13)
    assert await trip == ("verified", "arrived")

    await alex.teleport((30, 64, 16))
    await eventually(lambda: bot.verb("status"), lambda status: (status["players"]["Alex"] or [0])[0] > 29)
    under_way = await bot.do("goto", wait=False, x=150, y=64, z=70)
    await alex.say("!keepout x=90 z=16 radius=64")
    await alex.hears("I'll keep out of x 26 to 154, z -48 to 80", sender=NAME)
    await eventually(lambda: bot.verb("jobs", id=under_way["job"]), lambda job: job["reason"] == "keep_out")

    await eventually(lambda: bot.verb("jobs"), lambda jobs: all(job["status"] != "running" for job in jobs))
    await alex.teleport((10, 64, 0))
    await world.teleport(NAME, (12, 64, 0))
    await eventually(lambda: bot.verb("status"), lambda status: status["position"][2] < 1)
    await eventually(lambda: bot.verb("status"), lambda status: (status["players"]["Alex"] or [99])[0] < 11)
    await alex.say("!keepout radius=5")
    await alex.hears("I'll keep out of x 5 to 15, z -5 to 5", sender=NAME)
    x, _, z = await world.position(NAME)
    assert not (5 <= x < 16 and -5 <= z < 6)
    await alex.say("!come")
    await alex.hears("Alex asked me to keep out", sender=NAME)
    assert await ends(bot, "dig", (8, 63, 0)) == ("refused", "keep_out")

    far, near = await bot.verb("escalations")
    await bot.verb("decide", id=far["id"], decision="approved")
    await bot.verb("decide", id=near["id"], decision="denied")
    assert await ends(bot, "dig", (8, 63, 0)) == ("verified", "dug")
    await bot.stop()

    assert [area["id"] for area in json.loads((await bot.cli("areas", "--json")).out)] == ["hut", "garden", "1"]
    assert "rules.yaml" in (await bot.cli("areas", "remove", "hut")).err
    assert "x 26 to 154" in (await bot.cli("areas", "remove", "1")).out
    assert [line.get("lifted") for line in bot.records("areas.jsonl") if line["id"] == "1"] == [None, True]
