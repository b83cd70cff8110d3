"""Blocks that look natural, but that the bot saw someone place."""

from functools import cached_property
from pathlib import Path

from crofter.core.boxes import Cell, cell_of
from crofter.core.clock import Clock
from crofter.store import backlog
from crofter.store.cells import Cells
from crofter.store.digest import Digest, last_by


class Placements:
    def __init__(self, path: Path, clock: Clock) -> None:
        self.digest = Digest(path, last_by("dimension", "position", unless_none="block"))
        self._path = path
        self._clock = clock

    @cached_property
    def standing(self) -> Cells:
        standing = Cells()
        for record in self.digest.read():
            if record.keys() >= {"dimension", "position", "block"}:
                standing.put(record["dimension"], cell_of(record["position"]), record["block"])
        return standing

    def note(self, dimension: str, at: Cell, block: str | None) -> None:
        """None says that whatever was placed there is gone."""
        if self.standing.get(dimension, at) != block:
            self.standing.put(dimension, at, block)
            record = {"ts": self._clock.stamp(), "dimension": dimension, "position": at, "block": block}
            backlog.note(self._path, record, sync=False)
