"""The cells of each shape, counted from its lowest north-west corner."""

from collections.abc import Iterable
from itertools import product

from crofter.blueprints.limits import check_blocks, check_size
from crofter.blueprints.states import AIR, Blocks, State
from crofter.core.boxes import SIDEWAYS, Box, Cell, moved


def box(width: int, height: int, depth: int, block: State) -> Blocks:
    check_blocks(width * height * depth)
    return dict.fromkeys(product(range(width), range(height), range(depth)), block)


def hollow_box(width: int, height: int, depth: int, block: State, *, lids: bool) -> Blocks:
    """Its inside is cleared. Without `lids` it has neither floor nor ceiling."""
    blocks = box(width, height, depth, block)
    heights = range(1, height - 1) if lids else range(height)
    return blocks | dict.fromkeys(product(range(1, width - 1), heights, range(1, depth - 1)), AIR)


def line(to: Cell, block: State) -> Blocks:
    """Each block shares a face with the last, so that it can be placed against it."""
    check_size(*(abs(axis) + 1 for axis in to))
    steps = sorted(((step + 0.5) / abs(to[axis]), axis) for axis in range(3) for step in range(abs(to[axis])))
    at = [0, 0, 0]
    blocks = {(0, 0, 0): block}
    for _, axis in steps:
        at[axis] += 1 if to[axis] > 0 else -1
        blocks[at[0], at[1], at[2]] = block
    return blocks


def cylinder(diameter: int, height: int, block: State, *, hollow: bool) -> Blocks:
    check_blocks(diameter * diameter * height * 3 // 4)
    middle, radius = (diameter - 1) / 2, diameter / 2 - 0.1
    disc = {
        (x, 0, z) for x, z in product(range(diameter), repeat=2) if (x - middle) ** 2 + (z - middle) ** 2 <= radius**2
    }
    inside = {cell for cell in disc if hollow and all(moved(cell, side) in disc for side in SIDEWAYS)}
    return {(x, y, z): AIR if (x, 0, z) in inside else block for x, _, z in sorted(disc) for y in range(height)}


def roof(length: int, span: int, overhang: int, stairs: State, slab: State, gable: State) -> Blocks:
    """Two slopes that meet in a ridge along x, with the triangles at both ends filled."""
    check_blocks((length + 2 * overhang) * (span + 2 * overhang))
    blocks: Blocks = {}
    for z in range(-overhang, span + overhang):
        from_north, from_south = z, span - 1 - z
        y = min(from_north, from_south)
        slope = stairs.having(facing="south" if from_north < from_south else "north", half="bottom")
        top = slab.having(type="bottom") if from_north == from_south else slope
        blocks |= {(x, y, z): top for x in range(-overhang, length + overhang)}
        blocks |= {(x, below, z): gable for x in (0, length - 1) for below in range(y)}
    return blocks


def rotated(blocks: Blocks, quarters: int) -> Blocks:
    """Clockwise, seen from above. The north-west corner of the box around them stays where it is."""
    if not blocks or not quarters % 4:
        return blocks
    states = {state: state.rotated(quarters) for state in set(blocks.values())}
    cells: Iterable[Cell] = blocks
    for _ in range(quarters % 4):
        cells = [(-z, y, x) for x, y, z in cells]
    turned = {cell: states[state] for cell, state in zip(cells, blocks.values(), strict=True)}
    return shifted(turned, moved(bounds(blocks).low, bounds(turned).low, -1))


def shifted(blocks: Blocks, by: Cell) -> Blocks:
    dx, dy, dz = by
    return {(x + dx, y + dy, z + dz): state for (x, y, z), state in blocks.items()}


def bounds(cells: Iterable[Cell]) -> Box:
    xs, ys, zs = zip(*cells, strict=True)
    return Box((min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs)))


def size_of(extent: Box) -> Cell:
    return moved(moved(extent.high, extent.low, -1), (1, 1, 1))
