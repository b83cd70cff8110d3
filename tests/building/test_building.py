"""The real bot builds in the practice world, and the server's blocks are compared with what was asked for."""

import pytest

from crofter.building.states import AIR
from crofter.core.boxes import moved
from tests.building.rehearsed import expand
from tests.building.sites import build, differences, stock
from tests.home import NAME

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
