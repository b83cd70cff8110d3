"""State holds whispers and where people live, so only its owner may read it: folders are 700, and files 600."""

import contextlib
import logging
import os
import stat
from pathlib import Path

FOLDER, FILE = 0o700, 0o600
UMASK = 0o077
"""For a child process that writes there."""


def make_folder(path: Path) -> None:
    """With any that are missing above it, to which `Path.mkdir` would give the usual mode."""
    if not path.is_dir():
        if not path.parent.exists():
            make_folder(path.parent)
        path.mkdir(FOLDER, exist_ok=True)


def opener(path: str, flags: int) -> int:
    """For `open`."""
    return os.open(path, flags, FILE)


def make_private(state: Path) -> None:
    """The folder alone, which already keeps others from all that is in it. Raises `OSError` if it cannot be made."""
    make_folder(state)
    try:
        _tighten(str(state), state.stat().st_mode)
    except OSError as error:
        logging.getLogger(__name__).warning("Other users can read %s (%s); make it yours.", state, error.strerror)


def tighten(folder: Path | str) -> None:
    """All that is in it, as an older release or a restored backup left it. It blocks, and follows no link."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with contextlib.suppress(OSError):
                if not entry.is_symlink():
                    _tighten(entry.path, entry.stat().st_mode)
            if entry.is_dir(follow_symlinks=False):
                tighten(entry.path)


def _tighten(path: str, mode: int) -> None:
    # Windows has no such bits; there a home inherits the rights of the user's folder.
    if mode & UMASK and os.name == "posix":
        Path(path).chmod(stat.S_IMODE(mode) & ~UMASK)
