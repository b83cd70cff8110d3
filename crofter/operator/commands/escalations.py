"""Commands for the requests that wait, and the areas that the bot leaves alone."""

import click

from crofter.operator.commands.surface import Surface, commands, on_surface
from crofter.operator.views import escalations as views


@commands.group(invoke_without_command=True)
@on_surface
def escalations(surface: Surface) -> None:
    """List the requests that wait for you, or decide one."""
    if not click.get_current_context().invoked_subcommand:
        surface.run("escalations", views.escalations)


@escalations.command("approve")
@click.argument("id")
@on_surface
def approve_escalation(surface: Surface, id: str) -> None:
    """Agree, and start the work, or queue it until it can start."""
    surface.act("decide", views.decision, id=id, decision="approved")


@escalations.command()
@click.argument("id")
@on_surface
def deny(surface: Surface, id: str) -> None:
    """Say no."""
    surface.run("decide", views.decision, id=id, decision="denied")


@commands.group(invoke_without_command=True)
@on_surface
def areas(surface: Surface) -> None:
    """List the areas that the bot leaves alone, or remove one."""
    if not click.get_current_context().invoked_subcommand:
        surface.run("areas", views.areas)


@areas.command("remove")
@click.argument("id")
@on_surface
def remove_area(surface: Surface, id: str) -> None:
    """Lift an area that it learned or was asked to keep out of."""
    surface.run("remove_area", views.removed_area, id=id)
