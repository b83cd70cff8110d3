"""Areas that the bot may not change, or not even enter: listed in the rules, learned from the server, or asked for."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from crofter.core.audience import OPERATOR, Audience
from crofter.core.boxes import Box, BoxJson
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.listeners import Listeners
from crofter.core.rules import Forbidden, ListedArea
from crofter.core.values import Event, Json
from crofter.store.journal import Journal
from crofter.store.table import Table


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
    audience: Audience = OPERATOR
    """Who may hear who asked for it. An area of the first format does not say whether that was in a whisper."""

    def why_for(self, listeners: Audience) -> str:
        return "a player asked me to keep out" if self.escalation and not self.audience.admits(listeners) else self.why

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
        # A lifted area stays as None, so that its id is not used again.
        self._marked = Table(path, _area_from, lambda line: str(line["id"]), clock=clock, vital="an area")
        self._expired: set[str] = set()
        self._journal = journal
        self._clock = clock

    def all(self) -> tuple[Area, ...]:
        self._drop_expired()
        return (*self._listed, *self._in_force().values())

    def closed(self) -> dict[str, list[BoxJson]]:
        """Where the bot may not set foot, by dimension."""
        closed: dict[str, list[BoxJson]] = {}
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
        self._tell("area_marked", area, area.to_json())
        return area

    def lift(self, area_id: str) -> Area:
        area = self._in_force().get(area_id.lstrip("#"))
        if not area:
            if any(listed.id == area_id for listed in self._listed):
                raise CrofterError(f"{area_id} is listed in rules.yaml; remove it there, and restart the bot.")
            raise CrofterError(f"There is no area {area_id[:40]}; `crofter areas` lists them.")
        self._tell("area_lifted", area, {"id": area.id, "lifted": True})
        return area

    def _drop_expired(self) -> None:
        """Nothing is written: the line that marked an area says when it ends."""
        now, marked = self._clock.now(), self._in_force().values()
        expired = [area for area in marked if area.expires and datetime.fromisoformat(area.expires) <= now]
        self._expired.update(area.id for area in expired)
        for area in expired:
            self.listeners.tell(Event("area_lifted", area.to_json()))

    def _tell(self, kind: str, area: Area, record: Json) -> None:
        self._marked.note(record)
        self.listeners.tell(Event(kind, area.to_json()))
        self._journal.note(kind, **area.to_json(), extent=str(area.box))

    def _in_force(self) -> dict[str, Area]:
        return {key: area for key, area in self._marked.items() if area and key not in self._expired}


def _area_from(record: Json) -> Area | None:
    if record.get("lifted"):
        return None
    told = {key: record[key] for key in ("dimension", "forbid", "source", "why")}
    told["audience"] = Audience(record.get("audience"))
    box = Box.between(record["from"], record["to"])
    expires = datetime.fromisoformat(record["expires"]).astimezone().isoformat() if record.get("expires") else None
    return Area(box, **told, escalation=record.get("escalation"), id=str(record["id"]), expires=expires)
