"""Facts, promises and concerns. The last line with an id counts. None of them grants any authority."""

import contextlib
import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from crofter.core.audience import EVERYONE, OPERATOR, Audience
from crofter.core.terms import STEMMER_VERSION, terms
from crofter.store import disk, lines, modes
from crofter.store.table import Table

Kind = Literal["fact", "promise", "concern"]
MOST_TERMS = 24

_TABLES = """
drop table if exists notes; drop table if exists stems; drop table if exists source;
create table notes (id integer primary key, kind, teller, audience, state, ts, text, record);
create index by_kind on notes (kind, state, teller);
create index by_teller on notes (teller, ts);
create virtual table stems using fts5 (terms);
create table source (version);
"""


class Note(BaseModel, frozen=True):
    id: int
    ts: str
    kind: Kind = "fact"
    text: str
    by: str
    """Who told it, or to whom it was promised."""
    audience: Audience = OPERATOR
    state: Literal["open", "settled", "forgotten"] = "open"
    corrected: bool = False


class Notes:
    """Reads through a SQLite index beside the file, which is made again whenever the two differ."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._table = Table(path, Note, itemgetter("id"))
        self._database: sqlite3.Connection | None = None

    def write(self, note: Note) -> None:
        index = self._index()
        self._table.put(note)
        # An index that missed this is stale, and is rebuilt at its next use.
        with contextlib.suppress(sqlite3.Error), index:
            _file(index, note)
            index.execute("update source set version = ?", [self._version()])

    def erase(self, scrub: Callable[[Note], Note | None]) -> None:
        """As `Table.erase`. The index goes whole, because SQLite keeps deleted words in its free pages."""
        self._table.erase(scrub)
        self.close()
        self._path.with_suffix(".index").unlink(missing_ok=True)

    def close(self) -> None:
        """Until it is next used."""
        if self._database:
            self._database.close()
            self._database = None

    def next_id(self) -> int:
        return int(self._index().execute("select coalesce(max(id), 0) + 1 from notes").fetchone()[0])

    def get(self, note_id: int) -> Note | None:
        return next(self._select("notes where id = ? and state != 'forgotten'", [note_id]), None)

    def newest(self, count: int) -> list[Note]:
        return [*self._select("notes where state = 'open' order by id desc limit ?", [count])]

    def unsettled(self, kind: Kind, by: str | None = None) -> list[Note]:
        """Newest first."""
        theirs, values = (" and teller = ?", [kind, by]) if by else ("", [kind])
        return [*self._select(f"notes where kind = ? and state = 'open'{theirs} order by id desc", values)]

    def told_since(self, by: str, ts: str) -> list[Note]:
        return [*self._select("notes where teller = ? and ts >= ?", [by, ts])]

    def search(self, words: Sequence[str], listeners: Audience, count: int) -> list[Note]:
        """The best match first, and of equals the newest. Only what the listeners may hear."""
        if not words:
            return []
        audiences = [] if listeners == OPERATOR else [EVERYONE, listeners]
        heard = "and audience in (?, ?)" if audiences else ""
        query = " OR ".join(f'"{word}"' for word in words[:MOST_TERMS])
        matches = f"stems join notes on id = stems.rowid where stems match ? {heard} order by rank, id desc limit ?"
        return [*self._select(matches, [query, *audiences, count])]

    def _select(self, rest: str, values: Sequence[object]) -> Iterator[Note]:
        rows = self._index().execute(f"select record from {rest}", values).fetchall()
        return (Note.model_validate_json(record) for (record,) in rows)

    def _version(self) -> str:
        status = self._path.stat() if self._path.exists() else None
        return f"{disk.FORMAT} {STEMMER_VERSION} {status.st_size} {status.st_mtime_ns}" if status else ""

    def _index(self) -> sqlite3.Connection:
        cache = self._path.with_suffix(".index")
        try:
            if not self._database:
                is_kept = self._path.exists()
                if is_kept:
                    # SQLite would make it for all to read. Its journal gets the same mode.
                    cache.touch(modes.FILE)
                self._database = sqlite3.connect(cache if is_kept else ":memory:")
                self._database.execute("pragma synchronous = off")
            self._catch_up(self._database)
        except (sqlite3.Error, OSError) as error:
            logging.getLogger(__name__).warning("Cannot use %s (%s), so it is kept in memory.", cache, error)
            with contextlib.suppress(OSError):
                cache.unlink()
            self._database = sqlite3.connect(":memory:")
            self._catch_up(self._database)
        return self._database

    def _catch_up(self, index: sqlite3.Connection) -> None:
        version = self._version()
        is_made = index.execute("select 1 from sqlite_master where name = 'source'").fetchone()
        if is_made and index.execute("select version from source").fetchone() == (version,):
            return
        index.executescript(_TABLES)
        with index:
            for note in self._table.rows_of(lines.read(self._path)):
                with contextlib.suppress(OverflowError):
                    _file(index, note)
            index.execute("insert into source values (?)", [version])


def _file(index: sqlite3.Connection, note: Note) -> None:
    row = (note.id, note.kind, note.by, note.audience, note.state, note.ts, note.text, note.model_dump_json())
    index.execute("replace into notes values (?, ?, ?, ?, ?, ?, ?, ?)", row)
    index.execute("delete from stems where rowid = ?", [note.id])
    if note.state == "open":
        stems = " ".join(terms(f"{note.text} {note.by} {'' if note.kind == 'fact' else note.kind}"))
        index.execute("insert into stems (rowid, terms) values (?, ?)", [note.id, stems])
