import pytest

from tests.support.scene import eventually

pytestmark = pytest.mark.world(speed=8)


async def project(bot, name, **expected):
    async def look():
        return next((each for each in await bot.verb("projects") if each["name"] == name), {})

    return await eventually(look, lambda seen: expected.items() <= seen.items(), what=f"{name} to be {expected}")


async def test_a_project_goes_on_by_itself_within_its_budget_its_rails_and_over_a_crash(world, bot, alex, subtests):
    sam = await world.add_player("Sam", at=(0, 64, 12))
    await world.set_block((-9, 64, 0), "glass")

    await alex.say('!project do=start name=pits budget=2 steps="dig x=3 y=63 z=3; dig x=5 y=63 z=3; dig x=7 y=63 z=3"')
    paused = await project(bot, "pits", state="paused")
    assert (paused["done"], "budget" in paused["why"]) == (2, True)
    await alex.hears("I paused your project pits, as it has spent its budget")
    assert [await world.block((x, 63, 3)) for x in (3, 5, 7)] == ["air", "air", "grass_block"]
    await sam.say("!project do=resume name=pits")
    await sam.hears("only Alex or my operator")
    await alex.say("!project do=resume name=pits")
    await project(bot, "pits", state="finished")
    assert await world.block((7, 63, 3)) == "air"

    for steps, complaint in (("digg x=1", "did you mean dig"), ("dig x=1", "use dig"), ("keepout", "cannot be a step")):
        with subtests.test(steps):
            refused = await bot.verb("steer_project", do="start", name="bad", steps=steps)
            assert (refused["status"], complaint in refused["detail"]) == ("refused", True), refused

    # Not even the operator's project lifts a rail.
    started = await bot.cli("projects", "start", "far", "dig x=-9 y=64 z=0", "wait", "seconds=700", "goto x=0 z=-9")
    assert started.status == 0, started
    assert "part of a build" in (await project(bot, "far", state="paused"))["why"]
    assert await world.block((-9, 64, 0)) == "glass"
    await alex.say("!projects")
    await alex.hears("no open project")
    await bot.verb("steer_project", do="skip", name="far")
    await bot.verb("steer_project", do="resume", name="far")
    await eventually(lambda: [call for call in bot.journal("call") if call["action"] == "wait"])

    await bot.stop(kill=True)
    await world.sees_leave("Crofter")
    await bot.start()
    assert "do not know how it ended" in (await project(bot, "far", state="paused", done=1))["why"]
    await bot.verb("steer_project", do="skip", name="far")
    await bot.verb("steer_project", do="resume", name="far")
    await world.sees_arrive("Crofter", (0, 64, -9))
    await project(bot, "far", state="finished")
    await bot.verb("steer_project", do="start", name="long", steps="wait seconds=700")
    await eventually(lambda: bot.verb("status"), lambda status: status["job"])
    await bot.verb("steer_project", do="abort", name="long")
    assert (await bot.verb("status"))["job"] is None
    assert "aborted" in (await bot.cli("projects")).out
    assert [each["state"] for each in bot.journal("project")][:4] == ["started", "paused", "resumed", "finished"]


async def test_a_step_that_is_stopped_after_a_gift_is_not_run_again(world, home):
    code = 'import bot\n\n\nasync def run() -> None:\n    await bot.give("Alex", "bread")\n    await bot.wait(600)\n'
    home.commit_skill("treat", code, "goal:\n  - delivered: {item: bread, player: Alex}\neffects: [move, give]\n")
    home.write("rules.yaml", "may_give: [bread]\n")
    home.use_world(world)
    bot = await home.start()
    await world.add_player("Alex", at=(4, 64, 0))
    await world.give("Crofter", "bread", 3)
    await bot.carries("bread", 3)
    await bot.sees("Alex")
    await bot.verb("steer_project", do="start", name="treats", steps="treat")
    await eventually(lambda: [call for call in bot.journal("call") if call["action"] == "wait"])
    await bot.do("stop")
    assert "gave bread to Alex" in (await project(bot, "treats", state="paused"))["why"]
    assert await world.inventory("Alex") == {"bread": 1}


async def test_a_failed_step_shows_until_the_project_is_past_it(bot):
    await bot.verb("steer_project", do="start", name="timber", steps="goto place=croft; wait seconds=700")
    failed = await bot.verb("steer_project", do="step", name="timber")
    shown = failed["evidence"]["project"]
    assert shown["state"] == "active"
    assert shown["why"] in [f"`goto` failed on try {number} of 3: {failed['detail']}" for number in (1, 2)]
    skipped = (await bot.verb("steer_project", do="skip", name="timber"))["evidence"]["project"]
    assert (skipped["done"], skipped["state"], skipped["why"]) == (1, "active", "")
