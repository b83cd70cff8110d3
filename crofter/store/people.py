"""The players whom the bot has met: at most a line a day for each. The last line with a name counts."""

from pathlib import Path

from pydantic import BaseModel

from crofter.core.values import Event
from crofter.store.journal import Journal
from crofter.store.table import Table


class Person(BaseModel, frozen=True):
    name: str
    first_met: str
    last_met: str
    days: int
    """On how many days they met; 0 forgets the person."""


class People:
    def __init__(self, path: Path, journal: Journal) -> None:
        self.table = Table(path, Person, lambda line: line["name"].lower(), gone=lambda line: line["days"] == 0)
        self._journal = journal

    def all(self) -> list[Person]:
        return list(self.table.values())

    def get(self, name: str) -> Person | None:
        return self.table.get(name.lower())

    def follow(self, event: Event) -> None:
        """Listens to the journal. A name from display text could be anyone's, so it makes no record."""
        if event.kind != "player_joined" and not (event.kind == "heard" and event.data["verified"]):
            return
        name, today = event.data.get("speaker") or event.data["player"], event.data["ts"][:10]
        known = self.get(name)
        if known and known.last_met == today:
            return
        first_met, days = (known.first_met, known.days) if known else (today, 0)
        self.table.note(Person(name=name, first_met=first_met, last_met=today, days=days + 1), sync=False)
        self._journal.note("met", player=name, first=not known)
