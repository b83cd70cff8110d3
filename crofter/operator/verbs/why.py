"""Verbs for what the mind did and what it cost."""

from crofter.core.values import Json
from crofter.operator.errand import Errand, verb


@verb(live=False, reads=True)
async def budget(errand: Errand, /) -> Json:
    """Today's calls, tokens and money beside their limits, and who used them."""
    return errand.bot.mind.budget.to_json()


@verb(live=False, reads=True)
async def why(errand: Errand, /, id: str | int | None = None) -> Json:
    """A recent turn, by its number or a job's id, else the last: its prompts, replies, gate decisions and evidence."""
    record = errand.bot.mind.turns
    number = record.find(None if id is None else str(id))
    return {"id": number, "steps": record.steps(number)}


@verb(live=False, reads=True)
async def turns(errand: Errand, /) -> list[Json]:
    """The last 20 turns in brief, oldest first."""
    record, found = errand.bot.mind.turns, []
    for number in record.numbers()[-20:]:
        if steps := record.steps(number):
            calls = [step["call"] for step in steps if step["step"] == "gate"]
            said = [step["text"] for step in steps if step["step"] == "said"]
            found.append(
                {"id": number, "ts": steps[0]["ts"], "lines": steps[0].get("lines", []), "calls": calls, "said": said}
            )
    return found
