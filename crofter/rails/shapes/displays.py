"""Ore on display. The game makes ore only in place of rock, and each kind only up to some height."""

from crofter.core.boxes import DOWN, SIDEWAYS, UP
from crofter.game import nature, traits
from crofter.rails.shapes.grid import EAST, EVERY_WAY, SOUTH, Bits, back
from crofter.rails.shapes.terrain import Terrain

_SEA_LEVEL = 63
_LARGEST_STACK = 8


def displays(land: Terrain) -> Bits:
    grid = land.grid
    ore = land.named(traits.ORE)
    if land.site.dimension != "overworld" or not (shown := ore & grid.beside(land.open, EVERY_WAY)):
        return 0
    too_high = land.named(nature.DEEP_ORE) & grid.between(_SEA_LEVEL + 1, grid.box.high[1])
    if not land.site.biome.endswith("badlands"):
        too_high |= land.named(nature.GOLD_ORE) & grid.between(_SEA_LEVEL + 1, grid.box.high[1])
    return shown & (too_high | _set_down(land, ore) | _on_a_stand(land, ore))


def _set_down(land: Terrain, ore: Bits) -> Bits:
    """It stands on something that is not rock, with nothing but air and more ore around it."""
    grid = land.grid
    rock = land.named(traits.ROCK) & ~ore | land.cleared
    bedded = grid.around(rock) | grid.beside(land.structural & ~ore, (*SIDEWAYS, DOWN))
    return ore & ~grid.spread(ore & bedded, ore, EVERY_WAY, _LARGEST_STACK)


def _on_a_stand(land: Terrain, ore: Bits) -> Bits:
    """On top of a block that is as free on two sides as it is itself."""
    grid, found = land.grid, 0
    for side in (EAST, SOUTH):
        free = land.solid & grid.having(land.open, side) & grid.having(land.open, back(side))
        found |= ore & free & grid.having(free, DOWN) & grid.having(land.open, UP)
    return found
