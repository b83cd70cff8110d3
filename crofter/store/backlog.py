"""Records of what has already happened wait in memory while the disk is full, and are written once it is not."""

import logging
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

from crofter.core.values import Json
from crofter.store import lines
from crofter.store.disk import CannotWrite

MOST_WAITING = 20_000
"""For each file. Beyond it the oldest goes."""

_waiting: dict[Path, deque[Callable[[], None]]] = {}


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


def retry() -> None:
    for path in list(_waiting):
        try:
            _flush(path)
        except CannotWrite:
            continue


def _write_or_wait(path: Path, write: Callable[[], None]) -> None:
    is_news = not _waiting
    _waiting.setdefault(path, deque(maxlen=MOST_WAITING)).append(write)
    try:
        _flush(path)
    except CannotWrite as error:
        if is_news:
            logging.getLogger(__name__).warning("%s", error)


def _flush(path: Path) -> None:
    writes = _waiting.get(path)
    while writes:
        writes[0]()
        writes.popleft()
    _waiting.pop(path, None)
