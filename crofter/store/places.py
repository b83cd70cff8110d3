"""Named places. The last line for a place counts; one with no position forgets it."""

from datetime import date
from pathlib import Path

from pydantic import BaseModel, FiniteFloat

from crofter.core.audience import EVERYONE, OPERATOR, Audience, namesake_order
from crofter.core.clock import Clock
from crofter.core.values import Json, Position
from crofter.store import lines
from crofter.store.table import Table


class NamedPlace(BaseModel, frozen=True):
    name: str
    dimension: str
    position: tuple[FiniteFloat, FiniteFloat, FiniteFloat] | None
    by: str = ""
    verified: bool = True
    """Whether the namer's name came from a packet."""
    audience: Audience = OPERATOR
    namesake: int = 0
    """Tells it from other places of its name, of which its namer could not know."""


def _key(line: Json) -> tuple[str, str, int]:
    return line["dimension"], line["name"], line.get("namesake", 0)


class Places:
    def __init__(self, path: Path, clock: Clock, journal: Path | None = None) -> None:
        self._journal = journal or path.with_name("journal")
        self.table = Table(path, self._read, _key, gone=lambda line: line["position"] is None, clock=clock)

    def all(self, listeners: Audience = EVERYONE) -> list[NamedPlace]:
        return [place for place in self.table.values() if place.audience.admits(listeners)]

    def called(self, dimension: str, name: str) -> list[NamedPlace]:
        return [place for place in self.table.values() if (place.dimension, place.name) == (dimension, name)]

    def get(self, dimension: str, name: str, listeners: Audience = OPERATOR) -> NamedPlace | None:
        known = (place for place in self.called(dimension, name) if place.audience.admits(listeners))
        return min(known, key=lambda place: namesake_order(place.audience, listeners), default=None)

    def positions(self, dimension: str, listeners: Audience = EVERYONE) -> dict[str, Position]:
        meant = (self.get(dimension, place.name, listeners) for place in self.all(listeners))
        return {place.name: Position(*place.position) for place in meant if place and place.position}

    def write(self, place: NamedPlace) -> None:
        self.table.put(place)

    def _read(self, line: Json) -> NamedPlace:
        return NamedPlace.model_validate(line if "audience" in line else {**line, "audience": self._named_in(line)})

    def _named_in(self, line: Json) -> Audience:
        """A line of the first format has no audience, but that day's journal tells whether its namer whispered."""
        day = self._journal / f"{date.fromisoformat(line['ts'][:10])}.jsonl" if "ts" in line else None
        audience = EVERYONE
        for call in lines.find(day, '"name_place"') if day and line.get("by") else ():
            if call.get("kind") == "call" and call["who"] == line["by"] and call["ts"] <= line["ts"]:
                is_whispered = call["origin"]["surface"] == "whisper" and line["name"] != "home"
                verified = call["origin"].get("verified", True)
                audience = Audience.of("whisper", call["who"], verified=verified) if is_whispered else EVERYONE
        return audience
