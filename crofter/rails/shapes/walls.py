"""Walls, roofs, bridges and floors: thin or level, with straight edges, as natural land never is for long."""

import re
from itertools import product

from crofter.core.boxes import DOWN, SIDEWAYS, UP, Cell
from crofter.game import traits
from crofter.rails.shapes.grid import EAST, EVERY_WAY, SOUTH, Bits, Grid, back
from crofter.rails.shapes.terrain import Terrain

# The least that counts, as thickness, length and height.
_WALLS = ((1, 3, 2), (1, 7, 1), (2, 5, 2), (3, 6, 3))
# As thickness, length and width. A pitched roof is rows of beams.
_ROOFS = ((1, 4, 4), (1, 9, 1), (2, 6, 6))
# The game lays patches of soil, sand, gravel and clay in the ground itself, but not of these.
_PAVINGS = (traits.ROCK, re.compile(r"snow_block|(packed_|blue_)ice"), re.compile(r"obsidian|magma_block"))
_SMALLEST, _LONG_EDGE, _TOO_FLAT = 4, 8, 11


def walls(land: Terrain) -> Bits:
    grid = land.grid
    found = _walls(grid, land.structural, land.open)
    if land.refilled:
        # On ground that the bot has cleared.
        now = _walls(grid, land.structural & ~land.cleared, land.open | land.cleared)
        found |= grid.spread(now & land.refilled, now, EVERY_WAY)
    return found


def roofs(land: Terrain) -> Bits:
    grid, found = land.grid, 0
    for thickness, length, width in _ROOFS:
        under = faces(grid, land.structural, land.open, UP, thickness)
        for along, across in ((EAST, SOUTH), (SOUTH, EAST)):
            found |= grid.drawn(grid.blocks(under, {along: length, across: width}), UP, thickness)
    return found


def beneath(land: Terrain, roof: Bits) -> Bits:
    """The space that it shelters."""
    return land.grid.spread(roof, land.open, [DOWN]) & land.open


def faces(grid: Grid, solid: Bits, open_: Bits, step: Cell, thickness: int) -> Bits:
    """The first of just so many solid blocks in a row, with open space before and behind."""
    return grid.having(open_, back(step)) & grid.starts(solid, step, thickness) & grid.having(open_, step, thickness)


def _walls(grid: Grid, solid: Bits, open_: Bits) -> Bits:
    found = 0
    for across, along in ((EAST, SOUTH), (SOUTH, EAST)):
        for thickness, length, height in _WALLS:
            face = faces(grid, solid, open_, across, thickness)
            found |= grid.drawn(grid.blocks(face, {along: length, UP: height}), across, thickness)
    return found


def floors(land: Terrain) -> Bits:
    """Under the open sky: level, of one kind of block, and with straight edges."""
    grid = land.grid
    tops = land.structural & grid.having(land.open & ~land.covered, UP)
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
