"""Whether a block that looks crafted is the game's own work. In doubt it is someone's."""

from crofter.core.boxes import Box, Cell
from crofter.game import nature
from crofter.rails.features.boulders import boulder_of
from crofter.rails.features.dungeons import dungeon_of, spawners_near
from crofter.rails.features.landscape import Landscape
from crofter.rails.features.mineshafts import is_in_a_mineshaft, is_laid_as_in_a_mineshaft, lacks_posts
from crofter.rails.site import Site
from crofter.rails.trees import fallen_tree, is_tree, joined, joined_logs

LIVED_IN_WITHIN = 8
"""From one corner of the largest dungeon to the other."""
_MOST_RAW_BLOCKS_TOGETHER = 3


class Features:
    def __init__(self, site: Site) -> None:
        self.land = Landscape(site)
        self._dungeons: dict[Cell, frozenset[Cell]] = {}
        self._boulders: dict[Cell, bool] = {}
        self._built_of_logs: dict[Cell, bool] = {}
        self._fitting: dict[Cell, bool] = {}

    def is_wild(self, cell: Cell) -> bool:
        """The game made it, and nobody has moved in: one torch or bed makes all that is near it theirs."""
        land, around = self.land, Box.around(cell, LIVED_IN_WITHIN)
        if not self._fits(cell) or any(
            at in around and name != nature.LOOT_CART for at, name in land.furnishings.items()
        ):
            return False
        near = dict(land.crafted_in(around))
        if not all(map(self._fits, near)) or lacks_posts(land.name(cell), near.values()):
            return False
        return not any(map(self._is_built_of_logs, land.logs_in(around)))

    def is_in_its_place(self, cell: Cell) -> bool:
        """Whether the game puts such blocks in such a place."""
        site, block = self.land.site, self.land.site.block(cell)
        if site.was_placed(cell):
            return False
        if block.name in nature.VEINS:
            return cell[1] in nature.VEINS[block.name][0] and self.land.is_underground(cell)
        if block.name == nature.CREAKING_HEART:
            return bool(block.properties.get("natural"))
        if block.name == nature.BOULDER:
            return self._is_in_a_dungeon(cell) or self._is_in_a_boulder(cell)
        return is_in_a_mineshaft(self.land, cell) or self._is_in_a_dungeon(cell) or bool(fallen_tree(site, cell))

    def _is_built_of_logs(self, log: Cell) -> bool:
        """Logs occur in nature, so only their shape shows a cabin, a wall or a second bench."""
        site = self.land.site
        if log not in self._built_of_logs:
            logs = joined_logs(site, log)
            is_built = len(logs) > 1 and not (
                fallen_tree(site, log) or site.is_being_felled(log) or is_tree(site, logs)
            )
            self._built_of_logs |= dict.fromkeys(logs, is_built)
        return self._built_of_logs[log]

    def _fits(self, cell: Cell) -> bool:
        if cell not in self._fitting:
            self._fitting[cell] = self.is_in_its_place(cell) and self._has_its_shape(cell)
        return self._fitting[cell]

    def _has_its_shape(self, cell: Cell) -> bool:
        """Dungeons, boulders and fallen trees are found by their shape, so they need no second look."""
        land, name = self.land, self.land.name(cell)
        if name in nature.VEINS:
            around = [land.name(other) for other in Box.around(cell, 1)]
            return around.count(name) <= _MOST_RAW_BLOCKS_TOGETHER and not set(nature.VEINS[name][1]).isdisjoint(around)
        return not is_in_a_mineshaft(land, cell) or is_laid_as_in_a_mineshaft(land, cell)

    def _is_in_a_boulder(self, cell: Cell) -> bool:
        site = self.land.site
        if not nature.BOULDER_BIOMES.fullmatch(site.biome):
            return False
        if cell not in self._boulders:
            self._boulders |= dict.fromkeys(joined(site, cell), bool(boulder_of(self.land, cell)))
        return self._boulders[cell]

    def _is_in_a_dungeon(self, cell: Cell) -> bool:
        spawners = spawners_near(self.land, cell) if self.land.name(cell) in nature.DUNGEON else []
        for spawner in spawners:
            if spawner not in self._dungeons:
                self._dungeons[spawner] = dungeon_of(self.land, spawner)
        return any(cell in self._dungeons[spawner] for spawner in spawners)
