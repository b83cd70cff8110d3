"""Skills in git. Every function blocks and opens its own `Repo`, so call them off the event loop.

The bot reads the home's branches, commits in a clone of its own, and pushes `skill/<name>` back. Only `merge`, which is
the operator's act, touches the checkout.
"""

import contextlib
import re
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import git

from crofter.core.documents import decode, read_text
from crofter.core.errors import CrofterError, UsageError
from crofter.core.home import Home
from crofter.learning.skill import DEFINING_FILES, Skill, check_name

BRANCH_PREFIX = "skill/"
BOT_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Crofter"), ("EMAIL", "crofter@localhost"))
}


@dataclass(frozen=True)
class Versions:
    reviewed: Skill | None
    """What the main branch holds."""
    proposed: Skill | None
    """What `skill/<name>` holds, while that has not been merged."""


@contextlib.contextmanager
def opened(path: Path, doing: str) -> Iterator[git.Repo]:
    try:
        with git.Repo(path) as repo:
            yield repo
    except (git.InvalidGitRepositoryError, git.NoSuchPathError):
        raise CrofterError(f"Skills live in git, and {path} is not a repository; run `crofter init {path}`.") from None
    except git.GitCommandError as error:
        said = re.sub(r"std(out|err): ", "", " ".join(f"{error.stdout} {error.stderr}".split()))
        raise CrofterError(f"Git could not {doing}, and nothing was changed; it said {said[:400]}.") from None


def identity(repo: git.Repo) -> dict[str, str]:
    """The environment for a commit by the operator: their own name where git knows one."""
    config = repo.config_reader()
    return {} if config.has_option("user", "name") and config.has_option("user", "email") else BOT_IDENTITY


def fingerprint(home: Home) -> str:
    """Changes whenever any branch does."""
    with opened(home.root, "list the branches") as repo:
        return str(repo.git.for_each_ref("refs/heads")) + _main_commit(repo).hexsha


def read_all(home: Home) -> dict[str, Versions]:
    with opened(home.root, "read the skills") as repo:
        main = _main_commit(repo)
        folder = _subtree(main, "skills")
        reviewed = {tree.name: _read_skill(tree) for tree in folder.trees} if folder else {}
        proposed = {}
        for branch in repo.git.for_each_ref("--format=%(refname)", "--no-merged", main, "refs/heads/skill/").split():
            name = branch.removeprefix(f"refs/heads/{BRANCH_PREFIX}")
            if tree := _subtree(repo.commit(branch), f"skills/{name}"):
                skill = _read_skill(tree)
                if not _was_on_main(repo, main, skill):
                    proposed[name] = skill
        return {
            name: Versions(reviewed.get(name), proposed.get(name)) for name in sorted(reviewed.keys() | proposed.keys())
        }


def read_uncommitted(home: Home, name: str) -> Skill | None:
    """The skill as it lies in the checkout, when someone is editing it there."""
    folder = f"skills/{check_name(name)}"
    with opened(home.root, "look for edits") as repo:
        # Without the flag, `git status` would write the operator's index.
        edited = repo.git(no_optional_locks=True).status("--porcelain", "--", folder)
    paths = [path for file in DEFINING_FILES if (path := home.root / folder / file).is_file()]
    return Skill.read(name, {path.name: read_text(path) for path in paths}) if edited and paths else None


def commit(home: Home, name: str, files: Mapping[str, str], message: str) -> str:
    """Writes the files into `skills/<name>/` on `skill/<name>`, and returns the commit."""
    branch = f"refs/heads/{BRANCH_PREFIX}{check_name(name)}"
    with opened(home.root, "read the branches") as repo:
        base = _main_commit(repo)
        if (head := _branch(repo, BRANCH_PREFIX + name)) and not repo.is_ancestor(head.commit, base):
            base = head.commit
    clone_path = home.skill_state / "clone.git"
    git.Repo.init(clone_path, bare=True, mkdir=True).close()
    with opened(clone_path, f"commit on {BRANCH_PREFIX}{name}") as clone, tempfile.TemporaryDirectory() as scratch:
        clone.git.fetch("--update-shallow", "--force", home.root, "refs/heads/*:refs/home/*", "HEAD:refs/home-head")
        # An index of its own, so that a crash leaves no lock and no half-made state.
        with clone.git.custom_environment(GIT_INDEX_FILE=f"{scratch}/index", **BOT_IDENTITY):
            clone.git.read_tree(base.hexsha)
            for file, text in files.items():
                content = Path(scratch, "content")
                content.write_bytes(text.encode(errors="replace"))
                blob = clone.git.hash_object("-w", "--no-filters", content)
                clone.git.update_index("--add", "--cacheinfo", f"100644,{blob},skills/{name}/{file}")
            made = str(clone.git.commit_tree(clone.git.write_tree(), "--no-gpg-sign", "-p", base.hexsha, "-m", message))
        # Kept here first: if the push is refused, the draft is not lost.
        clone.git.update_ref(branch, made)
        clone.git.push("--no-verify", home.root, f"{branch}:{branch}")
    return made


def merge(home: Home, name: str) -> None:
    branch = BRANCH_PREFIX + check_name(name)
    with opened(home.root, f"merge {branch}") as repo:
        main = _main_branch(repo)
        if main and (repo.head.is_detached or repo.active_branch != main):
            raise CrofterError(f"The home is not on {main}; run `git switch {main}` there, and approve again.")
        merging = Path(repo.git_dir, "MERGE_HEAD")
        if merging.exists():
            raise CrofterError("A merge is under way in the home; finish or abort it, and approve again.")
        try:
            repo.git.merge("--no-ff", "-m", f"Approve the skill {name}", f"refs/heads/{branch}", env=identity(repo))
        finally:
            if merging.exists():
                repo.git.merge("--abort")


def _branch(repo: git.Repo, name: str) -> git.Head | None:
    return next((head for head in repo.heads if head.name == name), None)


def _main_branch(repo: git.Repo) -> git.Head | None:
    return _branch(repo, "main") or _branch(repo, "master")


def _main_commit(repo: git.Repo) -> git.Commit:
    if main := _main_branch(repo):
        return main.commit
    if not repo.head.is_valid():
        raise CrofterError(f"The home has no commit yet; run `crofter init {repo.working_dir}`.")
    # Without this, merely checking a candidate out would count as reviewing it.
    if not repo.head.is_detached and repo.active_branch.name.startswith(BRANCH_PREFIX):
        raise CrofterError("The home has no branch called main; create one for reviewed skills.")
    return repo.head.commit


def _subtree(commit: git.Commit, path: str) -> git.Tree | None:
    try:
        found = commit.tree / path
    except KeyError:
        return None
    return found if isinstance(found, git.Tree) else None


def _read_skill(tree: git.Tree) -> Skill:
    try:
        blobs = [blob for blob in tree.blobs if blob.name in DEFINING_FILES]
        return Skill.read(tree.name, {blob.name: decode(blob.data_stream.read(), blob.name) for blob in blobs})
    except UsageError as error:
        return Skill(tree.name, {}, problem=str(error))


def _was_on_main(repo: git.Repo, main: git.Commit, skill: Skill) -> bool:
    """A squashed or rebased merge leaves the branch looking unmerged."""
    path = f"skills/{skill.name}"
    trees = (_subtree(commit, path) for commit in repo.iter_commits(main.hexsha, path, max_count=50))
    return any(tree and _read_skill(tree).files == skill.files for tree in trees)
