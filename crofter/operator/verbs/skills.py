"""Verbs for a skill's life."""

import asyncio
import contextlib
from dataclasses import asdict

from crofter.core.audience import OPERATOR
from crofter.core.errors import CrofterError
from crofter.core.values import Json
from crofter.learning import decisions, repository
from crofter.learning.check import find_problem
from crofter.learning.keeping import keep
from crofter.learning.library import Library
from crofter.learning.skill import Skill, check_name
from crofter.operator.verb import VerbCall, verb
from crofter.operator.verbs.jobs import do


@verb(live=False, reads=True)
async def skills(verb_call: VerbCall, /, fetch: bool = False) -> list[Json]:
    """The newest version of each skill, with its status. `fetch` asks the forge first."""
    await (verb_call.bot.review_queue.catch_up() if fetch else verb_call.bot.library.refresh())
    described = []
    for name in verb_call.bot.library.names(OPERATOR):
        # The first listing of a large library parses it all, which must not stall play.
        await asyncio.sleep(0)
        with contextlib.suppress(CrofterError):
            described.append(verb_call.bot.review_queue.describe(name))
    return described


@verb(live=False, reads=True)
async def skill(verb_call: VerbCall, /, name: str, fetch: bool = False) -> Json:
    """A skill's status, files and last runs, and the reviewed version that a draft `replaces`.

    `fetch` asks the forge first.
    """
    library = verb_call.bot.library
    await (verb_call.bot.review_queue.catch_up() if fetch else library.refresh())
    await verb_call.bot.review_queue.check_draft(name)
    decisions.note_shown(library, entry := library.newest(name), verb_call.actor.screen)
    shown, described = entry.skill, verb_call.bot.review_queue.describe(name)
    described["warnings"] += await unsubmitted(verb_call, name)
    reviewed = None if entry.reviewed else library.reviewed(name)
    replaces = reviewed and {**reviewed.to_json(), "runs": _runs(library, reviewed.skill)}
    more = {"runs": _runs(library, shown), "callers": library.callers(name), "replaces": replaces}
    return {**described, "files": dict(shown.files), **more}


async def unsubmitted(verb_call: VerbCall, name: str) -> list[str]:
    """A warning, if the checkout has an edit that is not the version in question."""
    try:
        edited = await asyncio.to_thread(repository.read_uncommitted, verb_call.bot.home, name)
    except CrofterError:
        # `check` and `submit` say what is wrong with the folder.
        return []
    differs = edited is not None and edited != verb_call.bot.library.newest(name).skill
    return [f"this is without your uncommitted edits; `skills submit {name}` makes them a candidate"] * differs


def _runs(library: Library, skill: Skill) -> list[Json]:
    return [{**asdict(run), "where": run.where} for run in library.runs.of(skill)]


@verb(live=True)
async def try_skill(verb_call: VerbCall, /, name: str, args: Json | None = None) -> Json:
    await verb_call.bot.review_queue.catch_up()
    verb_call.bot.library.versions(name)
    warnings = await unsubmitted(verb_call, name)
    return {**await do(verb_call, name, args), "warnings": warnings}


@verb(live=False)
async def keep_skill(verb_call: VerbCall, /, name: str) -> Json:
    await verb_call.bot.library.refresh()
    skill, audience = keep(check_name(name), verb_call.bot.journal.recent())
    if problem := await find_problem(skill, verb_call.bot.gate.registry):
        raise CrofterError(problem)
    await verb_call.bot.library.propose(skill, f"Keep the last work as the skill {name}", audience)
    await verb_call.bot.review_queue.catch_up()
    decisions.note_shown(verb_call.bot.library, verb_call.bot.library.newest(name), verb_call.actor.screen)
    return verb_call.bot.review_queue.describe(name)
