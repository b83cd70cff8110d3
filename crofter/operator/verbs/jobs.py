"""Actions, jobs, and who has the body."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import click
from rich.console import RenderableType

from crofter.core.errors import UsageError
from crofter.core.values import OPERATOR, Call, Json
from crofter.operator.command import Session, Topic, command, custom_command, pairs
from crofter.operator.verb import Tool, VerbCall, verb
from crofter.operator.views import plain, show_outcome, status_word, table, told

if TYPE_CHECKING:
    from crofter.kernel.job import Job
    from crofter.operator.parameters import Driver


def hold(data: Json) -> str:
    """How the operator holds the body, and how to let go; empty when they do not."""
    paused = "It is paused; `crofter resume` lets it go on. " if data["paused"] else ""
    driven = "The operator drives; `crofter driver mind` hands it back." if data["driver"] == "operator" else ""
    return (paused + driven).strip()


def show_controls(data: Json) -> RenderableType:
    job = f" Its job is {data['job']['call']}." if data["job"] else ""
    return plain((hold(data) or "The mind drives, and it is not paused.") + job)


def show_actions(data: list[Json]) -> RenderableType:
    rows = ((each["usage"], each["summary"], "yes" if each["ready"] else f"no: {each['why_not']}") for each in data)
    return table(("Action", "Does", "Ready"), rows)


def show_jobs(data: list[Json]) -> RenderableType:
    rows = (
        (job["job"], job["began"][11:19], job["for"], job["call"], status_word(job["status"]), told(job))
        for job in data
    )
    return table(("Job", "Began", "For", "Call", "Status", ""), rows) if data else "No jobs yet."


@command("actions", show_actions, listed=(Topic.STEER, 3))
@verb(live=False, reads=True)
async def actions(call: VerbCall, /) -> list[Json]:
    """List the actions, their arguments, and whether each is ready."""
    from crofter.kernel.registry import parameters, summary, usage

    return [
        {
            "name": action.verb,
            "summary": summary(action),
            "usage": usage(action),
            "arguments": parameters(action),
            "effects": sorted(action.effects),
            "ready": not (blocker := call.gate.blocker(action)),
            "why_not": blocker.detail if blocker else None,
        }
        for action in call.gate.registry
    ]


@command("stop", show_outcome, fixed={"action": "stop"}, help="Stop the present job.", listed=(Topic.STEER, 6))
@command(
    "do",
    show_outcome,
    click.Argument(["action"]),
    pairs(),
    click.Option(
        ["--no-wait", "wait"],
        is_flag=True,
        callback=lambda _context, _param, no_wait: not no_wait,
        help="Print the job's id and return at once.",
    ),
    coordinates=True,
    listed=(Topic.STEER, 2),
    help="Run an action as the operator: do goto x=10 y=64 z=-5, or do goto 10 64 -5.\n\nThe rails apply as to anyone.",
)
@verb(live=True)
async def do(call: VerbCall, /, action: str, args: Json | None = None, wait: bool = True) -> Json:
    """Run an action or a skill, and give its outcome; with `wait` false, give the running job."""
    job = await call.gate.submit(Call(action, args or {}), replace(call.actor.origin(), named=action))
    if wait:
        await job.finished()
    return _with_answer(call, job)


def _with_answer(call: VerbCall, job: Job) -> Json:
    """For a question, `answer` is the key of the evidence that holds its answer."""
    action = call.gate.registry.get(job.call.action)
    return job.to_json() | ({"answer": action.answers_with[0]} if action and action.answers_with else {})


@verb(live=True, reads=True, tool=Tool("mc_jobs", reports_on_a_job=True))
async def jobs(call: VerbCall, /, id: str | None = None) -> Json | list[Json]:
    """List queued, running and recent jobs, or give one by its id."""
    jobs = call.services.jobs
    return _with_answer(call, jobs.get(id)) if id else [job.to_json() for job in jobs.all()]


@verb(live=True, tool=Tool("mc_cancel", reports_on_a_job=True))
async def cancel(call: VerbCall, /, id: str) -> Json:
    """Cancel a job."""
    job = call.services.jobs.get(id)
    await job.cancel(OPERATOR)
    return job.to_json()


@custom_command(
    "jobs",
    click.Argument(["words"], nargs=-1, metavar="[ID | cancel ID]"),
    verbs=[jobs, cancel],
    forms=["jobs [ID]", "jobs cancel ID"],
    remote=True,
    listed=(Topic.WATCH, 7),
)
def jobs_command(session: Session, words: tuple[str, ...]) -> None:
    """List queued, running and recent jobs, show one, or cancel one."""
    match words:
        case ():
            session.show(session.call(jobs), show_jobs)
        case ("cancel", job):
            session.show(session.call(cancel, id=job), show_outcome)
        case (job,) if job != "cancel":
            session.show(session.call(jobs, id=job), show_outcome)
        case _:
            raise UsageError("Write `jobs`, `jobs ID` or `jobs cancel ID`.")


@command("pause", show_controls, listed=(Topic.STEER, 7))
@verb(live=True, tool=Tool("mc_pause"))
async def pause(call: VerbCall, /) -> Json:
    """Hold the present job and take no new one. Reflexes still work."""
    await call.services.jobs.set_paused(True)
    return await driver(call)


@command("resume", show_controls, public=True, listed=(Topic.STEER, 8))
@verb(live=True, tool=Tool("mc_resume"))
async def resume(call: VerbCall, /) -> Json:
    """Go on after a pause."""
    await call.services.jobs.set_paused(False)
    return await driver(call)


@command(
    "driver",
    show_controls,
    click.Argument(["driver"], type=click.Choice(["mind", "operator"]), required=False),
    public=True,
    listed=(Topic.STEER, 9),
)
@verb(live=True, tool=Tool("mc_driver"))
async def driver(call: VerbCall, /, driver: Driver | None = None) -> Json:
    """Take the body from the mind, hand it back, or show who has it.

    `driver` is `operator` to take it, and `mind` to hand it back.
    """
    jobs = call.services.jobs
    if driver:
        await jobs.set_driver(driver, OPERATOR)
    return {**jobs.controls.to_json(), "job": jobs.body_holder.to_json() if jobs.body_holder else None}


@verb(live=True)
async def self_test(call: VerbCall, /) -> list[Json]:
    """Run the steps of `doctor --live`."""
    from crofter.operator.procedures.self_test import run_self_test

    return await run_self_test(call.gate, call.actor.origin())
