"""Which of the home's branches holds the reviewed skills. What is checked out never decides it.

The name is noted in the repository's own git config when it is first found, so no later branch can take its place.
"""

import contextlib
import functools
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import git

from crofter.core.errors import CrofterError

BRANCH_PREFIX = "skill/"
HEADS = "refs/heads/"
SETTING = "crofter.mainBranch"
# `git branch -m` carries `branch.NAME.*` along, so this key finds the branch again under a new name.
_MARK = "branch.{}.croftermain"


class Main(NamedTuple):
    ref: str
    commit: str


class UnknownMain(CrofterError):
    """The home has commits, but which of its branches is the main one cannot be told."""


def find(repo: git.Repo) -> Main:
    """One git process, while the repository's config stays as it is."""
    config = _config(repo)
    noted = config.get(SETTING.lower(), "").removeprefix(HEADS)
    name, branches = noted, _branches(repo, noted) if noted else {}
    if name not in branches:
        branches = _branches(repo)
        name = _follow(repo, noted, branches, config) if noted else _guess(repo, branches)
    if (noted, config.get(_MARK.format(name))) != (name, name):
        # A repository that cannot be written to still has a main branch.
        with contextlib.suppress(git.GitCommandError):
            note(repo, name)
    return Main(HEADS + name, branches[name])


def note(repo: git.Repo, name: str) -> None:
    repo.git.config("--local", "--replace-all", SETTING, name)
    repo.git.config("--local", "--replace-all", _MARK.format(name), name)


def _follow(repo: git.Repo, noted: str, branches: Mapping[str, str], config: Mapping[str, str]) -> str:
    renamed = [name for name in branches if config.get(_MARK.format(name)) == noted]
    if len(found := renamed or list(branches)) != 1:
        raise _unknown(repo, f"Its main branch was {noted}, which is gone or is a candidate's")
    return found[0]


def _guess(repo: git.Repo, branches: Mapping[str, str]) -> str:
    if usual := [name for name in ("main", "master") if name in branches]:
        return usual[0]
    targets = repo.git.for_each_ref("--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD").split()
    defaults = {name for name in targets if not name.startswith(BRANCH_PREFIX)}
    found = defaults or {"trunk", "develop"} & branches.keys() or set(branches)
    if len(found) != 1 or not found <= branches.keys():
        raise _unknown(repo, "None is called main or master")
    return found.pop()


def _unknown(repo: git.Repo, why: str) -> CrofterError:
    if not repo.git.rev_list("--max-count=1", "--all"):
        return CrofterError(f"The home has no commit yet; run `crofter init {repo.working_dir}`.")
    return UnknownMain(
        f"Crofter cannot tell which of the home's branches holds the reviewed skills. {why}; "
        f"name a local branch with `git config {SETTING} NAME` in {repo.working_dir}."
    )


def _branches(repo: git.Repo, name: str = "") -> dict[str, str]:
    """Without those of candidates, which never count as reviewed."""
    listed = repo.git.for_each_ref("--format=%(refname:lstrip=2) %(objectname)", HEADS + name)
    rows = (line.split(" ") for line in listed.split("\n") if line)
    return {branch: commit for branch, commit in rows if not branch.startswith(BRANCH_PREFIX)}


def _config(repo: git.Repo) -> Mapping[str, str]:
    path = Path(repo.common_dir, "config")
    try:
        return _parse(path, path.read_bytes())
    except OSError:
        return {}


@functools.lru_cache(maxsize=4)
def _parse(path: Path, _content: bytes) -> Mapping[str, str]:
    listed = git.Git().config("--file", path, "--null", "--list")
    return {key: value for key, _, value in (entry.partition("\n") for entry in listed.split("\0"))}
