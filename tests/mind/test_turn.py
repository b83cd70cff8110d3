"""The turn, with a scripted model over HTTP."""

import json

import pytest

from tests.support.home import NAME
from tests.support.model import calls, together
from tests.support.scene import eventually


async def test_it_talks_keeps_quiet_and_escalates_as_the_model_chooses(world, model, bot, alex):
    model.on("how are you", "<think>Be brief.</think>Well, thanks.")
    await alex.say('just "talking" to myself')
    await eventually(lambda: model.turns)
    await alex.say("Crofter, how are you?")
    assert (await alex.hears(sender=NAME)).text == "Well, thanks."
    first = model.turns[0]
    assert '<Alex> just "talking" to myself' in first["messages"][-1]["content"]
    assert not first.get("stream")
    assert {tool["function"]["name"] for tool in first["tools"]} >= {"goto", "follow", "give", "escalate", "learn"}
    assert first["messages"][0] == model.turns[1]["messages"][0]

    model.on("leave the server", calls("escalate", reason="asked to leave", classification="off_policy"))
    await alex.say("Crofter, leave the server")
    await alex.hears("asked my operator", sender=NAME)
    assert [each["request"] for each in await bot.verb("escalations")] == ["Crofter, leave the server"]
    assert NAME in await world.players()

    model.on("the plan", "Understood.")
    assert (await bot.cli("ask", "the plan is a surprise party")).out.strip() == "Understood."
    model.on("any news", "None.")
    await alex.say("any news?")
    await alex.hears("None.", sender=NAME)
    assert "surprise" not in json.dumps(model.turns[-1])
    assert not any("Understood" in line.text for line in alex.heard)


@pytest.mark.settings(MAX_TRAVEL_BLOCKS=20)
async def test_results_go_back_to_the_model_for_at_most_three_attempts(world, model, bot, alex):
    await world.set_block((4, 63, 4), "clay")
    dig_both = together(calls("do", name="dig", args={"x": 4, "y": 63, "z": 4}), calls("goto", x=-6, z=0))
    model.on("some clay", calls("do", name="find_blocks", args={"name": "clay"}), dig_both)
    await alex.say("dig some clay, then stand aside")
    await alex.hears("I'm here", sender=NAME)
    assert '"x": 4, "y": 63, "z": 4' in model.turns[1]["messages"][-1]["content"]
    assert (await world.inventory(NAME))["clay_ball"] == 4
    assert await world.distance(NAME, (-6, 64, 0)) < 2
    why = (await bot.cli("why", COLUMNS="200")).out
    told = ["<Alex> dig some", "You talk and act", "calls do name=dig", "dig x=4 y=63 z=4: allowed", '"clay_ball": 4']
    assert [why.index(words) for words in told] == sorted(why.index(words) for words in told)
    assert (await bot.verb("why", id=bot.journal("call")[0]["job"]))["id"] == 1

    model.requests.clear()
    garbled = calls("goto")
    garbled["tool_calls"][0]["function"]["arguments"] = "{not json"
    model.on("find Sam", garbled, calls("teleport"), calls("goto", "Found him!", player="Sam"))
    await alex.say("go and find Sam")
    assert "Sam is not online" in (await alex.hears(sender=NAME)).text
    assert len(model.turns) == 3
    assert "unknown_action" in model.turns[2]["messages"][-1]["content"]

    for claim in ("arrived", "Done!", "Here you go!"):
        model.on_check(claim, "It claims work that is not in the record.\nHOLD")
    model.on("fetch Sam", calls("goto", player="Sam"), "I have arrived!")
    await alex.say("fetch Sam")
    assert "That didn't work" in (await alex.hears(sender=NAME)).text

    model.requests.clear()
    model.on("a pickaxe", "Done! I crafted a pickaxe.", calls("do", name="say", args={"text": "Here you go!"}))
    await alex.say("make me a pickaxe")
    assert (await alex.hears(sender=NAME)).text == "I can't say that I've done that."
    assert len(model.turns) == 3

    model.on("hop along", together(*(calls("goto", x=-6, z=z) for z in (15, 30, 45))))
    await alex.say("hop along")
    await alex.hears("at most 20", sender=NAME)
    assert await world.distance(NAME, (-6, 64, 15)) < 2


async def test_summons_work_while_the_provider_is_down(world, model, bot, alex):
    model.on("", 401)
    await alex.say("come here")
    await alex.hears("I'm here", sender=NAME)
    assert await world.distance(NAME, "Alex") < 4
    await eventually(lambda: bot.output, lambda output: "check OPENAI_BASE_URL" in output)
    await alex.say("Крофтер, иди на -5 64 8")
    await alex.hears("Я на месте", sender=NAME)
    assert await world.distance(NAME, (-5, 64, 8)) < 2
    await alex.say("!where")
    await alex.hears("I'm at -", sender=NAME)
    await alex.say("Crofter, how are you?")
    await alex.hears("can't think just now", sender=NAME)
    assert not any("provider" in line.text for line in alex.heard)
    assert [told["topic"] for told in bot.journal("tell_operator")] == ["model"]

    model.on("", "Back again.")
    await alex.say("Crofter, and now?")
    await alex.hears("Back again", sender=NAME)
    assert "provider" not in json.dumps(model.turns[-1]) + bot.diary()
    assert (await bot.verb("status"))["model_problem"] is None


async def test_what_cannot_be_done_is_said_in_words_that_help(model, bot, alex):
    model.on("tidy up", *[calls("do", args={})] * 3)
    await alex.say("Crofter, tidy up")
    assert (await alex.hears(sender=NAME)).text == "Sorry, I lost my thread. Say that again?"
    assert "called `do` with no `name`" in model.turns[1]["messages"][-1]["content"]

    assert "name a player: !goto player=NAME" in (await bot.cli("ask", "!come")).out
    assert (await bot.do("craft", item="torches"))["detail"].startswith("for 1 torch I lack ")

    await alex.say("!follow")
    await eventually(lambda: [call for call in bot.journal("call") if call["action"] == "follow"])
    await alex.say("!stop")
    await eventually(bot.diary, lambda diary: "For Alex, I began `follow`, but Alex stopped me." in diary)
