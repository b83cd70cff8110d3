"""The command for the worlds that the bot has met on its server."""

import click

from crofter.operator.commands.surface import Surface, commands, on_surface
from crofter.operator.views import presence as views


@commands.group(invoke_without_command=True)
@on_surface
def worlds(surface: Surface) -> None:
    """List the worlds that it has met on this server, or say which it is in."""
    if not click.get_current_context().invoked_subcommand:
        surface.run("worlds", views.worlds)


@worlds.command()
@click.argument("number", type=int, required=False)
@on_surface
def same(surface: Surface, number: int | None) -> None:
    """Say that this is the world before after all, or the one with that number."""
    surface.run("same_world", views.worlds, number=number)


@worlds.command()
@on_surface
def new(surface: Surface) -> None:
    """Say that this is a new world. The old memory is kept."""
    surface.run("new_world", views.worlds)
