"""The real bot builds in the practice world, and the server's blocks are compared with what was asked for."""

import base64
import io

import pytest
from PIL import Image

from crofter.blueprints.states import AIR
from crofter.core.boxes import moved
from tests.abilities.building.sites import build, differences, stock
from tests.blueprints.simulation import expand
from tests.support.home import NAME
from tests.support.scene import eventually

pytestmark = pytest.mark.world(speed=8)

HUT = """
hollow box 5x4x5; oak_door at 2,1,0 facing south; red_bed at 1,1,2 facing south; chest at 3,1,3 facing north
furnace at 3,1,2 facing west; torch at 2,2,3 facing north; window 1x1 at 4,2,1
"""


async def test_a_furnished_hut_is_built_once_on_uneven_ground_and_undone(world, bot):
    at = (3, 64, 3)
    await world.set_blocks({(3, 64, 3): "dirt", (4, 64, 4): "dirt", (4, 65, 4): "dirt", (6, 63, 6): "air"})
    await world.set_blocks({(5, 64, 7): "short_grass", (7, 64, 3): "poppy"})
    site = ((-6, 63, -6), (16, 75, 16))
    before = await world.find_blocks(*site)
    furniture = dict.fromkeys(["oak_door", "red_bed", "chest", "furnace", "torch", "glass_pane", "iron_axe"], 1)
    await stock(world, bot, {**furniture, "iron_pickaxe": 1, "dirt": 16, "oak_planks": 100})

    outcome = await build(bot, HUT, at, item="planks", name="hut")
    assert (outcome["status"], outcome["reason"]) == ("verified", "built"), outcome
    wanted = expand(HUT, at=at)
    assert not await differences(world, wanted)
    standing = await world.find_blocks(moved(site[0], (0, 1, 0)), site[1])
    assert standing.keys() == {cell for cell, state in wanted.items() if state != AIR}, "scaffolding was left"

    changes = len(await world.changes(NAME))
    assert (await build(bot, HUT, at, item="planks"))["reason"] == "already_built"
    assert (await bot.do("dig", x=3, y=65, z=5))["reason"] == "part_of_my_build"
    over = await build(bot, "pillar 2", (3, 65, 5), item="dirt")
    assert over["status"] == "failed" and "part of my hut" in over["detail"]
    assert len(await world.changes(NAME)) == changes

    undone = await bot.do("undo")
    assert undone["status"] == "verified", undone
    solid = {cell for cell, name in before.items() if name in ("dirt", "grass_block")}
    assert {cell for cell, name in (await world.find_blocks(*site)).items() if name != "poppy"} == solid
    assert (await bot.do("undo"))["reason"] == "nothing_to_undo"
    assert not await world.hurts(NAME)


async def test_an_edit_and_a_kill_in_mid_build_are_survived_and_undo_spares_the_edit(world, bot, alex):
    at, shape = (3, 64, 3), "walls 6x3x5"
    wanted = expand(shape, at=at)
    await stock(world, bot, {"iron_axe": 1, "dirt": 8, "oak_planks": 64})

    async def has_placed(count):
        await eventually(lambda: world.changes(NAME), lambda changes: len(changes) >= count)

    await build(bot, shape, at, wait=False)
    await has_placed(4)
    await bot.verb("pause")
    standing = await world.find_blocks(at, (8, 66, 7))
    taken = max(cell for cell, state in wanted.items() if state != AIR and cell[1] == 64 and cell not in standing)
    await world.teleport("Alex", moved(taken, (0, 0, 3)))
    assert await alex.place("bricks", taken)
    await world.teleport("Alex", (20, 64, 20))
    await bot.verb("resume")
    await has_placed(24)
    await bot.stop(kill=True)
    await world.sees_leave(NAME)

    standing = await world.find_blocks(at, (8, 66, 7), "oak_planks")
    assert len(standing) < 50
    await world.set_block(swapped := min(standing), "glass")
    await bot.start()
    report = (await eventually(lambda: [each for each in bot.journal("tell_operator") if each["topic"] == "build"]))[0]
    assert (report["right"], sorted(map(tuple, report["conflicts"]))) == (len(standing) - 1, sorted([taken, swapped]))
    ends = await eventually(lambda: [each for each in bot.journal("outcome") if each["reason"] == "conflict"])
    assert ends[0]["evidence"]["right"] == 52
    assert (await differences(world, wanted)).keys() == {taken, swapped}

    await world.set_block(later := (8, 66, 3), "oak_log")
    await world.set_block(torch := (5, 65, 2), "wall_torch", facing="north")
    await world.syncs(NAME)
    undone = await bot.do("undo")
    assert undone["status"] == "verified", undone
    left = await world.find_blocks((-5, 64, -5), (16, 72, 16))
    assert left == {taken: "bricks", swapped: "glass", later: "oak_log", torch: "wall_torch", (5, 65, 3): "oak_planks"}


STATES = """
oak_log[axis=z] at 0,1,0; oak_stairs[facing=west,half=top] at 1,1,0; oak_slab[type=double] at 2,0,0
oak_slab[type=top] at 2,1,0; lantern[hanging=true] at 0,0,0; oak_trapdoor[facing=east,half=top,open=true] at 3,0,0
chest[facing=south,type=right] at 0,0,2; chest[facing=south,type=left] at 1,0,2; barrel[facing=up] at 1,1,2
oak_door[facing=east,hinge=right] at 3,0,2
"""


async def test_a_description_costs_one_call_and_its_states_survive_a_schematic(world, model, bot):
    model.on_drafting(f"Here it is:\n```\n{STATES}```")
    wanted = expand(STATES, at=(3, 64, 3))
    await stock(world, bot, {"dirt": 8, **{state.item: 6 for state in wanted.values()}})

    planned = await bot.verb("plan", args={"shape": "a few odds and ends", "x": 3, "y": 64, "z": 3})
    assert (planned["evidence"]["bill"]["oak_slab"], planned["evidence"]["bill"]["oak_door"]) == (3, 1)
    assert len(Image.open(io.BytesIO(base64.b64decode(planned["png"]))).crop((20, 40, 580, 600)).getcolors()) > 10
    assert not await world.changes(NAME)
    outcome = await build(bot, "a few odds and ends", (3, 64, 3), item=None, name="odds")
    assert not await differences(world, wanted), outcome
    assert len([request for request in model.requests if "odds and ends" in str(request["messages"][-1])]) == 1

    await world.set_block((5, 64, 5), "bedrock")
    await world.syncs(NAME)
    await bot.verb("save_schematic", name="odds")
    exported = await bot.verb("export_schematic", name="odds", version=3)
    await bot.verb("import_schematic", name="copy", content=exported["content"])
    shape = "schematic copy rotate 90"
    refused = await build(bot, shape, (-8, 64, 3), substitute="barrel:furnace, lantern:soul_lantern")
    assert (refused["reason"], [*refused["evidence"]["cannot"]]) == ("missing_item", ["bedrock", "soul_lantern"])
    assert not await world.find_blocks((-12, 64, 0), (0, 68, 10))
    outcome = await build(bot, shape, (-8, 64, 3), skip="missing")
    assert outcome["evidence"]["skipped"] == {"bedrock": 1}
    assert not await differences(world, expand(f"{{ {STATES} }} rotate 90", at=(-8, 64, 3))), outcome


async def test_one_approval_covers_a_plan_beside_a_house_and_never_the_house(world, bot, alex):
    await world.fill((6, 64, 2), (6, 65, 4), "bricks")
    await stock(world, bot, {"tnt": 1, "oak_planks": 16})
    assert (await build(bot, "wall 2x1", (-6, 64, 0), item="tnt"))["reason"] == "harmful"
    assert (await build(bot, "a hut", (-6, 64, 0)))["reason"] == "no_model"
    held = await build(bot, "wall 4x2", (3, 64, 3))
    assert (held["status"], held["reason"], await world.changes(NAME)) == ("escalated", "near_a_build", [])
    outcome = await bot.verb("decide", id=held["evidence"]["escalation"], decision="approved")
    assert "2 where someone's bricks is there" in outcome["detail"]
    assert [change.after for change in await world.changes(NAME)] == ["oak_planks"] * 6

    await alex.say('!undo name="wall 4x2"')
    await alex.hears("not done for you")
    dug = await bot.do("dig", x=-4, y=63, z=-4)
    undone = (await bot.do("undo", job=dug["job"]))["evidence"]
    assert (undone["restored"], undone["replaced"]) == (1, {"grass_block": 1})
    assert await world.block((-4, 63, -4)) in ("dirt", "grass_block")

    await stock(world, bot, {"dirt": 12})
    await build(bot, "pillar 10", (-10, 64, 6), wait=False)
    await eventually(lambda: world.position(NAME), lambda position: position[1] >= 68)
    assert (await bot.do("goto", x=0, y=64, z=-8))["status"] == "verified"
    assert not await world.find_blocks((-18, 64, -2), (-2, 80, 14), "dirt")


async def test_undo_leaves_what_it_would_destroy_and_names_what_did_not_come_back(world, bot):
    await stock(world, bot, {"bee_nest": 1, "glass": 1, "iron_block": 1, "wooden_pickaxe": 1, "oak_planks": 1})
    shape = "bee_nest; glass at 2,0,0; iron_block at 4,0,0; oak_planks at 6,0,0"
    assert (await build(bot, shape, (3, 64, 3)))["status"] == "verified"

    undone = await bot.do("undo")

    assert await world.find_blocks((3, 64, 3), (9, 64, 3)) == {(3, 64, 3): "bee_nest", (7, 64, 3): "iron_block"}
    assert undone["evidence"]["lost"] == {"glass": 1}
    assert "1 glass did not come back whole; 2 remain" in undone["detail"]
    assert "breaking the bee_nest would destroy it" in undone["detail"]

    await world.set_block(fern := (3, 64, -4), "fern")
    assert (await build(bot, "oak_planks", fern))["status"] == "verified"
    undone = await bot.do("undo")
    assert (await world.block(fern), undone["evidence"]["not_put_back"]) == ("air", {"fern": 1})
    assert undone["detail"].endswith("I did not put back 1 fern")

    await world.set_block(pool := (-4, 63, -4), "air")
    await stock(world, bot, {"water_bucket": 1})
    assert (await bot.do("use", item="water_bucket", x=-4, y=63, z=-4))["status"] == "verified"
    undone = await bot.do("undo")
    assert (await world.block(pool), undone["status"], undone["reason"]) == ("water", "failed", "incomplete")
    assert "such as -4 63 -4, where I do not take water back" in undone["detail"]
