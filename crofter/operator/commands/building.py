"""Commands for plans, builds and the library of schematics."""

import base64
from pathlib import Path

import click

from crofter.blueprints.limits import Unbuildable
from crofter.core.errors import UsageError
from crofter.operator.commands.surface import TAKES_COORDINATES, Surface, commands, on_surface, read_arguments
from crofter.operator.views import building as views

_replace = click.option("--replace", is_flag=True, help="Overwrite a schematic of that name.")


@commands.command()
@on_surface
def builds(surface: Surface) -> None:
    """List what it has built."""
    surface.run("builds", views.builds)


@commands.command(context_settings=TAKES_COORDINATES)
@click.argument("words", nargs=-1, required=True, metavar="shape=SHAPE [item=ITEM] X Y Z")
@on_surface
def plan(surface: Surface, words: tuple[str, ...]) -> None:
    """Show the materials and a picture of a build."""
    surface.act("plan", views.plan, args=read_arguments(words))


@commands.group(invoke_without_command=True)
@on_surface
def schematics(surface: Surface) -> None:
    """List the schematics, or import, save or export one."""
    if not click.get_current_context().invoked_subcommand:
        surface.run("schematics", views.schematics)


@schematics.command("show")
@click.argument("name")
@on_surface
def show_schematic(surface: Surface, name: str) -> None:
    """List the materials of one."""
    surface.run("schematic", views.schematic, name=name)


@schematics.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--name", help="By default, the file's.")
@_replace
@on_surface
def import_schematic(surface: Surface, file: Path, name: str | None, replace: bool) -> None:
    """Add a Sponge, Litematica, MCEdit or structure file."""
    from crofter.blueprints.formats import write_sponge
    from crofter.blueprints.library import read_file

    try:
        # Without its entities and chest contents, the largest fits into a request.
        content = base64.b64encode(write_sponge(read_file(file.expanduser()))).decode()
    except Unbuildable as error:
        raise error.as_sentence() from None
    surface.run("import_schematic", views.added, name=name or file.stem, content=content, replace=replace)


@schematics.command("save", context_settings=TAKES_COORDINATES)
@click.argument("name")
@click.argument("corners", nargs=-1, type=int, metavar="[X Y Z X Y Z]")
@_replace
@on_surface
def save_schematic(surface: Surface, name: str, corners: tuple[int, ...], replace: bool) -> None:
    """Copy a box of the world, or the build called NAME."""
    if len(corners) not in (0, 6):
        raise UsageError("Give two opposite corners, X Y Z X Y Z, or only the name of a build.")
    box = [corners[:3], corners[3:]] if corners else None
    surface.run("save_schematic", views.added, name=name, corners=box, replace=replace)


@schematics.command("export")
@click.argument("name")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--sponge", type=click.IntRange(2, 3), default=2, help="The version of the format: 2, or 3.")
@click.option("--replace", is_flag=True, help="Overwrite the file.")
@on_surface
def export_schematic(surface: Surface, name: str, file: Path, sponge: int, replace: bool) -> None:
    """Write one to a Sponge .schem file."""
    from crofter.blueprints.library import write_file

    if (file := file.expanduser()).exists() and not replace:
        raise UsageError(f"{file} exists; choose another name, or add --replace.")
    data = surface.perform("export_schematic", {"name": name, "version": sponge})
    try:
        write_file(file, base64.b64decode(data.pop("content")))
    except Unbuildable as error:
        raise error.as_sentence() from None
    surface.show({**data, "path": str(file)}, views.exported)


@schematics.command("remove")
@click.argument("name")
@on_surface
def remove_schematic(surface: Surface, name: str) -> None:
    """Delete one from the library."""
    surface.run("remove_schematic", views.removed, name=name)
