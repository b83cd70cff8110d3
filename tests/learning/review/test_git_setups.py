"""The commands work with git as people have it set up, and from several terminals at once."""

import asyncio
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from crofter.core.home import Home
from crofter.doctor.forge import check_forge
from crofter.doctor.machine import check_home
from crofter.operator.http.api import serve_api
from crofter.operator.service import Operator
from tests.learning.skill_home import SkillHome, sand
from tests.support.home import BotHome
from tests.support.scene import eventually, lacks

OPINIONS = """
[user]
    useConfigOnly = true
[init]
    defaultBranch = trunk
    templateDir = {user}/template
[core]
    autocrlf = true
    safecrlf = true
    quotePath = false
    splitIndex = true
    hooksPath = {user}/template/hooks
    excludesFile = {user}/ignored
[color]
    ui = always
    diff = always
[commit]
    gpgSign = true
[gpg]
    program = false
[log]
    showSignature = true
    showRoot = false
    follow = true
[i18n]
    logOutputEncoding = UTF-16
[status]
    showUntrackedFiles = no
    branch = true
[merge]
    verifySignatures = true
    ff = false
[branch "main"]
    mergeOptions = --squash
[push]
    gpgSign = true
    pushOption = ci.skip
[fetch]
    prune = true
    pruneTags = true
[transfer]
    fsckObjects = true
[protocol]
    version = 0
[protocol "file"]
    allow = never
[safe]
    bareRepository = explicit
"""
NEW_FORMATS = "[init]\ndefaultRefFormat = reftable\ndefaultObjectFormat = sha256\n"


def recent_git():
    """The folder of a git that takes its formats from the config. Gitea's package brings one."""
    gitea = shutil.which("gitea")
    for program in (shutil.which("git"), gitea and shutil.which("git", path=Path(gitea).resolve().parent)):
        said = subprocess.check_output([program, "--version"], text=True) if program else ""
        if tuple(map(int, re.findall(r"\d+", said)[:2])) >= (2, 47):
            return Path(program).parent
    return lacks("git 2.47 or later")


def write(home, skill):
    for file, text in skill.files.items():
        home.write(f"skills/{skill.name}/{file}", text)


@pytest.mark.parametrize("formats", ["", NEW_FORMATS], ids=["usual formats", "reftable and sha256"])
async def test_a_skills_life_under_any_global_config(tmp_path, monkeypatch, formats):
    home, user, remote = BotHome(tmp_path), tmp_path / "user", tmp_path / "remote.git"
    if formats:
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/git").symlink_to(recent_git() / "git")
        home.environment["PATH"] = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
    home.write(user / ".gitconfig", OPINIONS.format(user=user) + formats)
    home.write(user / "ignored", "*.yaml\n*.py\n*.md\n")
    for hook in ("pre-commit", "prepare-commit-msg", "pre-push", "post-checkout"):
        home.write(path := user / "template/hooks" / hook, "#!/bin/sh\nexit 1\n")
        path.chmod(0o755)
    for name in ("HOME", "PATH"):
        monkeypatch.setenv(name, home.environment[name])

    made = await home.cli("init", home.root, "--yes")
    assert made.status == 0, made.err
    assert home.git("rev-parse", "--show-object-format") == ("sha256" if formats else "sha1")
    assert (home.root / ".git/reftable").exists() == bool(formats)
    home.git("init", "--bare", remote)
    skills = SkillHome(home, SKILLS_REMOTE=str(remote))
    first, second = sand(), sand(radius=8)
    for skill in (first, second):
        write(home, skill)
        checked = await skills.verb("check_skill", name="sand")
        assert (checked["ok"], checked["committed"]) == (True, False)
        assert (await skills.verb("submit_skill", name="sand"))["warnings"] == []
        approved = await skills.verb("approve_skill", name="sand")
        assert (approved["digest"], approved["reviewed"], approved["warnings"]) == (skill.digest, True, [])
    back = await skills.verb("rollback_skill", name="sand")
    assert (back["digest"], back["warnings"]) == (first.digest, [])
    assert (home.root / "skills/sand/skill.py").read_text() == first.files["skill.py"]
    assert home.git("status", "--porcelain", "--no-branch", "-uall") == ""

    await skills.library.propose(sand("silt"), "Draft")
    assert (await skills.verb("skill", name="silt", fetch=True))["warnings"] == []
    home.git(f"--git-dir={remote}", "update-ref", "refs/heads/main", "skill/silt")
    assert (await skills.verb("skill", name="silt", fetch=True))["reviewed"]

    assert check_home(Home(home.root), has_git=True).detail.endswith("on the branch main")
    assert "Git reaches" in (await check_forge(Home(home.root), skills.bot.gate.services.settings)).detail


@pytest.mark.parametrize("is_empty", [True, False])
async def test_a_remote_with_other_hashes_is_named_as_the_fault(home, tmp_path, is_empty):
    home.git("init", "--object-format=sha256", "-b", "main", remote := tmp_path / "remote")
    if not is_empty:
        home.git("-C", remote, "commit", "--allow-empty", "-m", "Begin")
    skills = SkillHome(home, SKILLS_REMOTE=str(remote))
    await skills.library.propose(sand(), "Draft")
    assert "the home's object format" in (await skills.verb("skill", name="sand", fetch=True))["warnings"][0]


async def test_three_approvals_at_once_all_merge(home):
    names = ["clay", "sand", "silt"]
    for name in names:
        await SkillHome(home).library.propose(sand(name), "Draft")
    done = await asyncio.gather(*(home.cli("skills", "approve", name) for name in names))
    assert [each.status for each in done] == [0] * 3, done
    assert sorted(path.parent.name for path in home.root.glob("skills/*/skill.py")) == names
    assert (home.git("status", "--porcelain"), home.git("branch", "--no-merged")) == ("", "")


async def test_a_command_in_a_copy_does_not_steer_the_original(home, tmp_path):
    skills = SkillHome(home)
    await skills.library.propose(sand(), "Draft")
    (tmp_path / "copy").mkdir()
    copy = BotHome(tmp_path / "copy")
    async with serve_api(Operator(skills.bot, running=True)):
        shutil.copytree(home.root, copy.root)
        assert "is not running" in (await copy.cli("jobs")).err
        assert (await copy.cli("skills", "approve", "sand")).status == 0
        (tmp_path / "link").symlink_to(home.root)
        assert (await copy.cli("jobs", "--home", tmp_path / "link")).status == 0
    assert [(each.root / "skills/sand").exists() for each in (home, copy)] == [False, True]


async def test_git_pull_brings_what_was_merged_on_the_forge(home, gitea):
    home.git("branch", "-m", "trunk")
    forge = gitea.repository("pulled")
    url = forge.settings["SKILLS_REMOTE"]
    skills = SkillHome(home, SKILLS_REMOTE=url.replace("://", f"://me:{gitea.token}@"))
    await skills.library.propose(sand(), "Draft")
    await skills.review_queue.poll()
    home.write("rules.yaml", "# The owner's own\n")
    home.git("commit", "-am", "Change the rules")
    await eventually(lambda: forge.merges(1, "squash"))
    home.git("pull")
    assert (home.root / "skills/sand/skill.py").read_text() == sand().files["skill.py"]
    assert (home.git("remote", "get-url", "crofter"), forge.pull(1)["base"]["ref"]) == (url, "trunk")
    holders = [path for path in home.root.rglob("*") if path.is_file() and gitea.token.encode() in path.read_bytes()]
    assert holders == []


async def test_the_owners_remotes_stay_and_the_bots_follows_the_setting(home, tmp_path):
    async def meet(name):
        home.git("init", "-b", "main", remote := tmp_path / name)
        home.git("-C", remote, "commit", "--allow-empty", "-m", f"Begin {name} with a history of its own")
        await SkillHome(home, SKILLS_REMOTE=str(remote)).review_queue.poll()
        return [home.git("config", key) for key in ("remote.crofter.url", "branch.main.remote")]

    home.git("remote", "add", "origin", tmp_path / "backup")
    assert await meet("first") == [str(tmp_path / "first"), "crofter"]
    assert home.git("config", "branch.main.pushRemote") == "origin"
    home.git("pull")
    assert "Begin first" in home.git("log")
    home.git("config", "branch.main.remote", "origin")
    assert await meet("second") == [str(tmp_path / "second"), "origin"]
    home.git("remote", "set-url", "crofter", "elsewhere")
    assert await meet("third") == ["elsewhere", "origin"]
