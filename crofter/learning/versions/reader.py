"""What git says of each skill: its reviewed version, how that came about, and the draft that waits. All here blocks."""

import contextlib
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

import git

from crofter.core.home import Home
from crofter.learning.choice import Change
from crofter.learning.files.skill import DEFINING_FILES, Skill
from crofter.learning.versions.commits import Commits
from crofter.learning.versions.folders import Folder, list_folders, read_folders
from crofter.learning.versions.repository import BRANCH_PREFIX, FORGE_MAIN, main_commit, opened

_BRANCHES = f"refs/heads/{BRANCH_PREFIX}"


@dataclass(frozen=True)
class Versions:
    reviewed: Skill | None
    """What the main branch holds, in the home or on the forge."""
    proposed: Skill | None
    """What `skill/<name>` holds, while that has not been merged."""
    line: tuple[Change, ...] = ()
    """How the reviewed version came about, the oldest change first."""
    branch: str = ""
    """The commit of `skill/<name>`, merged or not."""
    drafted: int = 0
    """The time of that."""
    held: Mapping[str, Skill] = field(default_factory=dict)
    """By their tree, the versions of a skill that git does not have."""


class Reader:
    """Remembers what it has read, so that a new commit costs only what it changed."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._commits = Commits(home.skill_state / "commits.cache.json")
        self._known: dict[Folder, Skill] = {}
        self._mains: list[str] = []

    def fingerprint(self) -> str:
        """Changes whenever any branch does."""
        with opened(self._home.root, "list the branches") as repo:
            listed = repo.git.for_each_ref("--format=%(refname) %(objectname)", "refs/heads", FORGE_MAIN)
            return f"{listed}\n{main_commit(repo)}"

    def read_all(self, before_draft: Callable[[str, str], Collection[str]]) -> dict[str, Versions]:
        """Given a name and a revision, `before_draft` tells which of its `arrivals` are older than its draft."""
        with opened(self._home.root, "read the skills") as repo:
            self._mains = mains = _mains(repo)
            self._commits.follow(repo, mains)
            reviewed, branches = self._reviewed(repo), _branches(repo)
            lines = {name: self._line(name, main, tree) for name, (main, tree) in reviewed.items()}
            unmerged = {name: commit for name, (commit, _) in branches.items() if commit not in self._commits}
            proposed = {}
            for name, (tree, _, revision) in self._commits.drafts(repo, unmerged).items():
                if lines.get(name) and lines[name][-1].revision == revision:
                    continue
                # A squashed or rebased merge leaves the branch looking unmerged.
                arrivals = set(self.arrivals(name, revision)).difference(before_draft(name, revision))
                if all(self._commits.is_ancestor(repo, commit, unmerged[name]) for commit in arrivals):
                    proposed[name] = tree
            self._commits.save()
            trees = {name: tree for name, (_, tree) in reviewed.items()}
            folders = {*trees.items(), *proposed.items()}
            known = {folder: self._known[folder] for folder in folders & self._known.keys()}
            self._known = known = {**known, **read_folders(repo, folders - known.keys())}
        return {
            name: Versions(
                known.get((name, trees.get(name, ""))),
                known.get((name, proposed.get(name, ""))),
                lines.get(name, ()),
                *branches.get(name, ("", 0)),
            )
            for name in sorted(trees.keys() | proposed.keys())
        }

    def arrivals(self, name: str, revision: str) -> list[str]:
        """The commits that brought that very version to the main branch."""
        return self._commits.arrivals(name, revision)

    def past(self, name: str) -> tuple[Change, ...]:
        """How a skill came and went that the main branch holds no more."""
        return max((self._commits.line(name, main) for main in self._mains), key=len, default=())

    def read(self, folders: Iterable[Folder]) -> dict[Folder, Skill]:
        with opened(self._home.root, "read earlier versions") as repo:
            return read_folders(repo, folders)

    def written_in(self, name: str, branch: str) -> str:
        """The commit of a draft, which those of its evidence may have followed."""
        with opened(self._home.root, "read the history") as repo:
            return str(repo.git.rev_list("-1", branch, "--", *(f"skills/{name}/{file}" for file in DEFINING_FILES)))

    def describe_commits(self, commits: Collection[str]) -> dict[str, tuple[str, str, str]]:
        """The author, the committer and the subject of each."""
        with opened(self._home.root, "read the history") as repo:
            options = ("--no-walk", "--encoding=UTF-8", "--format=%an%n%cn%n%s%x00")
            records = repo.git.rev_list(*options, *commits, "--").split("\0")[:-1] if commits else []
        rows = (record.lstrip("\n").removeprefix("commit ").split("\n", 3) for record in records)
        return {commit: (author, committer, subject) for commit, author, committer, subject in rows}

    def _reviewed(self, repo: git.Repo) -> dict[str, tuple[str, str]]:
        """What merging the forge's main branch would give: for each skill, the side that has it and its tree.

        Where both changed one, the later change stands.
        """
        home, *others = self._mains
        ours = list_folders(repo, home)
        found = {name: (home, tree) for name, tree in ours.items()}
        for forge in others:
            theirs, base = list_folders(repo, forge), {}
            with contextlib.suppress(git.GitCommandError):
                base = list_folders(repo, repo.git.merge_base(home, forge))
            for name in theirs.keys() | base.keys():
                if theirs.get(name) in (base.get(name), ours.get(name)):
                    continue
                if ours.get(name) == base.get(name) or self._changed_at(name, forge) > self._changed_at(name, home):
                    found[name] = forge, theirs.get(name, "")
        return {name: (main, tree) for name, (main, tree) in found.items() if tree}

    def _line(self, name: str, main: str, tree: str) -> tuple[Change, ...]:
        """What only the other side did to the skill comes first, since the side that stands has superseded it."""
        # Where `skills` itself is a link, no commit changed anything within it.
        own = self._commits.line(name, main) or (Change(main, 0, tree, tree, tree),)
        others = [change for other in self._mains if other != main for change in self._commits.line(name, other)]
        commits, theirs = {change.commit for change in own}, {change.commit for change in others}
        if theirs <= commits or own[-1].commit in theirs:
            return own
        return (*others, *(change for change in own if change.commit not in theirs))

    def _changed_at(self, name: str, commit: str) -> int:
        return change.time if (change := self._commits.last_change(name, commit)) else 0


def _mains(repo: git.Repo) -> list[str]:
    """The home's main commit, and the forge's where that has anything more."""
    main = main_commit(repo)
    return [main, *repo.git.for_each_ref("--format=%(objectname)", "--no-merged", main, FORGE_MAIN).split()]


def _branches(repo: git.Repo) -> dict[str, tuple[str, int]]:
    listed = repo.git.for_each_ref("--format=%(refname) %(objectname) %(committerdate:unix)", _BRANCHES)
    rows = (line.split(" ") for line in listed.split("\n") if line)
    return {ref.removeprefix(_BRANCHES): (commit, int(time or 0)) for ref, commit, time in rows}
