"""Areas that the bot may not change, or not even enter: listed in the rules, learned from the server, or asked for."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Literal

from crofter.core.boxes import Box
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.listeners import Listeners
from crofter.core.rules import Forbidden, ListedArea
from crofter.core.values import Event, Json
from crofter.store import lines
from crofter.store.journal import Journal


@dataclass(frozen=True)
class Area:
    box: Box
    dimension: str
    forbid: Forbidden
    source: Literal["listed", "learned", "asked"]
    why: str
    """A clause for people: "Alex asked me to keep out"."""
    escalation: str | None = None
    """Denying this escalation lifts the area."""
    id: str = ""
    expires: str | None = None
    """An ISO time. Without one it holds until it is lifted."""

    def to_json(self) -> Json:
        return {**{key: value for key, value in asdict(self).items() if key != "box"}, **self.box.to_json()}


class Areas:
    def __init__(self, listed: Iterable[ListedArea], path: Path, journal: Journal, clock: Clock) -> None:
        self.listeners = Listeners()
        """Hears `area_marked` and `area_lifted`, once `all` has changed."""
        self._listed = [
            Area(area.box, area.dimension, area.forbid, "listed", f"my operator listed it as {area.name}", id=area.name)
            for area in listed
        ]
        self._path = path
        self._journal = journal
        self._clock = clock

    def all(self) -> tuple[Area, ...]:
        self._drop_expired()
        return (*self._listed, *filter(None, self._marked.values()))

    def closed(self) -> dict[str, list[Json]]:
        """Where the bot may not set foot, by dimension."""
        closed: dict[str, list[Json]] = {}
        for area in self.all():
            if area.forbid == "entry":
                closed.setdefault(area.dimension, []).append(area.box.to_json())
        return closed

    def mark(self, area: Area) -> Area:
        """Marking the same again adds nothing, unless it is now for good."""
        for known in self.all():
            if replace(known, id="", expires=area.expires) == area and (area.expires or not known.expires):
                return known
        area = replace(area, id=str(max((int(key) for key in self._marked if key.isdecimal()), default=0) + 1))
        self._marked[area.id] = area
        self._tell("area_marked", area, area.to_json())
        return area

    def lift(self, area_id: str) -> Area:
        area = self._marked.get(area_id.lstrip("#"))
        if not area:
            if any(listed.id == area_id for listed in self._listed):
                raise CrofterError(f"{area_id} is listed in rules.yaml; remove it there, and restart the bot.")
            raise CrofterError(f"There is no area {area_id[:40]}; `crofter areas` lists them.")
        self._marked[area.id] = None
        self._tell("area_lifted", area, {"id": area.id, "lifted": True})
        return area

    def _drop_expired(self) -> None:
        """Nothing is written: the line that marked an area says when it ends."""
        now, marked = self._clock.now(), filter(None, self._marked.values())
        expired = [area for area in marked if area.expires and datetime.fromisoformat(area.expires) <= now]
        for area in expired:
            self._marked[area.id] = None
        for area in expired:
            self.listeners.tell(Event("area_lifted", area.to_json()))

    def _tell(self, kind: str, area: Area, record: Json) -> None:
        # The listeners come first, so that the area binds even when the disk is full.
        self.listeners.tell(Event(kind, area.to_json()))
        lines.append(self._path, {"ts": self._clock.stamp(), **record})
        self._journal.note(kind, **area.to_json(), extent=str(area.box))

    @cached_property
    def _marked(self) -> dict[str, Area | None]:
        """A lifted area stays as None, so that its id is not used again."""
        marked: dict[str, Area | None] = {}
        for record in lines.read(self._path):
            try:
                marked[str(record["id"])] = None if record.get("lifted") else _area_from(record)
            except (KeyError, TypeError, IndexError, ValueError):
                raise CrofterError(f"{self._path} has a line that is not an area; mend or delete it.") from None
        return marked


def _area_from(record: Json) -> Area:
    told = {key: record[key] for key in ("dimension", "forbid", "source", "why")}
    box = Box.between(record["from"], record["to"])
    expires = datetime.fromisoformat(record["expires"]).astimezone().isoformat() if record.get("expires") else None
    return Area(box, **told, escalation=record.get("escalation"), id=str(record["id"]), expires=expires)
