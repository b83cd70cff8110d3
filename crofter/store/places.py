"""Named places. The last line with a name and dimension counts; one with no position forgets the place."""

from datetime import date
from operator import itemgetter
from pathlib import Path

from pydantic import BaseModel, FiniteFloat

from crofter.core.audience import EVERYONE, OPERATOR, Audience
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


class Places:
    def __init__(self, path: Path, clock: Clock, journal: Path | None = None) -> None:
        self._journal = journal or path.with_name("journal")
        self.table = Table(
            path, self._read, itemgetter("dimension", "name"), gone=lambda line: line["position"] is None, clock=clock
        )

    def all(self, listeners: Audience = EVERYONE) -> list[NamedPlace]:
        return [place for place in self.table.values() if place.audience.admits(listeners)]

    def get(self, dimension: str, name: str) -> NamedPlace | None:
        return self.table.get((dimension, name))

    def positions(self, dimension: str, listeners: Audience = EVERYONE) -> dict[str, Position]:
        here = (place for place in self.all(listeners) if place.dimension == dimension)
        return {place.name: Position(*place.position) for place in here if place.position}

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
