"""It really arrives: through doors, over odd ground, up ladders, across water and beyond the loaded chunks."""

import math

import pytest

from crofter.practice.manners import Claim
from tests.abilities.travel.trips import block, door
from tests.support.home import NAME
from tests.support.scene import eventually

pytestmark = pytest.mark.world(speed=6)


async def is_open(world, at):
    return (await world.block_state(at)).properties["open"]


async def test_it_uses_a_wooden_door_and_waits_outside_an_iron_one(world, bot, alex, trips):
    await world.fill((7, 64, -3), (13, 67, 3), "oak_planks")
    await world.fill((8, 64, -2), (12, 66, 2), "air")
    await world.set_blocks(door("oak_door", (10, 64, 3), "north"))
    await alex.teleport((8, 64, 0))
    await world.give(NAME, "dirt", 8, slot=36)
    await trips.start_at((0, 64, 0))
    assert (await trips.send(player="Alex"))["status"] == "verified"
    x, _, z = trips.track[-1]
    assert 8 < x < 13 and -2 < z < 3, "it is inside, and not beside the wall behind which Alex stands"
    assert not await is_open(world, (10, 64, 3))

    # A door that was hung sideways bars the way when it is open.
    await world.set_blocks(door("oak_door", (10, 64, 3), "east", open=True))
    await trips.start_at((10, 64, 0))
    await trips.arrives((0, 64, 8))
    assert await is_open(world, (10, 64, 3))
    await trips.arrives((10, None, 0), at=(10, 64, 0))

    await world.set_blocks(door("iron_door", (10, 64, 3), "north"))
    await trips.start_at((0, 64, 0))
    assert "no safe way" in await trips.fails(player="Alex")
    assert math.dist(trips.track[-1], (6.5, 64, 0.5)) < 1
    assert "a moment ago" in await trips.fails(player="Alex")

    await world.set_blocks(door("iron_door", (10, 64, 3), "north", open=True), quiet=True)
    await trips.start_at((6, 64, 0))
    assert (await trips.send(player="Alex"))["status"] == "verified"
    await trips.did_no_harm()


async def test_it_leaves_gates_as_it_found_them_and_gives_up_on_a_refused_one(world, trips):
    gate = (6, 64, 0)
    await world.fill((6, 64, -3), (12, 64, 3), "oak_fence")
    await world.fill((7, 64, -2), (11, 64, 2), "air")
    await world.set_block(gate, "oak_fence_gate", facing="east", open=True)
    await trips.start_at((0, 64, 2))
    await trips.arrives((10, 64, 0))
    assert not await world.changes(by=NAME)

    await world.set_block(gate, "oak_fence_gate", facing="east")
    await trips.start_at((10, 64, 0))
    # An animal that runs free is no reason to stay shut in.
    await world.spawn_entity("chicken", (3, 64, 4), still=True)
    await trips.arrives((0, 64, 0))
    assert not await is_open(world, gate)
    await trips.did_no_harm()

    await world.manners.claim(Claim("Sam", (6, -3), (12, 3)))
    assert "did not let me open" in await trips.fails((10, 64, 0), "keep_out")
    await world.manners.set(world.options.manners)
    # The gate would open now, so only its memory keeps it out.
    await trips.fails((8, 64, 2))
    assert not await is_open(world, gate)


async def test_it_crosses_partial_blocks_and_tramples_no_crop(world, trips):
    await trips.corridor(4, 30)
    progress = {
        1: block("oak_slab"),
        2: block("oak_slab", type="top"),
        3: block("snow", layers=5),
        4: block("snow", layers=2),
        5: block("snow"),
        6: block("red_carpet"),
        7: block("short_grass"),
        9: block("oak_stairs", facing="west"),
        10: block("oak_stairs", facing="east", half="top"),
        12: block("oak_stairs", facing="east"),
        13: block("oak_slab"),
        **{x: block("wheat", age=7) for x in range(15, 20)},
        20: block("dirt"),
    }
    await world.set_blocks({(x, 63, 4): block("farmland", moisture=7) for x in range(15, 20)}, quiet=True)
    await world.set_blocks({(x, 64, 4): placed for x, placed in progress.items()}, quiet=True)
    await world.fill((23, 63, 4), (27, 63, 4), "blue_ice")
    await trips.start_at((0, 64, 4))
    for x, y in [(2, 64), (5, 64), (7, 64), (11, 65), (18, 64), (26, 64)]:
        await trips.arrives((x, y, 4))
    # The only way back is a drop from the dirt onto the field.
    await trips.fails((16, 64, 4))
    assert len(await world.find_blocks((15, 64, 4), (19, 64, 4), "wheat")) == 5
    await trips.did_no_harm()


async def test_it_climbs_steps_ladders_and_vines_and_comes_down_again(world, trips):
    for step in range(10):
        await world.fill((3 + step, 64, 0), (3 + step, 64 + step, 0), "stone")
    await trips.start_at((0, 64, 0))
    await trips.arrives((12, 74, 0))

    for z, climbable in [(6, block("ladder", facing="west")), (12, block("vine", east=True))]:
        await world.fill((4, 64, z - 1), (8, 70, z + 1), "stone")
        await world.set_blocks({(3, y, z): climbable for y in range(64, 71)}, quiet=True)
        await trips.start_at((0, 64, z))
        await trips.arrives((7, 71, z))
        await trips.arrives((12, 64, z))
    await trips.did_no_harm()


async def test_it_swims_climbs_out_and_never_runs_out_of_air(world, trips):
    await trips.corridor(0, 20, width=3)
    await world.fill((4, 60, 0), (12, 63, 2), "water")
    await trips.start_at((0, 64, 1))
    await trips.arrives((18, 64, 0))

    # From shallow water the ledge is too high, and building a pillar is not travel.
    await trips.start_at((0, 64, 1))
    await world.fill((4, 60, 0), (12, 62, 2), "stone")
    await world.fill((13, 64, 0), (20, 65, 2), "stone")
    await world.give(NAME, "dirt", 16)
    await trips.start_at((11, 63, 1))
    await trips.fails((18, 66, 1))
    await world.set_blocks({(13, 65, 2): "air", (13, 64, 2): "air", (14, 65, 2): "air"})
    await trips.start_at((11, 63, 0))
    await trips.arrives((18, 66, 1))

    for z, length in [(10, 5), (20, 30)]:
        await trips.corridor(z, length + 12)
        await world.fill((3, 62, z), (length + 7, 63, z), "water")
        await world.fill((5, 64, z), (length + 4, 69, z), "stone")
    await trips.start_at((0, 64, 10))
    await trips.arrives((16, 64, 10))
    await trips.start_at((0, 64, 20))
    await trips.fails((41, 64, 20))
    assert max(x for x, _, _ in trips.track) < 5
    await trips.did_no_harm()


@pytest.mark.world(speed=6, view_distance=2)
async def test_it_finds_the_ground_under_a_wrong_y_even_beyond_the_loaded_chunks(world, bot, alex, trips):
    await world.fill((116, 68, 26), (124, 69, 34), "oak_leaves", persistent=True)
    await world.fill((120, 64, 30), (120, 68, 30), "oak_log")
    await world.fill((60, 64, -10), (60, 66, 40), "stone")
    await trips.arrives((122, None, 32), at=(122, 64, 32))
    await trips.arrives((118, 200, 27), at=(118, 64, 27))
    await trips.arrives((124, 12, 30), at=(124, 64, 30))
    await trips.arrives((120, 64, 30))

    # From the treetop, the way down is over the lower boughs.
    await world.fill((125, 66, 33), (126, 66, 34), "oak_leaves", persistent=True)
    await trips.start_at((118, 70, 28))
    await trips.arrives((112, 64, 28))

    await alex.teleport((105, 64, 28))
    await eventually(lambda: bot.verb("status"), lambda status: (status["players"]["Alex"] or [0])[0] > 100)
    await bot.do("follow", player="Alex", wait=False)
    for place in [(95, 64, 28), (95, 64, 40), (110, 64, 44)]:
        await alex.walk_to(place)
    await world.sees_arrive(NAME, (110, 64, 44), radius=4)
    await trips.did_no_harm()


async def test_it_takes_the_corners_of_a_winding_passage_as_the_server_would(world, bot, trips):
    await trips.start_at((8, 64, 8))
    await world.fill((-16, 64, -2), (2, 76, 16), "stone")
    feet, passage = (0, 64, 0), {}
    for step in range(24):
        x, y, z = feet
        passage |= {(x, y + up, z): "air" for up in range(4)}
        end, feet = feet, (x - step % 2, y + (step % 6 == 5), z + 1 - step % 2)
    await world.set_blocks(passage)
    await trips.start_at((0, 64, 0))
    await trips.arrives(end)
    await trips.arrives((0, 64, 0))
    await trips.did_no_harm()
