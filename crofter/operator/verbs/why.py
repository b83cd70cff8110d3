"""Verbs for what the mind did and what it cost."""

import asyncio
from dataclasses import asdict

from crofter.core.errors import CrofterError
from crofter.core.values import Json
from crofter.operator.verb import VerbCall, verb
from crofter.store.past_jobs import recall_job

MOST_RUNS = 20
"""One job may call a skill hundreds of times."""


@verb(live=False, reads=True)
async def budget(verb_call: VerbCall, /) -> Json:
    """Today's calls, tokens and money beside their limits, and who used them."""
    return verb_call.bot.mind.budget.to_json()


@verb(live=False, reads=True)
async def why(verb_call: VerbCall, /, id: str | int | None = None) -> Json:
    """A recent turn by its number, else the last. For an id, also the `job` and the `runs` of skills, however old."""
    bot, wanted = verb_call.bot, str(id).strip() if id is not None else None
    number = await asyncio.to_thread(bot.mind.turns.find, wanted or None)
    turn = {"id": number, "steps": bot.mind.turns.steps(number) if number else []}
    if not wanted and not number:
        raise CrofterError("The bot has had no turn yet; say something to it first.")
    if not wanted or wanted == str(number):
        return turn
    job = await asyncio.to_thread(recall_job, bot.journal, wanted)
    runs = await asyncio.to_thread(bot.library.runs.containing, "job", wanted)
    if not (number or job or runs):
        runs = await asyncio.to_thread(bot.library.runs.containing, "id", wanted)
    if not (number or job or runs):
        raise CrofterError(
            f"No job or run has the id {wanted[:40]}, and no recent turn that number; "
            "`crofter why --list` lists the turns, and `crofter skills history NAME` a skill's runs."
        )
    return {"job": job, "runs": [{**asdict(run), "where": run.where} for run in runs[-MOST_RUNS:]], **turn}


@verb(live=False, reads=True)
async def turns(verb_call: VerbCall, /) -> list[Json]:
    """The last 20 turns in brief, oldest first."""
    record, found = verb_call.bot.mind.turns, []
    for number in record.numbers()[-20:]:
        if steps := record.steps(number):
            calls = [step["call"] for step in steps if step["step"] == "gate"]
            said = [step["text"] for step in steps if step["step"] == "said"]
            found.append(
                {"id": number, "ts": steps[0]["ts"], "lines": steps[0].get("lines", []), "calls": calls, "said": said}
            )
    return found
