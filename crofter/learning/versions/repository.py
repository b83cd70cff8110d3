"""Skills in git. Every function blocks and opens its own `Repo`, so call them off the event loop.

The bot commits in a clone of its own, and pushes `skill/<name>` back. Only `merge` and `restore`, which are the
operator's acts, touch the checkout, and only by a fast-forward, which `git_guard` takes back if it is cut short.
"""

import contextlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import git

from crofter.core.documents import read_text
from crofter.core.errors import CrofterError, UsageError
from crofter.core.home import Home
from crofter.core.shipped import BOT_EMAIL
from crofter.learning.files.skill import DEFINING_FILES, GUIDE, Skill, check_name
from crofter.learning.versions import git_guard, git_settings, main_branch, skill_trees
from crofter.learning.versions.git_settings import DURABLY
from crofter.store import modes

BRANCH_PREFIX = main_branch.BRANCH_PREFIX
FORGE_MAIN = "refs/crofter/reviewed"
"""In the home: the forge's main branch, as last fetched."""
KEPT = "refs/crofter/kept"
"""In the home: work that would else be on no branch."""
CLONE, MIRROR = "clone.git", "remote.git"
BOT_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Crofter"), ("EMAIL", BOT_EMAIL))
}


class _Git(git.Git):
    def __init__(self, folder: str | Path) -> None:
        super().__init__(Path(folder))

    def execute(self, command: Any, *arguments: Any, **options: Any) -> Any:
        """The bot's own repositories are state. A push from one writes in the home's, which keeps its usual modes."""
        is_own = Path(self.working_dir or "").name in (CLONE, MIRROR)
        if is_own and "push" not in command:
            options["umask"] = modes.UMASK
        settings = git_settings.EVERYWHERE + (git_settings.OWN_REPOSITORY if is_own else ())
        return super().execute([command[0], *settings, *command[1:]], *arguments, **options)


class Repo(git.Repo):
    """GitPython expands `$NAME` in a path that is a string, and would so work in another folder."""

    GitCommandWrapperType = _Git  # type: ignore[assignment]

    def __init__(self, path: Path, **options: Any) -> None:
        super().__init__(path, expand_vars=False, **options)


@contextlib.contextmanager
def opened(path: Path, doing: str) -> Iterator[git.Repo]:
    try:
        with Repo(path) as repo:
            yield repo
    except (git.InvalidGitRepositoryError, git.NoSuchPathError):
        raise CrofterError(f"Skills live in git, and {path} is not a repository; run `crofter init {path}`.") from None
    except git.GitCommandError as error:
        said = re.sub(r"std(out|err): ", "", " ".join(f"{error.stdout} {error.stderr}".split()))
        raise CrofterError(f"Git could not {doing}, and nothing was changed; it said {said[:400]}.") from None


def identity(repo: git.Repo) -> dict[str, str]:
    """The environment for a commit by the operator: their own name where git knows one."""
    is_known = all(repo.git.config("--get", key, with_exceptions=False) for key in ("user.name", "user.email"))
    return {} if is_known else BOT_IDENTITY


def main_ref(repo: git.Repo) -> str:
    """The full name of the home's main branch, whatever is checked out. `main_branch.find` gives both at once."""
    return main_branch.find(repo).ref


def main_commit(repo: git.Repo) -> str:
    return main_branch.find(repo).commit


def commit_at(repo: git.Repo, ref: str) -> str | None:
    return str(repo.git.rev_parse("--quiet", "--verify", f"{ref}^{{commit}}", with_exceptions=False)) or None


def checked_out(repo: git.Repo) -> str:
    """The full name of the branch, or HEAD where there is none."""
    return str(repo.git.symbolic_ref("--quiet", "HEAD", with_exceptions=False)) or "HEAD"


def object_format(repo: git.Repo) -> str:
    return str(repo.git.rev_parse("--show-object-format"))


def uncommitted_paths(repo: git.Repo, folder: str) -> set[str]:
    """Those that git ignores too."""
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored")
    # Without the flag, `git status` would write the operator's index.
    listed = repo.git(no_optional_locks=True).status(*options, "--", folder)
    return {row[3:].rstrip("/") for row in listed.split("\0") if row}


def read_uncommitted(home: Home, name: str) -> Skill | None:
    """The skill as it lies in the checkout, when someone is editing it there. Links are read through."""
    folder = f"skills/{check_name(name)}"
    with opened(home.root, "look for edits") as repo:
        edited = uncommitted_paths(repo, folder) & {folder, *skill_trees.defining_paths(name)}
    # Git sees nothing behind a link.
    if not (edited or (home.root / "skills").is_symlink()):
        return None
    if (link := home.root / folder).is_symlink() and not link.is_dir():
        raise UsageError(f"{folder} is a link to {link.readlink()}, which is no folder; fix the link.")
    paths = [path for file in DEFINING_FILES if os.path.lexists(path := home.root / folder / file)]
    return Skill.read(name, {path.name: read_text(path) for path in paths}) if paths else None


def commit(home: Home, name: str, files: Mapping[str, str], message: str) -> str:
    """Writes the files into `skills/<name>/` on `skill/<name>`, and returns the commit."""
    branch = BRANCH_PREFIX + check_name(name)
    ref, is_draft = main_branch.HEADS + branch, GUIDE in files
    with opened(home.root, "read the branches") as repo, git_guard.locked(home):
        main, head = main_branch.find(repo), commit_at(repo, ref)
        if head and is_draft and skill_trees.has_lost_its_base(repo, name, main.ref, head):
            keep(repo, name, head)
            parents, lease = [main.commit], [f"--force-with-lease={ref}:{head}"]
        else:
            parents, lease = parents_for(repo, name, main.commit, head, is_draft=is_draft), []
        with opened(_fetched_clone(home, object_format(repo)), f"commit on {branch}") as clone:
            made = write_commit(clone, parents, name, files, message)
            push_home(home, clone, made, ref, *lease)
    return made


def keep(repo: git.Repo, name: str, commit: str) -> str:
    """Returns the ref by which the commit stays."""
    repo.git(c=DURABLY).update_ref(ref := f"{KEPT}/{name}/{commit[:12]}", commit)
    return ref


def push_home(home: Home, source: git.Repo, what: str, ref: str, *options: str) -> None:
    receiver = " ".join(("--receive-pack=git", *git_settings.RECEIVING, "receive-pack"))
    with Repo(home.root) as repo, git_guard.changing(home, repo, ref):
        source.git.push(receiver, *options, home.root, f"{what}:{ref}")


def clear_after_crash(home: Home) -> None:
    if git_guard.note_file(home).exists():
        with opened(home.root, "clear up after a crash") as repo:
            git_guard.clear_leftovers(home, repo)


def parents_for(repo: git.Repo, name: str, main: str, head: str | None, *, is_draft: bool) -> list[str]:
    """For the next commit on a skill's branch. A draft takes the main branch in where it would else conflict."""
    if not head or skill_trees.is_ancestor(repo, head, main):
        return [main]
    is_behind = is_draft and repo.git.rev_list("-1", "--full-history", f"{head}..{main}", "--", f"skills/{name}")
    return [head, main] if is_behind else [head]


def write_commit(repo: git.Repo, parents: Sequence[str], name: str, files: Mapping[str, str], message: str) -> str:
    """The last parent's tree with these files of a skill. With a SKILL.md among them, they are the whole skill.

    The folder's other files, such as references, stay.
    """
    if len(parents) > 1:
        folder = skill_trees.carried_over(repo, name, parents[-1], parents[0])
    else:
        folder = skill_trees.entries(repo, parents[0], name)
    if GUIDE in files:
        replaced = {f"skills/{name}", *skill_trees.defining_paths(name)}
        folder = {path: entry for path, entry in folder.items() if path not in replaced}
    with tempfile.TemporaryDirectory() as scratch:
        for file, text in files.items():
            Path(scratch, file).write_bytes(text.encode(errors="replace"))
        blobs = repo.git(c=DURABLY).hash_object("-w", "--no-filters", *(Path(scratch, file) for file in files)).split()
    folder |= {f"skills/{name}/{file}": f"100644,{blob}" for file, blob in zip(files, blobs, strict=True)}
    return commit_folder(repo, parents[-1], name, folder, parents, message)


def commit_folder(
    repo: git.Repo,
    onto: str,
    name: str,
    folder: skill_trees.Entries,
    parents: Sequence[str],
    message: str,
    author: Mapping[str, str] = BOT_IDENTITY,
) -> str:
    """A commit with the tree of `onto`, in which the skill's folder holds just these entries. No ref moves."""
    gone = (f"0 {'0' * len(onto)}\t{path}\0" for path in skill_trees.entries(repo, onto, name).keys() - folder.keys())
    present = (f"{entry.replace(',', ' ')}\t{path}\0" for path, entry in sorted(folder.items()))
    with _own_index(repo, author), _piped(os.fsencode("".join((*gone, *present)))) as listed:
        repo.git.read_tree(onto)
        repo.git.update_index("-z", "--index-info", istream=listed)
        return _commit_index(repo, parents, message)


def merge(home: Home, name: str) -> None:
    """Afterwards the main branch holds the skill just as its branch does."""
    branch = BRANCH_PREFIX + check_name(name)
    with opened(home.root, f"merge {branch}") as repo, git_guard.locked(home):
        git_guard.clear_leftovers(home, repo)
        main = _checked_out_main(repo)
        if not (head := commit_at(repo, main_branch.HEADS + branch)):
            raise CrofterError(f"The home has no branch {branch}, so there is nothing to merge.")
        parents = [main.commit, head]
        if other := stray_change(repo, name, main.commit, head):
            if not skill_trees.has_lost_its_base(repo, name, main.ref, head):
                raise CrofterError(f"{branch} also changes {other}; read that, and use `git merge {branch}`.")
            parents = [main.commit]
        if (folder := skill_trees.merged(repo, name, main.commit, head)) is None:
            raise CrofterError(
                f"{branch} is in conflict with your own change to {name}, and nothing was changed; "
                f"settle it with `git merge {branch}`."
            )
        if skill_trees.is_ancestor(repo, head, main.commit):
            if folder == skill_trees.entries(repo, main.commit, name):
                return
            parents = [main.commit]
        made = commit_folder(repo, main.commit, name, folder, parents, f"Approve the skill {name}", identity(repo))
        _fast_forward(home, repo, main, made)


stray_change = skill_trees.stray_change


def restore(home: Home, skill: Skill, replaced_tree: str) -> None:
    """Commits an earlier version on the main branch."""
    with opened(home.root, f"restore {skill.name}") as repo, git_guard.locked(home):
        # A commit here would conflict at the operator's next pull.
        if replaced_tree not in repo.git.ls_tree(main_commit(repo), f"skills/{skill.name}"):
            raise CrofterError("The other version is on the forge's main branch; revert it there when you like.")
        message = f"Roll the skill {skill.name} back to {skill.revision}"
        main = _checked_out_main(repo)
        _fast_forward(home, repo, main, write_commit(repo, [main.commit], skill.name, skill.files, message))


def own_repository(path: Path, hashes: str) -> Path:
    """A bare repository that only the bot uses, one operation at a time: any lock in it was left by a crash.

    `hashes` is the home's object format, since git exchanges nothing between two formats.
    """
    for lock in (*path.glob("*.lock"), *path.glob("refs/**/*.lock"), *path.glob("reftable/*.lock")):
        lock.unlink(missing_ok=True)
    with contextlib.suppress(CrofterError), opened(path, "open its own repository") as repo:
        if object_format(repo) == hashes:
            return path
    shutil.rmtree(path, ignore_errors=True)
    modes.make_folder(path)
    _Git(path).init("--bare", "--template=", f"--object-format={hashes}", ".")
    return path


def _fast_forward(home: Home, repo: git.Repo, main: main_branch.Main, commit: str) -> None:
    """Git refuses where that would overwrite an edit, or a file that it does not track."""
    no_options = f"branch.{main.ref.removeprefix(main_branch.HEADS)}.mergeOptions="
    with git_guard.changing(home, repo, main.ref, main.commit, commit):
        repo.git(c=[DURABLY, no_options]).merge("--ff-only", "--no-autostash", "--no-overwrite-ignore", commit)


def _fetched_clone(home: Home, hashes: str) -> Path:
    path = home.skill_state / CLONE

    def fetch() -> Path:
        with opened(own_repository(path, hashes), "read the home") as clone:
            clone.git.fetch("--update-shallow", "--prune", "--no-tags", home.root, "+refs/heads/*:refs/home/*")
        return path

    try:
        return fetch()
    except CrofterError:
        # A power cut can leave empty objects, and the clone holds nothing that the home lacks.
        shutil.rmtree(path, ignore_errors=True)
        return fetch()


@contextlib.contextmanager
def _own_index(repo: git.Repo, author: Mapping[str, str]) -> Iterator[None]:
    """So that a crash leaves no lock and no half-made state."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        repo.git.custom_environment(GIT_INDEX_FILE=f"{scratch}/index", **author),
    ):
        yield


@contextlib.contextmanager
def _piped(content: bytes) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as file:
        file.write(content)
        file.seek(0)
        yield file


def _commit_index(repo: git.Repo, parents: Sequence[str], message: str) -> str:
    options = (word for parent in parents for word in ("-p", parent))
    tree = repo.git(c=DURABLY).write_tree()
    # As an argument, the message would have to fit the locale's encoding. Git takes no NUL in one.
    with _piped(message.replace("\0", "").rstrip("\n").encode(errors="replace") + b"\n") as said:
        return str(repo.git(c=DURABLY).commit_tree(tree, "--no-gpg-sign", *options, istream=said))


def _checked_out_main(repo: git.Repo) -> main_branch.Main:
    main = main_branch.find(repo)
    if checked_out(repo) != main.ref:
        name = main.ref.removeprefix(main_branch.HEADS)
        raise CrofterError(f"The home is not on {name}; run `git switch {name}` there, and try again.")
    if Path(repo.git_dir, "MERGE_HEAD").exists():
        raise CrofterError("A merge is under way in the home; finish or abort it, and try again.")
    return main
