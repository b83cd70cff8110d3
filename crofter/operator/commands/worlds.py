"""The command for the worlds that the bot has met on its server."""

import click

from crofter.core.errors import UsageError
from crofter.operator.commands.surface import Surface, commands, on_surface
from crofter.operator.views import presence as views


@commands.command()
@click.argument("order", type=click.Choice(["same", "new"]), required=False)
@click.argument("number", type=int, required=False)
@on_surface
def worlds(surface: Surface, order: str | None, number: int | None) -> None:
    """List the worlds met on this server, or say that this is the same world after all, or a new one."""
    if order == "same":
        surface.run("same_world", views.worlds, number=number)
    elif number is not None:
        raise UsageError("`worlds new` takes no number; the new world gets the next one.")
    else:
        surface.run("new_world" if order else "worlds", views.worlds)
