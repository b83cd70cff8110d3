"""Reads skill folders out of git in a few processes, however many there are. Everything here blocks.

GitPython asks for objects one at a time, which takes several times as long, and knows only SHA-1.
"""

import contextlib
import io
from collections.abc import Iterable, Iterator
from subprocess import CalledProcessError
from typing import IO

import git

from crofter.core.child import stream_output
from crofter.core.documents import LARGEST_DOCUMENT, decode
from crofter.core.errors import UsageError
from crofter.learning.files.skill import DEFINING_FILES, Skill
from crofter.learning.versions.git_settings import EVERYWHERE

Folder = tuple[str, str]
"""A skill's name, and the id of its tree."""

LINK, SUBMODULE = "120000", "160000"
_TREE = "040000"
_NOT_FOLLOWED = ("symlink", "dangling", "loop", "notdir")


def folder_of(mode: str, object_id: str, path: str) -> Folder | None:
    """For an entry of `skills/`. A link or a submodule has its mode in place of a tree."""
    # Git quotes an odd name, which then stays printable, and is reported as no name of a skill.
    name = path.strip('"').removeprefix("skills/")
    if mode == _TREE:
        return name, object_id
    return (name, mode) if mode in (LINK, SUBMODULE) and "." not in name else None


def list_folders(repo: git.Repo, commit: str) -> dict[str, str]:
    listed = repo.git.ls_tree(commit, "skills/") or repo.git.ls_tree(commit, "skills")
    rows = (row.split(maxsplit=3) for row in listed.splitlines())
    return dict(filter(None, (folder_of(mode, object_id, path) for mode, _, object_id, path in rows)))


def read_folders(repo: git.Repo, wanted: Iterable[Folder]) -> dict[Folder, Skill]:
    """A link that stays within its folder is followed."""
    folders = list(wanted)
    paths = [f"{tree}:{file}" for _, tree in folders for file in DEFINING_FILES]
    skills = {}
    with piped(repo, paths, "cat-file", "--batch", "--buffer", "--follow-symlinks") as answers:
        for name, tree in folders:
            found = {file: _next_object(answers) for file in DEFINING_FILES}
            try:
                skills[name, tree] = Skill.read(name, _texts(tree, found))
            except UsageError as error:
                skills[name, tree] = Skill(name, {}, unreadable=str(error))
    return skills


def find_trees(repo: git.Repo, paths: list[str]) -> list[str]:
    """The id of each, or nothing where it is no tree."""
    with piped(repo, paths, "cat-file", "--batch-check=%(objecttype) %(objectname)", "--buffer") as answers:
        rows = [line.decode(errors="replace").split() for line in answers]
    return [row[1] if row[0] == "tree" else "" for row in rows]


@contextlib.contextmanager
def piped(repo: git.Repo, lines: list[str], *arguments: str) -> Iterator[IO[bytes]]:
    """The output of a git command that reads those lines."""
    command = ["git", *EVERYWHERE, f"--git-dir={repo.git_dir}", *arguments]
    if not lines:
        yield io.BytesIO()
        return
    try:
        with stream_output(command, "".join(f"{line}\n" for line in lines).encode(errors="replace")) as output:
            yield output
    except CalledProcessError as error:
        raise git.GitCommandError(command, error.returncode, "an object is damaged; `git fsck` names it") from None


def _texts(tree: str, found: dict[str, tuple[str, bytes]]) -> dict[str, str]:
    if tree in (LINK, SUBMODULE):
        kind = "link" if tree == LINK else "submodule"
        raise UsageError(f"The folder is a {kind}, so git does not hold its files; commit a copy of them instead.")
    if links := [file for file, (kind, _) in found.items() if kind in _NOT_FOLLOWED]:
        raise UsageError(f"{links[0]} is a link to something outside its folder; commit a copy of the file instead.")
    return {file: decode(content, file) for file, (kind, content) in found.items() if kind == "blob"}


def _next_object(stream: IO[bytes]) -> tuple[str, bytes]:
    """Its kind and its content. Of a huge file, just enough is kept to refuse it."""
    *header, size = stream.readline().decode(errors="replace").split() or [""]
    if not size.isdecimal():
        return "missing", b""
    content = stream.read(min(int(size), LARGEST_DOCUMENT + 1))
    left = int(size) + 1 - len(content)
    while left and (passed := stream.read(min(left, LARGEST_DOCUMENT))):
        left -= len(passed)
    return header[-1], content
