"""From what was asked for to the blocks that should stand, counted from the corner."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product

from crofter.blueprints.block_data import BlockData
from crofter.blueprints.language import Language, words_in
from crofter.blueprints.limits import Unbuildable
from crofter.blueprints.parser import is_description, parse
from crofter.blueprints.schematics import Schematics, name_for
from crofter.blueprints.states import AIR, Blocks, State
from crofter.core.boxes import Box, Cell, cell_of
from crofter.core.errors import did_you_mean
from crofter.core.tasks import in_heavy_thread
from crofter.core.values import Ended, Origin, Status
from crofter.kernel.action import Context
from crofter.kernel.arguments import game_name
from crofter.kernel.survey import look_at

_TREES_WITHIN = 32
_MOST_CLEARED = 1_000_000


@dataclass(frozen=True)
class Designer:
    """Only a bot with a model has one."""

    design: Callable[[str, str | None, Origin], Awaitable[str]]
    """From a description and a material to statements of the building language."""


async def draw(context: Context, shape: str, item: str | None, at: Cell) -> tuple[Blocks, str]:
    """The blocks, and the statements that made them. Asked again, it gives the same, and with no model call."""
    services = context.services
    block_data, library = await services.body.block_data(), services.get(Schematics)
    if name_for(shape) in library.files() and shape.strip() not in block_data.properties:
        shape = f"schematic {name_for(shape)}"
    source = await _design(context, shape, item) if await _is_described(context, shape) else shape
    key = _key("request", shape, item, at)
    try:
        statements = parse(source)
        words = {*words_in(statements), *([item] if item else [])} - block_data.properties.keys()
        meanings = services.builds.get(key).get("meanings") or await _meanings(context, sorted(words), block_data)
        language = Language(block_data, item, meanings, partial(_from_library, library, block_data))
        blocks = await in_heavy_thread(language.expand, statements)
    except (Unbuildable, Ended) as error:
        cause = error.outcome.detail if isinstance(error, Ended) else str(error)
        if source is not shape:
            raise Ended(Status.FAILED, "bad_design", f"my design was faulty: {cause}", design=source) from None
        if isinstance(error, Ended):
            raise
        raise Ended(Status.REFUSED, "bad_arguments", cause) from None
    if not blocks:
        raise Ended(Status.REFUSED, "bad_arguments", "that shape has no blocks")
    if source is not shape and not services.builds.get(designed := _key("design", shape, item)):
        origin = context.job.origin
        services.builds.note(designed, description=shape, source=source, who=origin.label, audience=origin.audience)
    if meanings and not services.builds.get(key):
        services.builds.note(key, meanings=meanings)
    return blocks, source


def substituted(blocks: Blocks, pairs: str, block_data: BlockData) -> Blocks:
    """`pairs` is such as `glowstone:torch, oak_stairs:birch_stairs`."""
    names, swaps = {state.name for state in blocks.values()}, {}
    for pair in filter(None, re.split(r"[,;]\s*", pairs.replace("minecraft:", "").strip())):
        old, _, new = map(game_name, re.sub("=|->", ":", pair).rpartition(":"))
        if old not in names:
            hint = did_you_mean(old, names) if old else "; write OLD:NEW"
            raise Ended(Status.REFUSED, "bad_arguments", f"there is no {old or pair[:40]} in it to substitute{hint}")
        if fault := block_data.fault(State(new)):
            raise Ended(Status.REFUSED, "bad_arguments", fault)
        swaps[old] = new
    states = {each: each for each in set(blocks.values())}
    states |= {each: block_data.adapted(each._replace(name=swaps[each.name])) for each in states if each.name in swaps}
    return {cell: states[state] for cell, state in blocks.items()}


async def _is_described(context: Context, shape: str) -> bool:
    """One word is a block if there is such a block, and else a thing like "cabin"."""
    if not re.fullmatch(r"[^\W\d]+", word := shape.strip().lower()):
        return is_description(shape)
    try:
        if next(words_in(parse(word)), None):
            (await context.body.item_data()).meanings(word)
    except Unbuildable:
        return False
    except Ended:
        return bool(context.services.find(Designer))
    return False


async def _design(context: Context, description: str, item: str | None) -> str:
    if source := context.services.builds.get(_key("design", description, item)).get("source"):
        return str(source)
    if not (designer := context.services.find(Designer)):
        detail = "I have no model to design from a description; give me shapes such as `wall 4x2` or `hollow box 5x4x5`"
        raise Ended(Status.FAILED, "no_model", detail)
    return await designer.design(description, item, context.job.origin)


async def _meanings(context: Context, words: Iterable[str], block_data: BlockData) -> dict[str, str]:
    """Of a family such as planks or doors: the kind that it carries, or has ingredients for, or that grows nearby."""
    item_data, choices = await context.body.item_data(), {}
    for word in words:
        if not (blocks := [name for name in item_data.meanings(word) if name in block_data.properties]):
            raise Unbuildable(f"{word} is not a block")
        choices[word] = blocks
    if not choices:
        return {}
    seen = await context.body.observe()
    nearby = (await look_at(context.body, Box.around(cell_of(seen.position), _TREES_WITHIN))).census()
    return {word: max(blocks, key=partial(_score, seen.inventory, nearby)) for word, blocks in choices.items()}


def _score(carried: Mapping[str, int], nearby: Counter[str], block: str) -> tuple[int, int, int]:
    kind = re.sub(r"_(fence_gate|pressure_plate|[a-z]+)$", "", block)
    ingredients = sum(carried.get(f"{kind}_{part}", 0) for part in ("log", "planks", "wool"))
    return carried.get(block, 0), ingredients, nearby[f"{kind}_log"]


def _from_library(library: Schematics, block_data: BlockData, name: str) -> Blocks:
    """Its air is cleared too, unless it is vast."""
    schematic = library.load(name)
    width, height, depth = schematic.size
    states = {state: block_data.adapted(state) for state in set(schematic.blocks.values())}
    cleared = product(range(width), range(height), range(depth)) if width * height * depth <= _MOST_CLEARED else ()
    return dict.fromkeys(cleared, AIR) | {cell: states[state] for cell, state in schematic.blocks.items()}


def _key(kind: str, shape: str, *rest: object) -> str:
    return f"{kind}-{hashlib.sha256(json.dumps([shape.lower().split(), *rest]).encode()).hexdigest()[:12]}"
