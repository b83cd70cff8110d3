"""Commands for what the bot remembers."""

import click

from crofter.operator.commands.surface import Surface, commands, on_surface
from crofter.operator.views import memory as views


@commands.group(invoke_without_command=True)
@on_surface
def memory(surface: Surface) -> None:
    """List what the bot remembers; search, correct or forget it."""
    if not click.get_current_context().invoked_subcommand:
        surface.run("memory", views.memory)


@memory.command()
@click.argument("words", nargs=-1, required=True)
@on_surface
def search(surface: Surface, words: tuple[str, ...]) -> None:
    """List the notes and people that bear on WORDS."""
    surface.run("memory", views.memory, about=" ".join(words))


@memory.command()
@click.argument("id")
@click.argument("text", nargs=-1, required=True)
@on_surface
def correct(surface: Surface, id: str, text: tuple[str, ...]) -> None:
    """Rewrite the note with that number."""
    surface.run("correct", views.corrected, id=id, text=" ".join(text))


@memory.command()
@click.argument("id", metavar="ID|PLAYER")
@on_surface
def forget(surface: Surface, id: str) -> None:
    """Forget a note, or erase a player's words from every file.

    It cannot reach git's history, messages that Telegram has delivered, or your backups.
    """
    surface.run("forget", views.forgotten, id=id)
