"""What the work in hand needs of the bot's things, so that nothing else uses it up while there is a choice."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

ALL = 2**16
"""More of an item than it can carry."""


class Reserves:
    def __init__(self, tell: Callable[[Mapping[str, int]], None]) -> None:
        self._tell = tell
        self._layers: list[Counter[str]] = []
        """The outermost call's first. A step's needs are part of its caller's, so they are not added up."""

    @property
    def counts(self) -> Counter[str]:
        return _most_of(self._layers)

    @contextlib.contextmanager
    def holding(self, counts: Mapping[str, int]) -> Iterator[Callable[[Mapping[str, int]], None]]:
        """Gives a function that replaces the counts, for work whose plan changes."""
        layer = Counter[str]()

        def revise(counts: Mapping[str, int]) -> None:
            before = self.counts
            layer.clear()
            layer.update(counts)
            if self.counts != before:
                self._tell(self.counts)

        self._layers.append(layer)
        try:
            revise(counts)
            yield revise
        finally:
            revise({})
            self._layers = [each for each in self._layers if each is not layer]

    def spare_first(self, stock: Counter[str]) -> list[Counter[str]]:
        """What may be drawn on, from the least that is missed to the whole stock."""
        return [stock - _most_of(self._layers[:depth]) for depth in range(len(self._layers), -1, -1)]


def _most_of(layers: list[Counter[str]]) -> Counter[str]:
    most = Counter[str]()
    for layer in layers:
        most |= layer
    return most
