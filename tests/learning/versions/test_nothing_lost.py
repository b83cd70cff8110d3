"""No command removes work that it cannot give back, or touches a file outside the home."""

import re

import pytest

from crofter.core.audience import OPERATOR
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.learning.files.skill import Skill, guide_text
from crofter.learning.versions import repository
from crofter.mind.prompt import PromptInput
from crofter.mind.request import Line
from tests.learning.skill_home import PLAYER, SkillHome, sand
from tests.support.home import BotHome


def write(folder, skill):
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in skill.files.items():
        (folder / file).write_text(text)
    return folder


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def shown(home, warning, file=""):
    """What the command in a warning prints."""
    return home.git("show", re.search(r"`git show (\S+)`", warning)[1] + file)


def draft(home, skill):
    return repository.commit(Home(home.root), skill.name, skill.files, "Draft")


def approve(home):
    repository.merge(Home(home.root), "sand")
    assert home.git("status", "--porcelain") == ""
    return contents(home.root / "skills/sand")


def commit(home, message="Edit"):
    home.git("add", "--all")
    home.git("commit", "-m", message)


@pytest.mark.parametrize("before", ["nothing", "a folder", "another link"])
@pytest.mark.parametrize("link", ["sand", "sand/skill.py"])
async def test_a_link_is_submitted_and_what_it_leads_to_stays(home, tmp_path, link, before):
    outside, folder = write(tmp_path / "shelf/sand", sand()).parent, home.root / "skills/sand"
    (outside / "sand/notes.txt").write_text("Mine")
    if before == "a folder":
        write(folder, sand(radius=8))
    elif before == "another link":
        folder.symlink_to(write(outside / "old", sand(radius=8)))
    home.git("add", "--all")
    home.git("commit", "--allow-empty", "-m", "Before")
    if before != "nothing":
        folder.rename(tmp_path / "moved away")
    if link != "sand":
        (write(folder, sand()) / "skill.py").unlink()
    (home.root / "skills" / link).symlink_to(outside / link)
    untouched, skills = contents(outside), SkillHome(home)

    (warning,) = (await skills.verb("submit_skill", name="sand"))["warnings"]
    assert str(outside / link) in warning
    assert home.git("status", "--porcelain") == ""
    assert approve(home).items() >= sand().files.items()
    assert (contents(outside), folder.is_symlink()) == (untouched, False)


async def test_a_linked_skills_folder_is_neither_filled_nor_emptied(tmp_path):
    home, outside = BotHome(tmp_path), write(tmp_path / "shelf/sand", sand()).parent
    home.root.mkdir()
    (outside / "ignored").write_text("*.bak\n")
    for link, target in (("skills", ""), (".gitignore", "ignored"), ("rules.yaml", "gone"), (".env", "gone too")):
        (home.root / link).symlink_to(outside / target)
    untouched = contents(outside)
    home.found(skills=True)
    assert home.git("check-ignore", ".env") == ".env"
    for link in ("rules.yaml", ".env"):
        (home.root / link).unlink()
    assert "skills/ is a link" in (await SkillHome(home).verb("submit_skill", name="sand"))["warnings"][0]
    with pytest.raises(CrofterError, match="could not merge skill/sand, and nothing was changed"):
        repository.merge(Home(home.root), "sand")
    assert contents(outside) == untouched


async def test_a_rejected_version_waits_again_and_the_reviewed_one_is_no_candidate(home):
    skills, folder = SkillHome(home), home.root / "skills/sand"
    await skills.library.propose(sand(), "Draft")
    await skills.verb("reject_skill", name="sand")
    write(folder, sand())
    assert (await skills.verb("submit_skill", name="sand"))["status"] == "candidate"
    await skills.verb("approve_skill", name="sand")
    (folder / "skill.py").write_text(sand().files["skill.py"], newline="\r\n")
    with pytest.raises(CrofterError, match="already holds this very version"):
        await skills.verb("submit_skill", name="sand")


async def test_a_dangling_link_is_named(home):
    (home.root / "skills/sand").symlink_to("nowhere")
    with pytest.raises(CrofterError, match="skills/sand is a link to nowhere"):
        await SkillHome(home).verb("submit_skill", name="sand")


async def test_submit_keeps_other_files_a_staged_version_and_the_candidate_it_replaces(home):
    skills, folder = SkillHome(home), home.root / "skills/sand"
    await skills.library.propose(sand(radius=2), "Draft")
    others = {"scene.yaml": "a scene", "references/dunes.md": "dunes", "ignored.log": "a log"}
    write(folder, sand(radius=4))
    home.write(".git/info/exclude", "*.log\n")
    for file, text in others.items():
        home.write(folder / file, text)
    home.git("add", "skills/sand/skill.py", "skills/sand/scene.yaml")
    write(folder, sand())

    replaced, staged, left = (await skills.verb("submit_skill", name="sand"))["warnings"]
    assert shown(home, replaced, "skill.py") == sand(radius=2).files["skill.py"].strip()
    home.git("gc", "--prune=now")
    assert shown(home, staged, ":skills/sand/skill.py") == sand(radius=4).files["skill.py"].strip()
    assert left.endswith("ignored.log, references/dunes.md, scene.yaml")
    assert contents(folder) == others
    await skills.verb("approve_skill", name="sand")
    assert contents(folder).items() >= {**others, **sand().files}.items()


async def test_submit_keeps_a_file_with_a_secret_and_a_private_version(home):
    skills, skill = SkillHome(home, SKILLS_REMOTE_TOKEN="hunter2hunter2"), sand(description="Knows hunter2hunter2.")
    await skills.library.propose(sand(request="near my hidden base"), "Draft", OPERATOR)
    folder = write(home.root / "skills/sand", skill)
    private, secret = (await skills.verb("submit_skill", name="sand"))["warnings"]
    assert "hidden base" in (home.root / private.split()[-1]).read_text()
    assert ("holds a secret" in secret, contents(folder)) == (True, skill.files)
    assert not re.search("hunter2|hidden base", home.git("log", "--all", "--patch"))


def test_an_ignored_file_or_an_edit_is_not_overwritten(home):
    write(home.root / "skills/sand", guidance := Skill.read("sand", {"SKILL.md": sand().files["SKILL.md"]}))
    commit(home)
    home.write(".git/info/exclude", "*.py\n")
    home.write("skills/sand/skill.py", "# Ignored\n")
    draft(home, sand())
    tree = home.git("rev-parse", "main:skills/sand")
    with pytest.raises(CrofterError, match="would be overwritten"):
        repository.merge(Home(home.root), "sand")
    with pytest.raises(CrofterError, match="would be overwritten"):
        repository.restore(Home(home.root), sand(), tree)
    assert contents(home.root / "skills/sand") == {**guidance.files, "skill.py": "# Ignored\n"}


def test_a_candidate_that_equals_an_earlier_version_merges(home):
    for radius in (16, 8, 16):
        draft(home, sand(radius=radius))
        assert approve(home) == sand(radius=radius).files


@pytest.mark.parametrize("had_a_version", [False, True])
@pytest.mark.parametrize("by", ["the bot", "hand"])
@pytest.mark.parametrize("undo", ["revert", "squash", "squash and revert", "reset"])
def test_the_main_branch_gets_the_approved_files_whatever_came_before(home, undo, by, had_a_version):
    if had_a_version:
        write(home.root / "skills/sand", sand(radius=2, description="The first."))
        commit(home)
    draft(home, sand(radius=4))
    home.git("merge", "--squash" if "squash" in undo else "--no-ff", "--no-commit", "skill/sand")
    commit(home)
    if "revert" in undo:
        home.git("revert", *(() if "squash" in undo else ("-m", "1")), "HEAD")
    elif undo == "reset":
        home.git("reset", "--hard", "HEAD^")
    if by == "hand":
        home.git("switch", "skill/sand")
        write(home.root / "skills/sand", sand())
        commit(home)
        home.git("switch", "main")
    else:
        draft(home, sand())
        # A forge merges as git does.
        merged = home.git("merge-tree", "--write-tree", "main", "skill/sand")
        assert home.git("diff", merged, "skill/sand") == ""
    assert approve(home) == sand().files


@pytest.mark.parametrize("drafts_again", [False, True])
def test_a_commit_that_was_reset_away_does_not_return_with_a_skill(home, drafts_again):
    home.write("rules.yaml", "# A mistake\n")
    commit(home, "A mistake")
    first = draft(home, sand(radius=4))
    home.git("reset", "--hard", "HEAD^")
    if drafts_again:
        draft(home, sand())
    assert approve(home) == sand(radius=16 if drafts_again else 4).files
    assert "A mistake" not in home.git("log", "--patch")
    assert home.git("for-each-ref", "--contains", first)


def test_the_other_files_of_both_sides_stay_and_no_blend_is_merged(home):
    write(folder := home.root / "skills/sand", sand(radius=2))
    commit(home)
    draft(home, sand(radius=4))
    home.git("switch", "skill/sand")
    home.write(folder / "scene.yaml", "theirs")
    commit(home)
    home.git("switch", "main")
    home.write(folder / "references/é \n.md", "ours")
    write(folder, sand(radius=2, description="Reworded."))
    commit(home)
    with pytest.raises(CrofterError, match="conflict"):
        approve(home)
    draft(home, sand())
    home.write(folder / "later.md", "later")
    commit(home)
    assert approve(home) == {**sand().files, "scene.yaml": "theirs", "references/é \n.md": "ours", "later.md": "later"}


@pytest.mark.parametrize("length", [2_500, 100_000])
async def test_the_model_reads_guidance_to_its_last_warning(home, length):
    skills, body = SkillHome(home), "Walk on. " * (length // 9) + "\n\n---\n\nWarning: never dig under the {spawn}."
    await skills.commit(Skill.read("dunes", {"SKILL.md": guide_text("dunes", "How to cross dunes.", body)}))
    prompt_builder = skills.bot.mind.prompt_builder
    assert body in prompt_builder.messages(PromptInput(PLAYER, [Line("Alex", "how do I cross the dunes?")], {}))[-1][1]


async def test_guidance_beyond_the_limit_is_named_by_check(home):
    home.write("skills/dunes/SKILL.md", guide_text("dunes", "How to cross dunes.", "Walk on. " * 30_000))
    with pytest.raises(CrofterError, match=r"SKILL\.md is larger than 256 KB"):
        await SkillHome(home).verb("check_skill", name="dunes")
