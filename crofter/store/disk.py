"""Writing that a crash cannot leave half done, and the version that every stored format carries."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from crofter.core.errors import CrofterError
from crofter.core.values import Json
from crofter.store import modes

FORMAT = 1


class CannotWrite(CrofterError):
    pass


class TooNew(CrofterError):
    pass


def check_version(path: Path, record: Json) -> None:
    """A record without a version is of the first."""
    if isinstance(version := record.get("v"), int) and version > FORMAT:
        raise TooNew(
            f"{path} was written by a newer Crofter (format {version}; this one reads {FORMAT}), "
            "so it is left as it is; upgrade Crofter, or restore a backup."
        )


def replace(path: Path, content: bytes, *, sync: bool = True, private: bool = True) -> None:
    """The file is the old one or the new one, never a mix. Raises `OSError`. A cache needs no `sync`."""
    if private:
        modes.make_folder(path.parent)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
    # One name for all writers, who take turns, so that crashes do not pile up leftovers.
    staged = path.with_name(f".{path.name}.part")
    with _locked(path.parent):
        try:
            staged.unlink(missing_ok=True)
            staged.touch(modes.FILE if private else 0o666, exist_ok=False)
            with staged.open("wb") as file:
                file.write(content)
                file.flush()
                if sync:
                    os.fsync(file.fileno())
            staged.replace(path)
        except OSError:
            with contextlib.suppress(OSError):
                staged.unlink()
            raise
    if sync:
        flush(path.parent)


def lock(descriptor: int) -> None:
    """Makes other writers wait until it is closed, where the file system has locks."""
    if sys.platform != "win32":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)


def flush(path: Path) -> None:
    """Makes a file, or a folder's new names, outlast a power cut, where the file system can."""
    with contextlib.suppress(OSError), _opened(path) as descriptor:
        os.fsync(descriptor)


def cannot_write(path: Path, error: OSError) -> CannotWrite:
    return CannotWrite(f"Cannot write {path} ({error.strerror}); free some space or fix its permissions.")


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            lock(stack.enter_context(_opened(folder)))
        yield


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
