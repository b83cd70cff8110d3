"""Everyday work with the practice world's anti-cheat watching."""

import pytest

from crofter.practice.manners import Manners
from tests.support.home import NAME

pytestmark = pytest.mark.world(manners=Manners(anti_cheat=True))


def flags(world):
    return [refusal.reason for refusal in world.refusals if refusal.reason.startswith("anti-cheat")]


async def test_it_digs_eats_digs_and_pillars_up_unflagged(world, bot):
    await world.fill((2, 64, 0), (3, 64, 0), "coarse_dirt")
    for item, count in {"bread": 2, "iron_shovel": 1, "dirt": 16, "cobblestone": 8}.items():
        await world.give(NAME, item, count)
    await bot.carries("cobblestone")
    assert (await bot.do("dig", x=2, y=64, z=0))["status"] == "verified"
    await world.set_vitals(NAME, food=16, saturation=0)
    assert (await bot.do("eat"))["status"] == "verified"
    assert (await bot.do("dig", x=3, y=64, z=0))["status"] == "verified"
    assert await world.block((3, 64, 0)) == "air"

    await world.track(NAME)
    built = await bot.do("build", shape="pillar 8", item="cobblestone", x=6, y=64, z=6)
    assert await world.block((6, 71, 6)) == "cobblestone", built
    assert max(step.position[1] for step in await world.track(NAME)) >= 66
    assert not flags(world)


async def test_it_walks_round_a_block_to_give_it_its_facing(world, bot):
    await world.give(NAME, "furnace", 2)
    await bot.carries("furnace")
    for z, facing in ((0, "east"), (4, "south")):
        assert (await bot.do("place", item="furnace", x=3, y=64, z=z, facing=facing))["status"] == "verified"
        assert (await world.block_state((3, 64, z))).properties["facing"] == facing
    assert not flags(world)
