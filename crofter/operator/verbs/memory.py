"""Verbs for what the bot remembers."""

from typing import Annotated

from pydantic import Field

from crofter.abilities.memory.records import LONGEST_NOTE, Memory
from crofter.core.audience import OPERATOR
from crofter.core.errors import CrofterError, did_you_mean
from crofter.core.terms import terms
from crofter.core.values import Json
from crofter.operator.forgetting import forget_player
from crofter.operator.verb import VerbCall, verb
from crofter.store.notes import Note

MOST_LISTED = 50


@verb(live=False, reads=True)
async def memory(verb_call: VerbCall, /, about: str | None = None) -> Json:
    """The newest notes and everyone that it has met, or those that bear on `about`."""
    kept = verb_call.bot.gate.services.get(Memory)
    notes = kept.notes.search(terms(about), OPERATOR, MOST_LISTED) if about else kept.notes.newest(MOST_LISTED)
    people = [person for person in kept.people.all() if not about or person.name.lower() in about.lower().split()]
    return {"notes": [note.model_dump() for note in notes], "people": [person.model_dump() for person in people]}


@verb(live=False, confirm=True)
async def correct(
    verb_call: VerbCall, /, id: str, text: Annotated[str, Field(max_length=LONGEST_NOTE, pattern=r"\S")]
) -> Json:
    """Rewrites a note. Who may hear it stays the same."""
    kept = verb_call.bot.gate.services.get(Memory)
    return kept.correct(_note(kept, id), text).model_dump()


@verb(live=False, confirm=True)
async def forget(verb_call: VerbCall, /, id: str) -> Json:
    """Forgets the note with that number, or erases the words of the player of that name from every file."""
    kept = verb_call.bot.gate.services.get(Memory)
    person = kept.people.get(id)
    if not person and id.lstrip("#").isdecimal():
        kept.forget(note := _note(kept, id))
        return {"notes": [note.id], "person": None, "escalations": []}
    name = person.name if person else id.removesuffix(" (unverified)")
    told = [note.id for by in (name, f"{name} (unverified)") for note in kept.notes.told_since(by, "") if note.text]
    waiting = verb_call.bot.gate.services.escalations.pending()
    if not (name.strip() and await forget_player(verb_call.bot, name)):
        hint = did_you_mean(id, [person.name for person in kept.people.all()])
        raise CrofterError(f"The bot remembers nobody called {id[:40]}{hint}; `crofter memory` lists whom it does.")
    left = {each.id for each in verb_call.bot.gate.services.escalations.pending()}
    return {"notes": told, "person": name, "escalations": [each.id for each in waiting if each.id not in left]}


def _note(kept: Memory, id: str) -> Note:
    number = id.lstrip("#")
    if number.isdecimal() and len(number) < 10 and (note := kept.notes.get(int(number))):
        return note
    raise CrofterError(f"There is no note {id[:40]}; `crofter memory` lists them.")
