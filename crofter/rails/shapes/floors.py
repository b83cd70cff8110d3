"""Floors under the open sky: level, of one kind of block, and with straight edges."""

import re
from itertools import product

from crofter.core.boxes import DOWN, SIDEWAYS, UP
from crofter.game import traits
from crofter.rails.shapes.grid import EAST, SOUTH, Bits, Grid, back
from crofter.rails.shapes.terrain import Terrain

# The game lays patches of soil, sand, gravel and clay in the ground itself, but not of these.
_PAVINGS = (traits.ROCK, re.compile(r"snow_block|(packed_|blue_)ice"), re.compile(r"obsidian|magma_block"))
_SMALLEST, _LONG_EDGE, _TOO_FLAT = 4, 8, 11


def floors(land: Terrain) -> Bits:
    grid = land.grid
    tops = land.fabric & grid.having(land.open & ~land.covered, UP)
    # Beside a floor is ground, or one step down. A higher block with square sides is taken for a rock.
    step_down = land.open & grid.having(land.solid, DOWN)
    found = _squared(grid, tops, step_down)
    for names in _PAVINGS:
        paved = tops & land.named(names)
        found |= _squared(grid, paved, (land.solid | step_down) & ~paved)
        if names is traits.ROCK:
            found |= grid.blocks(paved, {EAST: _TOO_FLAT, SOUTH: _TOO_FLAT})
    return found


def _squared(grid: Grid, patches: Bits, rim: Bits) -> Bits:
    """The patches that are whole rectangles within a rim, or have a corner between two long edges."""
    wide = grid.blocks(patches, {EAST: _SMALLEST, SOUTH: _SMALLEST})
    edges = {side: wide & grid.having(rim, side) for side in SIDEWAYS}
    if not any(edges.values()):
        return 0
    corners, flaws = 0, wide & grid.beside(grid.all & ~(wide | rim))
    for one, other in product((EAST, back(EAST)), (SOUTH, back(SOUTH))):
        corners |= grid.starts(edges[back(other)], one, _LONG_EDGE) & grid.starts(edges[back(one)], other, _LONG_EDGE)
        inner_corners = grid.having(wide, one) & grid.having(wide, other) & grid.having(grid.having(rim, one), other)
        flaws |= wide & (inner_corners | ~grid.having(grid.all, one) | ~grid.having(grid.all, other))
    return grid.spread(corners, wide, SIDEWAYS) | wide & ~grid.spread(flaws, wide, SIDEWAYS)
