"""Verbs for a skill's life."""

import asyncio
from dataclasses import asdict

from crofter.core.errors import CrofterError
from crofter.core.values import Json
from crofter.learning import decisions, repository
from crofter.learning.check import find_problem
from crofter.learning.keeping import keep
from crofter.learning.skill import check_name
from crofter.operator.actor import WHO
from crofter.operator.errand import Errand, verb
from crofter.operator.verbs.jobs import do


@verb(live=False, reads=True)
async def skills(errand: Errand, /) -> list[Json]:
    await errand.bot.library.refresh()
    return [entry.to_json() for entry in errand.bot.library.entries()]


@verb(live=False, reads=True)
async def skill(errand: Errand, /, name: str) -> Json:
    await errand.bot.library.refresh()
    entry = errand.bot.library.newest(name)
    runs = [asdict(run) for run in errand.bot.library.runs.of(entry.skill)]
    return {**entry.to_json(), "files": dict(entry.skill.files), "runs": runs}


@verb(live=True)
async def try_skill(errand: Errand, /, name: str, args: Json | None = None) -> Json:
    await skill(errand, name)
    return await do(errand, name, args)


@verb(live=False, reads=True)
async def check_skill(errand: Errand, /, name: str) -> Json:
    await errand.bot.library.refresh()
    edited = await asyncio.to_thread(repository.read_uncommitted, errand.bot.home, name)
    problem = await find_problem(edited or errand.bot.library.newest(name).skill, errand.bot.gate.registry)
    return {"name": name, "ok": not problem, "problem": problem, "committed": not edited}


@verb(live=False)
async def keep_skill(errand: Errand, /, name: str) -> Json:
    await errand.bot.library.refresh()
    skill = keep(check_name(name), errand.bot.journal.recent())
    if problem := await find_problem(skill, errand.bot.gate.registry):
        raise CrofterError(problem)
    await errand.bot.library.propose(skill, f"Keep the last work as the skill {name}")
    return errand.bot.library.newest(name).to_json()


@verb(live=False)
async def approve_skill(errand: Errand, /, name: str) -> Json:
    await errand.bot.library.refresh()
    if problem := await find_problem(errand.bot.library.newest(name).skill, errand.bot.gate.registry):
        raise CrofterError(f"{name} is broken, so it was not merged: {problem}")
    await decisions.approve(errand.bot.library, name, WHO)
    return errand.bot.library.newest(name).to_json()
