"""Which of nature's own blocks are someone's, by the shape that they are part of."""

from collections.abc import Iterator
from functools import cached_property, reduce
from operator import or_

from crofter.core.boxes import DOWN, Box, Cell, cell_of, moved
from crofter.game import traits
from crofter.rails.shapes import displays, rooms, walls
from crofter.rails.shapes.grid import Bits, Grid
from crofter.rails.shapes.terrain import Terrain
from crofter.rails.site import Scan, Site

# The land has overhangs more often than walls, and hardly ever a hut.
_WEIGHTS = {"roof": 0.5, "hut": 3}
_SCANNED_AROUND = (11, 12, 11)
_EDGE = 4


class Shapes:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._searches = [_Search(site, scan) for scan in site.scans]

    def at(self, cell: Cell) -> str | None:
        """What the block is part of, such as `wall`."""
        if not self._site.scans and not any(cell in search.box for search in self._searches):
            box = Box(moved(cell, _SCANNED_AROUND, -1), moved(cell, _SCANNED_AROUND))
            self._searches.append(_Search(self._site, Scan.of(self._site.block, box)))
        for search in self._searches:
            # Near its edge a box may show too little of a shape, and another may show more.
            if cell in search.box and ((shape := search.at(cell)) or cell in search.middle):
                return shape
        return None

    def cells(self) -> Iterator[Cell]:
        """All such blocks in the site's scans."""
        for search in self._searches:
            yield from search.grid.cells(reduce(or_, search.shapes.values(), 0))


class _Search:
    """Of one scan, made when it is first needed."""

    def __init__(self, site: Site, scan: Scan) -> None:
        self.box, self.middle, self.grid = scan.box, scan.box.grown(-_EDGE), Grid(scan.box)
        self._site, self._scan = site, scan

    @cached_property
    def shapes(self) -> dict[str, Bits]:
        return shapes_in(Terrain(self._site, self._scan))

    def at(self, cell: Cell) -> str | None:
        for shape, bits in reversed(self.shapes.items()):
            if bits >> self.grid.index(cell) & 1:
                return shape
        return None


def seen_from_above(site: Site) -> dict[Cell, float]:
    """Such blocks of its first scan as lie under the sky or beside it, each with how much it says of a builder."""
    land = Terrain(site, site.scans[0])
    if not (shapes := shapes_in(land)):
        return {}
    grid, top = land.grid, land.grid.box.high[1]
    sky = grid.spread(grid.between(top, top) & ~land.solid, grid.all & ~land.solid, [DOWN])
    shown, weights = grid.around(sky), dict[Cell, float]()
    for weight, bits in sorted((_WEIGHTS.get(shape, 1), bits) for shape, bits in shapes.items()):
        weights |= dict.fromkeys(grid.cells(bits & shown), weight)
    return weights


def shapes_in(land: Terrain) -> dict[str, Bits]:
    """The blocks of each kind of shape. One that is in several goes by the last."""
    grid, roof = land.grid, walls.roofs(land)
    kept = (each.position for each in land.site.entities if traits.LIVESTOCK.fullmatch(each.name))
    found = {
        "floor": walls.floors(land) | grid.moved(walls.beneath(land, roof), DOWN) & land.solid,
        # On farmland or a path an animal's feet are in the block beneath.
        "pen": land.shell(rooms.pits(land, (cell_of((x, y + 0.5, z)) for x, y, z in kept))),
        "room": land.shell(rooms.dug_rooms(land) | rooms.furnished(land)),
        "hut": land.shell(rooms.huts(land)),
        "roof": roof,
        "wall": walls.walls(land),
        "display": displays.displays(land),
    }
    return {shape: bits & ~land.cleared for shape, bits in found.items() if bits}
