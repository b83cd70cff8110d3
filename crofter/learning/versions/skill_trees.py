"""Works out what a skill's folder holds when its branch and the main branch meet. Nothing here writes."""

import git

from crofter.learning.files.skill import DEFINING_FILES, EVIDENCE

Entries = dict[str, str]
"""By path, a file's `MODE,OBJECT`."""


def entries(repo: git.Repo, commit: str, name: str) -> Entries:
    """Where the folder is a link, that is the one entry."""
    rows = (row.partition("\t") for row in repo.git.ls_tree("-r", "-z", commit, f"skills/{name}").split("\0") if row)
    return {path: ",".join(facts.split()[::2]) for facts, _, path in rows}


def defining_paths(name: str) -> list[str]:
    return [f"skills/{name}/{file}" for file in DEFINING_FILES]


def merged(repo: git.Repo, name: str, main: str, head: str) -> Entries | None:
    """The defining files are the branch's, never a blend that nobody has read. None for a conflict.

    Unlike git's merge, this takes a revert or a squash on the main branch for no edit, since the branch has had
    each of those files itself.
    """
    base, ours, theirs = (entries(repo, commit, name) for commit in (_base(repo, main, head), main, head))
    if ours == base:
        return theirs
    listed = repo.git.rev_list("--objects", "--no-object-names", "--full-history", head, "--", f"skills/{name}")
    had, defining = set(listed.split()), defining_paths(name)
    was_undone = any(ours.get(path) != base.get(path) for path in defining)
    result: Entries = {}
    for path in {*ours, *theirs}:
        is_edit = path in ours and ours[path].partition(",")[2] not in had and not path.endswith(f"/{EVIDENCE}")
        if path not in defining and theirs.get(path) == base.get(path) and (is_edit or not was_undone):
            entry = ours.get(path)
        elif is_edit:
            return None
        else:
            entry = theirs.get(path)
        result |= {path: entry} if entry else {}
    return result


def carried_over(repo: git.Repo, name: str, main: str, head: str) -> Entries:
    """The main branch's folder, with the files that only the branch has added or changed."""
    base, ours, theirs = (entries(repo, commit, name) for commit in (_base(repo, main, head), main, head))
    return ours | {path: entry for path, entry in theirs.items() if ours.get(path) == base.get(path) != entry}


def stray_change(repo: git.Repo, name: str, main: str, head: str) -> str | None:
    """A file outside the skill's folder that its branch changes."""
    changed = repo.git.diff_tree("-r", "--name-only", _base(repo, main, head), head).splitlines()
    return next((path for path in changed if not f"{path}/".lstrip('"').startswith(f"skills/{name}/")), None)


def is_ancestor(repo: git.Repo, earlier: str, later: str) -> bool:
    return not repo.git.rev_list("--max-count=1", earlier, f"^{later}")


def has_lost_its_base(repo: git.Repo, name: str, main_ref: str, head: str) -> bool:
    """Whether the branch stands on commits that a reset, an amend or a rebase has taken off the main branch.

    Merging it would bring those back.
    """
    if not stray_change(repo, name, main_ref, head):
        return False
    was_main = set(repo.git.rev_list("--walk-reflogs", main_ref).split())
    own = repo.git.rev_list("--topo-order", f"{main_ref}..{head}").split()
    fork = next((commit for commit in own if commit in was_main), None)
    return fork is not None and not stray_change(repo, name, fork, head)


def _base(repo: git.Repo, main: str, head: str) -> str:
    """With no history in common, as after the first commit was amended, the empty tree."""
    found = repo.git.merge_base(main, head, with_exceptions=False)
    return str(found or repo.git.hash_object("-t", "tree", "/dev/null"))
