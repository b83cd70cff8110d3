"""The workflow that a home runs on pull requests."""

import subprocess
import sys
from pathlib import Path

import yaml

from tests.support import drafts
from tests.support.home import BotHome
from tests.support.scene import need_program

WORKFLOW = ".github/workflows/skills.yml"


def test_it_is_sound_and_fails_on_the_changed_skills_that_are_bad(tmp_path):
    home = BotHome(tmp_path).found()
    assert WORKFLOW in home.git("ls-files")
    subprocess.run([need_program("actionlint"), WORKFLOW], cwd=home.root, check=True)

    home.commit_skill("untouched", "broken", drafts.SAND_CONTRACT)
    base = home.git("rev-parse", "HEAD")
    home.git("switch", "--detach")
    home.commit_skill("idle", "async def run(count: int = 1) -> None:\n    return\n", drafts.SAND_CONTRACT)
    script = yaml.safe_load((home.root / WORKFLOW).read_text())["jobs"]["skills"]["steps"][-1]["run"]
    path = f"{Path(sys.executable).parent}:{home.environment['PATH']}"
    environment = {**home.environment, "PATH": path, "BASE": base}
    command = ["bash", "-eo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=home.root, env=environment, capture_output=True)
    said = (done.stdout + done.stderr).decode()
    assert done.returncode == 1, said
    assert [words in said for words in ("Valid skill", "passes its checks", "gained 0 of 1 sand")] == [True] * 3, said
    assert "untouched" not in said

    environment["BASE"] = home.git("rev-parse", "HEAD")
    home.write("skills/dunes/SKILL.md", "---\nname: dunes\ndescription: Use when: lost\ntags: [a, b]\n---\nWalk.\n")
    home.git("add", "skills")
    home.git("commit", "-m", "Add guidance that another agent wrote")
    done = subprocess.run(command, cwd=home.root, env=environment, capture_output=True, text=True)
    assert (done.returncode, "::warning::Other agents may not read" in done.stdout) == (0, True), done
