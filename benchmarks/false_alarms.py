"""How much of the land that the game made do the rails take for someone's? Part of `benchmarks.land`.

No bot runs. The blocks are read from the regions, and the rail is asked about a dig, as it is before each stroke.

There are ten seeded spots for each site, in the eastern half of each world; the rules for shapes were fitted to the
western halves. A spot counts when the answer is `part_of_a_build`, `near_a_build` or `inside_a_build`. About half of
those on the forest's cave floors are beside mineshaft timber. The shapes of mineshafts, boulders and fallen trees are
tested only on model-written scenes.
"""

import random
import re
import zlib
from array import array
from collections.abc import Iterator
from pathlib import Path

from crofter.core.boxes import Box, Cell
from crofter.game import traits
from crofter.kernel.survey import View, boxes_around
from crofter.rails.intents import Break
from crofter.rails.site import FIRST_LETTER, Site
from tests.practice.probe import MIN_Y, Survey, survey
from tests.rails.sites import verdict

DOUBTS = ("part_of_a_build", "near_a_build", "inside_a_build")
MARGIN, HIGHEST, LOWEST_CAVE = 3, 200, -50
# Nearer to the edge of what the game has finished, some of a dig's surroundings would be missing.
EDGE = 11
_SECTOR = 4096
_NO_STATE = "\uffff"


def finished_chunks(world: Path) -> Iterator[tuple[int, int]]:
    """In place of any other the practice world would put a chunk of its own."""
    for region in sorted(world.glob("region/r.*.mca")):
        data, (west, north) = region.read_bytes(), map(int, region.name.split(".")[1:3])
        for index in range(1024):
            if start := _SECTOR * int.from_bytes(data[4 * index : 4 * index + 3]):
                chunk = zlib.decompress(data[start + 5 : start + 4 + int.from_bytes(data[start : start + 4])])
                if re.search(rb"Status..(minecraft:)?full", chunk, re.DOTALL):
                    yield 32 * west + index % 32, 32 * north + index // 32


class Country:
    def __init__(self, land: Survey) -> None:
        self._land = land
        self._entries = {
            chr(state): {"name": block["name"], "solid": self._is_solid(state), "properties": block}
            for state, block in land.states.items()
        }

    @classmethod
    def read(cls, world: Path, within: Box) -> "Country":
        chunks = [(x, z) for x, z in finished_chunks(world) if (16 * x, 0, 16 * z) in within.grown(32)]
        return cls(survey({"source": world}, chunks=chunks))

    def is_doubted(self, at: Cell) -> bool:
        return verdict(Break(at, self.site(at))) in DOUBTS

    def site(self, at: Cell) -> Site:
        """From what the bridge would answer."""
        boxes = boxes_around(at, MARGIN)
        texts = [self._states(box) for box in boxes]
        states = sorted(set("".join(texts)))
        letters = {ord(state): FIRST_LETTER + number for number, state in enumerate(states)}
        palette = [self._entries.get(state) for state in states]
        view = View(boxes, {"palette": palette, "boxes": [text.translate(letters) for text in texts]})
        return Site(view.block, scans=view.scans)

    def samples(self, within: Box, count: int, seed: int, *, underground: bool) -> list[Cell]:
        """Of the top of the ground, or of the floors of caves."""
        dice, found = random.Random(seed), list[Cell]()
        while len(found) < count:
            x, z = (dice.randint(within.low[axis], within.high[axis]) for axis in (0, 2))
            if all(((x + dx) >> 4, (z + dz) >> 4) in self._land.chunks for dx in (-EDGE, EDGE) for dz in (-EDGE, EDGE)):
                top, *deeper = self._floors(x, z)
                found += [(x, y, z) for y in (deeper if underground else [top])]
        return found[:count]

    def _floors(self, x: int, z: int) -> Iterator[int]:
        was_ground = False
        for y, state in reversed([*enumerate(self._column(x, z, LOWEST_CAVE, HIGHEST), LOWEST_CAVE)]):
            name = self._land.states[state]["name"]
            is_ground = self._is_solid(state) and not traits.LEAVES.fullmatch(name) and not traits.LOG.fullmatch(name)
            if is_ground and not was_ground:
                yield y
            was_ground = is_ground

    def _is_solid(self, state: int) -> bool:
        return state in self._land.solid and not traits.FLIMSY.fullmatch(self._land.states[state]["name"])

    def _column(self, x: int, z: int, bottom: int, top: int) -> "array[int]":
        ids, start = self._land.chunks.get((x >> 4, z >> 4)), (z & 15) << 4 | x & 15
        return ids[(bottom - MIN_Y << 8) + start : top + 1 - MIN_Y << 8 : 256] if ids else array("H")

    def _states(self, box: Box) -> str:
        """A character for each cell, with the number of its state."""
        (west, bottom, north), (east, top, south) = box.low, box.high
        columns = (self._column(x, z, bottom, top) for x in range(west, east + 1) for z in range(north, south + 1))
        unseen = _NO_STATE * (top + 1 - bottom)
        return "".join("".join(map(chr, column)) or unseen for column in columns)
