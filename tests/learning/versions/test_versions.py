"""Which version runs after an owner's change of mind, what an approval is for, and a skill's history."""

import asyncio
import shutil
from dataclasses import replace

import pytest

from crofter.core.audience import EVERYONE, Audience
from crofter.core.errors import CrofterError
from crofter.core.values import Ended
from crofter.learning.files.skill import Skill
from crofter.learning.review import markdown
from crofter.learning.review.case import case_for
from crofter.operator.service import Operator
from crofter.operator.verb import Actor
from tests.learning.skill_home import IDLE, OPERATOR, PLAYER, SkillHome, sand
from tests.support import drafts
from tests.support.cases import cases
from tests.support.home import NAME
from tests.support.model import calls

FIRST, SECOND, THIRD = sand(), sand(radius=8), sand(radius=4)


async def players_get(skills):
    """With what `skills show` says of that."""
    shown = await skills.verb("skill", name="sand")
    skill = skills.library.runnable("sand", PLAYER).skill
    assert shown["gets"]["players"] == skill.revision
    return skill


@cases("undo", {"revert": ("revert", "--no-edit", "--mainline=1", "HEAD"), "reset": ("reset", "--hard", "HEAD~")})
async def test_a_proven_version_that_the_owner_undid_in_git_runs_no_more(home, undo):
    skills = SkillHome(home)
    await skills.commit(FIRST)
    await skills.library.propose(SECOND, "Draft")
    await skills.ran(SECOND, *["verified"] * 3)
    assert (await skills.verb("approve_skill", name="sand"))["status"] == "active"

    home.git(*undo)
    skills = SkillHome(home, SKILLS_AUTO_MERGE="true")
    await skills.review_queue.poll()
    assert (await players_get(skills), skills.library.waiting("sand")) == (FIRST, None)
    assert [skills.library.runnable("sand", origin).skill for origin in (IDLE, OPERATOR)] == [FIRST, FIRST]

    await skills.library.propose(sand(radius=8, request="sand again"), "The same code in other words")
    await skills.review_queue.poll()
    assert await players_get(skills) == FIRST


async def test_reverting_an_older_commit_undoes_every_version_that_had_its_change(home):
    skills, code = SkillHome(home), FIRST.files["skill.py"]
    await skills.activate(FIRST)
    await skills.activate(Skill.read("sand", {**FIRST.files, "skill.py": f"# Bad\n{code}"}))
    await skills.activate(Skill.read("sand", {**FIRST.files, "skill.py": f"# Bad\n{code}# Good\n"}))
    home.git("revert", "--no-edit", "HEAD~")
    assert await players_get(skills) == FIRST
    assert skills.library.runnable("sand", IDLE).skill.files["skill.py"] == f"{code}# Good\n"


async def test_a_proven_draft_that_was_replaced_does_not_serve_after_a_fast_forward(home):
    skills = SkillHome(home)
    await skills.library.propose(FIRST, "Draft")
    await skills.ran(FIRST, *["verified"] * 3)
    await skills.library.propose(SECOND, "Draft again")
    home.git("merge", "--ff-only", "skill/sand")
    assert await players_get(skills) == SECOND
    with pytest.raises(CrofterError, match="never held"):
        await skills.verb("rollback_skill", name="sand", to=FIRST.revision)


async def test_a_draft_that_a_reviewer_mended_on_its_branch_is_nothing_to_go_back_to(home):
    skills = SkillHome(home)
    await skills.library.propose(FIRST, "Draft")
    home.git("switch", "skill/sand")
    await skills.commit(SECOND)
    home.git("switch", "main")
    await skills.verb("approve_skill", name="sand")
    with pytest.raises(CrofterError, match="no earlier version"):
        await skills.verb("rollback_skill", name="sand")


async def test_what_a_reset_took_away_does_not_come_back_with_a_draft_that_was_built_on_it(home):
    skills = SkillHome(home)
    await skills.commit(FIRST)
    await skills.activate(SECOND)
    await skills.library.propose(THIRD, "Draft")
    home.git("reset", "--hard", "HEAD~")
    await skills.verb("approve_skill", name="sand")
    assert await players_get(skills) == THIRD
    await skills.verb("rollback_skill", name="sand")
    assert await players_get(skills) == FIRST


async def test_reverted_code_does_not_run_by_way_of_a_draft_that_waited(home):
    skills = SkillHome(home, SKILLS_AUTO_MERGE="true")
    await skills.commit(FIRST)
    await skills.library.propose(sand(description="The same code in other words."), "Draft")
    home.git("revert", "--no-edit", "HEAD")
    assert (await skills.verb("skill", name="sand"))["gets"]["players"] is None

    built_on_it = Skill.read("sand", {**FIRST.files, "skill.py": f"{FIRST.files['skill.py']}# More\n"})
    await skills.library.propose(built_on_it, "Draft")
    await skills.ran(built_on_it, *["verified"] * 3)
    await skills.review_queue.poll()
    assert skills.library.reviewed("sand") is None


async def test_the_active_version_still_serves_after_a_rebase(home):
    skills, start = SkillHome(home), home.git("rev-parse", "main")
    for skill in (FIRST, SECOND):
        await skills.library.propose(skill, "Draft")
        await skills.verb("approve_skill", name="sand")
        await skills.ran(skill, *["verified"] * (3 if skill is FIRST else 0))
    home.git("rebase", home.git("commit-tree", "-p", start, "-m", "Elsewhere", f"{start}^{{tree}}"))
    assert (await players_get(skills), skills.library.reviewed("sand").skill) == (FIRST, SECOND)


async def test_a_version_that_was_active_on_the_forge_still_serves_after_a_pull(home, tmp_path):
    home.git("clone", "--bare", ".", remote := tmp_path / "remote.git")
    skills = SkillHome(home, SKILLS_REMOTE=str(remote))
    for skill in (FIRST, SECOND):
        await skills.library.propose(skill, "Draft")
        await skills.review_queue.sync()
        home.git("-C", remote, "update-ref", "refs/heads/main", "skill/sand")
        await skills.review_queue.sync()
        await skills.ran(skill, *["verified"] * (3 if skill is FIRST else 0))
    assert (await players_get(skills), skills.library.reviewed("sand").skill) == (FIRST, SECOND)

    await skills.library.propose(FIRST, "Back to the first")
    assert skills.library.waiting("sand").skill == FIRST
    home.git("commit", "--allow-empty", "-m", "A commit of the home's own")
    home.git("pull", "--no-rebase", "--no-edit", remote, "main")
    assert (await players_get(skills), skills.library.reviewed("sand").skill) == (FIRST, SECOND)


async def test_a_version_that_was_reviewed_in_the_home_serves_until_the_forges_is_proven(home, tmp_path):
    home.git("clone", "--bare", ".", remote := tmp_path / "remote.git")
    skills = SkillHome(home, SKILLS_REMOTE=str(remote))
    home.environment["GIT_COMMITTER_DATE"] = "2020-01-01T00:00:00"
    await skills.activate(FIRST)
    await skills.library.propose(SECOND, "Draft")
    await skills.review_queue.sync()
    home.git("-C", remote, "update-ref", "refs/heads/main", "skill/sand")
    await skills.review_queue.sync()
    assert (await players_get(skills), skills.library.reviewed("sand").skill) == (FIRST, SECOND)
    assert (await skills.verb("rollback_skill", name="sand"))["revision"] == FIRST.revision


async def test_a_draft_that_fails_its_checks_says_so_wherever_it_is_decided(home):
    skills = SkillHome(home)
    await skills.library.propose(
        Skill.read("sand", {**FIRST.files, "skill.py": drafts.SAND_CODE.replace("dig(", "digg(")}), "Draft"
    )
    shown = await skills.verb("skill_diff", name="sand")
    assert (shown["needs"], shown["gets"]["players"], "digg" in shown["brief"][0]) == (["mending"], None, True)
    assert "digg" in markdown.body(case_for(skills.library, skills.library.newest("sand"), EVERYONE), {}, {}, "")[:400]


async def test_an_edit_that_was_not_submitted_is_not_taken_for_approved(home):
    await SkillHome(home).commit(FIRST)
    home.write("skills/sand/skill.py", SECOND.files["skill.py"])
    said = (await home.cli("skills", "approve", "sand")).out
    assert ["nothing was merged" in said, "skills submit sand" in said, "Merged" in said] == [True, True, False]


async def test_an_approval_is_for_the_draft_that_was_shown(home):
    skills = SkillHome(home)
    await skills.library.propose(FIRST, "Draft")
    assert f"Version {FIRST.revision}" in (await home.cli("skills", "diff", "sand")).out
    await skills.library.propose(SECOND, "Draft again")
    for words in ((), ("--version", FIRST.revision[:8])):
        refused = await home.cli("skills", "approve", "sand", *words)
        assert (refused.status, "changed since you saw it" in refused.err) == (1, True)
    assert not (home.root / "skills/sand").exists()
    assert (await home.cli("skills", "approve", "sand", "--version", SECOND.revision)).status == 0

    await skills.library.propose(THIRD, "Draft once more")
    for command in ("show", "approve"):
        assert (await home.cli("skills", command, "sand")).status == 0
    assert (home.root / "skills/sand/skill.py").read_text() == THIRD.files["skill.py"]


async def test_what_was_decided_elsewhere_or_read_by_an_agent_is_still_what_was_shown(home):
    skills = SkillHome(home)
    perform = Operator(skills.bot, running=False).perform
    await skills.library.propose(FIRST, "Draft")
    await skills.verb("skill_diff", name="sand")
    await perform("use_tool", {"name": "mc_skill_diff", "args": {"name": "sand"}}, Actor("mcp"))
    await perform("reject_skill", {"name": "sand"}, Actor("telegram"))
    await skills.library.propose(SECOND, "Draft again")
    with pytest.raises(CrofterError, match="changed since you saw it"):
        await skills.verb("approve_skill", name="sand")
    answer = await perform("use_tool", {"name": "mc_approve_skill", "args": {"name": "sand"}}, Actor("mcp"))
    assert "changed since you saw it" in answer["content"][0]["text"]


@pytest.mark.parametrize("merge", ["approve", "squash"])
async def test_an_edit_back_to_an_earlier_version_is_a_candidate_and_merges(home, merge):
    skills = SkillHome(home)
    await skills.library.propose(FIRST, "Draft")
    if merge == "approve":
        await skills.verb("approve_skill", name="sand")
    else:
        home.git("merge", "--squash", "skill/sand")
        home.git("commit", "-m", "Add sand")
    await skills.commit(SECOND)
    home.write("skills/sand/skill.py", FIRST.files["skill.py"])
    submitted = await skills.verb("submit_skill", name="sand")
    assert (submitted["reviewed"], submitted["revision"]) == (False, FIRST.revision)
    assert (await skills.verb("approve_skill", name="sand"))["reviewed"]
    assert (home.root / "skills/sand/skill.py").read_text() == FIRST.files["skill.py"]


async def test_a_committed_link_loads_or_is_named_as_the_fault(home, tmp_path):
    skills, folder = SkillHome(home), home.root / "skills"
    home.write("shelf/SKILL.md", sand("outside").files["SKILL.md"])
    home.write("skills/inside/README.md", sand("inside").files["SKILL.md"])
    (folder / "inside/SKILL.md").symlink_to("README.md")
    (folder / "outside").mkdir()
    (folder / "outside/SKILL.md").symlink_to("../../shelf/SKILL.md")
    (folder / "folder").symlink_to(tmp_path)
    await skills.commit()
    assert {each["name"]: each["problem"] for each in await skills.verb("skills")} == {
        "inside": None,
        "outside": "SKILL.md is a link to something outside its folder; commit a copy of the file instead.",
        "folder": "The folder is a link, so git does not hold its files; commit a copy of them instead.",
    }


async def test_an_odd_folder_or_a_link_in_place_of_all_skills_is_named(home):
    skills = SkillHome(home)
    home.git("config", "core.quotePath", "false")
    await skills.commit(Skill.read("копать", FIRST.files))
    assert ["not a skill name" in each["problem"] for each in await skills.verb("skills")] == [True]
    home.git("mv", "skills", "shelf")
    (home.root / "skills").symlink_to("shelf")
    await skills.commit()
    assert [(each["name"], "is a link" in each["problem"]) for each in await skills.verb("skills")] == [
        ("skills", True)
    ]


async def test_a_private_skill_is_not_lost_to_a_public_one_of_its_name(home):
    skills, mine = SkillHome(home), sand("tree-farming")
    await skills.library.propose(mine, "Draft", Audience.of("whisper", "Alex"))
    assert "tree-farming" not in [each["name"] for each in await skills.verb("update_skills")]
    with pytest.raises(CrofterError, match="A private skill is called"):
        await skills.library.propose(sand("tree-farming", radius=8), "Draft")
    assert skills.library.newest("tree-farming").skill == mine


async def test_forgetting_who_whispered_a_skill_leaves_the_published_one_as_it_stands(home):
    skills = SkillHome(home)
    await skills.library.propose(FIRST, "Draft", Audience.of("whisper", "Alex"))
    for file, text in SECOND.files.items():
        home.write(f"skills/sand/{file}", text)
    for verb in ("submit_skill", "approve_skill", "retire_skill"):
        await skills.verb(verb, name="sand")
    await skills.ran(SECOND, *["verified"] * 3)
    await skills.verb("forget", id="Alex")
    after = await SkillHome(home).verb("skill", name="sand")
    assert (after["status"], after["verified_runs"], list(home.root.glob("state/**/private/*"))) == ("retired", 3, [])


async def test_a_group_hears_of_a_public_skills_demotion(home):
    skills = SkillHome(home)
    await skills.activate(FIRST)
    await skills.ran(FIRST, *["fault"] * 3)
    assert "Demoted" in await skills.bot.diary.summary(skills.bot.gate.services.clock.now().date(), only_public=True)


async def test_the_status_says_where_the_runs_were_earned(home):
    await SkillHome(home).activate(FIRST)
    here = await home.cli("skills", "show", "sand", MC_HOST="play.example.org")
    elsewhere = await home.cli("skills", "show", "sand", MC_HOST="other.example.org")
    assert "3 were earned on play.example.org, and none here" in elsewhere.out
    assert "earned" not in here.out


async def test_history_tells_who_did_what_and_any_merged_version_can_be_brought_back(home):
    skills = SkillHome(home)
    await skills.library.propose(FIRST, "Draft the skill sand")
    await skills.ran(FIRST, "fault", ts="2026-11-30T10:00:00+00:00")
    await skills.ran(FIRST, *["verified"] * 12)
    home.git("merge", "--no-ff", "skill/sand")
    await skills.library.refresh()
    await skills.activate(SECOND)
    await skills.ran(SECOND, *["fault"] * 3)
    await skills.library.propose(THIRD, "Revise the skill sand")

    async def told():
        versions = (await home.cli("skills", "history", "sand", "--json")).json["versions"]
        return [tuple(map(each.get, ("version", "status", "serving", "written_by", "merged_by"))) for each in versions]

    assert await told() == [
        (THIRD.revision, "candidate", False, "Crofter", ""),
        (SECOND.revision, "demoted", False, "Owner", "Owner"),
        (FIRST.revision, "superseded", True, "Crofter", "Owner"),
    ]
    plain = (await home.cli("skills", "history", "sand")).out
    assert ["2026-11-30 10:00" in plain, "2 earlier runs are left out" in plain] == [True, True]
    # The repair is the newest version, and what it fixes is not hidden behind it.
    shown = (await home.cli("skills", "show", "sand")).out
    assert [SECOND.revision in shown, "demoted" in shown, "it was fault" in shown] == [True] * 3

    await skills.verb("approve_skill", name="sand", digest=THIRD.revision)
    assert (await told())[0] == (THIRD.revision, "candidate", False, "Crofter", "operator (cli)")
    assert FIRST.revision in (await home.cli("skills", "rollback", "sand", "--to", FIRST.revision[:6])).out
    assert [row[1] for row in await told()] == ["active", "undone", "undone"]
    assert (await home.cli("skills", "rollback", "sand", "--to", THIRD.revision)).status == 0
    assert await players_get(SkillHome(home)) == THIRD

    home.git("rm", "-r", "skills/sand")
    home.git("commit", "-m", "Remove sand")
    assert [row[1] for row in await told()] == ["undone"] * 3


async def test_a_private_skill_keeps_its_earlier_versions_out_of_git(home):
    skills, audience = SkillHome(home), Audience.of("whisper", "Alex")
    for skill in (FIRST, SECOND):
        await skills.library.propose(skill, "Draft", audience)
        await skills.verb("approve_skill", name="sand")
        await skills.ran(skill, *["verified"] * (3 if skill is FIRST else 0))
    assert await players_get(skills) == FIRST
    assert (await skills.verb("rollback_skill", name="sand"))["revision"] == FIRST.revision
    history = await skills.verb("skill_history", name="sand")
    assert [each["status"] for each in history["versions"]] == ["active", "undone"]
    assert "sand" not in home.git("log", "--all", "--stat")


async def test_a_new_draft_runs_at_the_operators_rank_only_by_its_name(home):
    skills = SkillHome(home)
    await skills.library.propose(FIRST, "Draft")
    for surface in ("telegram", "chat"):
        with pytest.raises(Ended, match="try it by name"):
            skills.library.runnable("sand", replace(OPERATOR, surface=surface, named=""))
        assert skills.library.runnable("sand", replace(OPERATOR, surface=surface)).skill == FIRST


@pytest.mark.world(speed=8)
async def test_the_owners_plain_request_runs_the_reviewed_version(world, model, bot):
    await world.fill((4, 63, -2), (6, 63, 2), "sand")
    await world.fill((-6, 63, -2), (-4, 63, 2), "clay")
    bot.commit_skill("sand", drafts.SAND_CODE, drafts.SAND_CONTRACT)
    bot.git("switch", "-c", "skill/sand")
    bot.commit_skill("sand", drafts.SAND_CODE.replace("sand", "clay"), drafts.SAND_CONTRACT.replace("dig", "dig, give"))
    bot.git("switch", "main")
    await bot.verb("skills")

    model.on("dig me some sand", calls("do", name="sand"))
    (job,) = (await bot.verb("ask", text="dig me some sand"))["jobs"]
    await bot.verb("await_job", id=job["job"])
    await bot.verb("try_skill", name="sand")
    assert [change.before for change in await world.changes(by=NAME)] == ["sand", "clay"]


@pytest.mark.world(speed=8)
async def test_chat_does_not_wait_for_the_library(world, model, home, tmp_path):
    # Git waits here, as it does over thousands of commits, for as long as the test likes.
    (held := tmp_path / "held").touch()
    (slow := tmp_path / "bin/git").parent.mkdir()
    waits = f'case "$*" in *ls-tree*) while [ -e {held} ]; do sleep 0.1; done;; esac'
    slow.write_text(f'#!/bin/sh\n{waits}\nexec {shutil.which("git")} "$@"\n')
    slow.chmod(0o755)
    home.commit_skill("sand", drafts.SAND_CODE, drafts.SAND_CONTRACT)
    home.use_world(world)
    home.use_model(model)
    model.on("hello", "Hello, Alex.")
    try:
        await home.start(PATH=f"{slow.parent}:{home.environment['PATH']}")
        listing = asyncio.create_task(home.verb("skills"))
        alex = await world.add_player("Alex", at=(-4, 64, 0))
        await alex.say(f"{NAME}, hello")
        await alex.hears("Hello, Alex", sender=NAME)
        assert not listing.done()
    finally:
        held.unlink()
    assert [each["name"] for each in await listing] == ["sand"]


async def test_a_long_line_of_code_stays_whole_in_a_pipe(home):
    await SkillHome(home).commit(FIRST)
    line = "# " + "a long remark " * 12 + "ends here"
    home.write("skills/sand/skill.py", f"{FIRST.files['skill.py']}{line}\n")
    await SkillHome(home).verb("submit_skill", name="sand")
    assert f"+{line}" in (await home.cli("skills", "diff", "sand", COLUMNS="80")).out.splitlines()
    assert line in (await home.cli("skills", "show", "sand", COLUMNS="80")).out.splitlines()


async def test_an_approval_says_that_it_merged_although_runs_are_lacking(home):
    await SkillHome(home).commit(FIRST)
    home.write("skills/sand/skill.py", SECOND.files["skill.py"])
    draft = await SkillHome(home).verb("submit_skill", name="sand")
    merged, standing, *_ = (await home.cli("skills", "approve", "sand")).out.splitlines()
    assert (merged, standing.startswith("sand: candidate")) == (f"Merged version {draft['revision']}.", True)
