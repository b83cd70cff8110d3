"""Whatever goes wrong in git, nothing is lost and none of the operator's files is disturbed."""

import asyncio
import os
import sys

import pytest

from crofter.core.errors import CrofterError, UsageError
from crofter.core.tasks import first_of
from crofter.learning.files.skill import Skill
from crofter.learning.review.address import parse_address
from crofter.learning.review.upkeep import Upkeep
from tests.learning.skill_home import PLAYER, SkillHome, sand
from tests.support.home import CHECKOUT, BotHome
from tests.support.scene import eventually


def checkout(home):
    files = {path: path.read_bytes() for path in home.root.rglob("*") if path.is_file()}
    ours = {path: text for path, text in files.items() if not {"state", ".git"} & set(path.parts)}
    return ours, home.git("rev-parse", "HEAD"), home.git("status", "--porcelain"), home.git("diff", "--cached")


@pytest.fixture
def dirty(home):
    home.write("prompts/persona.md", "staged\n")
    home.git("add", "prompts")
    home.write("rules.yaml", "# unsaved\n")
    home.write("notes.txt", "untracked\n")
    return home


async def test_broken_and_half_written_skills_are_named_and_skipped(home):
    skills, good = SkillHome(home), sand()
    await skills.activate(good)
    home.write("skills/half/skill.py", "import bot\n")
    home.write("skills/Odd name\n/SKILL.md", "---\n")
    home.write("skills/huge/SKILL.md", "x" * 300_000)
    home.write("skills/binary/skill.py", "")
    (home.root / "skills/binary/SKILL.md").write_bytes(b"\xff\x00\x80")
    await skills.commit(sand("fine"), Skill.read("sand", {**good.files, "skill.py": "async def run(:"}))

    upkeep = Upkeep(skills.library, skills.review_queue, skills.bot.learner.revise, skills.bot.gate.services)
    told = await first_of(upkeep.run(), eventually(skills.told, lambda told: len(told) == 5))
    assert [text.split()[2] for text in told] == ["Odd", "binary", "half", "huge", "sand"]
    assert sorted(entry.skill.name for entry in skills.library.search("sand half huge binary", 9)) == ["fine", "sand"]
    assert skills.library.runnable("sand", PLAYER).skill == good
    with pytest.raises(UsageError, match="not a skill name"):
        await skills.library.propose(Skill.read("../rules", good.files), "Escape")


async def test_a_dirty_checkout_is_left_as_it_is(dirty):
    skills, skill = SkillHome(dirty), sand()
    dirty.write("skills/sand/skill.py", "# the operator's own start\n")
    before = checkout(dirty)
    await skills.library.propose(skill, "Draft")
    await skills.ran(skill, "verified")
    with pytest.raises(CrofterError, match="would be overwritten"):
        await skills.verb("approve_skill", name="sand")
    assert checkout(dirty) == before

    (dirty.root / "skills/sand/skill.py").unlink()
    assert (await skills.verb("approve_skill", name="sand"))["reviewed"]
    assert dirty.git("status", "--porcelain").splitlines() == ["M  prompts/persona.md", " M rules.yaml", "?? notes.txt"]


async def test_a_dollar_in_the_path_of_a_home_is_no_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("BOT", "other")
    (tmp_path / "$BOT").mkdir()
    skills = SkillHome(BotHome(tmp_path / "$BOT").found())
    await skills.library.propose(sand(), "Draft")
    assert (await skills.verb("approve_skill", name="sand"))["reviewed"]
    assert (tmp_path / "$BOT/home/skills/sand/skill.py").exists()


async def test_a_conflict_changes_nothing_and_a_new_draft_settles_it(home):
    skills = SkillHome(home)
    await skills.library.propose(sand(), "Draft")
    await skills.commit(sand(radius=8))
    before = checkout(home)
    with pytest.raises(CrofterError, match="conflict"):
        await skills.verb("approve_skill", name="sand")
    assert checkout(home) == before
    await skills.library.propose(sand(radius=4), "Draft again")
    assert (await skills.verb("approve_skill", name="sand"))["digest"] == sand(radius=4).digest


async def test_a_draft_outlasts_a_rejected_push_and_a_branch_cannot_smuggle_other_files(home):
    skills = SkillHome(home)
    await skills.library.propose(sand(), "Draft")
    home.git("switch", "skill/sand")
    home.write("rules.yaml", "may_give: ['*']\n")
    home.git("commit", "-am", "Loosen the rules")
    before = checkout(home)
    with pytest.raises(CrofterError, match="The draft is kept"):
        await skills.library.propose(sand(radius=8), "Draft again")
    for _ in range(2):
        await skills.review_queue.poll()
    assert (checkout(home), len(skills.told())) == (before, 1)

    home.git("switch", "main")
    assert (await skills.verb("skill", name="sand", fetch=True))["digest"] == sand(radius=8).digest
    with pytest.raises(CrofterError, match=r"also changes rules\.yaml"):
        await skills.verb("approve_skill", name="sand")


CRASH = """
import asyncio, os, sys, types, pathlib
from crofter.learning.versions import repository
from tests.learning.skill_home import SkillHome, sand
repository._commit_index = lambda *_: os.kill(os.getpid(), 9)
asyncio.run(SkillHome(types.SimpleNamespace(root=pathlib.Path(sys.argv[1]))).library.propose(sand(), "Draft"))
"""


async def test_a_crash_in_mid_commit_loses_nothing(dirty, tmp_path):
    before = checkout(dirty)
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    crashing = await asyncio.create_subprocess_exec(
        sys.executable, "-c", CRASH, dirty.root, cwd=CHECKOUT, env=environment
    )
    assert (await crashing.wait(), dirty.git("branch", "--list", "skill/*")) == (-9, "")
    # What a power cut may leave besides.
    clone = dirty.root / "state/_skills/clone.git"
    (clone / "refs/home/main.lock").touch()
    for stored in clone.glob("objects/*/*"):
        stored.unlink()
        stored.touch()

    skills = SkillHome(dirty)
    await skills.review_queue.poll()
    assert (skills.library.waiting("sand").skill, checkout(dirty)) == (sand(), before)
    dirty.git("fsck", "--strict")


async def test_a_remote_gets_only_the_skill_and_origin_gets_nothing_unasked(home, tmp_path):
    remote = tmp_path / "remote.git"
    home.git("init", "--bare", remote)
    home.git("remote", "add", "origin", remote)
    home.write("rules.yaml", "# where the diamonds are\n")
    home.git("commit", "-am", "Private")
    unset = SkillHome(home)
    await unset.library.propose(sand(), "Draft")
    await unset.review_queue.poll()
    assert home.git("ls-remote", "origin") == ""

    skills, hook = SkillHome(home, SKILLS_REMOTE="origin"), remote / "hooks/update"
    hook.write_text('#!/bin/sh\n[ "$1" != refs/heads/skill/sand ] || { echo no sand here; exit 1; }\n')
    hook.chmod(0o755)
    await skills.library.propose(sand("silt"), "Draft")
    assert "no sand here" in (await skills.verb("skill", name="sand", fetch=True))["warnings"][0]
    assert home.git("-C", remote, "branch", "--list", "skill/*") == "skill/silt"
    hook.unlink()
    assert (await skills.verb("skill", name="sand", fetch=True))["warnings"] == []
    assert "Private" not in home.git("-C", remote, "log", "--all")

    home.git("-C", remote, "update-ref", "refs/heads/main", "skill/sand")
    assert (await skills.verb("skill", name="sand", fetch=True))["reviewed"]
    home.git("pull", "--no-rebase", "--no-edit", "origin", "main")
    home.git("rm", "-r", "skills/sand")
    home.git("commit", "-m", "Remove sand")
    assert [each["name"] for each in await skills.verb("skills", fetch=True)] == ["silt"]


@pytest.mark.parametrize(
    ("remote", "api", "expected", "is_github"),
    [
        ("https://github.com/o/r.git", None, "https://api.github.com/repos/o/r", True),
        ("git@github.com:o/r.git", None, "https://api.github.com/repos/o/r", True),
        (
            "https://git.example.org/o/r",
            "https://git.example.org/api/v3/",
            "https://git.example.org/api/v3/repos/o/r",
            1,
        ),
        ("http://me:pw@example.org:3000/git/o/r/", None, "http://example.org:3000/git/api/v1/repos/o/r", False),
        ("ssh://git@example.org:2222/o/r.git", None, "https://example.org/api/v1/repos/o/r", False),
    ],
)
def test_the_forge_is_found_from_the_address(remote, api, expected, is_github):
    address = parse_address(remote, "", api)
    assert (address.api, address.is_github, "pw" in address.url) == (expected, is_github, False)


@pytest.mark.parametrize(
    "remote", ["https://example.org", "https://example.org/r", "ftp://example.org/o/r", "http://["]
)
def test_an_address_without_a_repository_is_refused(remote):
    with pytest.raises(UsageError, match="SKILLS_REMOTE"):
        parse_address(remote, "", None)
