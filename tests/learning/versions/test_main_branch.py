"""Nothing counts as review but reaching the main branch, whatever it is called."""

import pytest

from crofter.core.errors import CrofterError
from crofter.learning.versions import repository
from tests.learning.skill_home import SkillHome, sand
from tests.support import drafts
from tests.support.home import BotHome


def main_of(home):
    with repository.opened(home.root, "look") as repo:
        ref, commit = repository.main_ref(repo), repository.main_commit(repo)
    assert commit == home.git("rev-parse", ref)
    return ref.removeprefix("refs/heads/")


def as_an_earlier_release_left_it(home, branch):
    home.git("config", "--remove-section", "crofter")
    home.git("config", "--remove-section", "branch.main")
    home.git("branch", "-m", branch)


@pytest.mark.parametrize("branch", ["trunk", "live/bot"])
async def test_no_checkout_and_no_later_branch_is_review(tmp_path, branch, subtests):
    home = BotHome(tmp_path)
    home.root.mkdir()
    home.git("init", "-b", branch)
    home.git("commit", "--allow-empty", "-m", "Begin")
    home.git("branch", "other")
    skills = SkillHome(home.found())
    await skills.library.propose(sand(), "Draft")
    for case, switch in {
        "new main": ["-c", "main", "skill/sand"],
        "detached": ["--detach"],
        "the skill's branch": ["skill/sand"],
        "older branch": ["-C", "other"],
    }.items():
        with subtests.test(case):
            home.git("switch", *switch)
            assert not (await skills.verb("skill", name="sand", fetch=True))["reviewed"]
            with pytest.raises(CrofterError, match=f"git switch {branch}"):
                await skills.verb("approve_skill", name="sand")
    home.commit_skill("silt", drafts.SAND_CODE, drafts.SAND_CONTRACT)
    home.git("switch", branch)
    assert (await skills.verb("approve_skill", name="sand"))["reviewed"]
    assert [skill["name"] for skill in await skills.verb("skills", fetch=True)] == ["sand"]


def test_a_rename_is_followed_and_a_copy_is_not(home):
    home.git("branch", "-c", "main", "experiment")
    assert main_of(home) == "main"
    home.git("branch", "-D", "experiment")
    home.git("switch", "-c", "master")
    home.git("branch", "-m", "main", "live")
    assert main_of(home) == "live"
    home.git("switch", "-c", "main")
    assert main_of(home) == "live"
    home.git("branch", "-D", "live")
    with pytest.raises(CrofterError, match=r"was live.*git config crofter\.mainBranch NAME"):
        main_of(home)
    home.git("config", "crofter.mainBranch", "master")
    assert main_of(home) == "master"


@pytest.mark.parametrize(
    ("first", "others", "expected"),
    [
        ("master", ["develop"], "master"),
        ("develop", ["idea"], "develop"),
        ("live", ["skill/sand"], "live"),
        ("live", ["idea"], None),
        ("skill/sand", [], None),
    ],
)
def test_a_home_that_has_noted_no_branch(home, first, others, expected):
    as_an_earlier_release_left_it(home, first)
    for other in others:
        home.git("switch", "-c", other)
    if expected:
        assert main_of(home) == expected
    else:
        with pytest.raises(CrofterError, match="cannot tell which"):
            main_of(home)


def test_a_clone_takes_its_origins_default_branch(home, tmp_path):
    as_an_earlier_release_left_it(home, "live")
    home.git("branch", "idea")
    (tmp_path / "clone").mkdir()
    clone = BotHome(tmp_path / "clone")
    home.git("clone", "--branch", "idea", ".", clone.root)
    with pytest.raises(CrofterError, match="cannot tell which"):
        main_of(clone)
    clone.git("branch", "live", "origin/live")
    assert main_of(clone) == "live"
