"""A full disk stops the work, and loses nothing."""

import resource

import psutil

from tests.support.home import NAME
from tests.support.scene import eventually


def limit_files(bot, size):
    psutil.Process(bot.process.pid).rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


async def test_it_tells_its_operator_does_nothing_unrecorded_and_goes_on(world, bot, alex):
    async def told(words):
        await eventually(lambda: bot.verb("glance", after=0), lambda seen: words in str(seen["lines"]))

    limit_files(bot, 0)
    await alex.say("is anybody there")
    assert (await bot.do("dig", x=2, y=63, z=0))["reason"] == "needs_operator"
    await told("I take no work until you free some space")
    assert not await world.changes(by=NAME) and not bot.journal("heard")

    limit_files(bot, resource.RLIM_INFINITY)
    await told("back at work")
    assert (await bot.do("dig", x=2, y=63, z=0))["status"] == "verified"
    await world.sees_block((2, 63, 0), "air")
    assert [record["text"] for record in bot.journal("heard")] == ["is anybody there"]
    assert [record["status"] for record in bot.journal("outcome")] == ["failed", "verified"]
