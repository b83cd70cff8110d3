"""The operator's hold on the body. It is on disk, so that a restart does not set a paused bot going."""

from pathlib import Path
from typing import Literal

from crofter.core.values import Json
from crofter.store import lines
from crofter.store.journal import Journal

Driver = Literal["mind", "operator"]


class Controls:
    def __init__(self, path: Path, journal: Journal) -> None:
        self._path = path
        self._journal = journal
        last = [{}, *lines.read(path)][-1]
        self.paused = last.get("paused") is True
        self.driver: Driver = "operator" if last.get("driver") == "operator" else "mind"

    def to_json(self) -> Json:
        return {"paused": self.paused, "driver": self.driver}

    def set(self, *, paused: bool | None = None, driver: Driver | None = None) -> None:
        """Raises `CannotWrite`, and changes nothing, when it would not last."""
        changed = {"paused": self.paused if paused is None else paused, "driver": driver or self.driver}
        if changed == self.to_json():
            return
        lines.append(self._path, changed)
        self.paused, self.driver = bool(changed["paused"]), driver or self.driver
        self._journal.note("controls", **changed)
