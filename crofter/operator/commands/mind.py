"""Commands for talking to the mind."""

import click

from crofter.operator.commands.surface import Surface, commands, on_surface
from crofter.operator.views import mind as views


@commands.command()
@click.argument("text", nargs=-1, required=True)
@on_surface
def ask(surface: Surface, text: tuple[str, ...]) -> None:
    """Talk to the mind, off the game."""
    surface.run("ask", views.reply, text=" ".join(text))
