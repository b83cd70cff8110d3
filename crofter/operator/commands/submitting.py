"""The command that hands in a skill."""

import click

from crofter.operator.commands.skills import skills
from crofter.operator.commands.surface import Surface, on_surface
from crofter.operator.views.skills import standing


@skills.command()
@click.argument("name")
@on_surface
def submit(surface: Surface, name: str) -> None:
    """Move the uncommitted skills/NAME/ to its own branch, for review."""
    surface.run("submit_skill", standing, name=name)
