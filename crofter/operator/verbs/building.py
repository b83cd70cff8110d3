"""Verbs for plans, builds and the library of schematics. Files travel as base64, so no verb takes a path."""

import asyncio
import base64
import binascii
import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from crofter.actions.action import Means
from crofter.actions.building.plot import blocks_in
from crofter.building.library import name_for
from crofter.building.limits import Unbuildable, check_blocks, check_size
from crofter.building.plan import bill_of
from crofter.building.shapes import shifted, size_of
from crofter.core.boxes import Box, Cell, moved
from crofter.core.errors import CrofterError, UsageError
from crofter.core.values import Ended, Json
from crofter.operator.errand import Errand, verb

if TYPE_CHECKING:
    from crofter.building.formats import Schematic


@verb(live=False, reads=True)
async def builds(errand: Errand, /) -> list[Json]:
    """Its builds, the latest last, each finished, unfinished or undone."""
    keys = ("name", "state", "dimension", "blocks", "who", "ts")
    found = await asyncio.to_thread(errand.bot.gate.means.builds.all)
    return [{"id": each["key"], **each["box"], **{key: each[key] for key in keys}} for each in found]


@verb(live=True)
async def plan(errand: Errand, /, args: Json) -> Json:
    """The outcome of `plan_build` with these arguments, and its picture."""
    outcome: Json = await errand.perform("do", {"action": "plan_build", "args": args})
    if not (path := outcome["evidence"].get("picture")):
        return outcome
    png = await asyncio.to_thread(Path(path).read_bytes)
    return {**outcome, "png": base64.b64encode(png).decode(), "path": path, "caption": f"I {outcome['detail']}."}


@verb(live=False, reads=True)
async def schematics(errand: Errand, /) -> list[Json]:
    """The library. A file that cannot be read is listed with its `problem`."""
    library, listed = errand.bot.gate.means.blueprints.schematics, []
    for name in library.files():
        try:
            listed.append(_described(name, await asyncio.to_thread(library.load, name)))
        except Unbuildable as error:
            listed.append({"name": name, "problem": str(error)})
    return listed


@verb(live=False, reads=True)
async def schematic(errand: Errand, /, name: str) -> Json:
    """One schematic with its bill of materials."""
    with _as_sentences():
        found = await asyncio.to_thread(errand.bot.gate.means.blueprints.schematics.load, name)
    bill = bill_of((state.item, state.cost) for state in found.blocks.values())
    return {**_described(name_for(name), found), "bill": bill}


@verb(live=False)
async def import_schematic(errand: Errand, /, name: str, content: str, replace: bool = False) -> Json:
    """Adds a Sponge, Litematica, MCEdit or structure file, given as base64, to the library."""
    from crofter.building.formats import read

    try:
        packed = base64.b64decode(content, validate=True)
    except (binascii.Error, ValueError):
        raise UsageError("The content of a schematic must be base64.") from None
    with _as_sentences():
        return await _added(errand.bot.gate.means, name, await asyncio.to_thread(read, packed), replace)


@verb(live=True)
async def save_schematic(
    errand: Errand, /, name: str, corners: tuple[Cell, Cell] | None = None, replace: bool = False
) -> Json:
    """Copies the blocks between two corners into the library; without corners, those of the build of that name."""
    from crofter.building.formats import Schematic

    means = errand.bot.gate.means
    with _as_sentences():
        box = Box.between(*corners) if corners else await _box_of_build(means, name)
        check_size(*size_of(box))
        blocks = await blocks_in(means, box)
        if any(state.name == "unseen" for state in blocks.values()):
            raise CrofterError("The bot cannot see all of that; send it closer first.")
        if not blocks:
            raise CrofterError("There is nothing but air there.")
        check_blocks(len(blocks))
        version = (await means.blueprints.catalogue(means.body)).data_version
        copy = Schematic(size_of(box), shifted(blocks, moved((0, 0, 0), box.low, -1)), version)
        return await _added(means, name, copy, replace)


@verb(live=False, reads=True)
async def export_schematic(errand: Errand, /, name: str, version: Literal[2, 3] = 2) -> Json:
    """A schematic as a Sponge file, in base64."""
    from crofter.building.formats import write_sponge

    with _as_sentences():
        found = await asyncio.to_thread(errand.bot.gate.means.blueprints.schematics.load, name)
    content = base64.b64encode(await asyncio.to_thread(write_sponge, found, version)).decode()
    return {**_described(name_for(name), found), "format": f"Sponge v{version}", "content": content}


@verb(live=False, confirm=True)
async def remove_schematic(errand: Errand, /, name: str) -> Json:
    """Deletes a file from the library. What was built from it stays."""
    with _as_sentences():
        (path := errand.bot.gate.means.blueprints.schematics.path(name)).unlink()
    return {"name": name_for(path.stem)}


async def _box_of_build(means: Means, name: str) -> Box:
    dimension = (await means.body.observe()).dimension
    for build in reversed(means.builds.all()):
        if name_for(build["name"]) == name_for(name) and build["state"] != "undone" and build["dimension"] == dimension:
            return Box.between(build["box"]["from"], build["box"]["to"])
    raise UsageError(f"There is no build called {name[:40]} here; `crofter builds` lists them, or give two corners.")


async def _added(means: Means, name: str, found: "Schematic", replace: bool) -> Json:
    path = await asyncio.to_thread(means.blueprints.schematics.add, name, found, replace=replace)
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
