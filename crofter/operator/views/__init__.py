"""How results look to a person. Data is always `Text`, so that nothing a player wrote is taken for markup."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from crofter.core.values import Position

COLOURS = {
    "verified": "green",
    "active": "green",
    "ok": "green",
    "warning": "yellow",
    "skipped": "dim",
    "running": "cyan",
    "candidate": "yellow",
    "demoted": "red",
    "retired": "dim",
    "escalated": "yellow",
    "unknown": "yellow",
    "cancelled": "dim",
    "failed": "red",
    "refused": "red",
}


def plain(value: object, style: str = "") -> Text:
    """Without control characters, which could drive the terminal."""
    return Text(printable(str(value)), style)


def printable(text: str) -> str:
    return "".join(letter for letter in text if letter.isprintable() or letter == "\n")


def block_position(position: Sequence[float]) -> str:
    return str(Position(*position))


def pending_count(count: int) -> str:
    return f"{count} pending escalation{'' if count == 1 else 's'}"


def status_word(word: str) -> Text:
    return plain(word, COLOURS.get(word, ""))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in headings:
        drawn.add_column(heading, overflow="fold")
    for row in rows:
        drawn.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    return drawn
