"""The safe-paths rail holds at every step, and a trip survives what servers do to it."""

import math

import pytest

from tests.abilities.travel.trips import Trips
from tests.practice.probe import real_world
from tests.support.actions import ended
from tests.support.home import NAME
from tests.support.scene import Scene, eventually

pytestmark = pytest.mark.world(speed=6)


def cells(track):
    return {(math.floor(x), math.floor(z)) for x, _, z in track}


async def test_it_keeps_clear_of_lava_and_everything_else_that_hurts(world, trips):
    await trips.corridor(0, 24, width=7)
    await world.fill((6, 63, 0), (6, 63, 4), "lava")
    # Ice, so that a turn taken too fast would slide into the margin.
    await world.fill((0, 63, 0), (5, 63, 6), "packed_ice")
    hazards = {
        (12, 64, z): name for z, name in enumerate(["air", "fire", "cobweb", "campfire", "fire", "fire", "fire"])
    }
    hazards |= {(16, 63, z): name for z, name in enumerate(["magma_block"] * 3 + ["powder_snow"] * 3)}
    hazards |= {(20, 64, z): "sweet_berry_bush" for z in (3, 4, 5, 6)} | {(20, 63, 1): "sand", (20, 64, 1): "cactus"}
    await world.set_blocks(hazards, quiet=True)
    await trips.start_at((0, 64, 0))
    await trips.arrives((24, 64, 5))
    assert not cells(trips.track) & {(x, z) for x in (5, 6, 7) for z in range(6)}
    assert not cells(trips.track) & {(x, z) for (x, _, z), name in hazards.items() if name != "air"}
    # From off the middle of the block before the one gap in the powder snow.
    await trips.start_at((15.6, 64, 6.17))
    await trips.arrives((24, 64, 5))

    # A strip that any player would jump, first of lava and then of nothing at all.
    await world.fill((6, 63, 0), (6, 63, 6), "lava")
    await trips.start_at((10, 64, 3))
    await trips.fails((0, 64, 3))
    await world.fill((6, -64, 0), (6, 63, 6), "air")
    await trips.start_at((10, 64, 3))
    await trips.fails((1, 64, 3))

    await world.fill((0, 64, 20), (2, 67, 22), "stone")
    await trips.start_at((1, 68, 21))
    await trips.fails((8, 64, 21))
    await world.fill((0, 67, 20), (2, 67, 22), "air")
    await trips.start_at((1, 67, 21))
    await trips.arrives((8, 64, 21))

    await world.set_block((9, 63, 30), "lava")
    await trips.start_at((8, 64, 30))
    await trips.arrives((14, 64, 30))
    await trips.did_no_harm()


async def test_it_stays_out_of_listed_areas_and_within_the_distance_bound(world, home):
    areas = ["from: [5, -4], to: [9, 4]", "from: [10, -4], to: [12, 4]"]
    home.write("rules.yaml", "areas:\n" + "".join(f"  - {{name: a{len(a)}, {a}, forbid: entry}}\n" for a in areas))
    home.use_world(world)
    trips = Trips(world, await home.start(MAX_TRAVEL_BLOCKS=20))
    await trips.arrives((16, 64, 0))
    assert not cells(trips.track) & {(x, z) for x in range(5, 13) for z in range(-4, 5)}

    await trips.start_at((8, 64, 0))
    await trips.arrives((16, 64, 0))
    assert not cells(trips.track) & {(x, z) for x in range(10, 13) for z in range(-4, 5)}

    # The goal is near, and the only way to it is not.
    await world.fill((20, 64, -24), (20, 66, 24), "stone")
    await trips.start_at((16, 64, 0))
    await trips.fails((24, 64, 0))
    await world.fill((20, 64, 17), (20, 66, 17), "air")
    await trips.start_at((16, 64, 0))
    await trips.arrives((24, 64, 0))
    assert max(math.dist(position, (16.5, 64, 0.5)) for position in trips.track) <= 20


async def test_blows_respawns_and_death_leave_it_able_to_walk(world, alex, trips):
    await alex.teleport((2, 64, 0))
    await alex.attack(NAME)
    await trips.arrives((0, 64, 10))
    assert [hurt.attacker for hurt in await world.hurts(NAME)] == ["Alex"]

    job = await trips.under_way((0, 64, 50))
    x, _, _ = await world.position(NAME)
    await world.track(NAME)
    await world.control("blast", player=NAME, push=[0.8, 0.4, 0])
    await eventually(lambda: world.track(NAME), lambda steps: any(step.position[0] > x + 1 for step in steps))
    await world.control("blast", player=NAME, push=["NaN", "Infinity", 0])
    assert (await trips.end_of(job))["reason"] == "arrived"
    assert await world.distance(NAME, (0, 64, 50)) < 2

    job = await trips.under_way((0, 64, -100))
    await world.control("resend_world", player=NAME)
    assert (await trips.end_of(job))["reason"] == "world_changed"
    await world.syncs(NAME)
    await eventually(trips.bot.connected)
    await trips.arrives((15, 64, 30))

    job = await trips.under_way((15, 64, 200))
    await world.hurt(NAME, 100)
    assert (await trips.end_of(job))["reason"] == "died"
    await world.sees_arrive(NAME, world.spawn, radius=12)
    await trips.arrives((-12, 64, -12))
    assert not world.kicks


async def test_it_gets_round_what_it_cannot_see_and_gives_up_on_what_it_cannot_pass(world, bot, trips):
    async def hidden_wall(corner, other_corner):
        await world.fill(corner, other_corner, "stone")
        await world.syncs(NAME)
        await world.control("hide_blocks", player=NAME, to=other_corner, **{"from": corner})

    await hidden_wall((6, 64, 0), (6, 66, 0))
    await trips.start_at((0, 64, 0))
    await trips.arrives((12, 64, 0))
    assert world.refusals

    await trips.corridor(10, 12, width=3)
    await hidden_wall((6, 64, 10), (6, 69, 12))
    await trips.start_at((0, 64, 11))
    assert "keeps moving me back" in await trips.fails((11, 64, 11), "rejected_by_server")
    await trips.start_at((-5, 64, 0))

    # A wall that goes up in mid-trip, and a block that lands where it stands.
    job = await trips.under_way((-40, 64, 0))
    await world.fill((-25, 64, -5), (-25, 66, 5), "stone")
    assert (await trips.end_of(job))["reason"] == "arrived"
    await world.set_block((-40, 64, 4), "oak_fence")
    await trips.start_at((-39.6, 64, 4.5))
    await trips.arrives((-34, 64, 4))

    await world.fill((-36, 63, 38), (-32, 67, 42), "stone")
    await world.fill((-34, 64, 40), (-34, 65, 40), "air")
    await trips.start_at((-34, 64, 4))
    job = await trips.under_way((-34, 64, 40))
    await bot.do("stop")
    assert ended(await trips.end_of(job)) == ("cancelled", "stopped")
    # How far it came before the stop depends on the machine, and from far enough on it would search anew.
    await trips.start_at((-34, 64, 4))
    assert "a moment ago" in await trips.fails((-34, 64, 40))
    assert len(cells(trips.track)) <= 2


async def test_a_drop_onto_a_ledge_in_the_real_forest_does_not_hurt(home):
    """On this trip the quickest way down falls past the ledge, and steps up onto it as it lands."""
    async with await Scene.open(source=real_world("forest"), spawn=(174.5, 73, 180.5), view_distance=6) as world:
        home.use_world(world)
        trips = Trips(world, await home.start())
        await trips.arrives((82, 66, 82))
        assert not await world.hurts(NAME)
        await home.stop()
