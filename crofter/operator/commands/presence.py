"""Commands for where the bot is: its status, joining and leaving."""

import click

from crofter.operator.commands.surface import Surface, commands, on_surface
from crofter.operator.views import presence as views


@commands.command()
@on_surface
def status(surface: Surface) -> None:
    """Show where the bot is and what it is doing."""
    surface.run("status", views.status)


@commands.command()
@click.argument("profile", required=False)
@on_surface
def join(surface: Surface, profile: str | None) -> None:
    """Join the server now, or move to a profile of rules.yaml."""
    surface.act("join", profile=profile)


@commands.command()
@on_surface
def leave(surface: Surface) -> None:
    """Leave the server, and stay away until `join`."""
    surface.act("leave")
