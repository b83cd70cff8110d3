"""Commands for the diary."""

import click

from crofter.operator.commands.surface import Surface, commands, on_surface
from crofter.operator.views import diary as views


@commands.command()
@click.argument("date", required=False)
@on_surface
def diary(surface: Surface, date: str | None) -> None:
    """Read the diary of today, or of DATE (YYYY-MM-DD)."""
    surface.run("diary", views.diary, date=date)
