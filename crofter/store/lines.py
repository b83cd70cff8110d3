"""Append-only JSON lines. A record is on disk when `append` returns, and a torn line costs only itself."""

import contextlib
import json
import mmap
import os
from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile
from pathlib import Path

from crofter.core.errors import CrofterError
from crofter.core.values import Json

FORMAT = 1


class CannotWrite(CrofterError):
    pass


def append(path: Path, record: Json, *, sync: bool = True) -> None:
    append_text(path, json.dumps({**record, "v": FORMAT}, ensure_ascii=False), sync=sync)


def append_text(path: Path, line: str, *, sync: bool = True) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            torn = False
            if file.seek(0, os.SEEK_END):
                file.seek(-1, os.SEEK_END)
                torn = file.read(1) != b"\n"
            file.write(b"\n" * torn + line.encode(errors="replace") + b"\n")
            file.flush()
            if sync:
                os.fsync(file.fileno())
    except OSError as error:
        raise _cannot_write(path, error) from None


def read(path: Path, *, since: str = "", start: int = 0, end: int | None = None) -> Iterator[Json]:
    """The lines between two offsets, from the first that has `since` in it."""
    if not path.exists():
        return
    with path.open("rb") as file:
        file.seek(start)
        within = file if end is None else takewhile(lambda _: file.tell() <= end, file)
        yield from _parse(path, dropwhile(lambda line: since.encode() not in line, within))


def find(path: Path, text: str) -> Iterator[Json]:
    """The lines that have the text in them, without the cost of reading the others."""
    with _mapped(path) as content:
        end = 0
        while (at := content.find(text.encode(), end)) >= 0:
            end = content.find(b"\n", at) + 1 or len(content)
            yield from _parse(path, [content[content.rfind(b"\n", 0, at) + 1 : end]])


def end_of_last(path: Path) -> int:
    """The offset after the last whole line."""
    with _mapped(path) as content:
        return content.rfind(b"\n") + 1


@contextlib.contextmanager
def _mapped(path: Path) -> Iterator[mmap.mmap | bytes]:
    if not path.exists() or not path.stat().st_size:
        yield b""
        return
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        yield content


def _parse(path: Path, raw: Iterable[bytes]) -> Iterator[Json]:
    for line in raw:
        try:
            record = json.loads(line)
        except ValueError:
            continue
        if not isinstance(record, dict):
            continue
        if record.get("v", FORMAT) != FORMAT:
            raise CrofterError(f"{path} was written by a newer Crofter; upgrade this one to read it.")
        yield record


def rewrite(path: Path, records: Iterable[Json]) -> None:
    """All or nothing, for a file whose old lines no longer matter."""
    staged = path.with_suffix(".new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with staged.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps({**record, "v": FORMAT}) + "\n" for record in records)
            file.flush()
            os.fsync(file.fileno())
        staged.replace(path)
    except OSError as error:
        raise _cannot_write(path, error) from None


def _cannot_write(path: Path, error: OSError) -> CannotWrite:
    return CannotWrite(f"Cannot write {path} ({error.strerror}); free some space or mend its permissions.")
