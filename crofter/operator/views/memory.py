"""Views for what the bot remembers."""

from rich.console import Group, RenderableType

from crofter.core.plural import counted
from crofter.core.values import Json
from crofter.operator.views import plain, table


def memory(data: Json) -> RenderableType:
    notes = (
        (each["id"], each["ts"][:10], each["kind"], each["by"], each["audience"].removeprefix("player:"), each["text"])
        for each in data["notes"]
    )
    people = ((each["name"], each["first_met"], each["last_met"], each["days"]) for each in data["people"])
    return Group(
        table(("ID", "Day", "Kind", "From", "Heard by", "Note"), notes) if data["notes"] else "No notes.",
        *([table(("Player", "First met", "Last met", "Days"), people)] if data["people"] else []),
    )


def corrected(data: Json) -> RenderableType:
    return plain(f"Note {data['id']} now reads: {data['text']}")


def forgotten(data: Json) -> RenderableType:
    notes = counted(len(data["notes"]), "note")
    if not data["person"]:
        return plain(f"Forgot {notes}.")
    dropped = (f"Escalation {each} was theirs, and is gone unanswered." for each in data["escalations"])
    return Group(*map(plain, (f"Forgot {data['person']}: their words, requests and places, and {notes}.", *dropped)))
