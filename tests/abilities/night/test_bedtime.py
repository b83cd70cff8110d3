import pytest

from tests.support.scene import eventually

NIGHT = 14_000


async def go_to_bed(world, alex):
    await world.set_block((11, 64, 2), "blue_bed", part="foot", facing="east")
    await world.set_block((12, 64, 2), "blue_bed", part="head", facing="east")
    await world.set_time(NIGHT)
    await alex.use((11, 64, 2))


async def sees_morning(world):
    await eventually(world.status, lambda status: status.time % 24_000 < 2000, what="the night to be skipped")


@pytest.mark.world(daylight_cycle=True, speed=8)
async def test_it_finishes_a_job_then_sleeps_in_the_bed_that_it_carries_and_says_when_it_has_none(world, bot, alex):
    await world.give("Crofter", "red_bed")
    await bot.carries("red_bed")
    await bot.do("goto", x=-60, z=0, wait=False)
    await go_to_bed(world, alex)
    await alex.hears("I'll lie down as soon as I can")
    await sees_morning(world)
    await world.sees_carry("Crofter", "red_bed")
    assert (await world.position("Crofter"))[0] < -50
    assert not await world.find_blocks((-70, 64, -8), (-50, 64, 8), "red_bed")

    await eventually(lambda: bot.verb("status"), lambda status: not status["job"])
    await world.clear_inventory("Crofter")
    await eventually(lambda: bot.verb("status"), lambda status: not status["inventory"])
    await go_to_bed(world, alex)
    await alex.hears("I can't sleep, since I have no bed")


@pytest.mark.world(daylight_cycle=True, speed=8)
@pytest.mark.settings(LEAVE_FOR_THE_NIGHT="true")
async def test_with_no_bed_it_can_step_out_until_dawn(world, bot, alex):
    await go_to_bed(world, alex)
    await world.set_time(22_900)
    await alex.hears("step out until dawn")
    await world.sees_leave("Crofter")
    await sees_morning(world)
    await world.sees_join("Crofter")
    assert "I left until dawn" in bot.diary()


@pytest.mark.world(speed=8)
async def test_a_bed_that_is_dug_at_its_foot_is_picked_up_from_its_head(world, bot):
    await world.give("Crofter", "red_bed")
    await bot.carries("red_bed")
    # It seldom falls at the far side of the head.
    for _ in range(30):
        assert (await bot.do("goto", x=0, z=0))["status"] == "verified"
        assert (await bot.do("place", item="red_bed", x=3, y=64, z=0))["status"] == "verified"
        assert (await bot.do("dig", x=3, y=64, z=0))["status"] == "verified"
        assert await world.inventory("Crofter") == {"red_bed": 1}
