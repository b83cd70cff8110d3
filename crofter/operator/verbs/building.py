"""Plans, builds and the library of schematics. Files travel as base64, so no verb takes a path."""

from __future__ import annotations

import base64
import binascii
import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click
from rich.console import Group, RenderableType

from crofter.core.boxes import Box, Cell, moved
from crofter.core.errors import CrofterError, UsageError
from crofter.core.text import counted
from crofter.core.values import Ended, Json
from crofter.operator.command import NAME, Session, Topic, command, custom_command, outcome_status, pairs
from crofter.operator.verb import VerbCall, verb
from crofter.operator.verbs.sight import show_picture
from crofter.operator.views import plain, show_outcome, table

if TYPE_CHECKING:
    from crofter.blueprints.formats import Schematic
    from crofter.kernel.services import Services


_FILE = click.Argument(["file"], type=click.Path(path_type=Path))
_REPLACE = click.Option(["--replace"], is_flag=True, help="Overwrite a schematic of that name.")


def show_builds(data: list[Json]) -> RenderableType:
    rows = (
        (each["name"], " ".join(map(str, each["from"])), str(each["blocks"]), each["state"], each["who"], each["id"])
        for each in data
    )
    return table(("Name", "At", "Blocks", "State", "For", "ID"), rows) if data else "It has built nothing yet."


def show_plan(data: Json) -> RenderableType:
    if "png" not in data:
        return show_outcome(data)
    found = data["evidence"]
    cannot = {item: f"cannot: {each['why']}" for item, each in found["cannot"].items()}
    rows = (
        (item, str(count), cannot.get(item) or str(found["missing"].get(item, "")))
        for item, count in found["bill"].items()
    )
    bill = [table(("Material", "Needs", "Lacks"), rows)] if found["bill"] else []
    return Group(show_picture(data), *bill, plain(f"The picture is in {data['path']}."))


def show_schematics(data: list[Json]) -> RenderableType:
    rows = (
        (each["name"], "", "", each["problem"]) if "problem" in each else (each["name"], *_facts(each)) for each in data
    )
    empty = "No schematics. Add one with `schematics import FILE`."
    return table(("Name", "Size", "Blocks", "Format"), rows) if data else empty


def show_schematic(data: Json) -> RenderableType:
    size, *_ = _facts(data)
    bill = table(("Material", "Count"), ((item, str(count)) for item, count in data["bill"].items()))
    return Group(plain(f"{data['name']}: {size}, {counted(data['blocks'], 'block')}"), bill)


def show_added(data: Json) -> RenderableType:
    size, *_ = _facts(data)
    how = f'do build shape="schematic {data["name"]}" X Y Z'
    text = f"{data['name']} ({size}, {counted(data['blocks'], 'block')}) is in the library; `{how}` builds it."
    if unknown := data["unknown"]:
        kinds = ", ".join(f"{count} {name}" for name, count in [*unknown.items()][:5]) + ", ..." * (len(unknown) > 5)
        text += f"\nThe game does not have {sum(unknown.values())} of them ({kinds}); `skip=missing` leaves those out."
    return plain(text)


def show_exported(data: Json) -> RenderableType:
    return plain(f"Wrote {data['name']} to {data['path']} as {data['format']}.")


def show_removed(data: Json) -> RenderableType:
    return plain(f"{data['name']} is no longer in the library.")


def _facts(data: Json) -> tuple[str, str, str]:
    return "x".join(map(str, data["size"])), f"{data['blocks']:,}", data["format"]


@command("builds", show_builds, remote=False, listed=(Topic.BUILD, 2))
@verb(live=False, reads=True)
async def builds(call: VerbCall, /) -> list[Json]:
    """List what it has built.

    The latest comes last, and each is finished, unfinished or undone.
    """
    import asyncio

    keys = ("name", "state", "dimension", "blocks", "who", "ts")
    found = await asyncio.to_thread(call.services.builds.all)
    return [{"id": each["key"], **each["box"], **{key: each[key] for key in keys}} for each in found]


@command(
    "plan",
    show_plan,
    pairs("shape=SHAPE [item=ITEM] X Y Z", required=True),
    exit_status=outcome_status,
    remote=False,
    coordinates=True,
    listed=(Topic.BUILD, 1),
)
@verb(live=True)
async def plan(call: VerbCall, /, args: Json) -> Json:
    """Show the materials and a picture of a build.

    It gives the outcome of `plan_build` with these arguments.
    """
    import asyncio

    outcome: Json = await call.perform("do", {"action": "plan_build", "args": args})
    if not (path := outcome["evidence"].get("picture")):
        return outcome
    png = await asyncio.to_thread(Path(path).read_bytes)
    return {**outcome, "png": base64.b64encode(png).decode(), "path": path, "caption": f"I {outcome['detail']}."}


@command(
    "schematics",
    show_schematics,
    group=True,
    remote=False,
    listed=(Topic.BUILD, 3),
    help="List the schematics, or import, save or export one.",
)
@verb(live=False, reads=True)
async def schematics(call: VerbCall, /) -> list[Json]:
    """List the library of schematics. A file that cannot be read is listed with its `problem`."""
    import asyncio

    from crofter.blueprints.limits import Unbuildable
    from crofter.blueprints.schematics import Schematics

    library, listed = call.services.get(Schematics), []
    for name in library.files():
        try:
            listed.append(_described(name, await asyncio.to_thread(library.load, name)))
        except Unbuildable as error:
            listed.append({"name": name, "problem": str(error)})
    return listed


@command("schematics show", show_schematic, NAME, help="List the materials of one.")
@verb(live=False, reads=True)
async def schematic(call: VerbCall, /, name: str) -> Json:
    """Give one schematic with its bill of materials."""
    import asyncio

    from crofter.blueprints.plan import bill_of
    from crofter.blueprints.schematics import Schematics, name_for

    with _as_sentences():
        found = await asyncio.to_thread(call.services.get(Schematics).load, name)
    bill = bill_of((state.item, state.cost) for state in found.blocks.values())
    return {**_described(name_for(name), found), "bill": bill}


@verb(live=False, upload="content")
async def import_schematic(call: VerbCall, /, name: str, content: str, replace: bool = False) -> Json:
    """Add a Sponge, Litematica, MCEdit or structure file, given as base64, to the library."""
    import asyncio

    from crofter.blueprints.formats import read

    try:
        packed = base64.b64decode(content, validate=True)
    except (binascii.Error, ValueError):
        raise UsageError("The content of a schematic must be base64.") from None
    with _as_sentences():
        return await _added(call.services, name, await asyncio.to_thread(read, packed), replace)


@custom_command(
    "schematics import",
    _FILE,
    click.Option(["--name"], help="By default, the file's."),
    _REPLACE,
    verbs=[import_schematic],
    remote=False,
)
def import_command(session: Session, file: Path, name: str | None, replace: bool) -> None:
    """Add a Sponge, Litematica, MCEdit or structure file."""
    from crofter.blueprints.formats import write_sponge
    from crofter.blueprints.schematics import read_file

    with _as_sentences():
        # Without its entities and chest contents, the largest fits into a request.
        content = base64.b64encode(write_sponge(read_file(file.expanduser()))).decode()
    session.show(session.call(import_schematic, name=name or file.stem, content=content, replace=replace), show_added)


def _two_corners(_context: click.Context, _param: click.Parameter, numbers: tuple[int, ...]) -> object:
    if len(numbers) not in (0, 6):
        raise UsageError("Give two opposite corners, X Y Z X Y Z, or only the name of a build.")
    return [numbers[:3], numbers[3:]] if numbers else None


@command(
    "schematics save",
    show_added,
    NAME,
    click.Argument(["corners"], nargs=-1, type=int, metavar="[X Y Z X Y Z]", callback=_two_corners),
    _REPLACE,
    coordinates=True,
)
@verb(live=True)
async def save_schematic(
    call: VerbCall, /, name: str, corners: tuple[Cell, Cell] | None = None, replace: bool = False
) -> Json:
    """Copy a box of the world, or the build called NAME.

    The copy goes into the library. `corners` are two opposite corners of the box.
    """
    from crofter.abilities.building.site import blocks_in
    from crofter.blueprints.formats import Schematic
    from crofter.blueprints.limits import check_blocks, check_size
    from crofter.blueprints.shapes import shifted, size_of

    services = call.services
    with _as_sentences():
        box = Box.between(*corners) if corners else await _box_of_build(services, name)
        check_size(*size_of(box))
        blocks = await blocks_in(services.body, box)
        if any(state.name == "unseen" for state in blocks.values()):
            raise CrofterError("The bot cannot see all of that; send it closer first.")
        if not blocks:
            raise CrofterError("There is nothing but air there.")
        check_blocks(len(blocks))
        version = (await services.body.block_data()).data_version
        copy = Schematic(size_of(box), shifted(blocks, moved((0, 0, 0), box.low, -1)), version)
        return await _added(services, name, copy, replace)


@verb(live=False, reads=True)
async def export_schematic(call: VerbCall, /, name: str, version: Literal[2, 3] = 2) -> Json:
    """Give a schematic as a Sponge file, as base64 in `content`."""
    import asyncio

    from crofter.blueprints.formats import write_sponge
    from crofter.blueprints.schematics import Schematics, name_for

    with _as_sentences():
        found = await asyncio.to_thread(call.services.get(Schematics).load, name)
    content = base64.b64encode(await asyncio.to_thread(write_sponge, found, version)).decode()
    return {**_described(name_for(name), found), "format": f"Sponge v{version}", "content": content}


@custom_command(
    "schematics export",
    NAME,
    _FILE,
    click.Option(["--sponge"], type=click.IntRange(2, 3), default=2, help="The version of the format: 2, or 3."),
    click.Option(["--replace"], is_flag=True, help="Overwrite the file."),
    verbs=[export_schematic],
    remote=False,
)
def export_command(session: Session, name: str, file: Path, sponge: int, replace: bool) -> None:
    """Write one to a Sponge .schem file."""
    from crofter.blueprints.schematics import write_file

    if (file := file.expanduser()).exists() and not replace:
        raise UsageError(f"{file} exists; choose another name, or add --replace.")
    data = session.call(export_schematic, name=name, version=sponge)
    with _as_sentences():
        write_file(file, base64.b64decode(data.pop("content")))
    session.show({**data, "path": str(file)}, show_exported)


@command("schematics remove", show_removed, NAME, help="Delete one from the library.")
@verb(live=False, confirm=True)
async def remove_schematic(call: VerbCall, /, name: str) -> Json:
    """Delete a schematic from the library. What was built from it stays."""
    from crofter.blueprints.schematics import Schematics, name_for

    with _as_sentences():
        (path := call.services.get(Schematics).path(name)).unlink()
    return {"name": name_for(path.stem)}


async def _box_of_build(services: Services, name: str) -> Box:
    from crofter.blueprints.schematics import name_for

    dimension = (await services.body.observe()).dimension
    for build in reversed(services.builds.all()):
        if name_for(build["name"]) == name_for(name) and build["state"] != "undone" and build["dimension"] == dimension:
            return Box.between(build["box"]["from"], build["box"]["to"])
    raise UsageError(f"There is no build called {name[:40]} here; `crofter builds` lists them, or give two corners.")


async def _added(services: Services, name: str, found: Schematic, replace: bool) -> Json:
    import asyncio

    from crofter.blueprints.schematics import Schematics

    path = await asyncio.to_thread(services.get(Schematics).add, name, found, replace=replace)
    # Only a mod's blocks, and numbers that the game never had, keep a namespace.
    unknown = Counter(state.name for state in found.blocks.values() if ":" in state.name)
    return {**_described(path.stem, found), "path": str(path), "unknown": dict(unknown.most_common())}


def _described(name: str, found: Schematic) -> Json:
    return {"name": name, "size": found.size, "blocks": len(found.blocks), "format": found.format}


@contextlib.contextmanager
def _as_sentences() -> Iterator[None]:
    from crofter.blueprints.limits import Unbuildable

    try:
        yield
    except Unbuildable as error:
        raise error.as_sentence() from None
    except Ended as ended:
        raise CrofterError(f"It cannot see the world: {ended.outcome.detail}.") from None
