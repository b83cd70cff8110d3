"""Notes each change to the home's repository before git begins it, so that what a killed git leaves can be cleared.

Git leaves its lock files behind, and of a fast-forward perhaps half the files. Either would stop all later work.
"""

import asyncio
import contextlib
import functools
import logging
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

import git
from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel

from crofter.core.home import Home
from crofter.store import disk, json_file, modes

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
    with locked(home):
        _clear(home, repo)
        json_file.commit(note_file(home), _Change(ref=ref, before=before, after=after))
        try:
            yield
        except git.GitCommandError as error:
            # Git tidies up after a refusal, but not after a signal.
            if not (isinstance(error.status, int) and error.status < 0):
                note_file(home).unlink()
            raise
        note_file(home).unlink()


def clear_leftovers(home: Home, repo: git.Repo) -> None:
    with locked(home):
        _clear(home, repo)


@contextlib.contextmanager
def locked(home: Home, at: str = "git") -> Iterator[None]:
    """Commands and the running bot share this lock, so a note that is found is never of a live change.

    A thread that holds it may take it again.
    """
    lock = _lock(home.skill_state / f"{at}.lock")
    with _writing(home, lock):
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextlib.asynccontextmanager
async def locked_async(home: Home, at: str) -> AsyncIterator[None]:
    lock = FileLock(home.skill_state / f"{at}.lock", mode=modes.FILE, blocking=False)
    while not lock.is_locked:
        with _writing(home, lock):
            try:
                lock.acquire()
            except Timeout:
                await asyncio.sleep(lock.poll_interval)
    try:
        yield
    finally:
        lock.release()


@functools.cache
def _lock(path: Path) -> BaseFileLock:
    return FileLock(path, mode=modes.FILE)


@contextlib.contextmanager
def _writing(home: Home, lock: BaseFileLock) -> Iterator[None]:
    try:
        modes.make_folder(home.skill_state)
        yield
    except OSError as error:
        raise disk.cannot_write(Path(lock.lock_file), error) from None


def _clear(home: Home, repo: git.Repo) -> None:
    if not (change := json_file.recall(note_file(home), _Change)):
        return
    began = note_file(home).stat().st_mtime
    time.sleep(min(GRACE_SECONDS, max(0, began + GRACE_SECONDS - time.time())))
    shared = Path(repo.common_dir)
    locks = (*Path(repo.git_dir).glob("*.lock"), *shared.glob("objects/*.lock"), *shared.glob("reftable/*.lock"))
    for lock in (*locks, shared / f"{change.ref}.lock"):
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            if 0 <= lock.stat().st_mtime - began <= _LOCKS_WITHIN_SECONDS:
                lock.unlink()
    if change.after and repo.git.rev_parse("HEAD") == change.before:
        _undo_partial_merge(home, repo, change)
        logging.getLogger(__name__).warning("A crash cut a merge in the home short, so it was taken back; ask again.")
    note_file(home).unlink()


def _undo_partial_merge(home: Home, repo: git.Repo, change: _Change) -> None:
    """Only what git had begun to write is touched, and not a file that someone has edited or staged."""
    for name in repo.git.diff_tree("-r", "--name-only", "-z", change.before, change.after).split("\0")[:-1]:
        path, new = home.root / name, _content(repo, f"{change.after}:{name}")
        if _content(repo, f":0:{name}") == new:
            repo.git.reset("--quiet", "--", name)
        if path.resolve() != home.root.resolve() / name or path.is_dir():
            continue
        written = path.read_bytes() if path.is_file() else b""
        # With core.autocrlf, git writes other line ends than it stores.
        if not (new or b"").replace(b"\r", b"").startswith(written.replace(b"\r", b"")):
            continue
        if _content(repo, f":0:{name}") is None:
            path.unlink(missing_ok=True)
        else:
            repo.git.checkout_index("--force", "--index", "--", name)


def _content(repo: git.Repo, file: str) -> bytes | None:
    try:
        return bytes(repo.git.cat_file("blob", file, stdout_as_string=False, strip_newline_in_stdout=False))
    except git.GitCommandError:
        return None
