"""What the bot remembers, and its diary."""

from __future__ import annotations

import datetime
from typing import TYPE_CHECKING

import click
from rich.console import Group, RenderableType

from crofter.core.audience import OPERATOR
from crofter.core.errors import CrofterError, did_you_mean
from crofter.core.terms import terms
from crofter.core.text import counted
from crofter.core.values import Json
from crofter.operator.command import ID, Topic, command, sentence
from crofter.operator.verb import Tool, VerbCall, verb
from crofter.operator.views import plain, printable, table

if TYPE_CHECKING:
    from crofter.abilities.memory.records import Memory
    from crofter.operator.parameters import NoteText
    from crofter.store.notes import Note


MOST_LISTED = 50


def show_memory(data: Json) -> RenderableType:
    notes = (
        (each["id"], each["ts"][:10], each["kind"], each["by"], each["audience"].removeprefix("player:"), each["text"])
        for each in data["notes"]
    )
    people = ((each["name"], each["first_met"], each["last_met"], each["days"]) for each in data["people"])
    return Group(
        table(("ID", "Day", "Kind", "From", "Heard by", "Note"), notes) if data["notes"] else "No notes.",
        *([table(("Player", "First met", "Last met", "Days"), people)] if data["people"] else []),
    )


def show_corrected(data: Json) -> RenderableType:
    return plain(f"Note {data['id']} now reads: {data['text']}")


def show_forgotten(data: Json) -> RenderableType:
    notes = counted(len(data["notes"]), "note")
    if not data["person"]:
        return plain(f"Forgot {notes}.")
    dropped = (f"Escalation {each} was theirs, and is gone unanswered." for each in data["escalations"])
    return Group(*map(plain, (f"Forgot {data['person']}: their words, requests and places, and {notes}.", *dropped)))


def show_diary(data: Json) -> RenderableType:
    from rich.markdown import Markdown

    return Markdown(printable(data["text"])) if data["text"] else f"The diary has nothing for {data['date']}."


@command(
    "memory search",
    show_memory,
    sentence("about", metavar="WORDS..."),
    help="List the notes and people that bear on WORDS.",
)
@command(
    "memory",
    show_memory,
    group=True,
    listed=(Topic.WATCH, 8),
    help="List what the bot remembers; search, correct or forget it.",
)
@verb(live=False, reads=True)
async def memory(call: VerbCall, /, about: str | None = None) -> Json:
    """List the newest notes and everyone that it has met, or those that bear on `about`."""
    from crofter.abilities.memory.records import Memory

    kept = call.services.get(Memory)
    notes = kept.notes.search(terms(about), OPERATOR, MOST_LISTED) if about else kept.notes.newest(MOST_LISTED)
    people = [person for person in kept.people.all() if not about or person.name.lower() in about.lower().split()]
    return {"notes": [note.model_dump() for note in notes], "people": [person.model_dump() for person in people]}


@command("memory correct", show_corrected, ID, sentence("text"))
@verb(live=False, confirm=True)
async def correct(call: VerbCall, /, id: str, text: NoteText) -> Json:
    """Rewrite the note with that number.

    Who may hear it stays the same.
    """
    from crofter.abilities.memory.records import Memory

    kept = call.services.get(Memory)
    return kept.correct(_note(kept, id), text).model_dump()


@command(
    "memory forget",
    show_forgotten,
    click.Argument(["id"], metavar="ID|PLAYER"),
    help="Forget a note, or erase a player's words from every file.\n\n"
    "It cannot reach git's history, messages that Telegram has delivered, or your backups.",
)
@verb(live=False, confirm=True)
async def forget(call: VerbCall, /, id: str) -> Json:
    """Forget the note with that number, or erase the words of the player of that name from every file."""
    from crofter.abilities.memory.records import Memory
    from crofter.operator.procedures.forgetting import forget_player

    kept = call.services.get(Memory)
    person = kept.people.get(id)
    if not person and id.lstrip("#").isdecimal():
        kept.forget(note := _note(kept, id))
        return {"notes": [note.id], "person": None, "escalations": []}
    name = person.name if person else id.removesuffix(" (unverified)")
    told = [note.id for by in (name, f"{name} (unverified)") for note in kept.notes.told_since(by, "") if note.text]
    waiting = call.services.escalations.pending()
    if not (name.strip() and await forget_player(call.bot, name)):
        hint = did_you_mean(id, [person.name for person in kept.people.all()])
        raise CrofterError(f"The bot remembers nobody called {id[:40]}{hint}; `crofter memory` lists whom it does.")
    left = {each.id for each in call.services.escalations.pending()}
    return {"notes": told, "person": name, "escalations": [each.id for each in waiting if each.id not in left]}


def _note(kept: Memory, id: str) -> Note:
    number = id.lstrip("#")
    if number.isdecimal() and len(number) < 10 and (note := kept.notes.get(int(number))):
        return note
    raise CrofterError(f"There is no note {id[:40]}; `crofter memory` lists them.")


@command("diary", show_diary, click.Argument(["date"], required=False), listed=(Topic.WATCH, 4))
@verb(live=False, reads=True, tool=Tool("mc_diary"))
async def diary(call: VerbCall, /, date: datetime.date | None = None) -> Json:
    """Read the diary of today, or of DATE (YYYY-MM-DD)."""
    day = date or call.services.clock.now().date()
    return {"date": str(day), "text": await call.bot.diary.read(day)}
