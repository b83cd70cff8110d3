"""Checking and rehearsing a skill as it stands, uncommitted edits included."""

import asyncio
import secrets
from pathlib import Path

from crofter.core.home import Home
from crofter.core.text import counted
from crofter.core.values import Json, Status
from crofter.learning.drafting.variations import judged, variations
from crofter.learning.evidence.recording import record_rehearsal
from crofter.learning.files.calls import problem_with_call
from crofter.learning.files.code import bind
from crofter.learning.files.skill import Skill, check_name
from crofter.learning.rehearsal import scene as scenes
from crofter.learning.rehearsal.runner import RehearsalRunner
from crofter.learning.running.check import find_problem
from crofter.learning.versions import repository
from crofter.operator.verb import VerbCall


async def check(call: VerbCall, name: str) -> Json:
    library, root = call.library, call.bot.home.root
    await library.refresh()
    if callers := library.callers(name):
        is_deleted = await asyncio.to_thread(_is_deleted, call.bot.home, name)
        if is_deleted or not (name in library or (root / "skills" / name).exists()):
            breaks = {each: f"{each} calls {name}, which is deleted" for each in callers}
            return _checked(name, None, breaks, committed=not is_deleted)
    skill, committed = await _as_it_stands(call, name)
    problem = await find_problem(skill, call.gate.registry, library.callees(skill))
    breaks = {} if problem else library.breaks(skill)
    for caller in list(breaks):
        # It may have been fixed in the same edit.
        edited, _ = await _as_it_stands(call, caller)
        if not problem_with_call(edited, name, skill):
            del breaks[caller]
    return _checked(name, problem, breaks, committed=committed)


def _checked(name: str, problem: str | None, breaks: dict[str, str], *, committed: bool) -> Json:
    if breaks:
        problem = f"It breaks {counted(len(breaks), 'skill')} in use: {'; '.join(breaks.values())}."
    return {"name": name, "ok": not problem, "problem": problem, "committed": committed, "breaks": sorted(breaks)}


def _is_deleted(home: Home, name: str) -> bool:
    """In the checkout, and not yet by a commit."""
    with repository.opened(home.root, "look for edits") as repo:
        folder = f"skills/{check_name(name)}"
        return not (home.root / folder).exists() and bool(repo.git.ls_tree("HEAD", folder))


async def rehearse(call: VerbCall, name: str, args: Json | None, takes: int) -> Json:
    bot, origin = call.bot, call.actor.origin()
    services, (skill, committed) = bot.services, await _as_it_stands(call, name)
    called, result = bot.library.callees(skill), {"name": name, "committed": committed, "takes": []}
    if problem := await find_problem(skill, bot.gate.registry, called):
        return {**result, "status": "failed", "reason": "broken_skill", "detail": problem}
    if not skill.program:
        return {**result, "status": "unknown", "reason": "guidance_only", "detail": "it has no code to run"}
    if not args and (required := [each.name for each in skill.program.parameters if each.default is None]):
        detail = f"it needs a value for {required[0]}; use {skill.usage}"
        return {**result, "status": "unknown", "reason": "needs_arguments", "detail": detail}
    arguments, own_scene = bind(skill.program.parameters, args or {}), Path(bot.home.root, "skills", name, scenes.FILE)
    skill.program.contract.goals(arguments)
    if not services.body.connected and own_scene.is_file():
        runner = RehearsalRunner(services, origin, scenes.read_scene(own_scene))
    else:
        runner = await RehearsalRunner.around_the_bot(services, origin)
    played, first = [], None
    for number in range(takes):
        seed = 1 + secrets.randbelow(1000)
        # Where the scene does not allow other arguments, the take is made with those that were given.
        for tried in variations(skill, arguments, seed if number else 0):
            take = judged(skill, arguments, tried, await runner.rehearse(skill, tried, called, seed), first)
            if take.status is not Status.UNKNOWN:
                break
        first = first or take
        played.append({**take.to_json(), "arguments": tried})
        await record_rehearsal(bot.library, services.clock, skill, tried, take, origin.shown_to)
        if not take.verified:
            break
    status = take.status if take.status in (Status.VERIFIED, Status.UNKNOWN) else Status.FAILED
    ending = {"status": status.value, "reason": take.reason, "detail": take.detail}
    return {**result, **ending, "scene": runner.name, "takes": played}


async def _as_it_stands(call: VerbCall, name: str) -> tuple[Skill, bool]:
    """With whether that is as it was committed."""
    await call.library.refresh()
    edited = await asyncio.to_thread(repository.read_uncommitted, call.bot.home, name)
    return edited or call.library.newest(name).skill, not edited
