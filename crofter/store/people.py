"""Whom it has met: at most a line a day for each. The last line with a name counts."""

import contextlib
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ValidationError

from crofter.core.values import Event
from crofter.store import lines
from crofter.store.digest import Digest, last_by
from crofter.store.journal import Journal


class Person(BaseModel, frozen=True):
    name: str
    first_met: str
    last_met: str
    days: int
    """On how many days they met; 0 forgets the person."""


class People:
    def __init__(self, path: Path, journal: Journal) -> None:
        self._path = path
        self._journal = journal

    def all(self) -> list[Person]:
        return [person for person in self._latest.values() if person.days]

    def get(self, name: str) -> Person | None:
        person = self._latest.get(name.lower())
        return person if person and person.days else None

    def forget(self, person: Person) -> None:
        self._write(person.model_copy(update={"days": 0}), sync=True)

    def follow(self, event: Event) -> None:
        """Listens to the journal. A name from display text could be anyone's, so it makes no record."""
        if event.kind != "player_joined" and not (event.kind == "heard" and event.data["verified"]):
            return
        name, today = event.data.get("speaker") or event.data["player"], event.data["ts"][:10]
        known = self.get(name)
        if known and known.last_met == today:
            return
        first_met, days = (known.first_met, known.days) if known else (today, 0)
        with contextlib.suppress(lines.CannotWrite):
            self._write(Person(name=name, first_met=first_met, last_met=today, days=days + 1), sync=False)
            self._journal.note("met", player=name, first=not known)

    def _write(self, person: Person, *, sync: bool) -> None:
        lines.append(self._path, person.model_dump(), sync=sync)
        self._latest[person.name.lower()] = person

    @cached_property
    def _latest(self) -> dict[str, Person]:
        latest = {}
        for record in Digest(self._path, last_by("name")).read():
            with contextlib.suppress(ValidationError):
                person = Person.model_validate(record)
                latest[person.name.lower()] = person
        return latest
