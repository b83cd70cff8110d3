"""Keeping notes, and looking them up. A note is only ever data: no rail reads one."""

from pydantic import Field

from crofter.abilities.memory.records import LONGEST_NOTE, Memory
from crofter.core.values import Ended, Outcome, Status
from crofter.kernel.action import Action, Context
from crofter.store.notes import Kind

MOST_RECALLED_CHARACTERS = 1200


class Remember(Action):
    """Keep for months a fact that you were told, a promise of yours, or a concern."""

    verb = "remember"
    intents = Action.touches_nothing
    needs_world = False
    is_tool = True
    in_skills = False

    text: str = Field(min_length=1, max_length=LONGEST_NOTE, pattern=r"\S")
    kind: Kind = "fact"

    async def run(self, context: Context) -> Outcome:
        note = context.services.get(Memory).keep(self.kind, self.text, context.job.origin)
        return Outcome(Status.VERIFIED, "remembered", f"noted that as number {note.id}", {"id": note.id})


class Recall(Action):
    """Search the memory for notes, people, places and chests."""

    verb = "recall"
    intents = Action.touches_nothing
    needs_world = False
    in_skills = False
    answers_with = ("memories", "list[str]")

    about: str = Field(min_length=1, max_length=LONGEST_NOTE)

    async def run(self, context: Context) -> Outcome:
        found = context.services.get(Memory).recall(context.job.origin, MOST_RECALLED_CHARACTERS, self.about)
        detail = f"remember {found[0]}" if found else "remember nothing about that"
        return Outcome(Status.VERIFIED, "recalled", detail, {"memories": found})


class Settle(Action):
    """Close a note by its number: a promise kept, a concern met, or a fact that no longer holds."""

    verb = "settle"
    intents = Action.touches_nothing
    needs_world = False
    in_skills = False

    id: int = Field(ge=1, le=2**31)

    async def run(self, context: Context) -> Outcome:
        memory, origin = context.services.get(Memory), context.job.origin
        note = memory.notes.get(self.id)
        if not note or not note.audience.admits(origin.audience):
            raise Ended(Status.FAILED, "unknown_note", f"I have no note number {self.id}")
        if note.by != origin.label and not origin.is_off_game_operator:
            raise Ended(Status.REFUSED, "not_yours", f"only {note.by} or my operator can close that note")
        memory.settle(note)
        return Outcome(Status.VERIFIED, "settled", f"closed note {note.id}", {"id": note.id})
