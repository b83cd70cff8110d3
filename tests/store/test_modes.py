"""State can be read by its owner alone, whatever the umask. Skills and their repository keep the usual modes."""

import os
import stat

import pytest

from tests.body.servers import free_port
from tests.learning.skill_home import SkillHome, sand
from tests.support.scene import eventually


def open_to_others(folder):
    return [str(path) for path in (folder, *folder.rglob("*")) if path.lstat().st_mode & 0o077]


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.cold
async def test_an_older_home_is_tightened_and_all_that_the_bot_and_its_world_write_is_private(home, tmp_path):
    state = home.root / "state"
    home.write("state/old.example.org/journal/2026-01-01.jsonl", "")
    (elsewhere := tmp_path / "elsewhere").write_text("")
    state.chmod(0o755)
    (link := state / "link").symlink_to(elsewhere)
    await home.start(MC_PORT=free_port())
    await eventually(lambda: open_to_others(state), lambda found: found == [str(link)])
    link.unlink()
    await home.verb("ask", text="!remember text=vault")
    await home.verb("map")
    await home.stop()
    await home.cli("memory", "search", "vault")
    written = {path.name for path in state.rglob("*")}
    assert written >= {"notes.index", "turns", "diary", "pictures", "world", "running.lock"}
    assert open_to_others(state) == []
    assert stat.S_IMODE(elsewhere.stat().st_mode) == 0o644


async def test_the_bots_own_repositories_are_private_and_the_homes_is_not(home, tmp_path):
    home.git("init", "--bare", tmp_path / "forge.git")
    skills = SkillHome(home, SKILLS_REMOTE=str(tmp_path / "forge.git"))
    await skills.library.propose(sand(), "Draft")
    await skills.verb("approve_skill", name="sand")
    assert {"clone.git", "remote.git"} <= {path.name for path in (home.root / "state/_skills").iterdir()}
    assert open_to_others(home.root / "state") == []
    shared = [path for top in ("skills", ".git/objects", ".git/refs") for path in (home.root / top).rglob("*")]
    assert home.root / "skills/sand/skill.py" in shared
    assert [path for path in shared if not path.stat().st_mode & stat.S_IROTH] == []
