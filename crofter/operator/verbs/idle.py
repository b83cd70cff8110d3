"""Verbs for idle life and projects."""

import contextlib
from typing import Literal

from crofter.abilities.base.actions import CROFT
from crofter.abilities.projects.records import Projects
from crofter.core.values import IDLE, OPERATOR, Call, Ended, Json
from crofter.kernel.places import OVERWORLD
from crofter.mind.idle import ladder
from crofter.mind.idle.stock import take_stock
from crofter.operator.verb import VerbCall, verb
from crofter.store.places import NamedPlace


@verb(live=True, reads=True)
async def idle(verb_call: VerbCall, /) -> Json:
    """How idle life stands: its milestones, base, direction and what it has set aside."""
    life, services = verb_call.bot.life, verb_call.bot.gate.services
    milestones: Json = {}
    with contextlib.suppress(Ended):
        stock = await take_stock(services)
        milestones = {each.name: not each.next_call(stock) for each in ladder.MILESTONES}
    direction = life.progress.direction
    return {
        **life.to_json(),
        "idle_after_seconds": services.settings.idle_after_seconds,
        "milestones": milestones,
        "base": services.base.centre,
        "plots": {name: plot.to_json() for name, plot in services.base.plots.items()},
        "direction": direction.model_dump() if direction else None,
        "set_aside": life.progress.set_aside(),
    }


@verb(live=True)
async def retry_idle(verb_call: VerbCall, /) -> Json:
    """Takes up again at once every goal that was set aside."""
    verb_call.bot.life.progress.forgive()
    return await idle(verb_call)


@verb(live=True)
async def resettle(verb_call: VerbCall, /) -> Json:
    """Gives up the base, which stays standing. The bot finds a new site near wherever it then is."""
    services = verb_call.bot.gate.services
    if (owner := services.jobs.owner) and owner.origin.surface == IDLE:
        await owner.cancel(OPERATOR)
    services.base.leave()
    services.places.write(NamedPlace(name=CROFT, dimension=OVERWORLD, position=None, by=OPERATOR))
    return await retry_idle(verb_call)


@verb(live=False, reads=True)
async def projects(verb_call: VerbCall, /) -> list[Json]:
    """The open projects, and the last few that closed."""
    return [project.to_json() for project in verb_call.bot.gate.services.get(Projects).all()]


@verb(live=True)
async def steer_project(
    verb_call: VerbCall,
    /,
    do: Literal["start", "step", "skip", "pause", "resume", "abort"],
    name: str,
    steps: str | None = None,
    budget: int | None = None,
) -> Json:
    """Starts, steps, pauses, resumes or aborts a project. `steps` are calls between semicolons."""
    given = {"do": do, "name": name, "steps": steps, "budget": budget}
    call = Call("project", {key: value for key, value in given.items() if value is not None})
    job = await verb_call.bot.gate.submit(call, verb_call.actor.origin())
    await job.finished()
    return job.to_json()
