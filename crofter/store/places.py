"""Named places. The last line with a name and dimension counts; one with no position forgets the place."""

from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, FiniteFloat, ValidationError

from crofter.core.clock import Clock
from crofter.core.values import Position
from crofter.store import lines


class NamedPlace(BaseModel, frozen=True):
    name: str
    dimension: str
    position: tuple[FiniteFloat, FiniteFloat, FiniteFloat] | None
    by: str = ""
    verified: bool = True
    """Whether the namer's name came from a packet."""


class Places:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._path = path
        self._clock = clock

    def all(self) -> list[NamedPlace]:
        return [place for place in self._latest.values() if place.position]

    def get(self, dimension: str, name: str) -> NamedPlace | None:
        place = self._latest.get((dimension, name))
        return place if place and place.position else None

    def positions(self, dimension: str) -> dict[str, Position]:
        here = (place for place in self.all() if place.dimension == dimension)
        return {place.name: Position(*place.position) for place in here if place.position}

    def write(self, place: NamedPlace) -> None:
        lines.append(self._path, {"ts": self._clock.stamp(), **place.model_dump()})
        self._latest[place.dimension, place.name] = place

    @cached_property
    def _latest(self) -> dict[tuple[str, str], NamedPlace]:
        latest = {}
        for record in lines.read(self._path):
            try:
                place = NamedPlace.model_validate(record)
            except ValidationError:
                continue
            latest[place.dimension, place.name] = place
        return latest
