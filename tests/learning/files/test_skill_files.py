"""Reading a skill's files, and its life in git."""

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.learning.evidence.runs import Run, Runs
from crofter.learning.files.skill import Skill, guide_text
from crofter.learning.running import sandbox
from crofter.learning.search import Index
from crofter.learning.versions import repository
from crofter.learning.versions.reader import Reader
from tests.support import drafts
from tests.support.cases import cases

FILES = {
    "SKILL.md": guide_text("sand", "Gets sand.", "Digs it."),
    "skill.py": drafts.SAND_CODE,
    "contract.yaml": drafts.SAND_CONTRACT,
}


def versions_of_sand(home):
    return Reader(Home(home.root)).read_all(lambda _name, _revision: ())["sand"]


@cases(
    "file, text, words",
    {
        "no front matter": ("SKILL.md", "Just prose.", "must begin with a name"),
        "other name": ("SKILL.md", "---\nname: other\ndescription: x\n---\n", "must be sand"),
        "not async": ("skill.py", "def run(): ...", "async def run"),
        "untyped argument": ("skill.py", "async def run(count): ...", "line 1: give count one of the types"),
        "del": ("skill.py", "async def run(count: int = 1):\n    del count", "line 2: the sandbox has no `del`"),
        "top-level code": ("skill.py", "async def run(count: int = 1): ...\nprint(1)", "line 2: only imports"),
        "missing argument": ("skill.py", "async def run(amount: int = 1): ...", "$count is not an argument"),
        "no goal": ("contract.yaml", "goal: []\neffects: [dig]", "line 1: goal"),
        "empty minutes": ("contract.yaml", "goal: [gained: {item: sand}]\nminutes:", "line 2: minutes has no value"),
        "empty goal": ("contract.yaml", "goal: [{}]\neffects: [dig]", "is not a goal"),
        "count of zero": ("contract.yaml", "goal: [gained: {item: sand, count: 0}]", "count should be"),
        "unknown effect": ("contract.yaml", "goal: [gained: {item: sand}]\neffects: [fly]", "line 2: effects"),
        "capitalised effect": ("contract.yaml", "goal: [gained: {item: sand}]\neffects: [Dig]", "did you mean dig"),
        "capitalised goal": (
            "contract.yaml",
            "goal:\n- any:\n  - Gained: {item: sand}",
            "line 3: 'Gained' is not a goal (did you mean gained",
        ),
        "misspelt field": (
            "contract.yaml",
            "goal:\n- gained:\n    item: sand\n    cuont: 3",
            "line 4: in the goal gained, unknown key",
        ),
        "empty field": (
            "contract.yaml",
            "goal:\n- gained:\n    item: sand\n    count:",
            "line 4: in the goal gained, count has no value",
        ),
        "unindented fields": ("contract.yaml", "goal:\n- gained:\n  item: sand", "line 2: indent the fields"),
        "empty description": (
            "SKILL.md",
            "---\nname: sand\ndescription:\n---\n",
            "line 3: the description must be text",
        ),
        "misspelt description": (
            "SKILL.md",
            "---\nname: sand\ndescripton: x\n---\n",
            "line 1: the description must be text",
        ),
        "list as description": (
            "SKILL.md",
            "---\nname: sand\ndescription: [a, b]\n---\n",
            "line 3: the description must be text",
        ),
        "description twice": (
            "SKILL.md",
            "---\ndescription: x\ndescription: y\n---\n",
            "line 3: 'description' appears twice",
        ),
        "other name in loose YAML": (
            "SKILL.md",
            "---\nname: other\ndescription: Use: now\n---\n",
            "line 2: the name must be sand",
        ),
        "tabs": (
            "skill.py",
            "async def run(count: int = 1):\n\tpass\n        pass",
            "line 3: inconsistent use of tabs",
        ),
    },
)
def test_a_broken_skill_names_its_fault(file, text, words):
    assert Skill.read("sand", FILES).problem is None
    assert words in Skill.read("sand", {**FILES, file: text}).problem


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_skill_that_was_saved_on_windows_is_the_same_skill(home, encoding):
    (folder := home.root / "skills/sand").mkdir(parents=True)
    for file, text in FILES.items():
        (folder / file).write_text(text, encoding, newline="\r\n")
    assert repository.read_uncommitted(Home(home.root), "sand").files == FILES
    home.git("add", "skills")
    home.git("commit", "-m", "Add sand")
    assert versions_of_sand(home).reviewed.files == FILES


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.sampled_from(sorted(FILES)),
    st.integers(0, 200),
    st.integers(0, 9),
    st.text(":-[]{}$#'\"\n\t !&*?x1(", max_size=4),
)
def test_any_damage_gives_a_program_or_a_problem(file, at, cut, inserted):
    skill = Skill.read("sand", {**FILES, file: FILES[file][:at] + inserted + FILES[file][at + cut :]})
    assert bool(skill.program) != bool(skill.problem)


def test_practice_runs_alone_prove_nothing_for_a_real_server(tmp_path):
    skill, path = Skill.read("sand", FILES), tmp_path / "runs.jsonl"

    def record(server, status="verified"):
        Runs(path, server).add(Run("", "sand", skill.digest, server, "", {}, status, "", ""))

    for _ in range(3):
        assert not Runs(path, "practice").is_proven(skill)
        record("practice")
    record("example.org", "failed")
    assert (Runs(path, "practice").is_proven(skill), Runs(path, "example.org").is_proven(skill)) == (True, False)
    record("example.org")
    assert Runs(path, "example.org").is_proven(skill)


async def test_a_worker_that_is_killed_is_no_fault_of_the_skill():
    async def kill():
        (worker,) = (child for child in psutil.Process().children() if "monty" in child.name())
        worker.kill()

    with pytest.raises(sandbox.SandboxLost):
        await sandbox.run("import bot\nasync def run():\n    await bot.kill()", {}, {"kill": kill})


async def test_the_sandbox_ends_a_spinning_skill_and_has_no_files(monkeypatch, tmp_path):
    monkeypatch.setitem(sandbox.LIMITS, "max_turn_duration_secs", 0.2)
    with pytest.raises(sandbox.SkillError, match="Timeout"):
        await sandbox.run("async def run():\n    while True:\n        pass", {}, {})
    (tmp_path / "secret").write_text("key")
    with pytest.raises(sandbox.SkillError, match="line 3"):
        await sandbox.run(
            f"from pathlib import Path\nasync def run():\n    Path('{tmp_path}/secret').read_text()", {}, {}
        )


async def test_a_squashed_merge_counts_as_review_and_a_checkout_does_not(home):
    repository.commit(Home(home.root), "sand", FILES, "Draft")
    home.git("switch", "skill/sand")
    assert versions_of_sand(home).reviewed is None
    with pytest.raises(CrofterError, match="git switch main"):
        repository.merge(Home(home.root), "sand")
    home.git("switch", "main")
    home.git("merge", "--squash", "skill/sand")
    home.git("commit", "-m", "Squash")
    home.commit_skill("sand", drafts.SAND_CODE + "# edited\n", drafts.SAND_CONTRACT)
    versions = versions_of_sand(home)
    assert versions.proposed is None
    assert "# edited" in versions.reviewed.files["skill.py"]


async def test_a_conflict_leaves_the_checkout_as_it_was(home):
    repository.commit(Home(home.root), "sand", FILES, "Draft")
    home.commit_skill("sand", "# mine\n" + drafts.SAND_CODE.replace("16", "8"), drafts.SAND_CONTRACT)
    home.write("rules.yaml", "# unsaved thoughts\n")
    before = home.git("rev-parse", "HEAD")
    with pytest.raises(CrofterError, match="conflict"):
        repository.merge(Home(home.root), "sand")
    assert (home.git("rev-parse", "HEAD"), home.git("status", "--porcelain")) == (before, "M rules.yaml")
    assert versions_of_sand(home).proposed.files == FILES


@pytest.mark.parametrize(
    ("said", "found"),
    [
        ("get me some wood", ["fell"]),
        ("Felling?", ["fell"]),
        ("наруби берез", ["birch"]),
        ("what is it, and when do I use it", []),
    ],
)
def test_a_search_for_skills_knows_synonyms_and_the_stems_of_both_languages(said, found):
    about = {"fell": "Cuts down trees. Use when it is asked to.", "birch": "Рубит берёзы."}
    index = Index(Skill(name, {"SKILL.md": f"description: {text}"}) for name, text in about.items())
    assert list(index.matches(said)) == found
    index.close()
