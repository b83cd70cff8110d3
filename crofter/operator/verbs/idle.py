"""Idle life and projects."""

import contextlib
from typing import Literal

import click
from rich.console import RenderableType
from rich.table import Table

from crofter.core.errors import UsageError
from crofter.core.values import IDLE, OPERATOR, Call, Ended, Json
from crofter.operator.command import Session, Topic, custom_command, outcome_status
from crofter.operator.verb import Tool, VerbCall, verb
from crofter.operator.views import block_position, labelled, plain, show_outcome


def mode(data: Json) -> str:
    return f"{data['mode']}: {data['pursuit']}" if data.get("pursuit") else str(data["mode"])


def show_idle(data: Json) -> RenderableType:
    after = data["idle_after_seconds"]
    rows = [("Mode", mode(data) + (" (idle life is off)" if after is None else f" (idle after {after:g} s)"))]
    rows.append(
        ("Base", f"{block_position(data['base'])}, with {', '.join(data['plots'])}" if data["base"] else "none yet")
    )
    for label, state in (("Reached", True), ("To do", False)):
        if names := [name for name, reached in data["milestones"].items() if reached is state]:
            rows.append((label, ", ".join(names)))
    if direction := data["direction"]:
        rows.append(
            ("Direction", " ".join(filter(None, (f"{direction['item'] or direction['focus']}.", direction["why"]))))
        )
    for each in data["set_aside"]:
        rows.append(("Set aside", f"{each['name']}, for {-(-each['seconds_left'] // 60)} min: {each['why']}"))
    return labelled(rows)


def show_projects(data: list[Json]) -> RenderableType:
    if not data:
        return "There are no projects; `projects start NAME STEP...` begins one."
    table = Table("Project", "State", "For", "Steps", "Actions", "Next", box=None)
    for each in data:
        is_open = each["state"] in ("active", "paused")
        upcoming = "\n".join(filter(None, (each["steps"][each["done"]] if is_open else "", each["why"])))
        counts = f"{each['done']}/{len(each['steps'])}", f"{each['spent']}/{each['budget']}"
        table.add_row(*map(plain, (each["name"], each["state"], each["by"], *counts, upcoming)))
    return table


@verb(live=True, reads=True)
async def idle(call: VerbCall, /) -> Json:
    """Show how idle life stands: its milestones, base, direction and what it has set aside."""
    from crofter.mind.idle import ladder
    from crofter.mind.idle.stock import take_stock

    life, services = call.bot.idle, call.services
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
async def retry_idle(call: VerbCall, /) -> Json:
    """Take up again at once every goal that was set aside."""
    call.bot.idle.progress.clear_setbacks()
    return await idle(call)


@verb(live=True)
async def resettle(call: VerbCall, /) -> Json:
    """Give up the base, which stays standing. The bot finds a new site near wherever it then is."""
    from crofter.abilities.base.actions import CROFT
    from crofter.kernel.places import OVERWORLD
    from crofter.store.places import NamedPlace

    services = call.services
    if (holder := services.jobs.body_holder) and holder.origin.surface == IDLE:
        await holder.cancel(OPERATOR)
    services.base.leave()
    services.places.write(NamedPlace(name=CROFT, dimension=OVERWORLD, position=None, by=OPERATOR))
    return await retry_idle(call)


@custom_command(
    "idle",
    click.Argument(["order"], type=click.Choice(["retry", "resettle"]), required=False),
    verbs=[idle, retry_idle, resettle],
    remote=True,
    listed=(Topic.STEER, 5),
)
def idle_command(session: Session, order: str | None) -> None:
    """Show how idle life stands, retry what it has set aside, or have it find a new base."""
    session.show(session.call({None: idle, "retry": retry_idle, "resettle": resettle}[order]), show_idle)


@verb(live=False, reads=True, tool=Tool("mc_projects"))
async def projects(call: VerbCall, /) -> list[Json]:
    """List the open projects, which the bot works on when it is idle, and the last few that closed."""
    from crofter.abilities.projects.records import Projects

    return [project.to_json() for project in call.services.get(Projects).all()]


@verb(live=True)
async def steer_project(
    call: VerbCall,
    /,
    do: Literal["start", "step", "skip", "pause", "resume", "abort"],
    name: str,
    steps: str | None = None,
    budget: int | None = None,
) -> Json:
    """Start, step, skip, pause, resume or abort a project. `steps` are calls between semicolons."""
    given = {"do": do, "name": name, "steps": steps, "budget": budget}
    project = Call("project", {key: value for key, value in given.items() if value is not None})
    job = await call.gate.submit(project, call.actor.origin())
    await job.finished()
    return job.to_json()


@custom_command(
    "projects",
    click.Argument(["words"], nargs=-1, metavar="[start NAME STEP... | step|skip|pause|resume|abort NAME]"),
    click.Option(["--budget"], type=int, help="How many actions until it pauses; for start and resume."),
    verbs=[projects, steer_project],
    forms=["projects", "projects start NAME STEP… [--budget N]", "projects step|skip|pause|resume|abort NAME"],
    remote=True,
    coordinates=True,
    listed=(Topic.STEER, 4),
)
def projects_command(session: Session, words: tuple[str, ...], budget: int | None) -> None:
    """List the projects, or steer one: projects start logs 'obtain item=log count=8' 'deposit item=log'.

    Steering one needs the running bot.
    """
    match words:
        case ():
            session.show(session.call(projects), show_projects)
            return
        case ("start", name, *steps) if steps:
            outcome = session.call(steer_project, do="start", name=name, steps=_joined(steps), budget=budget)
        case (("step" | "skip" | "pause" | "resume" | "abort") as do, name):
            outcome = session.call(steer_project, do=do, name=name, budget=budget)
        case _:
            raise UsageError("Write `projects start NAME STEP...`, or `projects step|skip|pause|resume|abort NAME`.")
    session.show(outcome, show_outcome, exit_status=outcome_status(outcome))


def _joined(words: list[str]) -> str:
    """A word that is an argument belongs to the step before it, so that the quotes may be left off."""
    return "".join((" " if "=" in word.partition(" ")[0] else ";") + word for word in words)
