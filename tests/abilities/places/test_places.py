"""Named places, and who may name, move and forget them."""

import pytest

from tests.support.actions import ended
from tests.support.home import NAME
from tests.support.model import calls
from tests.support.scene import eventually


@pytest.mark.settings(MAX_TRAVEL_BLOCKS=30)
async def test_places_are_remembered_and_only_the_operator_moves_home(world, bot, alex):
    sam = await world.add_player("Sam", at=(-10, 64, 0))
    await alex.say("!name_place name=The Old Mill x=6 y=64 z=~8")
    await alex.hears("6 64 8 as old mill", sender=NAME)
    await sam.say("!forget_place old mill")
    await sam.hears("Alex named old mill", sender=NAME)
    await sam.say("Crofter, go to the old mil")
    await sam.hears("did you mean old mill", sender=NAME)
    assert ended(await bot.do("name_place", name="spawn")) == ("refused", "not_yours")

    await alex.say("!name_place name=home x=-20 y=64 z=-20")
    await alex.hears("asked my operator", sender=NAME)
    await world.teleport(NAME, (45, 64, 0))
    await eventually(lambda: bot.verb("status"), lambda status: status["position"][0] > 40)
    await alex.say("go to spawn")
    await alex.hears("at most 30", sender=NAME)
    await alex.say("go home")
    await alex.hears("I'm here", sender=NAME)
    assert await world.distance(NAME, world.spawn) < 2.5

    (moving_home,) = await bot.verb("escalations")
    assert ended(await bot.verb("decide", id=moving_home["id"], decision="approved")) == ("verified", "named")
    assert (await bot.verb("pause"))["paused"]
    await bot.stop()
    await world.sees_leave(NAME)
    await bot.start()
    assert ended(await bot.do("goto", place="home")) == ("refused", "paused")
    await bot.verb("resume")
    await alex.say("go to the old mill")
    await world.sees_arrive(NAME, (6, 64, 8), radius=2)
    await alex.hears("I'm here", sender=NAME)

    # Home is 38 blocks from the mill, and the hop beyond it is judged from the mill still.
    code = 'import bot\nasync def run() -> None:\n    await bot.goto(place="home")\n    await bot.goto(-28, 64, -20)\n'
    bot.commit_skill("slingshot", code, "goal:\n  - at: {x: -28, y: 64, z: -20}\neffects: [move]\n")
    assert "too_far" in (await bot.verb("try_skill", name="slingshot"))["detail"]
    assert await world.distance(NAME, (-20, 64, -20)) < 2.5

    assert ended(await bot.do("forget_place", name="old mill")) == ("verified", "forgotten")
    assert ended(await bot.do("goto", place="old mill")) == ("failed", "unknown_place")
    nether = "/execute in minecraft:the_nether run tp @s 1.5 64.0 2.5 0.0 0.0"
    assert ended(await bot.do("goto", place=nether)) == ("failed", "other_dimension")
    assert (await bot.cli("do", "goto", "-15,", "64,", "-20.5")).status == 0
    assert await world.distance(NAME, (-15, 64, -21)) < 2.5
    await alex.say("come to nan 64 inf")
    await alex.hears("finite number", sender=NAME)


async def test_the_model_sees_the_places_and_sends_it_to_them(world, model, bot, alex):
    await bot.do("name_place", name="well", x=-5, y=64, z=5)
    for words, call, place in [
        ("fetch water", calls("goto", place="Well"), (-5, 64, 5)),
        ("over there", calls("goto", place="XYZ: 3.200 / 64.00000 / -6.700"), (3, 64, -7)),
        ("bedtime", calls("goto", place="home"), world.spawn),
    ]:
        model.on(words, call)
        await alex.say(words)
        await alex.hears("I'm here", sender=NAME)
        assert await world.distance(NAME, place) < 2.5
    model.on("scared", calls("guard", player="Alex"))
    await alex.say("I'm scared")
    await alex.hears("got your back", sender=NAME)
    await world.sees_arrive(NAME, await world.position("Alex"), radius=4.5)
    await bot.verb("ask", text="where are you?")
    assert "guarding Alex" in model.turns[-1]["messages"][-1]["content"]
    assert '"places": ["home", "well", "spawn"]' in model.turns[0]["messages"][-1]["content"]
