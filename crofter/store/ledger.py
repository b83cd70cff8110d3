"""The edit ledger: every block that the bot changed, so that it knows which are its own."""

from functools import cached_property
from pathlib import Path

from crofter.core.clock import Clock
from crofter.core.values import Event, Json, Position
from crofter.store import lines


class Ledger:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._path = path
        self._clock = clock

    def follow(self, event: Event) -> None:
        """Listens to the body. An edit has `job`, `dimension`, `position`, `before` and `after`."""
        if event.kind == "edited":
            _apply(self._standing, event.data)
            lines.append(self._path, {"ts": self._clock.stamp(), **event.data})

    def is_own(self, dimension: str, position: Position, block: str) -> bool:
        return self._standing.get((dimension, position)) == block

    @cached_property
    def _standing(self) -> dict[tuple[str, Position], str]:
        standing: dict[tuple[str, Position], str] = {}
        for edit in lines.read(self._path):
            _apply(standing, edit)
        return standing


def _apply(standing: dict[tuple[str, Position], str], edit: Json) -> None:
    key = (edit["dimension"], Position(*edit["position"]))
    if edit["after"] in ("air", "cave_air", "water"):
        standing.pop(key, None)
    else:
        standing[key] = edit["after"]
