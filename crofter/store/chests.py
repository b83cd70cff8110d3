"""What its chests held when it last looked. Anyone may have opened them since, so this only guides where to look."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from crofter.core.boxes import Cell, cell_of
from crofter.core.clock import Clock
from crofter.core.values import Event
from crofter.store import backlog
from crofter.store.digest import Digest, last_by

Contents = dict[str, int]


class Chests:
    def __init__(self, path: Path, clock: Clock) -> None:
        self.digest = Digest(path, last_by("dimension", "position", unless_none="items"))
        self._path = path
        self._clock = clock

    @cached_property
    def _known(self) -> dict[tuple[str, Cell], Contents | None]:
        return {(each["dimension"], cell_of(each["position"])): each["items"] for each in self.digest.read()}

    def contents(self, dimension: str) -> dict[Cell, Contents]:
        """A double chest is filed under its lower half."""
        return {at: items for (its, at), items in self._known.items() if its == dimension and items is not None}

    def holding(self, dimension: str, item: str) -> dict[Cell, int]:
        return {at: items[item] for at, items in self.contents(dimension).items() if item in items}

    def note(self, dimension: str, halves: Sequence[Cell], items: Mapping[str, int] | None) -> None:
        """None forgets the chest."""
        for at in halves:
            held = dict(items) if items is not None and at == halves[0] else None
            if self._known.get((dimension, at)) != held:
                self._known[dimension, at] = held
                record = {"ts": self._clock.stamp(), "dimension": dimension, "position": at, "items": held}
                backlog.note(self._path, record)

    def follow(self, event: Event) -> None:
        """Listens to the body, and forgets a chest that is broken."""
        if event.kind == "blocks_changed":
            for change in event.data["changes"]:
                self.note(event.data["dimension"], [cell_of(change["position"])], None)
