"""When a skill changes, those that call it are checked and rehearsed again."""

import shutil

import pytest

from crofter.core.audience import EVERYONE, OPERATOR, Audience
from crofter.core.values import Outcome, Status
from crofter.learning.files.skill import Skill
from crofter.learning.rehearsal.runner import RehearsalRunner
from crofter.learning.review.callers import CallerChecks
from crofter.operator.procedures.cases import case_card
from tests.learning.skill_home import SkillHome, sand
from tests.support.home import NAME
from tests.support.scene import eventually

HELPER = sand()
_CODE = HELPER.files["skill.py"].replace("count:", "amount:").replace("=count", "=amount")
_CONTRACT = HELPER.files["contract.yaml"].replace("$count", "$amount")
RENAMED = Skill.read("sand", {**HELPER.files, "skill.py": _CODE, "contract.yaml": _CONTRACT})


def caller(name, arguments):
    code = f'import bot\nasync def run(count: int = 1) -> None:\n    await bot.skill("sand"{arguments})\n'
    return Skill.read(name, {**sand(name).files, "skill.py": code})


CALLERS = [caller("glass", ", count=count"), caller("dune", ", count=2"), caller("beach", "")]


async def test_check_names_each_caller_that_breaks(home):
    skills = SkillHome(home)
    await skills.commit(HELPER, *CALLERS)
    assert (await skills.verb("check_skill", name="sand"))["ok"]

    for file, text in RENAMED.files.items():
        home.write(f"skills/sand/{file}", text)
    renamed = await home.cli("skills", "check", "sand")
    assert renamed.status == 1
    assert [
        f"line 3: {name} calls sand, which has no argument count" in renamed.out for name in ("glass", "dune", "beach")
    ] == [True, True, False]
    home.write("skills/dune/skill.py", caller("dune", ", amount=2").files["skill.py"])
    assert (await skills.verb("check_skill", name="sand"))["breaks"] == ["glass"]

    shutil.rmtree(home.root / "skills/sand")
    assert (await skills.verb("check_skill", name="sand"))["breaks"] == ["beach", "dune", "glass"]
    await skills.commit()
    assert (await skills.verb("check_skill", name="sand"))["breaks"] == ["beach", "dune", "glass"]
    assert "glass calls sand, which is no reviewed skill" in (await skills.verb("check_skill", name="glass"))["problem"]
    assert "no reviewed skill" in (await skills.verb("skill", name="glass"))["warnings"][0]


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        (', count="many"', "whose count should be of type int"),
        (", cuont=1", "did you mean count"),
        ("", "needs the argument count"),
    ],
)
async def test_a_call_must_fit_the_arguments_of_its_skill(home, arguments, fault):
    skills = SkillHome(home)
    strict = Skill.read("sand", {**HELPER.files, "skill.py": HELPER.files["skill.py"].replace(" = 1", "")})
    await skills.commit(strict, caller("glass", arguments))
    assert fault in (await skills.verb("check_skill", name="glass"))["problem"]


async def test_a_draft_that_would_break_a_caller_says_so_and_does_not_merge_by_itself(home):
    skills = SkillHome(home, SKILLS_AUTO_MERGE="true")
    await skills.commit(HELPER, CALLERS[0])
    await skills.library.propose(RENAMED, "Draft")
    await skills.ran(RENAMED, *["verified"] * 3)
    await skills.review_queue.poll()
    shown = await skills.verb("skill_diff", name="sand")
    assert (shown["reviewed"], "glass calls sand" in shown["warnings"][0]) == (False, True)


async def test_a_private_caller_is_not_named_to_a_group(home):
    skills = SkillHome(home)
    await skills.commit(HELPER)
    await skills.library.propose(CALLERS[0], "Draft", Audience.of("whisper", "Alex"))
    await skills.library.propose(RENAMED, "Draft")
    cards = [case_card(skills.bot, "sand", listeners, "telegram") for listeners in (OPERATOR, EVERYONE)]
    assert [str(card).count("glass calls sand") for card in cards] == [1, 0]


async def test_a_change_is_not_blamed_for_what_the_scene_lacks(home, monkeypatch):
    async def no_sand_here(*_, **__):
        return Outcome(Status.FAILED, "skill_error", "glass found no sand")

    monkeypatch.setattr(RehearsalRunner, "rehearse", no_sand_here)
    skills = SkillHome(home)
    checks = CallerChecks(skills.library, skills.bot.gate.registry, skills.bot.gate.services)
    for helper in (HELPER, sand(radius=8)):
        await skills.commit(helper, CALLERS[0])
        await checks.check_all()
    assert (skills.told(), (await skills.verb("skill", name="glass"))["warnings"]) == ([], [])


async def test_a_caller_is_checked_once_for_each_change_and_that_outlasts_a_restart(home):
    async def check():
        skills = SkillHome(home)
        await skills.library.refresh()
        await CallerChecks(skills.library, skills.bot.gate.registry, skills.bot.gate.services).check_all()
        return skills.told()

    await SkillHome(home).commit(HELPER, CALLERS[0])
    assert await check() == []
    await SkillHome(home).commit(RENAMED)
    (told,) = await check()
    assert told.startswith("The skill glass needs a look: it does not fit the change to sand")
    assert await check() == [told]


@pytest.mark.world(speed=4)
async def test_the_running_bot_rehearses_a_caller_when_its_helper_changes(world, home):
    await world.fill((3, 63, -1), (4, 63, 1), "sand")
    skills = SkillHome(home)
    await skills.commit(HELPER, CALLERS[0])
    home.use_world(world)
    await home.start(SKILLS_POLL_SECONDS=1)
    await eventually(lambda: [mark for mark in home.records("standing.jsonl") if mark["mark"] == "rechecked"])
    idle = HELPER.files["skill.py"].replace('await bot.dig(found["x"], found["y"], found["z"])', "print(found)")
    home.commit_skill("sand", idle, HELPER.files["contract.yaml"])
    (told,) = await eventually(skills.told, within=180)
    assert "glass needs a look: it fails in rehearsal since sand changed" in told
    shown = await home.verb("skill", name="glass")
    assert ([run["where"] for run in shown["runs"]], "fails in rehearsal" in shown["warnings"][0]) == (
        ["rehearsal"],
        True,
    )
    assert await world.changes(by=NAME) == []
