"""Going to a place or a player, judged by the server's account."""

import pytest

from tests.support.actions import ended
from tests.support.home import NAME


async def test_it_walks_around_a_wall_and_digs_nothing(world, bot):
    await world.fill((5, 64, -6), (5, 66, 6), "dirt")
    outcome = await bot.do("goto", x=12, y=64, z=0)
    assert ended(outcome) == ("verified", "arrived")
    assert await world.distance(NAME, (12, 64, 0)) < 2
    assert not await world.changes(by=NAME)
    assert not world.refusals


async def test_a_walled_in_player_is_not_dug_out(world, bot, alex):
    await world.fill((6, 64, -4), (14, 67, 4), "dirt")
    await world.fill((9, 64, -1), (11, 65, 1), "air")
    outcome = await bot.do("goto", player="alex")
    assert ended(outcome) == ("failed", "path_blocked")
    assert not await world.changes(by=NAME)


@pytest.mark.settings(MAX_TRAVEL_BLOCKS=20)
async def test_neither_a_trip_nor_following_passes_the_distance_bound(world, bot, alex):
    assert ended(await bot.do("goto", x=0, y=64, z=21)) == ("refused", "too_far")
    assert ended(await bot.do("dig", x=0, y=63, z=25)) == ("refused", "too_far")
    assert await world.distance(NAME, (0, 64, 0)) < 1

    await alex.say("!follow")
    await alex.walk_to((17, 64, 0))
    await world.sees_arrive(NAME, (17, 64, 0), radius=4.5)
    await alex.walk_to((40, 64, 0))
    await alex.hears("over 20 blocks", sender=NAME)
    assert await world.distance(NAME, (0, 64, 0)) <= 21
