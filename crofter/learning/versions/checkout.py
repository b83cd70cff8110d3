"""Takes a submitted skill out of the checkout, since git would not merge its branch over it.

Only what git can give back goes, and nothing is written through a link.
"""

from pathlib import Path

import git

from crofter.core.home import Home
from crofter.learning.files.skill import Skill
from crofter.learning.versions import git_guard, git_settings, repository, skill_trees


def take_out(home: Home, submitted: Skill) -> list[str]:
    """`submitted` is what the branch now holds. Returns what the operator should know."""
    name = submitted.name
    folder, shown = home.root / "skills" / name, f"skills/{name}"
    stays = "so its files stay there; move them away before you approve"
    if folder.parent.is_symlink():
        return [f"skills/ is a link, and git keeps nothing behind one, {stays}"]
    if not folder.is_symlink() and (folder / ".git").exists():
        return [f"{shown}/ is a repository of its own, {stays}"]
    with repository.opened(home.root, "put the checkout back") as repo, git_guard.locked(home):
        if (present := repository.read_uncommitted(home, name)) is None:
            return []
        if present.files != submitted.files:
            return [f"{shown}/ holds a secret or a later edit that the candidate lacks, {stays}"]
        committed = skill_trees.entries(repo, "HEAD", name)
        staged = _staged(repo, name)
        is_whole = folder.is_symlink() or shown in committed or shown in staged
        if not folder.is_symlink() and is_whole and _others(home, repo, submitted):
            return [f"{shown}/ has taken the place of a link and holds further files, {stays}"]
        paths = {*skill_trees.defining_paths(name), *((*committed, *staged) if is_whole else ())}
        notes = _keep_staged(repo, name, paths, staged, committed)
        for path in [folder] if folder.is_symlink() else [folder / file for file in submitted.files]:
            if path.is_symlink():
                notes.append(f"the link {path.relative_to(home.root)} is gone, and {path.readlink()} is as it was")
            path.unlink()
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
        if added := paths & staged.keys() - committed.keys():
            repo.git.update_index("--force-remove", "--", *added)
        if restored := paths & committed.keys():
            repo.git(c=git_settings.NO_HOOKS, literal_pathspecs=True).checkout("HEAD", "--", *restored)
        if others := _others(home, repo, submitted):
            notes.append(f"{shown}/ keeps what is no part of a candidate, for you to commit: {', '.join(others[:10])}")
    return notes


def _staged(repo: git.Repo, name: str) -> skill_trees.Entries:
    rows = (
        row.partition("\t") for row in repo.git.ls_files("--stage", "-z", "--", f"skills/{name}").split("\0") if row
    )
    return {path: ",".join(facts.split()[:2]) for facts, _, path in rows}


def _keep_staged(
    repo: git.Repo, name: str, paths: set[str], staged: skill_trees.Entries, committed: skill_trees.Entries
) -> list[str]:
    """A staged version that is neither committed nor submitted exists nowhere else."""
    proposed = skill_trees.entries(repo, f"refs/heads/{repository.BRANCH_PREFIX}{name}", name)
    if all(staged.get(path) in (None, committed.get(path), proposed.get(path)) for path in paths):
        return []
    head = repo.git.rev_parse("HEAD")
    made = repository.commit_folder(repo, head, name, staged, [head], f"Keep what was staged of {name}")
    return [f"another version was staged; `git show {repository.keep(repo, name, made)}` has it"]


def _others(home: Home, repo: git.Repo, submitted: Skill) -> list[str]:
    """The uncommitted files in the skill's folder that were not submitted."""
    folder = f"skills/{submitted.name}"
    paths = repository.uncommitted_paths(repo, folder) - {folder, *skill_trees.defining_paths(submitted.name)}
    return sorted(str(Path(path).relative_to(folder)) for path in paths if (home.root / path).exists())
