"""An animal that stands where a block should go."""

import pytest

from tests.support.actions import ended, supply


@pytest.mark.world(speed=8)
async def test_a_build_waits_for_an_animal_and_names_one_that_stays(world, bot):
    await supply(world, bot, oak_fence=3)
    await world.spawn_entity("cow", (5, 64, 3), still=True)
    outcome = await bot.do("build", shape="wall 3x1", item="oak_fence", x=3, y=64, z=3)
    assert ended(outcome) == ("failed", "incomplete")
    assert "a cow was standing there" in outcome["detail"]
    assert [await world.block((x, 64, 3)) for x in (3, 4, 5)] == ["oak_fence", "oak_fence", "air"]
