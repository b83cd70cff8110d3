"""What the bot remembers over months, and who may be reminded of it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from crofter.abilities.chests.records import Chests
from crofter.core.audience import Audience
from crofter.core.boxes import format_cell
from crofter.core.clock import Clock
from crofter.core.secrets import Secrets
from crofter.core.terms import terms
from crofter.core.values import Ended, Origin, Position, Status
from crofter.store.journal import Journal
from crofter.store.notes import Kind, Note, Notes
from crofter.store.people import People
from crofter.store.places import Places
from crofter.store.private_sites import PrivateSites

LONGEST_NOTE = 200
MOST_A_DAY = 20
"""For each player, so that nobody can bury what others said."""
MOST_OF_A_KIND = 2
OVERWORLD = "overworld"


@dataclass(frozen=True)
class Memory:
    notes: Notes
    people: People
    places: Places
    chests: Chests
    journal: Journal
    clock: Clock
    secrets: Secrets
    sites: PrivateSites

    def keep(self, kind: Kind, text: str, origin: Origin) -> Note:
        """Saying the same again adds nothing. Raises `Ended` for a player who has told it too much today."""
        text, audience, now = self._tidy(text), origin.audience, self.clock.stamp()
        today = self.notes.told_since(origin.label, now[:10])
        for note in self.notes.search(terms(text), audience, 5):
            if (note.text, note.kind, note.by, note.audience) == (text, kind, origin.label, audience):
                return note
        if origin.in_game and len(today) >= MOST_A_DAY:
            raise Ended(Status.REFUSED, "too_many_notes", f"I keep at most {MOST_A_DAY} notes a day from each player")
        note = Note(id=self.notes.next_id(), ts=now, kind=kind, text=text, by=origin.label, audience=audience)
        self.notes.write(note)
        self.journal.note("remembered", id=note.id, what=kind, by=note.by, audience=audience)
        return note

    def correct(self, note: Note, text: str) -> Note:
        self.notes.write(corrected := note.model_copy(update={"text": self._tidy(text), "corrected": True}))
        return corrected

    def settle(self, note: Note) -> None:
        self.notes.write(note.model_copy(update={"state": "settled"}))

    def forget(self, note: Note) -> None:
        gone = note.model_copy(update={"state": "forgotten", "text": ""})
        self.notes.erase(lambda each: gone if each.id == note.id else each)

    def recall(self, origin: Origin, most_characters: int = 500, about: str | None = None) -> list[str]:
        """What bears on the origin's words, or on `about`: only what may be heard where the answer goes."""
        words, listeners = terms(about or origin.words), origin.audience
        found = self.notes.search(words, listeners, 8)
        promised = (note for note in self.notes.unsettled("promise", origin.label) if note.audience.admits(listeners))
        candidates = chain(
            map(_told, found[:MOST_OF_A_KIND]),
            map(_told, islice(promised, MOST_OF_A_KIND)),
            islice(self._places(set(words), listeners), MOST_OF_A_KIND),
            islice(self._chests(set(words), listeners), MOST_OF_A_KIND),
            islice(self._people(origin, about or origin.words), MOST_OF_A_KIND),
            map(_told, found[MOST_OF_A_KIND:]),
        )
        chosen = []
        for line in dict.fromkeys(candidates):
            if len(line) < most_characters:
                chosen.append(line)
                most_characters -= len(line) + 1
        return chosen

    def open_matters(self) -> list[str]:
        promises = (f"My promise to {note.by}: {note.text}" for note in self.notes.unsettled("promise"))
        return [*promises, *(f"A concern: {note.text}" for note in self.notes.unsettled("concern"))]

    def _places(self, words: set[str], listeners: Audience) -> Iterator[str]:
        for place in self.places.all(listeners):
            if place.position and words.intersection(terms(place.name)):
                where = "" if place.dimension == OVERWORLD else f" in {place.dimension}"
                yield f"place {_quoted(place.name)}: {Position(*place.position)}{where}"

    def _chests(self, words: set[str], listeners: Audience) -> Iterator[str]:
        hidden = self.sites.hidden_from(listeners)
        for at, items in self.chests.contents(OVERWORLD).items():
            if any(at in box for box in hidden):
                continue
            if wanted := [f"{count} {item}" for item, count in items.items() if words.intersection(terms(item))]:
                yield f"your chest at {format_cell(at)} held {', '.join(wanted[:4])}"

    def _people(self, origin: Origin, text: str) -> Iterator[str]:
        named = (word.strip(".,!?:;@").removesuffix("'s") for word in text.split())
        for person in filter(None, map(self.people.get, dict.fromkeys([origin.label, *named]))):
            yield f"{person.name}: first met {person.first_met}, last {person.last_met}, on {person.days} days"

    def _tidy(self, text: str) -> str:
        return " ".join(self.secrets.hide(text).split())[:LONGEST_NOTE]


def _told(note: Note) -> str:
    source = {"fact": f"{note.by} said", "promise": f"you promised {note.by}", "concern": f"concern from {note.by}"}
    fixed = ", as your operator corrected it" if note.corrected else ""
    return f"#{note.id} {note.ts[:10]} {source[note.kind]}{fixed}: {_quoted(note.text)}"


def _quoted(text: str) -> str:
    # Without angle brackets, it cannot close the tag that marks it as data.
    return json.dumps(text, ensure_ascii=False).replace("<", "‹").replace(">", "›")
