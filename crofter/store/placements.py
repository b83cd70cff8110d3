"""Blocks that look natural, but that the bot saw someone place, or found where it had seen none."""

from functools import cached_property
from pathlib import Path

from crofter.core.boxes import Cell, cell_of
from crofter.core.clock import Clock
from crofter.core.values import Json
from crofter.store import backlog, disk
from crofter.store.cells import Cells
from crofter.store.table import Table


class Placements:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._table = Table(path, _placed, _key, gone=lambda line: not line["block"])
        self.digest = self._table.digest
        self._path = path
        self._clock = clock
        self._is_flushed = True

    @cached_property
    def standing(self) -> Cells:
        """Filed by chunk, in far less memory than the table's own rows would take."""
        standing = Cells()
        for row in self._table.rows_of(self.digest.read()):
            standing.put(*row)
        return standing

    def note(self, dimension: str, at: Cell, block: str | None) -> None:
        """None says that whatever was placed there is gone."""
        if self.standing.get(dimension, at) != block:
            self.standing.put(dimension, at, block)
            record = {"ts": self._clock.stamp(), "dimension": dimension, "position": at, "block": block}
            backlog.note(self._path, record, sync=False)
            self._is_flushed = False

    def is_saved(self) -> bool:
        """Whether all that was noted would outlast a power cut. It does what it can to that end."""
        if not self._is_flushed and backlog.is_whole(self._path):
            disk.flush(self._path)
            self._is_flushed = True
        return self._is_flushed


def _key(line: Json) -> str:
    return f"{line['dimension']} {line['position']}"


def _placed(line: Json) -> tuple[str, Cell, str]:
    return line["dimension"], cell_of(line["position"]), line["block"]
