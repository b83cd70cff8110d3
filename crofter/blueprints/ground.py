"""The blocks around a building site, and what they mean to someone who stands, climbs and reaches there."""

import math
from enum import IntEnum

from crofter.blueprints.block_data import BlockData
from crofter.blueprints.states import AIR, Blocks, State
from crofter.core.boxes import Box, Cell
from crofter.game import traits

# To the middle of a cell. The game allows 4.5 to the point that is clicked.
REACH = 4.0
EYE_HEIGHT = 1.62


class Kind(IntEnum):
    FREE = 0
    """Air, or a weed that gives way to a block."""
    THIN = 1
    """Walked through, like a torch or a carpet."""
    DOOR = 2
    WATER = 3
    AVOIDED = 4
    ODD = 5
    """In the way, and no footing: a fence, a chest."""
    HALF = 6
    """A slab in the lower half."""
    TOP = 7
    """Footing at the full height, but no cube."""
    CUBE = 8


class Ground:
    def __init__(self, box: Box, blocks: Blocks, block_data: BlockData) -> None:
        """`blocks` may leave out air."""
        self.box = box
        self.block_data = block_data
        self.blocks: Blocks = {}
        self.kinds: dict[Cell, Kind] = {}
        """Of all that is not air."""
        self._kinds_by_state: dict[State, Kind] = {}
        for cell, state in blocks.items():
            self.put(cell, state)

    def __getitem__(self, cell: Cell) -> State:
        return self.blocks.get(cell, AIR)

    def put(self, cell: Cell, state: State) -> None:
        if state == AIR:
            self.blocks.pop(cell, None)
            self.kinds.pop(cell, None)
        else:
            self.blocks[cell], self.kinds[cell] = state, self.kind_of(state)

    def kind(self, cell: Cell) -> Kind:
        return self.kinds.get(cell, Kind.FREE)

    def kind_of(self, state: State) -> Kind:
        if (kind := self._kinds_by_state.get(state)) is None:
            kind = self._kinds_by_state[state] = _classify(state, self.block_data)
        return kind

    def has_room(self, cell: Cell) -> bool:
        """Whether a block can be placed there with nothing dug first."""
        return self.kind(cell) in (Kind.FREE, Kind.WATER)

    def can_be_clicked(self, cell: Cell) -> bool:
        return self.kind(cell) >= Kind.ODD

    def can_touch(self, feet: Cell, cell: Cell) -> bool:
        """Whether the cell is within reach, and no cube hides all of it."""
        x, y, z = feet
        eye = (x + 0.5, y + EYE_HEIGHT - (0.5 if self.kind((x, y - 1, z)) is Kind.HALF else 0), z + 0.5)
        middle = (cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5)
        if math.dist(eye, middle) > REACH:
            return False
        for axis in (1, 0, 2):
            if abs(apart := eye[axis] - middle[axis]) > 0.5:
                point = list(middle)
                point[axis] += math.copysign(0.49, apart)
                if self._is_clear(eye, point, cell):
                    return True
        return False

    def _is_clear(self, eye: tuple[float, float, float], point: list[float], target: Cell) -> bool:
        crossings = sorted(
            ((plane - start) / (end - start), axis, 1 if end > start else -1)
            for axis, (start, end) in enumerate(zip(eye, point, strict=True))
            for plane in range(math.floor(min(start, end)) + 1, math.floor(max(start, end)) + 1)
        )
        at = [math.floor(axis) for axis in eye]
        for _, axis, step in crossings:
            at[axis] += step
            if (cell := (at[0], at[1], at[2])) != target and self.kinds.get(cell) is Kind.CUBE:
                return False
        return True


def _classify(state: State, block_data: BlockData) -> Kind:
    name = state.name
    if name == "air" or traits.GIVES_WAY.fullmatch(name) or (name == "snow" and state.get("layers", "1") == "1"):
        return Kind.FREE
    if name.endswith("_slab"):
        return {"top": Kind.TOP, "double": Kind.CUBE}.get(state.get("type"), Kind.HALF)
    # Kelp must be dug before a block takes its place.
    if name == "unseen" or (traits.WATER.fullmatch(name) and not traits.REPLACEABLE.fullmatch(name)):
        return Kind.AVOIDED
    by_name = (
        (traits.WATER, Kind.WATER),
        (traits.HURTS_UPON, Kind.ODD),
        (traits.STICKY, Kind.ODD),
        (traits.HURTS_WITHIN, Kind.AVOIDED),
        (traits.ENSNARES, Kind.AVOIDED),
        (traits.NEARLY_WHOLE, Kind.TOP),
        (traits.DOOR, Kind.DOOR),
    )
    for names, kind in by_name:
        if names.fullmatch(name):
            return kind
    if name in block_data.cubes:
        return Kind.CUBE
    return Kind.THIN if name in block_data.intangible or name.endswith("_carpet") else Kind.ODD
