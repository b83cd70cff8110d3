"""Commands for work: actions, jobs and who has the body."""

import click

from crofter.core.errors import UsageError
from crofter.operator.commands.surface import TAKES_COORDINATES, Surface, commands, on_surface, read_arguments
from crofter.operator.views import jobs as views


@commands.command()
@on_surface
def actions(surface: Surface) -> None:
    """List the actions, their arguments, and whether each is ready."""
    surface.run("actions", views.actions)


@commands.command(context_settings=TAKES_COORDINATES)
@click.argument("action")
@click.argument("pairs", nargs=-1, metavar="[KEY=VALUE]...")
@click.option("--no-wait", is_flag=True, help="Print the job's id and return at once.")
@on_surface
def do(surface: Surface, action: str, pairs: tuple[str, ...], no_wait: bool) -> None:
    """Run an action as the operator: do goto x=10 y=64 z=-5, or do goto 10 64 -5."""
    surface.act("do", action=action, args=read_arguments(pairs), wait=not no_wait)


@commands.command()
@on_surface
def stop(surface: Surface) -> None:
    """Stop the present job."""
    surface.act("do", action="stop")


@commands.command()
@on_surface
def pause(surface: Surface) -> None:
    """Hold the present job and take no new one. Reflexes still work."""
    surface.run("pause", views.controls)


@commands.command()
@on_surface
def resume(surface: Surface) -> None:
    """Go on after a pause."""
    surface.run("resume", views.controls)


@commands.command()
@click.argument("who", type=click.Choice(["mind", "operator"]), required=False)
@on_surface
def driver(surface: Surface, who: str | None) -> None:
    """Take the body from the mind, hand it back, or show who has it."""
    surface.run("driver", views.controls, driver=who)


@commands.command()
@click.argument("words", nargs=-1, metavar="[ID | cancel ID]")
@on_surface
def jobs(surface: Surface, words: tuple[str, ...]) -> None:
    """List queued, running and recent jobs, show one, or cancel one."""
    match words:
        case ():
            surface.run("jobs", views.jobs)
        case ("cancel", job):
            surface.run("cancel", views.outcome, id=job)
        case (job,) if job != "cancel":
            surface.run("jobs", views.outcome, id=job)
        case _:
            raise UsageError("Write `jobs`, `jobs ID` or `jobs cancel ID`.")
