"""Append-only JSON lines. A record is on disk when `append` returns, and a torn line costs only itself."""

import contextlib
import json
import logging
import os
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from crofter.core.values import Json
from crofter.store import disk, modes
from crofter.store.disk import FORMAT
from crofter.store.disk import CannotWrite as CannotWrite

_USUAL_ENDING = f'"v": {FORMAT}}}\n'.encode()
_STRIDE = 256 * 1024


def append(path: Path, record: Json, *, sync: bool = True) -> None:
    """Without `sync` it outlasts a kill, but not a power cut."""
    append_text(path, _line(record), sync=sync)


def append_text(path: Path, line: str, *, sync: bool = True) -> None:
    try:
        modes.make_folder(path.parent)
        with open(path, "a+b", buffering=0, opener=modes.opener) as file:
            disk.lock(file.fileno())
            is_new = not file.seek(0, os.SEEK_END)
            if not is_new:
                _repair_last_line(path, file)
            _write_whole(file, line.encode(errors="replace") + b"\n", sync=sync)
        if is_new:
            disk.flush(path.parent)
    except OSError as error:
        raise disk.cannot_write(path, error) from None


def rewrite(path: Path, records: Iterable[Json], *, after: bytes = b"") -> None:
    """All or nothing, for a file whose old lines no longer matter. `after` is whole lines to put first."""
    try:
        if path.exists():
            with path.open("a+b", buffering=0) as file:
                _repair_last_line(path, file)
        disk.replace(path, after + "".join(f"{_line(record)}\n" for record in records).encode(errors="replace"))
    except OSError as error:
        raise disk.cannot_write(path, error) from None


def unreadable(path: Path) -> bytes:
    """The whole lines that are no records."""
    found = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return b"".join(line + b"\n" for line in found if line.strip() and _record(path, line) is None)


def drop_torn(path: Path) -> None:
    try:
        _torn(path).unlink(missing_ok=True)
    except OSError as error:
        raise disk.cannot_write(_torn(path), error) from None


def read(path: Path, *, start: int = 0, end: int | None = None) -> Iterator[Json]:
    """The lines between two offsets."""
    if not path.exists():
        return
    with path.open("rb") as file:
        file.seek(start)
        within = file if end is None else takewhile(lambda _: file.tell() <= end, file)
        yield from _parse(path, within)


def find(path: Path, text: str) -> Iterator[Json]:
    """The lines that have the text in them, without the cost of parsing the others."""
    if not path.exists():
        return
    with path.open("rb") as file:
        while content := file.read(_STRIDE) + file.readline():
            end = 0
            while (at := content.find(text.encode(), end)) >= 0:
                end = content.find(b"\n", at) + 1 or len(content)
                yield from _parse(path, [content[content.rfind(b"\n", 0, at) + 1 : end]])


def located(path: Path, start: int) -> Iterator[tuple[int, int, Json | None]]:
    """Each whole line from that offset on, with where it begins and ends. A damaged one is None."""
    if not path.exists():
        return
    with path.open("rb") as file:
        file.seek(start)
        for line in takewhile(lambda line: line.endswith(b"\n"), file):
            yield start, (start := start + len(line)), _record(path, line)


def read_at(path: Path, offsets: Iterable[int]) -> Iterator[Json]:
    """The lines that begin there."""
    if not path.exists():
        return
    with path.open("rb") as file:
        for offset in offsets:
            file.seek(offset)
            yield from _parse(path, [file.readline()])


def end_of_last(path: Path) -> int:
    """The offset after the last whole line."""
    if not path.exists():
        return 0
    with path.open("rb") as file:
        return _start_of_line(file, file.seek(0, os.SEEK_END))


def last(path: Path) -> Json | None:
    """The last whole line, if it is a record."""
    end = end_of_last(path)
    if not end:
        return None
    with path.open("rb") as file:
        return _record(path, _between(file, _start_of_line(file, end - 1), end))


def _repair_last_line(path: Path, file: BinaryIO) -> None:
    """Refuses a file that a newer Crofter wrote last, and moves a torn last line to `NAME.torn`."""
    size = file.seek(0, os.SEEK_END)
    if _between(file, max(0, size - len(_USUAL_ENDING)), size) == _USUAL_ENDING:
        return
    if path.suffix == ".jsonl":
        last(path)
    start = _start_of_line(file, size)
    if not (rest := _between(file, start, size)):
        return
    if _record(path, rest) is not None:
        # It lacks only its line break, so readers have counted it.
        _write_whole(file, b"\n", sync=False)
        return
    aside = _torn(path)
    with open(aside, "ab", buffering=0, opener=modes.opener) as kept:
        _write_whole(kept, rest + b"\n", sync=True)
    file.truncate(start)
    logging.getLogger(__name__).warning("The last line of %s was cut short; it is kept in %s.", path, aside.name)


def _torn(path: Path) -> Path:
    return path.with_name(f"{path.name}.torn")


def _write_whole(file: BinaryIO, content: bytes, *, sync: bool) -> None:
    """A write that fails halfway, as on a full disk, is taken back."""
    size = file.seek(0, os.SEEK_END)
    try:
        while content:
            content = content[file.write(content) :]
        if sync:
            os.fsync(file.fileno())
    except OSError:
        with contextlib.suppress(OSError):
            file.truncate(size)
        raise


def _start_of_line(file: BinaryIO, offset: int) -> int:
    while offset:
        start = max(0, offset - 4096)
        if (at := _between(file, start, offset).rfind(b"\n")) >= 0:
            return start + at + 1
        offset = start
    return 0


def _between(file: BinaryIO, start: int, end: int) -> bytes:
    file.seek(start)
    return file.read(end - start)


def _line(record: Json) -> str:
    return json.dumps({**record, "v": FORMAT}, ensure_ascii=False)


def _parse(path: Path, raw: Iterable[bytes]) -> Iterator[Json]:
    return (record for line in raw if (record := _record(path, line)) is not None)


def _record(path: Path, line: bytes) -> Json | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(record, dict):
        return None
    disk.check_version(path, record)
    return record
