"""Verbs for work: actions, jobs and who has the body."""

from dataclasses import replace

from crofter.core.values import OPERATOR, Call, Json
from crofter.kernel.job import Job
from crofter.kernel.registry import parameters, summary, usage
from crofter.operator.self_test import run_self_test
from crofter.operator.verb import VerbCall, verb
from crofter.store.controls import Driver


@verb(live=False, reads=True)
async def actions(verb_call: VerbCall, /) -> list[Json]:
    return [
        {
            "name": action.verb,
            "summary": summary(action),
            "usage": usage(action),
            "arguments": parameters(action),
            "effects": sorted(action.effects),
            "ready": not (blocker := verb_call.bot.gate.blocker(action)),
            "why_not": blocker.detail if blocker else None,
        }
        for action in verb_call.bot.gate.registry
    ]


@verb(live=True)
async def do(verb_call: VerbCall, /, action: str, args: Json | None = None, wait: bool = True) -> Json:
    job = await verb_call.bot.gate.submit(Call(action, args or {}), replace(verb_call.actor.origin(), named=action))
    if wait:
        await job.finished()
    return _with_answer(verb_call, job)


def _with_answer(verb_call: VerbCall, job: Job) -> Json:
    """For a question, `answer` is the key of the evidence that holds its answer."""
    action = verb_call.bot.gate.registry.get(job.call.action)
    return job.to_json() | ({"answer": action.answers_with[0]} if action and action.answers_with else {})


@verb(live=True, reads=True)
async def jobs(verb_call: VerbCall, /, id: str | None = None) -> Json | list[Json]:
    jobs = verb_call.bot.gate.services.jobs
    return _with_answer(verb_call, jobs.get(id)) if id else [job.to_json() for job in jobs.all()]


@verb(live=True)
async def cancel(verb_call: VerbCall, /, id: str) -> Json:
    job = verb_call.bot.gate.services.jobs.get(id)
    await job.cancel(OPERATOR)
    return job.to_json()


@verb(live=True)
async def pause(verb_call: VerbCall, /) -> Json:
    await verb_call.bot.gate.services.jobs.set_paused(True)
    return await driver(verb_call)


@verb(live=True)
async def resume(verb_call: VerbCall, /) -> Json:
    await verb_call.bot.gate.services.jobs.set_paused(False)
    return await driver(verb_call)


@verb(live=True)
async def driver(verb_call: VerbCall, /, driver: Driver | None = None) -> Json:
    """Hands the body over, if a driver is named, and says how the controls stand."""
    jobs = verb_call.bot.gate.services.jobs
    if driver:
        await jobs.set_driver(driver, OPERATOR)
    return {**jobs.controls.to_json(), "job": jobs.owner.to_json() if jobs.owner else None}


@verb(live=True)
async def self_test(verb_call: VerbCall, /) -> list[Json]:
    return await run_self_test(verb_call.bot.gate, verb_call.actor.origin())
