"""What each commit of the main branch did to the skills. Everything here blocks.

Git needs seconds to tell that of thousands of commits, and as long for one skill as for all. So it is asked once for
each commit, and its answers are kept in a file, which can be deleted.
"""

import contextlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import git

from crofter.core.shipped import BOT_EMAIL
from crofter.learning.choice import SOME_COMMIT, Change
from crofter.learning.versions.folders import find_trees, folder_of, piped, read_folders
from crofter.store import disk

# The bot's commits that are the owner's acts. Its others are drafts, or their evidence.
_BY_THE_OWNER = ("Approve the skill", "Roll the skill", "Make a home")
Version = list[str]
"""A tree, its digest and its revision."""


class _Commit(NamedTuple):
    parents: list[str]
    depth: int
    """Greater than that of any ancestor."""
    time: int
    skills: str
    """The tree of `skills/`."""
    is_draft: bool
    reverts: str
    changes: dict[str, Version]
    """Against its first parent. A deleted skill has an empty tree."""


class Commits:
    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._commits: dict[str, _Commit] = {}
        self._tips: list[str] = []
        self._drafts: dict[str, Version] = {}
        """By the branch's name and commit."""
        self._ancestry: dict[str, bool] = {}
        self._is_saved = True
        self._chain: dict[str, str] = {}
        """A chain is a run of first parents, and is named by its oldest commit."""
        self._changed: dict[str, list[str]] = {}
        """For each skill the commits that changed it, the deepest first."""

    def __contains__(self, commit: str) -> bool:
        return commit in self._commits

    def follow(self, repo: git.Repo, tips: list[str]) -> None:
        """From now on it holds the history of these commits, and no other."""
        if not self._tips:
            self._load()
        if tips != self._tips:
            self._add(repo, tips)
            self._tips, self._chain, self._is_saved = tips, {}, False
        if not self._chain:
            self._arrange()

    def last_change(self, name: str, commit: str) -> Change | None:
        """The one that made the skill what it is at that commit."""
        while commit in self._chain:
            chain, depth = self._chain[commit], self._commits[commit].depth
            for each in self._changed.get(name, ()):
                if self._chain[each] == chain and self._commits[each].depth <= depth:
                    return self._change(name, each)
            commit = next(iter(self._commits[chain].parents), "")
        return None

    def line(self, name: str, commit: str) -> tuple[Change, ...]:
        """The changes that led to that, the oldest first. Those that a merge brought in come just before it."""
        parents: dict[Change, list[Change]] = {}
        ordered: dict[Change, None] = {}
        ahead = list(filter(None, [self.last_change(name, commit)]))
        while ahead:
            if (change := ahead[-1]) in parents:
                ordered[ahead.pop()] = None
                continue
            found = (self.last_change(name, parent) for parent in self._commits[change.commit].parents)
            parents[change] = list(filter(None, found))
            ahead += reversed(parents[change])
        own = set[Change]()
        while (latest := self.last_change(name, commit)) and latest not in own:
            own.add(latest)
            commit = next(iter(self._commits[latest.commit].parents), "")
        return tuple(change if change in own else change._replace(is_brought_in=True) for change in ordered)

    def arrivals(self, name: str, revision: str) -> list[str]:
        """The commits that brought in that very version."""
        return [each for each in self._changed.get(name, ()) if self._commits[each].changes[name][2] == revision]

    def drafts(self, repo: git.Repo, branches: Mapping[str, str]) -> dict[str, Version]:
        """What each branch, given by its skill's name and its commit, holds of that skill."""
        keys = {name: f"{commit}:skills/{name}" for name, commit in branches.items()}
        if new := {name: key for name, key in keys.items() if key not in self._drafts}:
            folders = list(zip(new, find_trees(repo, list(new.values())), strict=True))
            versions = _versions(repo, folders)
            self._drafts |= {new[folder[0]]: versions[folder] for folder in folders}
            self._is_saved = False
        self._drafts = {key: self._drafts[key] for key in keys.values()}
        return {name: self._drafts[key] for name, key in keys.items() if self._drafts[key][0]}

    def is_ancestor(self, repo: git.Repo, commit: str, of: str) -> bool:
        if (key := f"{commit} {of}") not in self._ancestry:
            self._ancestry[key], self._is_saved = not repo.git.rev_list("-1", commit, f"^{of}"), False
        return self._ancestry[key]

    def save(self) -> None:
        if self._is_saved:
            return
        branches = {key.partition(":")[0] for key in self._drafts}
        self._ancestry = {key: answer for key, answer in self._ancestry.items() if key.split()[1] in branches}
        kept = {"tips": self._tips, "commits": self._commits, "drafts": self._drafts, "ancestry": self._ancestry}
        with contextlib.suppress(OSError):
            disk.replace(self._cache, json.dumps({**kept, "v": disk.FORMAT}).encode(), sync=False)
        self._is_saved = True

    def _load(self) -> None:
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            if (kept := json.loads(self._cache.read_bytes()))["v"] == disk.FORMAT:
                commits = {commit: _Commit(*fields) for commit, fields in kept["commits"].items()}
                self._drafts, self._ancestry, self._tips = kept["drafts"], kept["ancestry"], kept["tips"]
                self._commits = commits

    def _add(self, repo: git.Repo, tips: list[str]) -> None:
        options = ("--ignore-missing", "--topo-order", "--reverse", "--encoding=UTF-8", "--format=%P%n%ct%n%ae%n%B%x00")
        records = repo.git.rev_list(*options, *tips, "--not", *self._tips, "--").split("\0")[:-1]
        rows = [record.lstrip("\n").removeprefix("commit ").split("\n", 4) for record in records]
        rows = [row for row in rows if row[0] not in self._commits]
        new: dict[str, _Commit] = {}
        known = {**self._commits}
        trees = find_trees(repo, [f"{row[0]}:skills" for row in rows])
        for (commit, listed, time, author, message), skills in zip(rows, trees, strict=True):
            parents = [parent for parent in listed.split() if parent in known]
            depth = 1 + max((known[parent].depth for parent in parents), default=0)
            is_draft = author == BOT_EMAIL and not message.startswith(_BY_THE_OWNER) and not _reverted(message)
            known[commit] = new[commit] = _Commit(parents, depth, int(time), skills, is_draft, _reverted(message), {})
        pairs = [(known[each.parents[0]].skills if each.parents else "", each.skills) for each in new.values()]
        changes = list(_differences(repo, pairs))
        versions = _versions(repo, [folder for folders in changes for folder in folders.items()])
        for record, folders in zip(new.values(), changes, strict=True):
            record.changes.update({folder[0]: versions[folder] for folder in folders.items()})
        self._commits = known

    def _arrange(self) -> None:
        chains, starts = dict[str, str](), list(self._tips)
        for commit in starts:
            members = []
            while commit in self._commits and commit not in chains:
                members.append(commit)
                commit, *merged = self._commits[commit].parents or [""]
                starts += merged
            chains |= dict.fromkeys(members, members[-1]) if members else {}
        self._chain, self._commits = chains, {commit: self._commits[commit] for commit in chains}
        changed = defaultdict(list)
        for commit, record in sorted(self._commits.items(), key=lambda each: -each[1].depth):
            for name in record.changes:
                changed[name].append(commit)
        self._changed = changed

    def _change(self, name: str, commit: str) -> Change:
        record = self._commits[commit]
        tree, digest, revision = record.changes[name]
        return Change(commit, record.time, tree, digest, revision, record.is_draft, record.reverts)


def _reverted(message: str) -> str:
    """As `git revert` words it, and the button of a forge."""
    if named := re.findall(r"^This reverts commit ([0-9a-f]{40,})", message, re.MULTILINE):
        return str(named[0]) if len(named) == 1 else SOME_COMMIT
    return SOME_COMMIT if re.search(r'^(Revert "|This reverts commit )', message, re.MULTILINE) else ""


def _differences(repo: git.Repo, pairs: list[tuple[str, str]]) -> Iterator[dict[str, str]]:
    """For each pair of trees of `skills/`, the new tree of each skill that differs."""
    empty = repo.git.hash_object("-t", "tree", os.devnull) if pairs else ""
    asked = {pair: f"{pair[0] or empty} {pair[1] or empty}" for pair in pairs if pair[0] != pair[1]}
    found: dict[str, dict[str, str]] = defaultdict(dict)
    with piped(repo, list(asked.values()), "diff-tree", "--stdin", "--no-abbrev", "--ignore-submodules=none") as lines:
        for line in (each.decode(errors="replace").rstrip("\n") for each in lines):
            if not line.startswith(":"):
                changes = found[line]
                continue
            old_mode, mode, old, new, _, path = line[1:].split(maxsplit=5)
            if folder := folder_of(mode, new, path):
                changes[folder[0]] = folder[1]
            elif folder := folder_of(old_mode, old, path):
                changes.setdefault(folder[0], "")
    return (found[asked.get(pair, "")] for pair in pairs)


def _versions(repo: git.Repo, folders: list[tuple[str, str]]) -> dict[tuple[str, str], Version]:
    skills = read_folders(repo, {folder for folder in folders if folder[1]})
    # Those that cannot be read have no files, and would all pass for one version.
    known = {
        (name, tree): [tree] * 3 if skill.unreadable else [tree, skill.digest, skill.revision]
        for (name, tree), skill in skills.items()
    }
    return {folder: known.get(folder, ["", "", ""]) for folder in folders}
