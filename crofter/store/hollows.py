"""Where the bot has taken ground away. Months of mining come to many cells, so each is one bit."""

from collections.abc import Iterator
from itertools import product

from crofter.core.boxes import Box, Cell


class Hollows:
    def __init__(self) -> None:
        self._cubes: dict[tuple[str, Cell], int] = {}
        """Of 16 blocks a side."""

    def __iter__(self) -> Iterator[tuple[str, Cell, str]]:
        """As `put` takes them back."""
        return ((dimension, cube, f"{bits:x}") for (dimension, cube), bits in self._cubes.items())

    def put(self, dimension: str, cube: Cell, bits: str) -> None:
        self._cubes[dimension, cube] = int(bits, 16)

    def add(self, dimension: str, cell: Cell) -> None:
        x, y, z = cell
        key = (dimension, (x >> 4, y >> 4, z >> 4))
        self._cubes[key] = self._cubes.get(key, 0) | 1 << ((x & 15) << 8 | (y & 15) << 4 | z & 15)

    def within(self, dimension: str, box: Box) -> Iterator[Cell]:
        xs, ys, zs = (range(low >> 4, (high >> 4) + 1) for low, high in zip(box.low, box.high, strict=True))
        for x, y, z in product(xs, ys, zs):
            bits = self._cubes.get((dimension, (x, y, z)), 0)
            while bits:
                bits ^= 1 << (at := bits.bit_length() - 1)
                if (cell := (x << 4 | at >> 8, y << 4 | at >> 4 & 15, z << 4 | at & 15)) in box:
                    yield cell
