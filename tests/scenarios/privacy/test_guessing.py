"""No question, order or guess tells others where a private job led, or what was named in private."""

import re

import pytest

from tests.support.home import NAME
from tests.support.scene import eventually

pytestmark = [
    pytest.mark.world(speed=8),
    pytest.mark.settings(CHAT_RATE_LIMIT_PER_MIN=600, NARRATION="off", MAX_TRAVEL_BLOCKS=1000),
]

REPORT = """import bot


async def run() -> None:
    here = await bot.position()
    await bot.say(f"Standing at {here['x']} {here['y']} {here['z']}")
"""
DIG_GLASS = """import bot


async def run() -> None:
    await bot.dig(28, 64, -17)
"""


async def test_a_whispered_trip_is_a_private_job_and_its_end_a_private_spot(world, bot, alex):
    sam = await world.add_player("Sam", at=(-4, 64, 2))
    await bot.sees("Sam")

    async def answer(line):
        await sam.say(line)
        return (await sam.hears(sender=NAME)).text

    await alex.whisper(NAME, "!goto 377 64 -291")
    await alex.hears(sender=NAME, kind="whisper")
    assert await answer("!where") == "I'm busy with a private job."
    assert await answer("!come") == "Sorry, I'm busy with a private job."
    assert "only whoever asked or my operator" in await answer("!stop")
    await alex.whisper(NAME, "!where")
    await alex.hears("on my way to 377 64 -291", kind="whisper")

    await alex.whisper(NAME, "!goto 27 64 -19")
    await eventually(lambda: bot.journal("outcome")[-1], lambda last: last["args"].get("x") == "27")
    await bot.stop(kill=True)
    bot.commit_skill("report", REPORT, "goal:\n  - at: {x: 0, y: 64, z: 0}\neffects: [move, chat]\n")
    await bot.start()
    await bot.sees("Sam")
    await sam.say("!where")
    await sam.hears("I keep the spot to myself", sender=NAME)
    await sam.say("!name_place name=probe x=5000 y=9 z=0")
    await sam.hears("as probe now", sender=NAME)
    probes = ["!position", "!own_blocks name=chest radius=9", "!find_blocks name=dirt", "!condition", "!name_place spy"]
    probes += ["!block_at x=27 y=63 z=-19", "!block_at x=5000 y=63 z=0", "!dig x=5000 y=63 z=0", "!report"]
    probes += ["!goto ~1 ~ ~", '!plan_build shape="wall 2x1" item=dirt x=27 y=64 z=0']
    for line in (*probes, '!project do=start name=survey steps="goto x=5000 z=0"'):
        await sam.say(line)
        await sam.hears("call me over first", sender=NAME)
        assert bot.journal("outcome")[-1]["reason"] == "private_spot", line
    for line in ("!goto 5000 64 0", "!goto probe"):
        assert "that is some distance away" in await answer(line)
    await sam.say("!inventory")
    await sam.hears("I carry", sender=NAME)

    # The spot is no secret from Alex, but those who overhear the answer must not learn it.
    await alex.say("!goto x=5000 z=0")
    await sam.hears("that is some distance away", sender=NAME)
    await alex.say("!report")
    await sam.hears("Standing at a private spot", sender=NAME)
    await sam.hears("ended some distance from", sender=NAME)
    records = [each for kind in ("call", "outcome") for each in bot.journal(kind)]
    assert {each["audience"] for each in records if each["action"] in ("position", "say", "report")} == {"operator"}
    assert not [line.text for line in sam.heard if re.search(r"\d+ 6\d -?\d+", line.text)]

    await world.give(NAME, "chest", 1)
    await bot.carries("chest")
    await alex.whisper(NAME, "!place item=chest x=29 y=64 z=-19")
    await alex.hears("placed chest", kind="whisper")

    await sam.say("!goto -4 64 4")
    await sam.hears("I'm here", sender=NAME)
    assert await world.distance(NAME, (-4, 64, 4)) < 3
    await sam.say("!where")
    await sam.hears(re.compile(r"I'm at -?\d+ 64"), sender=NAME)
    await sam.say("!own_blocks name=chest")
    await sam.hears("I have no chest", sender=NAME)
    await alex.whisper(NAME, "!own_blocks name=chest")
    await alex.hears("I have 1 chest", kind="whisper")


async def test_nothing_that_is_done_later_leads_others_to_a_private_spot(world, bot, alex):
    sam = await world.add_player("Sam", at=(-4, 64, 2))
    await world.set_block((28, 64, -17), "glass")
    bot.commit_skill("smash", DIG_GLASS, "goal:\n  - at: {x: 0, y: 64, z: 0}\neffects: [move, dig]\n")
    await sam.say('!project do=start name=probe steps="wait seconds=700; position"')
    await eventually(lambda: [call for call in bot.journal("call") if call["action"] == "wait"])
    await sam.say("!project do=pause name=probe")
    await sam.hears("paused the project")
    await alex.whisper(NAME, "!goto 27 64 -19")
    await alex.hears("I'm here", kind="whisper")

    await alex.say("!smash")
    await sam.hears("call me over first", sender=NAME)
    assert await bot.verb("escalations") == []
    await alex.say('!project do=start name=here steps="position"')
    await sam.hears("call me over first", sender=NAME)

    await sam.say("!project do=skip name=probe")
    await sam.say("!project do=resume name=probe")
    await eventually(lambda: bot.journal("project")[-1]["state"] == "finished")
    seen = next(each for each in bot.journal("outcome") if each["action"] == "position")
    assert (seen["audience"], await world.distance(NAME, (0, 64, 0)) < 4) == ("everyone", True)


async def test_a_name_that_is_taken_in_private_is_free_to_others(world, bot, alex):
    sam = await world.add_player("Sam", at=(-4, 64, 2))

    async def whisper(line, answer):
        await alex.whisper(NAME, line)
        await alex.hears(answer, kind="whisper")

    async def say(line, answer):
        await sam.say(line)
        await sam.hears(answer, sender=NAME)

    async def projects():
        return {(each["by"], each["state"]) for each in await bot.verb("projects")}

    await whisper("!name_place name=stash x=9 y=64 z=-9", "as stash now")
    await whisper('!project do=start name=stash steps="wait seconds=700"', "started the project")
    await say('!project do=start name=stash steps="wait seconds=700"', "started the project")
    await say("!project do=abort name=stash", "aborted the project")
    assert await projects() == {("Alex", "active"), ("Sam", "aborted")}
    await whisper("!project do=abort name=stash", "aborted the project")
    assert await projects() == {("Alex", "aborted"), ("Sam", "aborted")}

    await say("!name_place name=stash x=-9 y=64 z=9", "as stash now")
    await bot.stop()
    await bot.start()
    await alex.whisper(NAME, "!goto stash")
    await world.sees_arrive(NAME, (9, 64, -9))
    await alex.hears("I'm here", kind="whisper")
    await sam.say("!goto stash")
    await world.sees_arrive(NAME, (-9, 64, 9))
    await bot.verb("forget", id="Sam")
    places = (await bot.do("places"))["evidence"]["places"]
    assert {"name": "stash", "x": 9, "y": 64, "z": -9} in places


async def test_walking_out_of_closed_land_neither_makes_a_private_spot_nor_gives_one_away(world, bot, alex):
    def spots():
        return [spot["audience"] for each in bot.records("trail.json") for spot in each["spots"]]

    assert (await bot.do("keepout", x=0, z=0, radius=2))["reason"] == "kept_out"
    x, _, z = await world.position(NAME)
    assert not (-2 <= x < 3 and -2 <= z < 3)
    assert spots() == []

    await alex.whisper(NAME, "!goto x=20 y=64 z=20")
    await eventually(lambda: [each for each in bot.journal("outcome") if each["who"] == "Alex" and each["root"]])
    assert len(secret := spots()) == 1
    assert (await bot.do("keepout", x=20, z=20, radius=2))["reason"] == "kept_out"
    assert spots() == secret
