"""Who may interrupt a job: focus, stop, pause and the driver."""

import re

from tests.support.actions import ended
from tests.support.home import NAME
from tests.support.scene import eventually


async def under_way(world, start):
    await eventually(lambda: world.distance(NAME, start), lambda distance: distance > 3)


async def test_it_keeps_to_its_job_until_its_summoner_or_the_operator_steps_in(world, bot, alex):
    sam = await world.add_player("Sam", at=(-300, 64, 0))
    await alex.say("come to 0 64 450")
    await under_way(world, world.spawn)
    await sam.say("!come")
    busy = await sam.hears("on my way to 0 64 450", sender=NAME)
    assert 30 < int(re.search(r"about (\d+) seconds", busy.text)[1]) < 100
    await sam.say("!goto -9 64 1")
    await sam.say("!stop")
    assert "only Alex or my operator" in (await sam.hears(sender=NAME)).text
    await sam.say("where are you?")
    await sam.hears("on my way to 0 64 450", sender=NAME)

    paused = (await bot.cli("pause", "--json")).json
    assert paused["job"]["paused_by"] == ["operator"]
    stopped_at = await world.sees_halt(NAME)
    await alex.say("!spawn")
    await alex.hears("paused me", sender=NAME)
    await world.wait_ticks(40)
    assert await world.distance(NAME, stopped_at) < 0.1
    await bot.verb("resume")
    await under_way(world, stopped_at)
    assert (await bot.verb("status"))["job"]["job"] == paused["job"]["job"]

    assert "driver mind" in (await bot.cli("driver", "operator")).out
    assert ended(await bot.verb("jobs", id=paused["job"]["job"])) == ("cancelled", "stopped")
    await alex.say("!spawn")
    await alex.hears("operator is driving", sender=NAME)
    assert ended(await bot.do("goto", x="~4", z="~")) == ("verified", "arrived")

    # Paused in the middle of a dig, it begins that again, and breaks one block.
    here = tuple(int(axis // 1) for axis in await world.position(NAME))
    ore = (here[0] + 2, 63, here[2])
    await world.set_block(ore, "deepslate_coal_ore")
    await world.give(NAME, "wooden_pickaxe", slot=20)
    await bot.carries("wooden_pickaxe")
    digging = await bot.do("dig", wait=False, x=ore[0], y=ore[1], z=ore[2])
    await eventually(lambda: world.player(NAME), lambda me: me.held)
    await bot.verb("pause")
    await bot.verb("resume")
    dug = await eventually(lambda: bot.verb("jobs", id=digging["job"]), lambda job: job["status"] != "running")
    assert ended(dug) == ("verified", "dug")
    assert [change.position for change in await world.changes(NAME)] == [ore]
    await bot.verb("driver", driver="mind")

    await alex.say("!spawn")
    await alex.hears("On my way", sender=NAME)
    await bot.verb("pause")
    await alex.say("stop")
    await alex.hears("Stopped", sender=NAME)
    assert (await bot.verb("status"))["job"] is None
