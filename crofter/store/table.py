"""A keyed table in a file of JSON lines. The last line with a key counts; a damaged line is skipped, and stays."""

from collections.abc import Callable, Hashable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.values import Json
from crofter.store import backlog, disk, lines
from crofter.store.digest import Digest

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_DAMAGE = (KeyError, TypeError, IndexError, ValueError, AttributeError, OverflowError)


class Table(Mapping[K, V], Generic[K, V]):
    """Read when it is first used. Rows come in the order in which their keys were first written.

    `row` is a pydantic model or a dataclass, or a function that makes a row of a line. `key` takes a line.
    `gone` knows a line that removes its key; one with the beginning of a tuple key removes every key that so begins.
    With `merge`, a line adds to the earlier one. With `newest_last`, a row that is written moves to the end.
    With a `clock`, each line gets a `ts`. With `most_stale`, the file is rewritten past so many outdated lines.
    `vital` names a row ("an area") where skipping one would do harm, so that a line which is none raises instead.
    """

    def __init__(
        self,
        path: Path,
        row: type[V] | Callable[[Json], V],
        key: Callable[[Json], K],
        *,
        gone: Callable[[Json], object] = lambda _: False,
        merge: bool = False,
        newest_last: bool = False,
        clock: Clock | None = None,
        most_stale: int | None = None,
        vital: str = "",
    ) -> None:
        self.path = path
        self.digest = Digest(path, self._current_lines)
        self._row, self._key, self._gone = row, key, gone
        self._merge, self._newest_last, self._vital = merge, newest_last, vital
        self._clock, self._most_stale = clock, most_stale
        _IN_USE[id(self)] = self

    def __getitem__(self, key: K) -> V:
        return self._loaded.rows[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._loaded.rows)

    def __len__(self) -> int:
        return len(self._loaded.rows)

    def values(self) -> ValuesView[V]:
        return self._loaded.rows.values()

    def items(self) -> ItemsView[K, V]:
        return self._loaded.rows.items()

    def put(self, row: V | Json) -> None:
        """On disk when it returns; else raises `CannotWrite`, and changes nothing."""
        backlog.commit(self.path, record := self._line(row))
        if "_loaded" in vars(self):
            self._apply(self._loaded, record)
            self._keep_short()

    def note(self, row: V | Json, *, sync: bool = True) -> None:
        """For what has already happened. It counts at once, and on a full disk is written later."""
        self._apply(self._loaded, record := self._line(row))
        backlog.note(self.path, record, sync=sync)
        self._keep_short()

    def remove(self, **key: object) -> None:
        """Takes the fields that make the key. The row's earlier lines stay in the file; `erase` leaves none."""
        self.put({**key, "removed": True})

    def erase(self, scrub: Callable[[V], V | None]) -> None:
        """Leaves on disk only what `scrub` returns of each row; None drops the row. Raises `CannotWrite`.

        Outdated lines, damaged ones and the digest go too, since they may hold the same words.
        """
        loaded, kept = self._read_whole(), []
        for key, row in loaded.rows.items():
            if (left := scrub(row)) is not None:
                record = loaded.records[key]
                stamp = {"ts": record["ts"]} if "ts" in record else {}
                kept.append(record if left == row else stamp | self._dump(left))
        self.digest.rewrite(kept)
        lines.drop_torn(self.path)
        vars(self).pop("_loaded", None)

    def compact(self) -> None:
        """Rewrites the file without its outdated lines. Raises `CannotWrite`."""
        loaded = self._read_whole()
        self.digest.rewrite([*loaded.invalid, *loaded.records.values()], after=lines.unreadable(self.path))
        self._loaded.lines = len(loaded.rows)

    def rows_of(self, records: Iterable[Json]) -> list[V]:
        """The rows that those lines give, for a store with an index of its own. Nothing is kept in memory."""
        return list(self._replay(records).rows.values())

    @cached_property
    def _loaded(self) -> "_Loaded[K, V]":
        # A file that is kept short needs no digest, which would hide how long it is.
        return self._replay(self.digest.read() if self._most_stale is None else lines.read(self.path))

    def _read_whole(self) -> "_Loaded[K, V]":
        backlog.retry()
        if backlog.waits_in(self.path):
            raise disk.CannotWrite(f"Cannot write {self.path}; free some space or fix its permissions.")
        return self._replay(lines.read(self.path))

    def _keep_short(self) -> None:
        if self._most_stale is not None and self._loaded.lines > len(self) + self._most_stale:
            try:
                self.compact()
            except disk.CannotWrite:
                self._loaded.lines = len(self)

    def _current_lines(self, records: Iterable[Json]) -> list[Json]:
        return list(self._replay(records).records.values())

    def _replay(self, records: Iterable[Json]) -> "_Loaded[K, V]":
        loaded: _Loaded[K, V] = _Loaded()
        for record in records:
            try:
                self._apply(loaded, record)
            except _DAMAGE:
                if self._vital:
                    raise CrofterError(f"{self.path} has a line that is not {self._vital}; fix or delete it.") from None
                loaded.invalid.append(record)
        return loaded

    def _apply(self, loaded: "_Loaded[K, V]", record: Json) -> None:
        key = self._key(record)
        if record.get("removed") is True or self._gone(record):
            loaded.drop(key)
        else:
            if self._merge:
                record = loaded.records.get(key, {}) | record
            row = self._load(record)
            if self._newest_last and key in loaded.rows:
                loaded.drop(key)
            loaded.rows[key], loaded.records[key] = row, record
        loaded.lines += 1

    @cached_property
    def _load(self) -> Callable[[Json], V]:
        return TypeAdapter[V](self._row).validate_python if isinstance(self._row, type) else self._row

    def _line(self, row: V | Json) -> Json:
        return {"ts": self._clock.stamp(), **self._dump(row)} if self._clock else self._dump(row)

    def _dump(self, row: V | Json) -> Json:
        return row if isinstance(row, dict) else dict(to_jsonable_python(row))


_IN_USE: WeakValueDictionary[int, Table[Any, Any]] = WeakValueDictionary()


def read_again(paths: Iterable[Path]) -> None:
    """Makes every table of this process drop what it has loaded of files that were rewritten."""
    changed = set(paths)
    for table in list(_IN_USE.values()):
        if table.path in changed:
            vars(table).pop("_loaded", None)


class _Loaded(Generic[K, V]):
    def __init__(self) -> None:
        self.rows: dict[K, V] = {}
        self.records: dict[K, Json] = {}
        self.invalid: list[Json] = []
        """Lines that are JSON, but no row."""
        self.lines = 0

    def drop(self, key: K) -> None:
        keys = [key] if key in self.rows else []
        if not keys and isinstance(key, tuple):
            keys = [each for each in self.rows if isinstance(each, tuple) and each[: len(key)] == key]
        for each in keys:
            del self.rows[each], self.records[each]
