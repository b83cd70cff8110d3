"""Verbs for idle life and projects."""

import contextlib
from typing import Literal

from crofter.actions.places import OVERWORLD
from crofter.actions.plots import CROFT
from crofter.core.values import IDLE, OPERATOR, Call, Ended, Json
from crofter.mind.idle import ladder
from crofter.mind.idle.lot import take_stock
from crofter.operator.errand import Errand, verb
from crofter.store.places import NamedPlace


@verb(live=True, reads=True)
async def idle(errand: Errand, /) -> Json:
    """How idle life stands: its milestones, base, direction and what it has set aside."""
    life, means = errand.bot.life, errand.bot.gate.means
    milestones: Json = {}
    with contextlib.suppress(Ended):
        lot = await take_stock(means)
        milestones = {each.name: not each.next_call(lot) for each in ladder.MILESTONES}
    direction = life.course.direction
    return {
        **life.to_json(),
        "idle_after_seconds": means.settings.idle_after_seconds,
        "milestones": milestones,
        "base": means.base.centre,
        "plots": {name: plot.to_json() for name, plot in means.base.plots.items()},
        "direction": direction.model_dump() if direction else None,
        "set_aside": life.course.set_aside(),
    }


@verb(live=True)
async def retry_idle(errand: Errand, /) -> Json:
    """Takes up again at once every goal that was set aside."""
    errand.bot.life.course.forgive()
    return await idle(errand)


@verb(live=True)
async def resettle(errand: Errand, /) -> Json:
    """Gives up the base, which stays standing. The bot finds a new site near wherever it then is."""
    means = errand.bot.gate.means
    if (owner := means.jobs.owner) and owner.origin.surface == IDLE:
        await owner.cancel(OPERATOR)
    means.base.leave()
    means.places.write(NamedPlace(name=CROFT, dimension=OVERWORLD, position=None, by=OPERATOR))
    return await retry_idle(errand)


@verb(live=False, reads=True)
async def projects(errand: Errand, /) -> list[Json]:
    """The open projects, and the last few that closed."""
    return [project.to_json() for project in errand.bot.gate.means.projects.all()]


@verb(live=True)
async def steer_project(
    errand: Errand,
    /,
    do: Literal["start", "step", "skip", "pause", "resume", "abort"],
    name: str,
    steps: str | None = None,
    budget: int | None = None,
) -> Json:
    """Starts, steps, pauses, resumes or aborts a project. `steps` are calls between semicolons."""
    given = {"do": do, "name": name, "steps": steps, "budget": budget}
    call = Call("project", {key: value for key, value in given.items() if value is not None})
    job = await errand.bot.gate.submit(call, errand.actor.origin())
    await job.finished()
    return job.to_json()
