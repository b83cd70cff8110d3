"""What its chests held when it last looked. Anyone may have opened them since, so this only guides where to look."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from crofter.core.boxes import Cell, cell_of
from crofter.core.clock import Clock
from crofter.core.values import Event, Json
from crofter.store.table import Table

Contents = dict[str, int]


class Chests:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._known = Table(path, _contents, _key, gone=lambda line: line["items"] is None, clock=clock)
        self.digest = self._known.digest

    def contents(self, dimension: str) -> dict[Cell, Contents]:
        """A double chest is filed under its lower half."""
        return {at: items for (its, at), items in self._known.items() if its == dimension}

    def holding(self, dimension: str, item: str) -> dict[Cell, int]:
        return {at: items[item] for at, items in self.contents(dimension).items() if item in items}

    def note(self, dimension: str, halves: Sequence[Cell], items: Mapping[str, int] | None) -> None:
        """None forgets the chest."""
        for at in halves:
            held = dict(items) if items is not None and at == halves[0] else None
            if self._known.get((dimension, at)) != held:
                self._known.note({"dimension": dimension, "position": at, "items": held})

    def follow(self, event: Event) -> None:
        """Listens to the body, and forgets a chest that is broken."""
        if event.kind == "blocks_changed":
            for change in event.data["changes"]:
                self.note(event.data["dimension"], [cell_of(change["position"])], None)


def _key(line: Json) -> tuple[str, Cell]:
    return line["dimension"], cell_of(line["position"])


def _contents(line: Json) -> Contents:
    return dict(line["items"])
