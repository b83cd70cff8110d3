"""Spaces that someone has walled in, dug out, furnished or put animals in."""

from collections.abc import Iterable
from itertools import product

from crofter.core.boxes import DOWN, SIDEWAYS, UP, Cell
from crofter.game import nature, traits
from crofter.rails.shapes.grid import EAST, EVERY_WAY, SOUTH, Bits, back
from crofter.rails.shapes.terrain import Terrain
from crofter.rails.shapes.walls import faces

_THICKEST_SHELL = 3
_ROOM_HEIGHTS = range(2, 9)
_SQUARE_FOR, _HALL = 3, 7
# In steps, from the sign that a space is someone's.
_ROOM_WITHIN = 20


def huts(land: Terrain) -> Bits:
    """Of any outline: on each side and overhead, the first thing in the way is a thin shell or a doorway."""
    grid = land.grid
    inside = grid.starts(land.open, UP, 2) & grid.having(land.solid, DOWN)
    for step in (UP, *SIDEWAYS):
        shell = 0 if step == UP else _doorways(land, step)
        for thickness in range(1, _THICKEST_SHELL + 1):
            shell |= faces(grid, land.structural, land.open, step, thickness)
        # Both feet and head are behind it.
        if not (inside := inside & grid.starts(grid.spread(shell, land.open, [back(step)]), UP, 2)):
            return 0
    return _room_of(land, inside)


def dug_rooms(land: Terrain) -> Bits:
    """A level floor under a level ceiling, with a square corner or as wide as a hall."""
    grid, solid, seeds = land.grid, land.structural, 0
    air = land.open & ~land.caves
    on_a_floor = air & grid.having(solid, DOWN)
    for height in _ROOM_HEIGHTS:
        level = on_a_floor & grid.starts(air, UP, height) & grid.having(solid, UP, height)
        if not (level := grid.blocks(level, {EAST: _SQUARE_FOR, SOUTH: _SQUARE_FOR})):
            continue
        found, wall = grid.blocks(level, {EAST: _HALL, SOUTH: _HALL}), grid.starts(solid, UP, height)
        for one, other in product((EAST, back(EAST)), (SOUTH, back(SOUTH))):
            along_one = grid.starts(level & grid.having(wall, back(other)), one, _SQUARE_FOR)
            along_other = grid.starts(level & grid.having(wall, back(one)), other, _SQUARE_FOR)
            found |= along_one & along_other
        seeds |= grid.drawn(grid.spread(found, level, SIDEWAYS), UP, height)
    return seeds


def furnished(land: Terrain) -> Bits:
    """Whatever has a ceiling around a bed, a chest or a door, though it be a cave. A dungeon's chests are no sign."""
    grid = land.grid
    if not (furniture := land.furniture):
        return 0
    stonework = land.where(lambda block: block.name in nature.DUNGEON)
    loot = stonework & grid.having(stonework, DOWN) & grid.having(land.caves, UP)
    return _room_of(land, grid.around(furniture & ~loot) & land.covered)


def pits(land: Terrain, animals: Iterable[Cell]) -> Bits:
    """Level ground on which an animal stands, with no step out of it."""
    grid, found = land.grid, 0
    fences = land.named(traits.FENCE)
    ways_out = grid.all & ~(land.open | grid.starts(land.solid, UP, 2) | fences)
    ways_out |= land.open & grid.having(land.open, DOWN)
    for animal in animals:
        floor = grid.spread(grid.of([animal]) & land.open & ~found, land.open, SIDEWAYS)
        # The far end of a pit may be out of the box, but not both ends.
        reaches = {side for side in SIDEWAYS if floor & ~grid.having(grid.all, side)}
        if not (floor | grid.beside(floor)) & ways_out and reaches.isdisjoint(map(back, reaches)):
            found |= floor
    return found


def _room_of(land: Terrain, seeds: Bits) -> Bits:
    """It does not go on up a shaft."""
    return seeds and land.grid.spread(seeds, land.covered & land.grid.beside(land.open), EVERY_WAY, _ROOM_WITHIN)


def _doorways(land: Terrain, outwards: Cell) -> Bits:
    """Both cells of each gap that one could just walk through, into the open."""
    grid, along = land.grid, (outwards[2], 0, outwards[0])
    gaps = land.open & grid.having(land.structural, along) & grid.having(land.structural, back(along))
    gaps &= grid.having(land.open & ~land.covered, outwards)
    return grid.drawn(grid.starts(gaps, UP, 2) & grid.having(land.structural, UP, 2), UP, 2)
