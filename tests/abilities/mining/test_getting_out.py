"""It gets out of whatever it is in by itself, by the server's account."""

import pytest

from crofter.core.boxes import Box, cell_of
from tests.support.actions import at_rest, ended
from tests.support.home import NAME
from tests.support.scene import eventually


async def put_down(world, bot, at):
    await world.set_vitals(NAME, health=20)
    await world.teleport(NAME, at)
    await world.catches_up(NAME)


async def stands(world, fits, what):
    await eventually(lambda: world.position(NAME), lambda at: fits(*at), what=f"it to be {what}")


async def is_free(bot):
    await eventually(lambda: bot.verb("status"), lambda status: not status["reflex"] and not status["job"])


async def is_alive(world):
    return not any(hurt.fatal for hurt in await world.hurts(NAME))


async def test_it_gets_out_of_deep_powder_snow_and_from_under_much_gravel(world, bot):
    await world.fill((-4, 58, -4), (4, 63, 4), "powder_snow")
    await stands(world, lambda x, y, z: y < 60, "sunk")
    await stands(world, lambda x, y, z: y >= 64 and max(abs(x - 0.5), abs(z - 0.5)) > 4.5, "out of the snow")
    await is_free(bot)

    # Digging the whole column by hand would take longer than it can live.
    await world.fill((19, 64, -1), (21, 66, 1), "dirt")
    await world.fill((20, 64, 0), (20, 66, 0), "air")
    await put_down(world, bot, (20, 64, 0))
    await world.set_blocks(dict.fromkeys(Box((20, 64, 0), (20, 90, 0)), "gravel"), quiet=True)
    await stands(world, lambda x, y, z: max(abs(x - 20.5), abs(z - 0.5)) > 0.75, "out of the gravel")
    assert await is_alive(world)


async def test_it_gets_out_of_wide_magma_cobwebs_and_bushes_and_from_under_ice(world, bot):
    await bot.verb("driver", driver="operator")
    await world.fill((-26, 63, -26), (26, 63, 26), "magma_block")
    await stands(world, lambda x, y, z: max(abs(x - 0.5), abs(z - 0.5)) > 26.5, "off the magma")
    await at_rest(bot)

    await world.fill((-3, 64, 37), (3, 67, 43), "cobweb")
    await put_down(world, bot, (0, 66, 40))
    await stands(world, lambda x, y, z: max(abs(x - 0.5), abs(z - 40.5)) > 3.5, "out of the cobwebs")
    await at_rest(bot)

    await world.fill((35, 64, -5), (45, 64, 5), "sweet_berry_bush", age=3)
    await world.set_vitals(NAME, health=7, food=20, saturation=20)
    await world.teleport(NAME, (40, 64, 0))
    await stands(world, lambda x, y, z: x > 30 and max(abs(x - 40.5), abs(z - 0.5)) > 5.5, "out of the bushes")
    await at_rest(bot)

    await world.give(NAME, "iron_pickaxe")
    await world.fill((-16, 53, -16), (16, 62, 16), "water")
    await world.fill((-26, 63, -26), (26, 63, 26), "ice")
    await put_down(world, bot, (0, 55, 0))
    await stands(world, lambda x, y, z: y >= 64, "on the ice")
    assert len({change.position for change in await world.changes(by=NAME)}) == 1
    assert await is_alive(world)


async def test_any_job_first_gets_it_out_of_a_pit_off_a_pillar_or_through_its_own_wall(world, bot):
    await world.fill((8, 61, 8), (36, 63, 36), "air")
    await put_down(world, bot, (22, 61, 22))
    assert ended(await bot.do("dig", x=0, y=63, z=22)) == ("verified", "dug")

    # A well, with nothing to stand on.
    await world.give(NAME, "diamond_pickaxe")
    await world.give(NAME, "oak_planks", 32)
    await world.fill((-24, 44, 24), (-24, 63, 24), "air")
    await world.fill((-24, 44, 24), (-24, 47, 24), "water")
    await put_down(world, bot, (-24, 47, 24))
    assert ended(await bot.do("goto", x=-14, z=24)) == ("verified", "arrived")

    await world.fill((-12, 64, 12), (-12, 70, 12), "dirt")
    await put_down(world, bot, (-12, 71, 12))
    assert ended(await bot.do("goto", x=-6, z=6)) == ("verified", "arrived")
    assert len([each for each in await world.changes(by=NAME) if each.position[::2] == (-12, 12)]) == 4

    await world.fill((-14, 63, -14), (-6, 63, -6), "bedrock")
    built = await bot.do("build", shape="walls 3x2x3", item="oak_planks", x=-11, y=64, z=-11)
    assert built["status"] == "verified", built
    walls = await world.find_blocks((-14, 64, -14), (-6, 68, -6))
    await put_down(world, bot, (-10, 64, -10))
    assert ended(await bot.do("goto", x=0, z=-10)) == ("verified", "arrived")
    assert await world.find_blocks((-14, 64, -14), (-6, 68, -6)) == walls
    assert not await bot.verb("escalations")
    assert not await world.hurts(NAME)

    # Another's walls hold it.
    await world.fill((19, 63, -21), (21, 66, -19), "oak_planks")
    await world.fill((20, 64, -20), (20, 65, -20), "air")
    await put_down(world, bot, (20, 64, -20))
    before = await world.changes(by=NAME)
    assert ended(await bot.do("goto", x=10, z=-20)) == ("failed", "path_blocked")
    assert await world.changes(by=NAME) == before


async def test_it_digs_no_way_out_for_a_ledge_in_its_cave_or_in_a_skill_that_only_moves(world, home):
    code = "import bot\n\n\nasync def run() -> None:\n    await bot.goto(x=0, z=20)\n"
    home.commit_skill("stroll", code, "goal:\n  - gained: {item: dirt, count: 1}\neffects: [move]\n")
    home.use_world(world)
    await home.start()
    await world.give(NAME, "diamond_pickaxe")
    await world.fill((10, 61, 10), (10, 63, 10), "air")
    await put_down(world, home, (10, 61, 10))
    assert "path_blocked" in str(await home.do("stroll"))

    await world.fill((-4, 40, 0), (46, 41, 0), "air")
    await world.fill((0, 40, 0), (0, 49, 0), "air")
    await world.fill((1, 48, 0), (3, 49, 0), "air")
    await put_down(world, home, (0, 40, 0))
    assert ended(await home.do("goto", x=3, y=48, z=0)) == ("failed", "path_blocked")
    assert await world.changes(by=NAME) == []

    await world.fill((5, 40, 0), (46, 41, 0), "stone")
    assert ended(await home.do("goto", x=3, y=48, z=0)) == ("failed", "path_blocked")
    assert await world.changes(by=NAME) == []


async def build_pen(world, bot):
    """It uses every plank that it has. Returns what then stands there."""
    await world.give(NAME, "oak_planks", 16)
    await world.fill((-14, 63, -14), (-6, 63, -6), "bedrock")
    built = await bot.do("build", shape="walls 3x2x3", item="oak_planks", x=-11, y=64, z=-11)
    assert built["status"] == "verified", built
    await world.set_blocks({(x, 64, z): "torch" for x in (-13, -7) for z in (-13, -7)})
    return await world.find_blocks((-14, 64, -14), (-6, 68, -6))


async def stop_on_its_way_out(world, bot):
    """Returns the gap that it leaves in the pen."""
    await put_down(world, bot, (-10, 64, -10))
    before = len(await world.changes(by=NAME))
    await bot.do("goto", wait=False, x=0, z=-10)
    changes = await eventually(lambda: world.changes(by=NAME), lambda now: len(now) > before, longest_pause=0.02)
    await bot.do("stop")
    gap = changes[before].position
    assert await world.block(gap) == "air"
    return gap


async def test_it_closes_its_wall_beside_a_friends_work_and_after_a_stop(world, bot):
    walls = await build_pen(world, bot)
    await put_down(world, bot, (-10, 64, -10))
    assert ended(await bot.do("goto", x=0, z=-10)) == ("verified", "arrived")
    assert await world.find_blocks((-14, 64, -14), (-6, 68, -6)) == walls

    gap = await stop_on_its_way_out(world, bot)
    await bot.stop()
    await bot.start()
    await eventually(lambda: world.find_blocks((-14, 64, -14), (-6, 68, -6)), walls)
    await is_free(bot)
    assert ended(await bot.do("dig", **dict(zip("xyz", gap, strict=True)))) == ("escalated", "part_of_my_build")


async def test_it_fetches_the_plank_that_fell_outside_its_wall_and_owns_up_when_that_is_gone(world, bot):
    async def stand_on_drops():
        for drop in await world.entities("item"):
            await put_down(world, bot, cell_of(drop.position))
        return await world.inventory(NAME)

    async def leave_gap_and_lose_plank():
        x, _, z = gap = await stop_on_its_way_out(world, bot)
        await eventually(stand_on_drops, {"oak_planks": 1})
        await world.clear_inventory(NAME)
        await put_down(world, bot, (-10, 64, -10))
        return gap, (x + 0.5 + (x + 10), 64, z + 0.5 + (z + 10))

    walls = await build_pen(world, bot)
    _, outside = await leave_gap_and_lose_plank()
    await world.drop_item(outside, "oak_planks")
    await world.catches_up(NAME)
    assert ended(await bot.do("tidy_up")) == ("verified", "tidied")
    assert await world.find_blocks((-14, 64, -14), (-6, 68, -6)) == walls

    # More than fell out of the wall is someone else's.
    (x, y, z), outside = await leave_gap_and_lose_plank()
    await world.drop_item(outside, "oak_planks", 20)
    await world.catches_up(NAME)
    assert ended(await bot.do("tidy_up")) == ("failed", "left_undone")
    assert bot.journal("tell_operator")[-1]["text"] == f"To get out I broke my oak_planks at {x} {y} {z}."
    assert await world.dropped_items() == {"oak_planks": 20}


@pytest.mark.world(speed=8)
async def test_it_leaves_a_closed_area_that_is_wider_than_it_may_travel(world, home):
    home.write("rules.yaml", "areas:\n  - {name: park, from: [-40, -40], to: [30, 40], forbid: entry}\n")
    home.use_world(world)
    await home.start(MAX_TRAVEL_BLOCKS=16)
    await stands(world, lambda x, y, z: x > 31.3, "outside")
