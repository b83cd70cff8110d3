"""Expands statements of the building language into blocks."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from crofter.blueprints import shapes
from crofter.blueprints.block_data import BlockData
from crofter.blueprints.limits import MOST_BLOCKS, Unbuildable, check_blocks, check_size
from crofter.blueprints.parser import Statement
from crofter.blueprints.states import AIR, Blocks, State
from crofter.core.boxes import moved

_GLASS = "glass_pane"
_KINDS_OF_A_MATERIAL = re.compile(r"_(planks|stairs|slab|log|block)$|(?<=brick)s$|(?<=tile)s$")


def words_in(statements: list[Statement]) -> Iterator[str]:
    """The names of blocks, as they were written."""
    for statement in statements:
        yield from words_in(statement.parts)
        if statement.name and statement.kind != "schematic":
            yield statement.name.partition("[")[0].removeprefix("minecraft:")


@dataclass
class Language:
    block_data: BlockData
    item: str | None
    """The material of whatever names none."""
    meanings: Mapping[str, str]
    """The block that an everyday word stands for."""
    schematic: Callable[[str], Blocks]
    _written: int = 0

    def expand(self, statements: list[Statement]) -> Blocks:
        """Later statements overwrite earlier ones."""
        blocks: Blocks = {}
        for statement in statements:
            part = shapes.shifted(shapes.rotated(self._shape(statement), statement.quarters), statement.at)
            self._count(len(part))
            for count, step in statement.repeats:
                self._count(len(part) * count)
                copies = (shapes.shifted(part, moved((0, 0, 0), step, index)) for index in range(count))
                part = {cell: state for copy in copies for cell, state in copy.items()}
            blocks |= part
        if blocks:
            check_size(*shapes.size_of(shapes.bounds(blocks)))
            check_blocks(sum(state != AIR for state in blocks.values()))
        return blocks

    def _count(self, cells: int) -> None:
        """Bounds the work, since statements that overwrite each other could go on for ever within the limit."""
        self._written += cells
        if self._written > 4 * MOST_BLOCKS:
            check_blocks(self._written)

    def _shape(self, statement: Statement) -> Blocks:
        match statement.kind, statement.size:
            case "group", _:
                return self.expand(statement.parts)
            case "schematic", _:
                if not statement.name:
                    raise Unbuildable("`schematic` takes the name of one in the library")
                return self.schematic(statement.name)
            case "roof", (width, depth):
                return self._roof(statement, width, depth)
        block = AIR if statement.kind in ("opening", "clear") else self._block(statement)
        return _with_second_parts(_plain_shape(statement, block))

    def _block(self, statement: Statement) -> State:
        if not (written := statement.name or (_GLASS if statement.kind == "window" else self.item)):
            raise Unbuildable(f"the {statement.kind} needs a material: give item=, or write `of cobblestone`")
        try:
            block = State.read(written)
        except ValueError as error:
            raise Unbuildable(str(error)) from None
        block = block._replace(name=self.meanings.get(block.name, block.name))
        if statement.facing:
            block = self.block_data.turned(block, statement.facing)
        if block.name.endswith("_bed"):
            block = block.having(facing=block.get("facing", "south"))
        if fault := self.block_data.fault(block):
            raise Unbuildable(fault)
        return block

    def _roof(self, statement: Statement, width: int, depth: int) -> Blocks:
        material = self._block(statement).name
        stem, known = _KINDS_OF_A_MATERIAL.sub("", material), self.block_data.properties
        whole = next((name for end in ("_planks", "", "s", "_block") if (name := stem + end) in known), None)
        if not whole or f"{stem}_stairs" not in known:
            raise Unbuildable(f"there are no stairs of {material} to make a roof from")
        parts = State(f"{stem}_stairs"), State(f"{stem}_slab"), State(whole)
        if (statement.along or ("x" if width >= depth else "z")) == "x":
            return shapes.roof(width, depth, statement.overhang, *parts)
        return shapes.rotated(shapes.roof(depth, width, statement.overhang, *parts), 1)


def _plain_shape(statement: Statement, block: State) -> Blocks:
    match statement.kind, statement.size:
        case "wall" | "opening" | "window", (length, height):
            return shapes.box(*((1, height, length) if statement.along == "z" else (length, height, 1)), block)
        case "floor", (width, depth):
            return shapes.box(width, 1, depth, block)
        case "pillar", (height,):
            return shapes.box(1, height, 1, block)
        case "box" | "clear", (width, height, depth):
            return shapes.box(width, height, depth, block)
        case "hollow_box" | "walls", (width, height, depth):
            return shapes.hollow_box(width, height, depth, block, lids=statement.kind == "hollow_box")
        case "cylinder" | "hollow_cylinder", (diameter, height):
            return shapes.cylinder(diameter, height, block, hollow=statement.kind == "hollow_cylinder")
        case "line", _ if statement.to:
            return shapes.line(moved(statement.to, statement.at, -1), block)
        case "line", (length,):
            step = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1)}[statement.along or "x"]
            return shapes.line(moved((0, 0, 0), step, length - 1), block)
    return {(0, 0, 0): block}


def _with_second_parts(blocks: Blocks) -> Blocks:
    if not next(iter(blocks.values())).second_part((0, 0, 0)):
        return blocks
    return blocks | dict(second for cell, state in blocks.items() if (second := state.second_part(cell)))
