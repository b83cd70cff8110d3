"""Commands, plain summons and the ownership of the body, with no model."""

import pytest

from tests.support.home import NAME
from tests.support.scene import eventually


async def test_commands_and_plain_summons_work_in_chat(world, bot, alex):
    assert "OPENAI_API_KEY" in bot.output
    await alex.say("!help")
    await alex.hears("find_blocks", sender=NAME)
    await alex.say("!where")
    await alex.hears("0 64 0", sender=NAME)

    await alex.say("!come")
    await alex.hears("I'm here", sender=NAME)
    assert await world.distance(NAME, "Alex") < 4
    await alex.say("Crofter, come to -5, 64, 8 please!")
    await world.sees_arrive(NAME, (-5, 64, 8), radius=2)
    await alex.hears("I'm here", sender=NAME)

    await alex.say("!dig x=-5 y=63 z=11")
    await alex.hears("picked up 1 dirt", sender=NAME)
    assert await world.block((-5, 63, 11)) == "air"
    await alex.say("!say text=two words")
    await alex.hears("two words", sender=NAME)
    await alex.say("!dig here")
    await alex.hears("key=value", sender=NAME)
    await alex.say("!learn request=juggle")
    await alex.hears("need a model", sender=NAME)

    await alex.say("follow me")
    await alex.hears("behind you", sender=NAME)
    await alex.walk_to((10, 64, -20))
    await world.sees_arrive(NAME, (10, 64, -20), radius=4.5)
    await alex.say("stop")
    await alex.hears("Stopped", sender=NAME)
    await alex.walk_to((10, 64, 0))
    assert await world.distance(NAME, "Alex") > 12

    said_so_far = len(await world.chat_log(NAME))
    await alex.say("I told Sam to come here yesterday")
    await alex.say("Crofter, what is the meaning of life?")
    await alex.hears("!help", sender=NAME)
    assert len(await world.chat_log(NAME)) == said_so_far + 1
    assert await world.distance(NAME, "Alex") > 12


@pytest.mark.settings(OPERATOR_USERNAMES="Olive")
async def test_the_body_has_one_owner_and_a_higher_rank_takes_it(world, bot, alex):
    sam, olive = await world.add_player("Sam", at=(-10, 64, 0)), await world.add_player("Olive", at=(0, 64, 12))
    await bot.sees("Olive")
    await alex.say("!follow")
    await alex.hears("behind you", sender=NAME)

    await sam.say("!come")
    await sam.hears("busy", sender=NAME)
    await sam.say("!stop")
    await sam.say("!goto x=0 z=9999")
    await sam.hears("at most 500", sender=NAME)
    assert (await bot.verb("status"))["job"]["for"] == "Alex"

    await olive.say("!come")
    await world.sees_arrive(NAME, (0, 64, 12), radius=3.5)
    assert [job["status"] for job in await bot.verb("jobs") if job["for"] == "Alex"] == ["cancelled"]

    await world.give(NAME, "diamond")
    await olive.say("!give player=Olive item=diamond")
    await olive.hears("asked my operator", sender=NAME)
    assert not await world.inventory("Olive")


async def test_approving_runs_the_held_call_once_and_denying_runs_nothing(world, bot, alex):
    await world.give(NAME, "diamond", 5)
    await world.set_block((3, 64, 3), "glass")
    for line in ["!give player=Alex item=diamond count=2"] * 2 + ["!dig 3 64 3"]:
        await alex.say(line)
        await alex.hears("asked my operator", sender=NAME)
    gift, breaking = (await bot.cli("escalations", "--json")).json
    assert breaking["classification"] == "destructive"

    approved = await bot.cli("escalations", "approve", gift["id"], "--json")
    assert (approved.status, approved.json["status"]) == (0, "verified")
    again = await bot.cli("escalations", "approve", gift["id"])
    assert again.status == 1
    assert "pending" in again.err
    assert (await world.inventory("Alex"))["diamond"] == 2

    assert (await bot.cli("escalations", "deny", breaking["id"])).status == 0
    await alex.hears("said no", sender=NAME)
    assert await world.block((3, 64, 3)) == "glass"
    assert await bot.verb("escalations") == []


async def test_work_cut_short_by_a_crash_is_unknown_and_is_not_run_again(world, bot):
    job = await bot.do("goto", wait=False, x=400, z=0)
    await eventually(lambda: world.distance(NAME, (0, 64, 0)), lambda distance: distance > 3)
    await bot.stop(kill=True)
    await world.sees_leave(NAME)
    assert (await bot.cli("status", "--json")).json["connected"] is False

    await bot.start()
    assert [(each["job"], each["status"]) for each in bot.journal("outcome")] == [(job["job"], "unknown")]
    assert await bot.verb("jobs") == []
    assert "cannot say that it worked" in bot.diary()
