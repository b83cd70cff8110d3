"""Notes each change to the home's repository before git begins it, so that what a killed git leaves can be cleared.

Git leaves its lock files behind, and of a fast-forward perhaps half the files. Either would stop all later work.
"""

import contextlib
import logging
import time
from collections.abc import Iterator
from pathlib import Path

import git
from filelock import FileLock
from pydantic import BaseModel

from crofter.core.home import Home
from crofter.store import disk, modes, slate

# Git outlives a bot that alone was killed, and gets so long to finish.
GRACE_SECONDS = 2.0
# A lock that was made later than this after the note is the operator's.
_LOCKS_WITHIN_SECONDS = 10


class _Change(BaseModel):
    ref: str
    before: str = ""
    after: str = ""
    """With `before`, the commits between which the checkout moves."""


def note_file(home: Home) -> Path:
    return home.skill_state / "git-under-way.json"


@contextlib.contextmanager
def changing(home: Home, repo: git.Repo, ref: str, before: str = "", after: str = "") -> Iterator[None]:
    """`repo` is the home's."""
    with _turn(home):
        _clear(home, repo)
        slate.commit(note_file(home), _Change(ref=ref, before=before, after=after))
        try:
            yield
        except git.GitCommandError as error:
            # Git tidies up after a refusal, but not after a signal.
            if not (isinstance(error.status, int) and error.status < 0):
                note_file(home).unlink()
            raise
        note_file(home).unlink()


def clear_leftovers(home: Home, repo: git.Repo) -> None:
    with _turn(home):
        _clear(home, repo)


@contextlib.contextmanager
def _turn(home: Home) -> Iterator[None]:
    """A command and the running bot take turns, so a note that is found is never of a live change."""
    lock = FileLock(home.skill_state / "git.lock", mode=modes.FILE)
    try:
        modes.make_folder(home.skill_state)
        lock.acquire()
    except OSError as error:
        raise disk.cannot_write(Path(lock.lock_file), error) from None
    try:
        yield
    finally:
        lock.release()


def _clear(home: Home, repo: git.Repo) -> None:
    if not (change := slate.recall(note_file(home), _Change)):
        return
    began = note_file(home).stat().st_mtime
    time.sleep(min(GRACE_SECONDS, max(0, began + GRACE_SECONDS - time.time())))
    shared = Path(repo.common_dir)
    for lock in (*Path(repo.git_dir).glob("*.lock"), shared / f"{change.ref}.lock", *shared.glob("objects/*.lock")):
        with contextlib.suppress(FileNotFoundError):
            if 0 <= lock.stat().st_mtime - began <= _LOCKS_WITHIN_SECONDS:
                lock.unlink()
    if change.after and repo.head.commit.hexsha == change.before:
        _take_back(home, repo, change)
        logging.getLogger(__name__).warning("A crash cut a merge in the home short, so it was taken back; ask again.")
    note_file(home).unlink()


def _take_back(home: Home, repo: git.Repo, change: _Change) -> None:
    """Only what git had begun to write is touched, and not a file that someone has edited."""
    old, new = repo.commit(change.before).tree, repo.commit(change.after).tree
    for name in repo.git.diff("--name-only", "--no-renames", "-z", change.before, change.after).split("\0")[:-1]:
        path = home.root / name
        written = path.read_bytes() if path.is_file() else b""
        repo.git.reset("--quiet", "--", name)
        if not (_content(new, name) or b"").startswith(written):
            continue
        if _content(old, name) is None:
            path.unlink(missing_ok=True)
        else:
            repo.git.checkout_index("--force", "--index", "--", name)


def _content(tree: git.Tree, name: str) -> bytes | None:
    try:
        return bytes((tree / name).data_stream.read())
    except KeyError:
        return None
