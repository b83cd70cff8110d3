"""Whether the bot is paused, and who drives it. It is on disk, so that a restart does not set a paused bot going."""

from pathlib import Path
from typing import Literal

from crofter.core.values import Json
from crofter.store.journal import Journal
from crofter.store.table import Table

Driver = Literal["mind", "operator"]


class Controls:
    def __init__(self, path: Path, journal: Journal) -> None:
        self._table: Table[None, Json] = Table(path, lambda line: line, lambda _: None)
        self._journal = journal
        last = self._table.get(None, {})
        self.paused = last.get("paused") is True
        self.driver: Driver = "operator" if last.get("driver") == "operator" else "mind"

    def to_json(self) -> Json:
        return {"paused": self.paused, "driver": self.driver}

    def set(self, *, paused: bool | None = None, driver: Driver | None = None) -> None:
        """Raises `CannotWrite`, and changes nothing, when it would not last."""
        changed = {"paused": self.paused if paused is None else paused, "driver": driver or self.driver}
        if changed == self.to_json():
            return
        self._table.put(changed)
        self.paused, self.driver = bool(changed["paused"]), driver or self.driver
        self._journal.note("controls", **changed)
