"""The plants that an edit would destroy, itself or by taking their ground or their water."""

from collections.abc import Iterable, Iterator

from crofter.core.boxes import DOWN, SIDEWAYS, UP, Box, Cell, moved
from crofter.game import nature
from crofter.rails.others_work import OthersWork
from crofter.rails.site import Site
from crofter.rails.spills import Spill, opened_by_break

# Water keeps farmland moist this far to each side, level with it or one block above.
WATERING_RANGE = 4
_WASHED_AWAY = ("cocoa", "sweet_berry_bush")
# Cocoa faces the log that bears it.
_FACING = dict(zip(SIDEWAYS, ("west", "east", "north", "south"), strict=True))


def borne_by(site: Site, at: Cell) -> Iterator[Cell]:
    """The block itself, what stands on it or on the sand above it, and cocoa that hangs on it."""
    yield from (at, moved(opened_by_break(site, at)[-1], UP))
    for side, facing in _FACING.items():
        pod = site.block(moved(at, side))
        # ViaBackwards shows the shelf mushrooms on a poplar as cocoa, which grows only on jungle wood.
        if pod.name == "cocoa" and pod.properties.get("facing", facing) == facing and "jungle" in site.block(at).name:
            yield moved(at, side)


def cane_watered_by(site: Site, cells: Iterable[Cell]) -> Iterator[Cell]:
    for cell in cells:
        if site.block(cell).liquid == "water":
            banks = (moved(moved(cell, side), UP) for side in SIDEWAYS)
            yield from (bank for bank in banks if site.block(bank).name == "sugar_cane")


def washed_away(site: Site, spills: list[Spill]) -> Iterator[Cell]:
    wet = (cell for spill in spills if spill.what == "water" for cell in spill.cells)
    touched = (moved(cell, step) for cell in wet for step in (*SIDEWAYS, DOWN))
    return (cell for cell in touched if site.block(cell).name in _WASHED_AWAY)


def plant_of_another(site: Site, cells: Iterable[Cell]) -> str | None:
    """The first that people farm, and that the bot did not plant."""
    for cell in cells:
        if nature.WILD_OR_FARMED.fullmatch(plant := site.block(cell).name) and not _is_own_plant(site, cell):
            return plant
    return None


def waters_a_field(site: Site, others_work: OthersWork, at: Cell) -> bool:
    watered = Box(moved(at, (-WATERING_RANGE, -1, -WATERING_RANGE)), moved(at, (WATERING_RANGE, 0, WATERING_RANGE)))
    return site.block(at).liquid == "water" and any(others_work.at(cell) == "farmland" for cell in watered)


def _is_own_plant(site: Site, cell: Cell) -> bool:
    """Cane and bamboo grow upwards from what was planted."""
    while site.block(moved(cell, DOWN)).name == site.block(cell).name:
        cell = moved(cell, DOWN)
    return site.is_own(cell)
