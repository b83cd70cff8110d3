"""A checkout is also a home. What its bot learns, and what its owner sets, must not ship."""

import shutil
import subprocess
import sys
import zipfile

from crofter.core import shipped
from crofter.core.home import Home
from crofter.core.shipped import STARTING_RULES, skill_files
from crofter.learning.versions import repository
from tests.support.home import CHECKOUT, BotHome

PROGRAM = ("crofter", "bridge", "page", "practice", "renderer", "prompts")
PACKAGING = ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE")


def used_checkout(folder):
    checkout = BotHome(folder).found(skills=True)
    checkout.git("commit", "--amend", "--reset-author", "--no-edit")
    for name in PROGRAM:
        shutil.copytree(CHECKOUT / name, checkout.root / name, dirs_exist_ok=True)
    for name in PACKAGING:
        shutil.copy(CHECKOUT / name, checkout.root)
    for name in ("dig-turf", "tree-farming"):
        guide = f"---\nname: {name}\ndescription: Learned here.\n---\n"
        repository.commit(Home(checkout.root), name, {"SKILL.md": guide}, "Draft")
        repository.merge(Home(checkout.root), name)
    checkout.write("skills/half-written/SKILL.md", "Not committed yet.")
    checkout.write("rules.yaml", "# Where my friends live\n")
    assert not (checkout.root / "skills/tree-farming/skill.py").exists()
    return checkout


def files_in(folder):
    paths = [folder / "rules.yaml", *folder.glob("skills/*/*")]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_neither_init_nor_the_wheel_passes_on_what_the_checkout_has_learned(tmp_path):
    checkout = used_checkout(tmp_path)

    def python(*arguments, within):
        subprocess.run([sys.executable, "-m", *arguments], cwd=within, env=checkout.environment, check=True)

    python("hatchling", "build", "--target", "wheel", "--directory", tmp_path, within=checkout.root)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    for program in (checkout.root, tmp_path / "installed"):
        python("crofter", "init", new := tmp_path / f"from-{program.name}", "--yes", within=program)
        assert files_in(new) == {**skill_files(), "rules.yaml": STARTING_RULES.read_bytes()}


def test_a_download_in_a_repository_with_no_commit_ships_its_skills(tmp_path, monkeypatch):
    download = BotHome(tmp_path)
    download.write("skills/tree-farming/SKILL.md", "As it came.")
    download.git("init")
    monkeypatch.setattr(shipped, "shipped", download.root.joinpath)
    assert skill_files() == {"skills/tree-farming/SKILL.md": b"As it came."}
