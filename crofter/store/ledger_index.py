"""Finds a job's edits in the ledger without reading the years around them. It is only a cache."""

import asyncio
import sqlite3
import threading
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path

from crofter.core.clock import Clock
from crofter.core.values import Json
from crofter.store import lines, modes

UNDO = "undo-"
"""With the id of a plan or a job, the plan under which that is undone."""
SMALLEST_KEPT = 256 * 1024
"""A shorter ledger is indexed again in memory at each use."""
REFRESH_SECONDS = 600
_BATCH = 2 * 1024 * 1024
_ENDING = 400
_FARTHEST = 2**31

# A key is the id of a job or of a plan, and `at` an offset in the ledger. A name is kept only as its checksum.
_TABLES = """
CREATE TABLE IF NOT EXISTS progress (at, ending);
CREATE TABLE IF NOT EXISTS changes (x, z, y, at, PRIMARY KEY (x, z, y, at)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS touched (key, x, z, y, PRIMARY KEY (key, x, z, y)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS last_edits (key PRIMARY KEY, at, who, idle, whole) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_who ON last_edits (whole, who, at);
CREATE INDEX IF NOT EXISTS by_idle ON last_edits (whole, idle, at);
"""


class LedgerIndex:
    """Each method but `keep_fresh` reads files, so call it in a thread."""

    def __init__(self, ledger: Path) -> None:
        self._ledger = ledger
        self._file = ledger.with_suffix(".index")
        self._lock = threading.Lock()

    def about(self, key: str) -> list[Json]:
        """Every record of the blocks that a job or a plan touched, or that its undoing did, in their order."""
        query = "SELECT at FROM touched JOIN changes USING (x, z, y) WHERE key = ? ORDER BY at"
        with self._opened() as index:
            return list(lines.read_at(self._ledger, (at for (at,) in index.execute(query, [key]))))

    def last_edits(self, keys: Collection[str]) -> dict[str, Json]:
        """Of those jobs and plans that changed a block; the latest comes last."""
        query = "SELECT at, key FROM last_edits WHERE key = ?"
        with self._opened() as index:
            found = sorted(row for key in keys for row in index.execute(query, [key]))
        edits = lines.read_at(self._ledger, (at for at, _ in found))
        return {key: edit for (_, key), edit in zip(found, edits, strict=True)}

    def latest(self, count: int, fits: Callable[[str], bool], who: str | None = None) -> list[str]:
        """The last plans, and jobs without one, that changed a block for that player; else for anyone who asked."""
        query = f"SELECT key FROM last_edits WHERE whole = 1 AND {'who' if who else 'idle'} = ? ORDER BY at DESC"
        with self._opened() as index:
            keys = (key for (key,) in index.execute(query, [_checksum(who) if who else 0]))
            return list(islice(filter(fits, keys), count))

    async def keep_fresh(self, clock: Clock) -> None:
        """Until it is cancelled. A little at a time, so that years of ledger hold up no exit."""
        while True:
            while await asyncio.to_thread(self._refresh):
                pass
            await clock.sleep(REFRESH_SECONDS)

    def _refresh(self) -> bool:
        with self._lock, suppress(sqlite3.Error, OSError):
            if lines.end_of_last(self._ledger) >= SMALLEST_KEPT:
                self._file.touch(modes.FILE)
                with closing(sqlite3.connect(self._file)) as index:
                    return self._index_next_batch(index)
        return False

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with self._lock, closing(self._from_disk() or self._caught_up(":memory:")) as index:
            yield index

    def _from_disk(self) -> sqlite3.Connection | None:
        if lines.end_of_last(self._ledger) < SMALLEST_KEPT:
            return None
        try:
            self._file.touch(modes.FILE)
            return self._caught_up(self._file)
        except (sqlite3.Error, OSError):
            # It is damaged, or the disk is full.
            with suppress(OSError):
                self._file.unlink()
            return None

    def _caught_up(self, where: Path | str) -> sqlite3.Connection:
        index = sqlite3.connect(where)
        try:
            while self._index_next_batch(index):
                pass
        except BaseException:
            index.close()
            raise
        return index

    def _index_next_batch(self, index: sqlite3.Connection) -> bool:
        """Whether there was more."""
        index.executescript(_TABLES)
        with index:
            start, ending = index.execute("SELECT at, ending FROM progress").fetchone() or (0, 0)
            if ending != self._ending(start):
                for table in ("progress", "changes", "touched", "last_edits"):
                    index.execute(f"DELETE FROM {table}")
                start = 0
            end, batch = start, _Batch()
            for at, end, record in lines.located(self._ledger, start):
                with suppress(KeyError, TypeError, ValueError, AttributeError, OverflowError):
                    batch.add(at, record or {})
                if end - start > _BATCH:
                    break
            if end > start:
                batch.write(index)
                index.execute("DELETE FROM progress")
                index.execute("INSERT INTO progress VALUES (?, ?)", [end, self._ending(end)])
        return end > start

    def _ending(self, offset: int) -> int:
        """By this it knows that the ledger has not been rewritten."""
        if not offset:
            return 0
        with self._ledger.open("rb") as file:
            file.seek(max(0, offset - _ENDING))
            return zlib.crc32(file.read(min(offset, _ENDING)))


class _Batch:
    def __init__(self) -> None:
        self._changes: list[tuple[int, int, int, int]] = []
        self._touched: set[tuple[str, int, int, int]] = set()
        self._last_edits: dict[str, tuple[str, int, int, bool, bool]] = {}

    def add(self, at: int, record: Json) -> None:
        (x, y, z), plan = map(int, record["position"]), record.get("plan", "")
        if record["stage"] not in ("intended", "done", "lost") or max(x, y, z, -x, -y, -z) > _FARTHEST:
            return
        self._changes.append((x, z, y, at))
        for key in map(str, filter(None, (record.get("job"), plan.removeprefix(UNDO)))):
            self._touched.add((key, x, z, y))
            if record["stage"] == "done" and not plan.startswith(UNDO):
                who, is_whole = _checksum(record.get("who", "")), key == (plan or key)
                self._last_edits[key] = (key, at, who, bool(record.get("idle")), is_whole)

    def write(self, index: sqlite3.Connection) -> None:
        index.executemany("INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?)", self._changes)
        index.executemany("INSERT OR IGNORE INTO touched VALUES (?, ?, ?, ?)", sorted(self._touched))
        index.executemany("INSERT OR REPLACE INTO last_edits VALUES (?, ?, ?, ?, ?)", self._last_edits.values())


def _checksum(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace"))
