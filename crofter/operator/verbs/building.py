"""Verbs for plans, builds and the library of schematics. Files travel as base64, so no verb takes a path."""

import asyncio
import base64
import binascii
import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from crofter.abilities.building.site import blocks_in
from crofter.blueprints.library import Schematics, name_for
from crofter.blueprints.limits import Unbuildable, check_blocks, check_size
from crofter.blueprints.plan import bill_of
from crofter.blueprints.shapes import shifted, size_of
from crofter.core.boxes import Box, Cell, moved
from crofter.core.errors import CrofterError, UsageError
from crofter.core.values import Ended, Json
from crofter.kernel.services import Services
from crofter.operator.verb import VerbCall, verb

if TYPE_CHECKING:
    from crofter.blueprints.formats import Schematic


@verb(live=False, reads=True)
async def builds(verb_call: VerbCall, /) -> list[Json]:
    """Its builds, the latest last, each finished, unfinished or undone."""
    keys = ("name", "state", "dimension", "blocks", "who", "ts")
    found = await asyncio.to_thread(verb_call.bot.gate.services.builds.all)
    return [{"id": each["key"], **each["box"], **{key: each[key] for key in keys}} for each in found]


@verb(live=True)
async def plan(verb_call: VerbCall, /, args: Json) -> Json:
    """The outcome of `plan_build` with these arguments, and its picture."""
    outcome: Json = await verb_call.perform("do", {"action": "plan_build", "args": args})
    if not (path := outcome["evidence"].get("picture")):
        return outcome
    png = await asyncio.to_thread(Path(path).read_bytes)
    return {**outcome, "png": base64.b64encode(png).decode(), "path": path, "caption": f"I {outcome['detail']}."}


@verb(live=False, reads=True)
async def schematics(verb_call: VerbCall, /) -> list[Json]:
    """The library. A file that cannot be read is listed with its `problem`."""
    library, listed = verb_call.bot.gate.services.get(Schematics), []
    for name in library.files():
        try:
            listed.append(_described(name, await asyncio.to_thread(library.load, name)))
        except Unbuildable as error:
            listed.append({"name": name, "problem": str(error)})
    return listed


@verb(live=False, reads=True)
async def schematic(verb_call: VerbCall, /, name: str) -> Json:
    """One schematic with its bill of materials."""
    with _as_sentences():
        found = await asyncio.to_thread(verb_call.bot.gate.services.get(Schematics).load, name)
    bill = bill_of((state.item, state.cost) for state in found.blocks.values())
    return {**_described(name_for(name), found), "bill": bill}


@verb(live=False)
async def import_schematic(verb_call: VerbCall, /, name: str, content: str, replace: bool = False) -> Json:
    """Adds a Sponge, Litematica, MCEdit or structure file, given as base64, to the library."""
    from crofter.blueprints.formats import read

    try:
        packed = base64.b64decode(content, validate=True)
    except (binascii.Error, ValueError):
        raise UsageError("The content of a schematic must be base64.") from None
    with _as_sentences():
        return await _added(verb_call.bot.gate.services, name, await asyncio.to_thread(read, packed), replace)


@verb(live=True)
async def save_schematic(
    verb_call: VerbCall, /, name: str, corners: tuple[Cell, Cell] | None = None, replace: bool = False
) -> Json:
    """Copies the blocks between two corners into the library; without corners, those of the build of that name."""
    from crofter.blueprints.formats import Schematic

    services = verb_call.bot.gate.services
    with _as_sentences():
        box = Box.between(*corners) if corners else await _box_of_build(services, name)
        check_size(*size_of(box))
        blocks = await blocks_in(services, box)
        if any(state.name == "unseen" for state in blocks.values()):
            raise CrofterError("The bot cannot see all of that; send it closer first.")
        if not blocks:
            raise CrofterError("There is nothing but air there.")
        check_blocks(len(blocks))
        version = (await services.body.catalogue()).data_version
        copy = Schematic(size_of(box), shifted(blocks, moved((0, 0, 0), box.low, -1)), version)
        return await _added(services, name, copy, replace)


@verb(live=False, reads=True)
async def export_schematic(verb_call: VerbCall, /, name: str, version: Literal[2, 3] = 2) -> Json:
    """A schematic as a Sponge file, in base64."""
    from crofter.blueprints.formats import write_sponge

    with _as_sentences():
        found = await asyncio.to_thread(verb_call.bot.gate.services.get(Schematics).load, name)
    content = base64.b64encode(await asyncio.to_thread(write_sponge, found, version)).decode()
    return {**_described(name_for(name), found), "format": f"Sponge v{version}", "content": content}


@verb(live=False, confirm=True)
async def remove_schematic(verb_call: VerbCall, /, name: str) -> Json:
    """Deletes a file from the library. What was built from it stays."""
    with _as_sentences():
        (path := verb_call.bot.gate.services.get(Schematics).path(name)).unlink()
    return {"name": name_for(path.stem)}


async def _box_of_build(services: Services, name: str) -> Box:
    dimension = (await services.body.observe()).dimension
    for build in reversed(services.builds.all()):
        if name_for(build["name"]) == name_for(name) and build["state"] != "undone" and build["dimension"] == dimension:
            return Box.between(build["box"]["from"], build["box"]["to"])
    raise UsageError(f"There is no build called {name[:40]} here; `crofter builds` lists them, or give two corners.")


async def _added(services: Services, name: str, found: "Schematic", replace: bool) -> Json:
    path = await asyncio.to_thread(services.get(Schematics).add, name, found, replace=replace)
    # Only a mod's blocks, and numbers that the game never had, keep a namespace.
    unknown = Counter(state.name for state in found.blocks.values() if ":" in state.name)
    return {**_described(path.stem, found), "path": str(path), "unknown": dict(unknown.most_common())}


def _described(name: str, found: "Schematic") -> Json:
    return {"name": name, "size": found.size, "blocks": len(found.blocks), "format": found.format}


@contextlib.contextmanager
def _as_sentences() -> Iterator[None]:
    try:
        yield
    except Unbuildable as error:
        raise error.as_sentence() from None
    except Ended as ended:
        raise CrofterError(f"It cannot see the world: {ended.outcome.detail}.") from None
