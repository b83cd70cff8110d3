"""Commands for idle life and projects."""

import click

from crofter.core.errors import UsageError
from crofter.operator.commands.surface import TAKES_COORDINATES, Surface, commands, on_surface
from crofter.operator.views import idle as views

_VERBS = {None: "idle", "retry": "retry_idle", "resettle": "resettle"}


@commands.command()
@click.argument("order", type=click.Choice(["retry", "resettle"]), required=False)
@on_surface
def idle(surface: Surface, order: str | None) -> None:
    """Show how idle life stands, retry what it has set aside, or have it find a new base."""
    surface.run(_VERBS[order], views.idle)


@commands.command(context_settings=TAKES_COORDINATES)
@click.argument("words", nargs=-1, metavar="[start NAME STEP... | step|skip|pause|resume|abort NAME]")
@click.option("--budget", type=int, help="How many actions until it pauses; for start and resume.")
@on_surface
def projects(surface: Surface, words: tuple[str, ...], budget: int | None) -> None:
    """List the projects, or steer one: projects start logs 'obtain item=log count=8' 'deposit item=log'."""
    match words:
        case ():
            surface.run("projects", views.projects)
        case ("start", name, *steps) if steps:
            surface.act("steer_project", do="start", name=name, steps=_joined(steps), budget=budget)
        case (("step" | "skip" | "pause" | "resume" | "abort") as do, name):
            surface.act("steer_project", do=do, name=name, budget=budget)
        case _:
            raise UsageError("Write `projects start NAME STEP...`, or `projects step|skip|pause|resume|abort NAME`.")


def _joined(words: list[str]) -> str:
    """A word that is an argument belongs to the step before it, so that the quotes may be left off."""
    return "".join((" " if "=" in word.partition(" ")[0] else ";") + word for word in words)
