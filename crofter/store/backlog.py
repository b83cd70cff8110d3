"""Records of what has already happened wait in memory while the disk is full, and are written once it is not."""

import contextlib
import logging
from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

from crofter.core.values import Json
from crofter.store import lines, modes
from crofter.store.disk import CannotWrite

MOST_WAITING = 20_000
"""For each file. Beyond it the oldest goes."""

_waiting: dict[Path, deque[Callable[[], None]]] = {}
_dropped = Counter[Path]()
_markers: set[Path] = set()


def note(path: Path, record: Json, *, sync: bool = True) -> None:
    _write_or_wait(path, partial(lines.append, path, record, sync=sync))


def note_text(path: Path, line: str) -> None:
    _write_or_wait(path, partial(lines.append_text, path, line, sync=False))


def commit(path: Path, record: Json) -> None:
    """On disk when it returns, after all that waited for this file; else raises `CannotWrite`."""
    _flush(path)
    lines.append(path, record)


def waits_in(folder: Path) -> bool:
    return any(path.is_relative_to(folder) for path in _waiting)


def is_whole(path: Path) -> bool:
    """Whether the file has all that was noted for it."""
    return path not in _waiting and not _dropped[path]


def count_waiting() -> int:
    return sum(map(len, _waiting.values()))


def count_dropped() -> int:
    return _dropped.total()


def use_marker_file(marker: Path) -> bool:
    """From now on that empty file, for which even a full disk has room, exists while records wait.

    Says whether an earlier run left it, and so ended with records that were never written.
    """
    was_left = marker not in _markers and marker.exists()
    _markers.add(marker)
    _update_markers()
    return was_left


def _update_markers() -> None:
    for marker in _markers:
        with contextlib.suppress(OSError):
            marker.touch(modes.FILE) if _waiting else marker.unlink(missing_ok=True)


def retry() -> None:
    for path in list(_waiting):
        try:
            _flush(path)
        except CannotWrite:
            continue


def _write_or_wait(path: Path, write: Callable[[], None]) -> None:
    if path in _waiting:
        _dropped[path] += len(_waiting[path]) == _waiting[path].maxlen
        _waiting[path].append(write)
        with contextlib.suppress(CannotWrite):
            _flush(path)
        return
    try:
        write()
    except CannotWrite as error:
        _waiting[path] = deque([write], maxlen=MOST_WAITING)
        if len(_waiting) == 1:
            logging.getLogger(__name__).warning("%s", error)
            _update_markers()


def _flush(path: Path) -> None:
    writes = _waiting.get(path)
    while writes:
        writes[0]()
        writes.popleft()
    if _waiting.pop(path, None) is not None and not _waiting:
        _update_markers()
