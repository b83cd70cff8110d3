"""Git is killed with the bot, as when a container stops, at each step of a commit or a merge in the home."""

import asyncio
import os
import subprocess
import sys

import pytest

from crofter.learning.versions import git_guard
from tests.learning.skill_home import SkillHome, sand

MERGE = "repository.merge(home, 'sand')"
COMMIT = "asyncio.run(assemble(home, Settings()).library.propose(sand(), 'Draft sand'))"
IMPORTS = {
    MERGE: "from crofter.learning.versions import repository",
    COMMIT: "import asyncio; from crofter.core.settings import Settings; "
    "from tests.learning.skill_home import assemble, sand",
}


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr(git_guard, "GRACE_SECONDS", 0)


async def killed(home, work, at):
    """`at` is a stage of moving a branch, or the file that git is about to check out."""
    hook, attributes = home.root / ".git/hooks/reference-transaction", home.root / ".git/info/attributes"
    # The process is the head of its own group, which is all that `kill 0` reaches.
    home.write(hook, f'#!/bin/sh\n[ "$1" = {at} ] && grep -q refs/heads/ && kill -9 0\nexit 0\n')
    hook.chmod(0o755)
    home.write(attributes, f"{at} filter=fatal\n")
    home.git("config", "filter.fatal.smudge", "kill -9 0")
    program = f"import sys, pathlib; from crofter.core.home import Home; {IMPORTS[work]}\n"
    program += f"home = Home(pathlib.Path(sys.argv[1])); {work}"
    command, options = [sys.executable, "-c", program, home.root], {"env": home.environment, "start_new_session": True}
    assert (await asyncio.to_thread(subprocess.run, command, **options)).returncode == -9
    hook.unlink()
    attributes.unlink()


def locks(home):
    return [path.name for path in (home.root / ".git").rglob("*.lock")]


@pytest.mark.parametrize("at", ["prepared", "committed"])
async def test_a_draft_is_committed_once(home, at):
    await killed(home, COMMIT, at)
    assert locks(home) == ["sand.lock"] * (at == "prepared")
    await SkillHome(home).review_queue.poll()
    assert (home.git("log", "--format=%s", "main..skill/sand"), locks(home)) == ("Draft sand", [])
    assert not [*home.root.glob("state/_skills/unsent/*")]


@pytest.mark.parametrize("at", ["skill.py", "prepared"])
async def test_half_a_merge_is_taken_back_and_can_be_asked_for_again(home, at):
    skills = SkillHome(home)
    await skills.commit(sand(radius=8, description="The first."))
    await skills.library.propose(sand(), "Draft sand")
    home.write("rules.yaml", "# The operator's own edit\n")
    await killed(home, MERGE, at)
    assert locks(home) and "skills/sand" in home.git("status", "--porcelain")

    await SkillHome(home).review_queue.poll()
    assert (home.git("status", "--porcelain"), locks(home)) == ("M rules.yaml", [])
    await SkillHome(home).verb("approve_skill", name="sand")
    assert (home.root / "skills/sand/skill.py").read_text() == sand().files["skill.py"]


async def test_the_operators_later_lock_and_edit_are_left_alone(home):
    await SkillHome(home).library.propose(sand(), "Draft sand")
    await killed(home, MERGE, "prepared")
    home.write("skills/sand/skill.py", "# Mine\n")
    home.write(theirs := home.root / ".git/config.lock", "")
    os.utime(theirs, (later := theirs.stat().st_mtime + 60, later))
    await SkillHome(home).review_queue.poll()
    assert locks(home) == ["config.lock"]
    assert {path.name: path.read_text() for path in home.root.glob("skills/sand/*")} == {"skill.py": "# Mine\n"}
