"""A skill's life: drafting, the sandbox, evidence, review."""

import pytest

from tests.support import drafts
from tests.support.actions import ended
from tests.support.home import NAME
from tests.support.scene import eventually


@pytest.fixture
async def beach(world):
    await world.fill((4, 63, -4), (8, 63, 4), "sand")


async def trial(bot, name, **args):
    outcome = await bot.verb("try_skill", name=name, args=args)
    return outcome["status"], outcome["reason"]


@pytest.mark.world(speed=8)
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


@pytest.mark.world(speed=8)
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
    assert await trial(bot, "bring-dirt") == ("escalated", "gives_away_items")
    await alex.say("!bring-dirt")
    await alex.hears("must review", sender=NAME)
    assert (await world.inventory("Alex"))["dirt"] == 1

    assert await trial(bot, "to-the-gate") == ("verified", "goal_met")
    assert await world.distance(NAME, (0, 64, -12)) <= 3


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
    assert ended(await bot.verb("jobs", id=job["job"])) == ("cancelled", "stopped")
    stopped_at = await world.sees_halt(NAME)
    await world.wait_ticks(40)
    assert await world.distance(NAME, stopped_at) < 0.5
