"""A job that is stopped as it jumps to raise its scaffolding does not leave the bot up there."""

import pytest

from tests.abilities.building.sites import build, stock
from tests.support.home import NAME
from tests.support.scene import eventually
from tests.support.trees import plant_tree

# At the game's own speed a jump lasts long enough to give an order in.
pytestmark = pytest.mark.world(speed=1)

TOO_HIGH_TO_DROP = 68


async def jumps_from(bot, height):
    """The ledger hears of a jump just before it begins."""

    def is_jumping(edits):
        return any(edit.get("item") == "dirt" and edit["position"][1] == height for edit in edits)

    await eventually(lambda: bot.records("ledger.jsonl"), is_jumping, within=120, longest_pause=0.01)


async def raise_a_pillar(world, bot):
    await build(bot, "pillar 12", (-3, 64, 0), wait=False)


async def fell_a_tall_tree(world, bot):
    await plant_tree(world, -3, 0, height=13)
    await bot.do("fell", wait=False, x=-3, y=64, z=0)


@pytest.mark.parametrize("begin", [raise_a_pillar, fell_a_tall_tree])
async def test_it_comes_down_when_called_away_in_mid_jump(world, bot, begin):
    await stock(world, bot, {"dirt": 16, "oak_planks": 16, "diamond_axe": 1, "diamond_shovel": 1})
    await begin(world, bot)
    await jumps_from(bot, TOO_HIGH_TO_DROP)
    outcome = await bot.do("goto", x=4, y=64, z=0)
    assert outcome["status"] == "verified", outcome
    assert not await world.find_blocks((-10, 64, -8), (4, 80, 8), "dirt")
    assert not await world.hurts(NAME)
