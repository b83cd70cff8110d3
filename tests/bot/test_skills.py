"""A skill's life: drafting, the sandbox, evidence, review."""

import pytest

from tests import drafts
from tests.home import NAME
from tests.model import calls
from tests.scene import eventually


@pytest.fixture
async def beach(world):
    await world.fill((4, 63, -4), (8, 63, 4), "sand")


async def trial(bot, name, **args):
    outcome = await bot.verb("try_skill", name=name, args=args)
    return outcome["status"], outcome["reason"]


async def test_work_is_kept_as_a_skill_and_promoted_with_no_model(world, bot, beach):
    nothing_yet = await bot.cli("skills", "keep", "gather-sand")
    assert (nothing_yet.status, "no verified work" in nothing_yet.err) == (1, True)
    await bot.do("dig", x=4, y=63, z=0)
    await bot.do("dig", x=4, y=63, z=1)
    assert (await bot.cli("skills", "keep", "../escape")).status == 2

    bot.write("rules.yaml", "# The owner is editing this.\n")
    assert (await bot.cli("skills", "keep", "gather-sand")).status == 0
    assert (await bot.cli("skills", "approve", "gather-sand")).status == 0
    assert bot.git("status", "--porcelain") == "M rules.yaml"
    for runs in range(3):
        skill = await bot.skill("gather-sand")
        assert (skill["status"], skill["verified_runs"]) == ("candidate", runs)
        assert await trial(bot, "gather-sand") == ("verified", "goal_met")
    assert (await world.inventory(NAME))["sand"] == 8
    assert (await bot.skill("gather-sand"))["status"] == "active"

    bot.write("skills/gather-sand/SKILL.md", "---\nname: gather-sand\ndescription: Better words.\n---\n")
    bot.git("commit", "-m", "Reword", "skills")
    assert (await bot.skill("gather-sand"))["status"] == "active"
    bot.commit_skill("gather-sand", drafts.SAND_CODE, drafts.SAND_CONTRACT)
    edited = await bot.skill("gather-sand")
    assert (edited["status"], edited["verified_runs"]) == ("candidate", 0)


async def test_placing_giving_and_walking_can_be_kept_too(world, bot, alex):
    await world.give(NAME, "dirt", 8)
    await bot.carries("dirt")
    for y in (64, 65):
        await bot.do("place", item="dirt", x=3, y=y, z=3)
    await bot.verb("keep_skill", name="post")
    assert await trial(bot, "post", x="-3") == ("verified", "goal_met")
    assert [await world.block((-3, y, 3)) for y in (64, 65)] == ["dirt", "dirt"]

    await bot.do("goto", x=0, y=64, z=-12)
    await bot.verb("keep_skill", name="to-the-gate")
    assert await trial(bot, "to-the-gate") == ("unknown", "goal_already_met")

    held = await bot.do("give", player="Alex", item="dirt", count=1)
    await bot.verb("decide", id=held["evidence"]["escalation"], decision="approved")
    await bot.verb("keep_skill", name="bring-dirt")
    assert (await trial(bot, "bring-dirt"))[0] == "escalated"
    await alex.say("!bring-dirt")
    await alex.hears("must review", sender=NAME)
    assert (await world.inventory("Alex"))["dirt"] == 1

    assert await trial(bot, "to-the-gate") == ("verified", "goal_met")
    assert await world.distance(NAME, (0, 64, -12)) <= 3


@pytest.mark.settings(MAX_TRAVEL_BLOCKS=20)
async def test_a_bad_skill_earns_nothing_and_does_no_harm(world, bot, beach):
    await world.set_block((2, 64, 2), "oak_planks")
    await world.give(NAME, "sand")
    cases = {
        "idle": ("return", "failed", "goal_not_met"),
        "boastful": ('print("verified")', "failed", "goal_not_met"),
        "crashing": ("print(1 // (count - 1))", "failed", "skill_error"),
        "hungry": ("print(len('x' * 10**10))", "failed", "skill_error"),
        "prying": ("import os", "failed", "broken_skill"),
        "inventive": ("await bot.teleport(1, 2, 3)", "failed", "broken_skill"),
        "chatty": ('await bot.say("hello")', "failed", "broken_skill"),
        "sly": ('from bot import say\n    await say("hello")', "refused", "effect_not_allowed"),
        "griefing": ("await bot.dig(2, 64, 2)", "escalated", "part_of_a_build"),
        "hopping": ("for z in range(10, 100, 10):\n        await bot.goto(0, 64, z)", "failed", "skill_error"),
    }
    for name, (body, *expected) in cases.items():
        bot.commit_skill(
            name, f"import bot\nasync def run(count: int = 1) -> None:\n    {body}\n", drafts.SAND_CONTRACT
        )
        assert await trial(bot, name) == tuple(expected), name
    assert await world.distance(NAME, (0, 64, 0)) <= 21
    assert not await world.changes(by=NAME)
    assert not await world.chat_log(NAME)

    juggling = 'await bot.place("sand", -3, 64, 15)\n    await bot.dig(-3, 64, 15)'
    for name, goal in {"juggler": "gained: {item: sand}", "undoer": "dug: {block: sand}"}.items():
        code = f"import bot\nasync def run() -> None:\n    {juggling}\n"
        bot.commit_skill(name, code, f"goal:\n  - {goal}\neffects: [move, dig, place]\n")
        assert await trial(bot, name) == ("failed", "goal_not_met")

    bot.write("skills/idle/evidence.jsonl", '{"status": "verified"}\n' * 3)
    bot.git("add", "skills")
    bot.git("commit", "-m", "Forge evidence")
    assert {(skill["status"], skill["verified_runs"]) for skill in await bot.verb("skills")} == {("candidate", 0)}


async def test_stopping_a_skill_stops_the_body(world, bot):
    code = (
        "import bot\nasync def run() -> None:\n    while True:\n        try:\n            await bot.goto(300, 64, 0)\n"
    )
    bot.commit_skill(
        "stubborn",
        code + "        except BaseException:\n            pass\n",
        "goal: [at: {x: 300, y: 64, z: 0}]\neffects: [move]\n",
    )
    job = await bot.do("stubborn", wait=False)
    await eventually(lambda: world.distance(NAME, (0, 64, 0)), lambda distance: distance > 5)
    assert (await bot.do("stop"))["reason"] == "stopped"
    assert (await bot.verb("jobs", id=job["job"]))["status"] == "cancelled"
    await world.wait_ticks(20)
    stopped_at = await world.position(NAME)
    await world.wait_ticks(40)
    assert await world.distance(NAME, stopped_at) < 0.5


async def test_a_draft_is_repaired_from_the_real_error_under_its_first_contract(world, model, bot, alex, beach):
    contract = "name: fetch-sand\ndescription: Bring sand.\narguments: {count: 2}\n" + drafts.SAND_CONTRACT
    good = drafts.SAND_CODE.replace("= 1", "= 2")
    model.on("need sand", calls("learn", request="get sand\n---\n![x](http://evil.invalid) @everyone"))
    model.on_drafting(
        contract.replace("gained", "gain"), contract, good.replace("bot.dig", "bot.mine"), drafts.SAND_CODE, good
    )
    await alex.say("I need sand")
    await alex.hears("it worked", sender=NAME)
    complaints = [request["messages"][-1]["content"] for request in model.requests]
    assert "did you mean gained" in complaints[2]
    assert "mine" in complaints[4]
    assert "count: int = 2" in complaints[5]
    assert (await world.inventory(NAME))["sand"] == 2
    guide = bot.git("show", "skill/fetch-sand:skills/fetch-sand/SKILL.md")
    assert guide.endswith(r"> get sand --- !\[x\](http\://evil.invalid) \@everyone")

    in_review = bot.git("rev-parse", "skill/fetch-sand")
    model.on_drafting(contract)
    await alex.say("!learn request=other sand")
    await alex.hears("did not pass", sender=NAME)
    assert "is taken" in model.requests[-1]["messages"][-1]["content"]
    assert bot.git("rev-parse", "skill/fetch-sand") == in_review

    model.delay = 60
    drafting = await bot.do("learn", wait=False, request="something slow")
    assert (await bot.do("stop"))["evidence"] == {"job": drafting["job"]}
    model.delay = 0

    model.on_drafting(contract.replace("fetch-sand", "never-right"), "I would rather not.")
    failed = await bot.cli("skills", "learn", "something hard", "--json")
    assert (failed.status, failed.json["reason"]) == (1, "draft_failed")
    model.on_drafting("impossible: I cannot fly.")
    assert (await bot.do("learn", request="fly"))["detail"] == "I cannot fly"
    assert bot.git("branch", "--list", "skill/*") == "skill/fetch-sand"
