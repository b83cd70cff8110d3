"""The queue, and that whoever loses work is told why."""

import asyncio

import pytest

from tests.support import drafts
from tests.support.actions import ended
from tests.support.home import NAME
from tests.support.model import calls, news
from tests.support.scene import eventually

ASKED = "asked my operator"


async def held_for(bot, player, line):
    await player.say(line)
    (held,) = await eventually(lambda: pending(bot, line))
    await player.hears(ASKED, sender=NAME)
    return held


async def pending(bot, line):
    return [each for each in await bot.verb("escalations") if each["request"] == line]


async def approve(bot, escalation):
    return await bot.verb("decide", id=escalation["id"], decision="approved")


async def leaves(bot, player):
    await player.leave()
    await eventually(lambda: bot.verb("status"), lambda status: player.name not in status["players"])


def told_operator(bot):
    return "\n".join(record["text"] for record in bot.journal("tell_operator"))


@pytest.mark.world(speed=8)
async def test_approved_jobs_all_run_in_order_though_a_friend_is_away_or_the_bot_is_killed(world, bot, alex):
    await world.give(NAME, "diamond", 6)
    await world.set_blocks({(3, 64, 3): "glass", (-20, 64, 20): "glass"})
    sam = await world.add_player("Sam", at=(-25, 64, 0))
    await bot.sees("Sam")

    # A gift, and a dig while the gift is on its way.
    gift = await held_for(bot, sam, "!give player=Sam item=diamond")
    dig = await held_for(bot, alex, "!dig 3 64 3")
    giving = asyncio.create_task(approve(bot, gift))
    await eventually(lambda: bot.verb("status"), lambda status: status["job"])
    assert [each["status"] for each in await asyncio.gather(giving, approve(bot, dig))] == ["verified"] * 2
    assert ((await world.inventory("Sam"))["diamond"], await world.block((3, 64, 3))) == (1, "air")
    await sam.hears("gave 1 diamond", sender=NAME)

    await alex.whisper(NAME, line := "!give player=Alex item=diamond count=2")
    (for_alex,) = await eventually(lambda: pending(bot, line))
    unwanted = await held_for(bot, alex, "!give player=Alex item=diamond count=3")
    dig = await held_for(bot, sam, "!dig -20 64 20")
    await leaves(bot, alex)
    queued = await bot.cli("escalations", "approve", for_alex["id"])
    assert (queued.status, "waits until I meet Alex" in queued.out) == (0, True)
    unwanted = await approve(bot, unwanted)
    await bot.verb("pause")
    assert (await approve(bot, dig))["reason"] == "paused"
    assert "3 approved jobs" in (await bot.do("stop"))["detail"]

    await bot.stop(kill=True)
    await world.sees_leave(NAME)
    await bot.start()
    assert [job["for"] for job in (await bot.verb("status"))["queued"]] == ["Alex", "Alex", "Sam"]
    shown = " ".join((await bot.cli("status")).out.split())
    assert f"(for Alex, job {unwanted['job']}): it waits" in shown
    assert ended(await bot.verb("cancel", id=unwanted["job"])) == ("cancelled", "stopped")
    await bot.verb("resume")
    await world.sees_block((-20, 64, 20), "air")

    # Someone else with the name in other capitals is not the friend, and the gift is not tried for them.
    namesake = await world.add_player("alex", at=(-15, 64, 20))
    await bot.sees("alex")
    for _ in range(10):
        # The end of any job makes the queue look again.
        await bot.do("position")
    await leaves(bot, namesake)
    assert sum(call["action"] == "give" for call in bot.journal("call")) == 1

    alex = await world.add_player("Alex", at=(120, 64, 0))
    await alex.hears("my operator stopped `give`", sender=NAME)
    assert [job["reason"] for job in (await bot.verb("status"))["queued"]] == ["player_away"]
    # Gone again before the throw, which spends no approval.
    await world.teleport("Alex", (20, 64, 20))
    await eventually(lambda: bot.verb("status"), lambda status: status["job"])
    await world.teleport("Alex", (200, 64, 0))
    await eventually(lambda: bot.verb("status"), lambda status: status["queued"])
    await world.teleport("Alex", (-10, 64, 20))
    await alex.hears("gave 2 diamond", sender=NAME, kind="whisper")
    assert ((await world.inventory("Alex"))["diamond"], (await world.inventory(NAME))["diamond"]) == (2, 3)
    assert f"approved as escalation {for_alex['id']}) is verified" in told_operator(bot)
    assert not any("2 diamond" in line.text for line in sam.heard if line.sender == NAME)
    assert bot.records("queue.jsonl") == []


@pytest.mark.world(speed=8)
async def test_whoever_loses_a_job_or_a_request_hears_why_once(world, home):
    home.write("rules.yaml", "approval_hours: 0.01\n")
    home.use_world(world)
    bot = await home.start(CHAT_RATE_LIMIT_PER_MIN=60)
    alex = await world.add_player("Alex", at=(5, 64, 0))
    await bot.sees("Alex")
    await world.give(NAME, "diamond")
    expiring = await held_for(bot, alex, "!give player=Alex item=diamond")

    async def follows():
        await alex.whisper(NAME, "!follow")
        await alex.hears("Right behind you", sender=NAME)

    await follows()
    await follows()
    await bot.verb("pause")
    await alex.hears("has paused me", sender=NAME, kind="whisper")
    await bot.verb("resume")
    await bot.do("goto", x=2, z=2)
    await alex.hears("had to drop `follow`, since my operator gave me other work", sender=NAME, kind="whisper")
    await follows()
    await bot.do("stop")
    await alex.hears("my operator stopped `follow`", sender=NAME, kind="whisper")
    assert sum("`follow`" in line.text for line in alex.heard) == 3

    await eventually(lambda: alex.heard, lambda lines: any("request has expired" in line.text for line in lines))
    assert f"Escalation {expiring['id']}, from Alex, has expired" in told_operator(bot)

    await follows()
    await world.kick(NAME)
    await alex.hears("about `follow`: I can't say that it worked: I lost the connection", sender=NAME, kind="whisper")

    # An approved job that has begun is not run again, and both hear of it, however long the friend is away.
    await world.set_block((40, 64, 40), "glass")
    dig = await held_for(bot, alex, "!dig 40 64 40")
    await leaves(bot, alex)
    digging = asyncio.create_task(approve(bot, dig))
    await eventually(lambda: bot.verb("status"), lambda status: status["job"])
    await bot.stop(kill=True)
    await asyncio.gather(digging, return_exceptions=True)
    await world.sees_leave(NAME)
    await bot.start()
    assert await bot.verb("jobs") == []
    assert "is unknown: I was shut down in the middle of it. It is not run again." in told_operator(bot)
    alex = await world.add_player("Alex", at=(5, 64, 0))
    await alex.hears("shut down in the middle of `dig`", sender=NAME)
    await alex.say("!stop")
    await alex.hears("not doing anything", sender=NAME)
    assert [line.text for line in alex.heard if line.sender == NAME and "Alex," in line.text] == [
        'Alex, about "!dig 40 64 40": my operator agreed.',
        "Alex, I was shut down in the middle of `dig`, so it may be unfinished.",
    ]
    assert await world.block((40, 64, 40)) == "glass"


@pytest.mark.world(speed=8)
async def test_approving_what_the_model_escalated_starts_that_work(world, model, bot, alex):
    await world.set_blocks({(3, 64, 3): "oak_planks", (3, 64, 4): "oak_planks"})
    wall = {"reason": "it is someone's", "would_have": "torn down the wall"}
    model.on("tear down", calls("escalate", **wall, call="dig x=3 y=64 z=3"))
    held = await held_for(bot, alex, "Crofter, tear down the wall")
    assert "oak_planks" in held["would_have"]
    assert (await approve(bot, held))["status"] == "verified"
    assert await world.block((3, 64, 3)) == "air"

    # No rail minds this one, and it runs in the player's name: they cannot take back the operator's dig.
    model.on("put it back", calls("escalate", reason="unsure", call=f"undo job={bot.journal('call')[-1]['job']}"))
    held = await held_for(bot, alex, "Crofter, put it back")
    assert (await approve(bot, held))["reason"] == "not_yours"

    def goes_once_approved(body):
        return calls("goto", x=-8, z=0) if "has now approved" in news(body) else calls("escalate", reason="far")

    model.on("go west", goes_once_approved)
    held = await held_for(bot, alex, "Crofter, go west")
    assert "take the request up again" in held["on_approval"]
    assert (await approve(bot, held))["status"] == "verified"
    assert await world.distance(NAME, (-8, 64, 0)) < 2

    # An outage of the model spends no approval, and neither does a restart meanwhile.
    model.on("go north", calls("escalate", reason="far"), calls("goto", x=0, z=-8))
    held = await held_for(bot, alex, "Crofter, go north")
    model.outage = 401
    queued = await approve(bot, held)
    assert (queued["status"], queued["reason"]) == ("queued", "model_unavailable")
    await alex.hears("as soon as I can", sender=NAME)
    await bot.stop()
    await world.sees_leave(NAME)
    await bot.start()
    await eventually(lambda: bot.verb("jobs", id=queued["job"]), lambda job: job["reason"] == "model_unavailable")
    model.outage = None
    await alex.hears("I'm here", sender=NAME)
    assert await world.distance(NAME, (0, 64, -8)) < 2
    assert f"approved as escalation {held['id']}) is verified" in told_operator(bot)

    # A yes to words lifts no rail, and the same question is not asked twice.
    model.on("the rest", calls("escalate", **wall), calls("do", name="dig", args={"x": 3, "y": 64, "z": 4}))
    assert ended(await approve(bot, await held_for(bot, alex, "Crofter, the rest too"))) == (
        "escalated",
        "part_of_a_build",
    )
    await alex.hears(ASKED, sender=NAME)
    await bot.verb("decide", id=(await bot.verb("escalations"))[0]["id"], decision="denied")
    assert await world.block((3, 64, 4)) == "oak_planks"
    model.on("fly", calls("escalate", reason="I cannot"))
    assert "Nothing was run" in (await approve(bot, await held_for(bot, alex, "Crofter, fly")))["note"]
    await alex.hears("have not started", sender=NAME)
    assert await bot.verb("escalations") == []

    concern = await held_for(bot, alex, "!escalate reason=the roof leaks")
    assert "approving runs nothing" in (await bot.cli("escalations")).out
    assert "Nothing was run" in (await bot.cli("escalations", "approve", concern["id"])).out
    await alex.hears("have not started anything", sender=NAME)


@pytest.mark.world(speed=8)
async def test_a_trial_waits_its_turn_and_a_lost_draft_or_question_is_told(world, model, bot, alex):
    await world.fill((4, 63, -2), (6, 63, 2), "sand")
    bot.commit_skill("sand", drafts.SAND_CODE, drafts.SAND_CONTRACT)
    model.on_drafting("use: sand")
    await alex.say("!follow")
    await alex.hears("Right behind you", sender=NAME)
    await alex.say("!learn request=get sand")
    status = await eventually(lambda: bot.verb("status"), lambda status: status["queued"])
    assert (status["job"]["call"], status["queued"][0]["reason"]) == ("follow player=Alex", "busy")
    await alex.say("!come")
    await alex.hears("had the skill sand, and it worked", sender=NAME)
    assert (await world.inventory(NAME))["sand"] == 1

    model.answering.clear()
    await alex.say("!learn request=something slow")
    await alex.hears("try to learn", sender=NAME)
    await bot.cli("stop")
    await alex.hears("my operator stopped `learn`", sender=NAME)

    await alex.whisper(NAME, "!learn request=something secret")
    await alex.hears("try to learn", sender=NAME)
    await alex.say("Crofter, how deep is the sea?")
    await eventually(lambda: any("how deep" in news(turn) for turn in model.turns))
    await bot.stop()
    await world.sees_leave(NAME)
    await bot.start()
    await alex.hears('shut down while learning "something secret"', sender=NAME, kind="whisper")
    await alex.hears("cut off before I could answer you", sender=NAME, kind="chat")


async def test_a_change_of_world_is_told_and_runs_no_job_of_the_old_one(world, bot, alex):
    await world.give(NAME, "diamond")
    sam = await world.add_player("Sam", at=(5, 64, 5))
    gift = await held_for(bot, sam, "!give player=Sam item=diamond")
    await leaves(bot, sam)
    assert (await approve(bot, gift))["status"] == "queued"
    await alex.say("!follow")
    await alex.hears("Right behind you", sender=NAME)
    await bot.cli("worlds", "new")
    await alex.hears("another world", sender=NAME)
    sam = await world.add_player("Sam", at=(5, 64, 5))
    await sam.hears("what you asked in the last one waits", sender=NAME)
    assert "1 approved job will stay with the world" in told_operator(bot)
    assert ((await bot.verb("status"))["queued"], await world.inventory("Sam")) == ([], {})
    await bot.cli("worlds", "same", "1")
    await world.sees_carry("Sam", "diamond")
