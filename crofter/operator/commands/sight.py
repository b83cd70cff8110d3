"""Commands for pictures."""

import base64
from pathlib import Path
from typing import Any

import click

from crofter.core.errors import CrofterError, UsageError
from crofter.operator.commands.surface import TAKES_COORDINATES, Surface, commands, on_surface, read_arguments
from crofter.operator.views import plain
from crofter.operator.views import sight as views

_DIRECTIONS = ("north", "east", "south", "west", "up", "down")
_out = click.option("--out", metavar="FILE", type=click.Path(path_type=Path), help="Also write the PNG here.")


@commands.command("map", context_settings=TAKES_COORDINATES)
@click.argument("centre", nargs=-1, type=int, metavar="[X Z]")
@click.option("--radius", type=int, metavar="BLOCKS", help="By default, enough for all that it has explored.")
@click.option("--dimension", default="", metavar="NAME", help="overworld, the_nether or the_end.")
@_out
@on_surface
def draw_map(surface: Surface, centre: tuple[int, ...], radius: int | None, dimension: str, out: Path | None) -> None:
    """Draw what it has explored, from above."""
    if len(centre) not in (0, 2):
        raise UsageError("Write `map`, or `map X Z` for another centre.")
    params = {**dict(zip("xz", centre, strict=False)), "radius": radius, "dimension": dimension}
    _show(surface, surface.perform("map", params), out)


@commands.command(context_settings=TAKES_COORDINATES)
@click.argument("words", nargs=-1, metavar="[DIRECTION | PLAYER | X Y Z]")
@click.option("--install", is_flag=True, help="Install the renderer's packages, and take no picture.")
@_out
@on_surface
def look(surface: Surface, words: tuple[str, ...], install: bool, out: Path | None) -> None:
    """Take a picture through its eyes: look, look north, look Alex."""
    if install:
        _install(surface)
    elif len(words) == 1 and words[0].lstrip(".*").replace("_", "").isalnum():
        _show(surface, surface.perform("look", {"direction" if words[0] in _DIRECTIONS else "player": words[0]}), out)
    else:
        _show(surface, surface.perform("look", read_arguments(words)), out)


def _install(surface: Surface) -> None:
    from crofter.core.node import ensure_packages
    from crofter.sight.renderer import missing

    folder = ensure_packages("renderer").parent
    if problem := missing():
        raise CrofterError(f"The packages are in {folder}. {problem}")
    surface.show({"installed": str(folder)}, lambda _: plain("The renderer is ready; a running bot needs no restart."))


def _show(surface: Surface, picture: dict[str, Any], out: Path | None) -> None:
    if out:
        out.write_bytes(base64.b64decode(picture["png"]))
        picture = {**picture, "path": str(out.resolve())}
    surface.show(picture, views.picture)
    if not surface.as_json:
        # A path that was wrapped could not be copied.
        surface.console.print(plain(picture["path"], "dim"), soft_wrap=True)
