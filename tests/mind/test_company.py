"""The real bot among players who chatter, a bot that never stops, and a budget that runs out."""

import pytest

from tests.support.home import NAME
from tests.support.model import calls, news
from tests.support.scene import eventually


@pytest.mark.world(speed=8)
@pytest.mark.settings(DAILY_MODEL_CALLS=60, PLAYER_SHARE_PERCENT=50, OPERATOR_USERNAMES="Sam", NARRATION="off")
async def test_chatter_a_machine_and_a_spent_budget_all_leave_summons_working(world, model, bot, alex):
    sam = await world.add_player("Sam", at=(-10, 64, 0))
    await bot.sees("Sam")

    # While the first line has the model, the next two make one batch. Its call is made for who asked, at their rank.
    model.on("lend a hand", calls("goto", player="Alex"))
    model.answering.clear()
    for count, (player, line) in enumerate([(sam, "morning"), (alex, "can anyone lend a hand?"), (sam, "not me")], 1):
        await player.say(line)
        await eventually(lambda count=count: model.requests and len(bot.journal("heard")) == count)
    model.answering.set()
    await alex.hears("I'm here", sender=NAME)
    assert "<Alex> can anyone lend a hand?\n<Sam> not me" in news(model.requests[1])
    assert [(call["who"], call["origin"]["rank"]) for call in bot.journal("call")] == [("Alex", "summons")]

    model.on("ping", "pong")
    for _ in range(12):
        await alex.say("Crofter, ping")
        await alex.hears("pong", sender=NAME)
    asked = len(model.requests)
    await alex.say("Crofter, ping")
    await alex.say("come to 0 64 6")
    assert (await alex.hears(sender=NAME)).text == "On my way."
    await alex.hears("I'm here", sender=NAME)
    assert len(model.requests) == asked

    replies = [(await bot.verb("ask", text="ping"))["reply"] for _ in range((60 - asked) // 2 + 2)]
    assert replies[-3] == "pong"
    assert all("budget is spent" in reply for reply in replies[-2:])
    await sam.say("Crofter, how are you?")
    await sam.hears("thinking for today", sender=NAME)
    await sam.say("come here")
    await world.sees_arrive(NAME, (-10, 64, 0), radius=4)
    assert len(model.requests) == len(bot.journal("model_usage")) == 60
    assert [told["topic"] for told in bot.journal("tell_operator")] == ["budget"]
    budget = (await bot.verb("status"))["budget"]
    assert (budget["spent"], budget["tokens"], budget["payers"]["Alex"]["calls"]) == (True, 6600, 25)
    await bot.stop()
    assert "60 of 60 calls" in (await bot.cli("budget")).out
