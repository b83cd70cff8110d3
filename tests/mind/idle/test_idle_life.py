import math

import pytest

from tests.support.model import calls
from tests.support.scene import eventually

pytestmark = pytest.mark.world(speed=8)
IDLE_AFTER = 30


async def status(bot, **expected):
    return await eventually(lambda: bot.verb("status"), lambda seen: expected.items() <= seen.items(), what=expected)


async def held_for_talk(bot):
    return "talk" in ((await bot.verb("status"))["job"] or {}).get("paused_by", ())


@pytest.mark.settings(IDLE_AFTER_SECONDS=IDLE_AFTER)
async def test_left_alone_it_works_and_it_gives_way_to_people(world, model, bot, alex):
    model.on("Call `direct`", calls("direct", focus="gather", item="dirt", count=500, why="For the paths."))
    for item in ("stone_pickaxe", "stone_axe", "stone_sword"):
        await world.give("Crofter", item)
    await world.give("Crofter", "bread", 8)

    # This home has no chores, so the house is set aside, and the mind's direction is all that there is to do.
    await status(bot, mode="idle", pursuit="gather")
    await world.sees_carry("Crofter", "dirt")
    assert [each["name"] for each in bot.journal("milestone")] == ["tools", "food"]
    told = await bot.verb("idle")
    assert (told["direction"]["count"], told["set_aside"][0]["name"]) == (64, "shelter")
    assert "starter-base" in next(each for each in bot.journal("tell_operator") if each["topic"] == "idle")["text"]
    assert "small croft" in next(each for each in model.requests if "direct" in str(each))["messages"][0]["content"]

    job = (await status(bot, pursuit="gather"))["job"]["job"]
    await alex.say("anyone got a spare saddle?")
    await eventually(lambda: held_for_talk(bot))
    await eventually(lambda: held_for_talk(bot), False)
    assert (await status(bot, mode="idle"))["job"]["job"] == job

    await alex.say("morning, Crofter")
    await status(bot, mode="presence", job=None)
    await status(bot, mode="idle", pursuit="gather")
    await alex.say("!stop")
    await status(bot, mode="presence", job=None)

    await bot.verb("driver", driver="operator")
    before, dug = await world.sees_halt("Crofter"), len(await world.changes(by="Crofter"))
    await world.wait_ticks(20 * (IDLE_AFTER + 5))
    assert (await bot.verb("status"))["mode"] == "presence"
    assert math.dist(before, await world.position("Crofter")) < 0.5
    assert len(await world.changes(by="Crofter")) == dug

    await bot.verb("driver", driver="mind")
    await world.kick("Crofter")
    await world.sees_leave("Crofter")
    await world.sees_join("Crofter")
    await eventually(lambda: world.changes(by="Crofter"), lambda changes: len(changes) > dug)
    assert sum("Call `direct`" in str(each) for each in model.requests) == 1
    assert await bot.verb("escalations") == []


@pytest.mark.settings(IDLE_AFTER_SECONDS=5)
async def test_a_night_in_the_mine_ends_at_dawn_while_the_house_waits(world, bot):
    await bot.verb("driver", driver="operator")
    await world.fill((-24, 40, -24), (24, 62, 24), "stone")
    kit = {"stone_pickaxe": 2, "stone_axe": 1, "stone_sword": 1, "bread": 8, "torch": 16, "oak_log": 12}
    for item, count in kit.items():
        await world.give("Crofter", item, count)
    await bot.carries("oak_log")
    await world.set_time(11_000)
    await status(bot, time_of_day=11_000)
    await bot.verb("driver", driver="mind")
    await status(bot, pursuit="iron")
    await eventually(lambda: world.position("Crofter"), lambda at: at[1] < 58)

    await world.set_time(24_000)
    await eventually(lambda: world.position("Crofter"), lambda at: at[1] >= 64)
    await eventually(lambda: [each for each in bot.journal("set_aside") if each["name"] == "shelter"])
    assert "iron" not in [each["name"] for each in bot.journal("set_aside")]
