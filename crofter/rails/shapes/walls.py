"""Walls, roofs and bridges: thin, flat and open on both faces, as the land never is for long."""

from crofter.core.boxes import DOWN, UP, Cell
from crofter.rails.shapes.grid import EAST, EVERY_WAY, SOUTH, Bits, Grid, back
from crofter.rails.shapes.terrain import Terrain

# The least that counts, as thickness, length and height.
_WALLS = ((1, 3, 2), (1, 7, 1), (2, 5, 2), (3, 6, 3))
# As thickness, length and width. A pitched roof is rows of beams.
_ROOFS = ((1, 4, 4), (1, 9, 1), (2, 6, 6))


def walls(land: Terrain) -> Bits:
    grid = land.grid
    found = _walls(grid, land.fabric, land.open)
    if land.refilled:
        # On ground that the bot has cleared.
        now = _walls(grid, land.fabric & ~land.cleared, land.open | land.cleared)
        found |= grid.spread(now & land.refilled, now, EVERY_WAY)
    return found


def roofs(land: Terrain) -> Bits:
    grid, found = land.grid, 0
    for thickness, length, width in _ROOFS:
        under = faces(grid, land.fabric, land.open, UP, thickness)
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
