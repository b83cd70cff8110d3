"""The land of one box as it would be had the bot never been there, so that its own work makes and hides no shape."""

import re
from collections.abc import Callable
from functools import cache, cached_property

from crofter.core.boxes import DOWN, UP
from crofter.game import nature, traits
from crofter.rails.shapes.grid import EAST, SOUTH, Bits, Grid
from crofter.rails.site import FIRST_LETTER, UNSEEN, Block, Scan, Site

HIGHEST_CEILING = 12


class Terrain:
    def __init__(self, site: Site, scan: Scan) -> None:
        self.site, self.scan, self.grid = site, scan, Grid(scan.box)
        grid, self._letters = self.grid, scan.text[::-1]
        dug = grid.of(site.dug)
        own = grid.of(cell for cell in site.own if cell in scan.box and site.is_own(cell))
        self._changed = dug | own
        standing = self._where(_is_mass) & ~own
        self.solid = standing | dug | self._timber()
        """All that could keep out the weather. Trees do not."""
        self.structural = self.solid & ~self.named(nature.SHAPELY)
        """The solid blocks whose shape says something."""
        self.open = (self._where(_is_dry) | own) & ~self.solid
        self.refilled = standing & dug
        """Others' blocks where it had dug."""
        self.cleared = dug & ~standing

    def where(self, test: Callable[[Block], object]) -> Bits:
        """Without the cells that the bot has changed."""
        return self._where(test) & ~self._changed

    def named(self, names: re.Pattern[str]) -> Bits:
        return self.where(lambda block: _matches(names, block.name))

    @cached_property
    def covered(self) -> Bits:
        """Open, with a ceiling."""
        return self.grid.spread(self.solid & ~self.furniture, self.open, [DOWN], HIGHEST_CEILING) & self.open

    @cached_property
    def furniture(self) -> Bits:
        return self.named(traits.USABLE)

    @cached_property
    def caves(self) -> Bits:
        """Whatever a player digs leaves plain air."""
        return self.where(lambda block: block.name == "cave_air")

    def shell(self, space: Bits) -> Bits:
        """Its floor, walls and ceiling."""
        return self.grid.around(space) & self.solid

    def _timber(self) -> Bits:
        """Logs that lie as no tree grows."""
        logs = self.named(traits.LOG)
        plates = ({EAST: 4, UP: 2}, {SOUTH: 4, UP: 2}, {EAST: 3, SOUTH: 3})
        first, second, third = (self.grid.blocks(logs, sides) for sides in plates)
        return first | second | third

    def _where(self, test: Callable[[Block], object]) -> Bits:
        digits = {FIRST_LETTER + at: "1" if test(block) else "0" for at, block in enumerate(self.scan.palette)}
        return int(self._letters.translate(digits), 2) if "1" in digits.values() else 0


@cache
def _matches(names: re.Pattern[str], name: str) -> bool:
    return bool(names.fullmatch(name))


def _is_mass(block: Block) -> bool:
    is_tree = _matches(traits.LOG, block.name) or _matches(traits.LEAVES, block.name)
    return (block.solid and not is_tree) or block.name == "powder_snow"


def _is_dry(block: Block) -> bool:
    return block is not UNSEEN and not block.liquid
