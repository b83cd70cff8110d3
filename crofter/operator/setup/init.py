"""Makes a home: the starting files, and a git repository with a first commit. Nothing that exists is overwritten."""

import os
from collections.abc import Mapping
from pathlib import Path

from crofter.core.env_file import with_values
from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.core.shipped import STARTING_RULES, shipped, skill_files
from crofter.learning.versions import git_settings, main_branch
from crofter.learning.versions.repository import Repo, checked_out, identity, opened
from crofter.operator.setup.program import PI_FILES, record_program
from crofter.store import modes

_COPIED = (
    ".env.example",
    "skills/README.md",
    "state/README.md",
    "prompts/persona.md",
    ".github/workflows/skills.yml",
    *PI_FILES,
)
_IGNORED = (".env", "/state/*", "!/state/README.md")


def init_home(root: Path, settings: Mapping[str, str], *, with_skills: bool = True) -> list[str]:
    """Returns the files that it made."""
    files = {name: shipped(name).read_bytes() for name in _COPIED} | {"rules.yaml": STARTING_RULES.read_bytes()}
    # Only committed skills count, so a repository with a history gets them by `skills update`, for review.
    if with_skills and not _has_history(root):
        files |= skill_files()
    # A folder that is a link may lead out of the home, and git could not commit what lies behind it.
    files = {name: text for name, text in files.items() if _is_plain(root, Path(name).parent)}
    made = [name for name in files if not os.path.lexists(root / name)]
    try:
        for name in made:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(files[name])
        modes.make_private(Home(root).state)
        modes.tighten(Home(root).state)
        made += _ignore_secrets(root / ".gitignore") if _is_plain(root, Path(".gitignore")) else []
        wrote_env = _write_env(root / ".env", settings)
    except OSError as error:
        raise UsageError(
            f"Cannot make a home in {root} ({error.strerror}); choose a folder that you can write to."
        ) from None
    record_program(Home(root))
    with opened(_repository(root), "make the first commit") as repo:
        if not _is_plain(root, Path(".gitignore")):
            # Git does not read a .gitignore that is a link.
            Path(repo.common_dir, "info").mkdir(exist_ok=True)
            _ignore_secrets(Path(repo.common_dir, "info/exclude"))
        # In a repository with a history, what to commit is the owner's choice.
        if not _has_history(root):
            starting_files = [name for name in (*files, ".gitignore") if (root / name).exists()]
            repo.git.add("--force", "--", *starting_files)
            message, author = "Make a home for Crofter", identity(repo)
            repo.git(c=git_settings.NO_HOOKS).commit("-m", message, "--", *starting_files, env=author)
        try:
            main_branch.find(repo)
        except main_branch.UnknownMain:
            # Whoever makes a home on a branch means that one, unless it is a candidate's.
            branch = checked_out(repo).removeprefix(main_branch.HEADS)
            if branch == "HEAD" or branch.startswith(main_branch.BRANCH_PREFIX):
                raise
            main_branch.note(repo, branch)
    return sorted(made + [".env"] * wrote_env)


def _has_history(root: Path) -> bool:
    if not (root / ".git").exists():
        return False
    with opened(root, "read the home") as repo:
        return bool(repo.git.rev_list("--max-count=1", "--ignore-missing", "--branches", "HEAD"))


def _repository(root: Path) -> Path:
    if not (root / ".git").exists():
        Repo.init(root, initial_branch="main").close()
    return root


def _is_plain(root: Path, relative: Path) -> bool:
    return not any((root / part).is_symlink() for part in (relative, *relative.parents) if part.name)


def _ignore_secrets(path: Path) -> list[str]:
    present = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.exists() else []
    if missing := [line for line in _IGNORED if line not in present]:
        with path.open("a", encoding="utf-8") as file:
            file.write("\n" * bool(present) + "\n".join(missing) + "\n")
    return [path.name] if missing else []


def _write_env(path: Path, settings: Mapping[str, str]) -> bool:
    if os.path.lexists(path):
        return False
    text = with_values(shipped(".env.example").read_text(encoding="utf-8"), settings)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
        file.write(text)
    return True
