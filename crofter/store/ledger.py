"""The edit ledger: every block that the bot changed, so that it knows which are its own.

An edit is `intended` before the block is touched, and `done` once the server has shown it. One that a crash left
intended makes nothing the bot's own. A block is `lost` when something else changes it.
"""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from crofter.core.boxes import Cell, cell_of
from crofter.core.clock import Clock
from crofter.core.listeners import Listeners
from crofter.core.values import Event, Json
from crofter.store import lines
from crofter.store.cells import Cells

# A change that comes later than this after the bot's last touch is not taken for the answer to it.
ANSWER_SECONDS = 15


@dataclass(frozen=True)
class Edit:
    job: str
    dimension: str
    at: Cell
    before: str
    item: str | None = None
    """What is placed; None for a dig."""
    tree: frozenset[Cell] = frozenset()
    """The logs of the tree that a dig begins to fell."""


@dataclass(frozen=True)
class Holdings:
    own: Cells = field(default_factory=Cells)
    felling: Cells = field(default_factory=Cells)
    """What is left of trees that it began to fell, which may no longer bear leaves."""


class Ledger:
    def __init__(self, path: Path, clock: Clock) -> None:
        self.listeners = Listeners()
        """Hear each record, with its stage as the kind."""
        self._path = path
        self._clock = clock
        self._intended: Edit | None = None
        self._touched = 0.0

    @cached_property
    def holdings(self) -> Holdings:
        holdings = Holdings()
        for record in lines.read(self._path):
            _apply(holdings, record)
        return holdings

    @property
    def awaited(self) -> Edit | None:
        """The edit that the server may be about to show."""
        return self._intended if self._clock.monotonic() - self._touched < ANSWER_SECONDS else None

    def intend(self, edit: Edit) -> None:
        """Raises `CannotWrite` rather than let the edit happen unrecorded."""
        if edit != self.awaited:
            self._note("intended", edit.dimension, edit.at, job=edit.job, before=edit.before, item=edit.item)
        self._intended, self._touched = edit, self._clock.monotonic()

    def await_nothing(self) -> None:
        self._intended = None

    def done(self, edit: Edit, at: Cell, before: str, after: str) -> None:
        """`at` is the edit's own cell, or the other half of a door or a bed."""
        tree = {"tree": sorted(edit.tree)} if edit.tree else {}
        self._note("done", edit.dimension, at, job=edit.job, before=before, after=after, item=edit.item, **tree)

    def lose(self, dimension: str, at: Cell, after: str) -> None:
        if before := self.holdings.own.get(dimension, at) or self.holdings.felling.get(dimension, at):
            self._note("lost", dimension, at, before=before, after=after)

    def _note(self, stage: str, dimension: str, at: Cell, **fields: object) -> None:
        record = {"ts": self._clock.stamp(), "stage": stage, "dimension": dimension, "position": at, **fields}
        _apply(self.holdings, record)
        lines.append(self._path, record)
        self.listeners.tell(Event(stage, record))


def _apply(holdings: Holdings, record: Json) -> None:
    if record.get("stage") not in ("done", "lost"):
        return
    dimension, at = record["dimension"], cell_of(record["position"])
    for log in record.get("tree", ()):
        holdings.felling.put(dimension, cell_of(log), record["before"])
    holdings.felling.put(dimension, at, None)
    holdings.own.put(dimension, at, record["after"] if record.get("item") else None)
