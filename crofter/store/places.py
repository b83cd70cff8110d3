"""Named places. The last line with a name and dimension counts; one with no position forgets the place."""

from operator import itemgetter
from pathlib import Path

from pydantic import BaseModel, FiniteFloat

from crofter.core.clock import Clock
from crofter.core.values import Position
from crofter.store.table import Table


class NamedPlace(BaseModel, frozen=True):
    name: str
    dimension: str
    position: tuple[FiniteFloat, FiniteFloat, FiniteFloat] | None
    by: str = ""
    verified: bool = True
    """Whether the namer's name came from a packet."""


class Places:
    def __init__(self, path: Path, clock: Clock) -> None:
        self.table = Table(
            path, NamedPlace, itemgetter("dimension", "name"), gone=lambda line: line["position"] is None, clock=clock
        )

    def all(self) -> list[NamedPlace]:
        return list(self.table.values())

    def get(self, dimension: str, name: str) -> NamedPlace | None:
        return self.table.get((dimension, name))

    def positions(self, dimension: str) -> dict[str, Position]:
        here = (place for place in self.all() if place.dimension == dimension)
        return {place.name: Position(*place.position) for place in here if place.position}

    def write(self, place: NamedPlace) -> None:
        self.table.put(place)
