"""How results look to a person. Data is always `Text`, so that nothing a player wrote is taken for markup."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from crofter.core.plural import counted
from crofter.core.values import Position

_WIDEST_NAME = 24
COLOURS = {
    "verified": "green",
    "active": "green",
    "ok": "green",
    "warning": "yellow",
    "skipped": "dim",
    "running": "cyan",
    "queued": "cyan",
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
    return counted(count, "pending escalation")


def status_word(word: str) -> Text:
    return plain(word, COLOURS.get(word, ""))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    cells = [[cell if isinstance(cell, Text) else plain(cell) for cell in row] for row in rows]
    # The first column has the name or number to be typed next, which must stay in one piece.
    longest = max((len(word) for row in cells for word in row[0].plain.split()), default=0)
    drawn.add_column(headings[0], overflow="fold", min_width=min(longest, _WIDEST_NAME))
    for heading in headings[1:]:
        drawn.add_column(heading, overflow="fold")
    for row in cells:
        drawn.add_row(*row)
    return drawn
