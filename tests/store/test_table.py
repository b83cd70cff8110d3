import random
from dataclasses import dataclass, replace
from operator import itemgetter

import pytest

from crofter.core.audience import OPERATOR
from crofter.core.clock import Clock
from crofter.store import digest, lines
from crofter.store.base import Base, Plot
from crofter.store.disk import CannotWrite
from crofter.store.notes import Note, Notes
from crofter.store.table import Table


@dataclass(frozen=True)
class Row:
    name: str
    words: str
    count: int = 0


def table_at(path, **options):
    return Table(path, Row, itemgetter("name"), **options)


@pytest.fixture(autouse=True)
def short_tails(monkeypatch):
    monkeypatch.setattr(digest, "LONGEST_TAIL", 600)
    monkeypatch.setattr("os.fsync", lambda _: None)


@pytest.mark.parametrize("options", [{}, {"newest_last": True}, {"most_stale": 10}], ids=str)
def test_a_table_opens_as_the_dictionary_that_was_written_and_keeps_its_damaged_lines(tmp_path, options):
    dice, path, wanted, damaged = random.Random(1), tmp_path / "rows.jsonl", {}, 0
    table = table_at(path, **options)
    for count in range(200):
        name, choice = dice.choice("abcdef"), dice.random()
        if choice < 0.2:
            table.remove(name=name)
            wanted.pop(name, None)
        elif choice < 0.3:
            lines.append_text(path, dice.choice(["damaged {", f'{{"name": "{name}", "words": ["damaged"]}}']))
            damaged += 1
        else:
            dice.choice([table.put, table.note])(Row(name, "hello", count))
            if options.get("newest_last"):
                wanted.pop(name, None)
            wanted[name] = Row(name, "hello", count)
        assert [*table.items()] == [*table_at(path, **options).items()] == [*wanted.items()]
    assert path.read_text().count("damaged") == damaged > 0
    if "most_stale" in options:
        assert len(path.read_text().splitlines()) <= damaged + 20
    else:
        assert len(table.digest.read()) < 25


def test_a_merged_row_adds_up_through_a_digest(tmp_path):
    table = table_at(tmp_path / "rows.jsonl", merge=True)
    table.put(Row("a", "hello"))
    for count in range(50):
        table.put({"name": "a", "count": count})
    assert table_at(table.path, merge=True)["a"] == table["a"] == Row("a", "hello", 49)


def test_erased_words_are_in_no_file(tmp_path):
    table, notes = table_at(tmp_path / "rows.jsonl", clock=Clock()), Notes(tmp_path / "notes.jsonl")
    for count in range(30):
        table.put(Row("abc"[count % 3], "hello" if count % 3 == 2 and count > 9 else "zebra", count))
        notes.write(Note(id=count, ts="", text="zebra" if count else "hello", by="Alex" if count else "Sam"))
    with table.path.open("a") as file:
        file.write('zebra\n{"words": "zebra')
    table.put(Row("a", "zebra"))
    assert len(table) == 3 and Notes(tmp_path / "notes.jsonl").search(["zebra"], OPERATOR, 1)

    def holding():
        return {path.suffix for path in tmp_path.iterdir() if b"zebra" in path.read_bytes()}

    assert holding() == {".jsonl", ".digest", ".torn", ".index"}
    table.erase(lambda row: {"a": None, "b": replace(row, words=""), "c": row}[row.name])
    notes.erase(lambda note: None if note.by == "Alex" else note)
    assert [*table.values()] == [*table_at(table.path).values()] == [Row("b", "", 28), Row("c", "hello", 29)]
    assert [note.text for note in notes.newest(9)] == ["hello"]
    assert not holding()


def test_on_a_full_disk_a_put_changes_nothing_and_a_note_is_written_later(tmp_path, monkeypatch):
    def full(*_, **__):
        raise CannotWrite("The disk is full.")

    table = table_at(tmp_path / "rows.jsonl")
    table.note(Row("a", "first"))
    with monkeypatch.context() as patch:
        patch.setattr(lines, "append", full)
        with pytest.raises(CannotWrite):
            table.put(Row("a", "second"))
    assert table["a"].words == "first"
    (aside := tmp_path / "aside").write_bytes(table.path.read_bytes())
    table.path.unlink()
    table.path.mkdir()
    table.note(Row("b", "third"))
    with pytest.raises(CannotWrite):
        table.erase(lambda _: None)
    table.path.rmdir()
    aside.rename(table.path)
    table.put(Row("c", "fourth"))
    assert [row.words for row in table_at(table.path).values()] == ["first", "third", "fourth"]


def test_leaving_a_base_removes_every_plot(tmp_path):
    base = Base(tmp_path / "base.jsonl", Clock())
    for name in ("house", "field"):
        base.claim(name, Plot((0, 64, 0), 5, 5))
    base.leave()
    base.claim("house", plot := Plot((90, 64, 0), 7, 5))
    assert base.plots == Base(tmp_path / "base.jsonl", Clock()).plots == {"house": plot}
