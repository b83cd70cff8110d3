"""Blocks by where they stand, filed by chunk so that looking around one place stays quick."""

from collections.abc import Iterator
from itertools import product

from crofter.core.boxes import Box, Cell


class Cells:
    """A name for each cell."""

    def __init__(self) -> None:
        self._chunks: dict[tuple[str, int, int], dict[Cell, str]] = {}

    def __iter__(self) -> Iterator[tuple[str, Cell, str]]:
        for (dimension, _, _), names in self._chunks.items():
            yield from ((dimension, cell, name) for cell, name in names.items())

    def get(self, dimension: str, cell: Cell) -> str | None:
        return self._chunks.get((dimension, cell[0] >> 4, cell[2] >> 4), {}).get(cell)

    def put(self, dimension: str, cell: Cell, name: str | None) -> None:
        """None forgets the cell."""
        key = (dimension, cell[0] >> 4, cell[2] >> 4)
        if name:
            self._chunks.setdefault(key, {})[cell] = name
        else:
            self._chunks.get(key, {}).pop(cell, None)

    def within(self, dimension: str, box: Box) -> dict[Cell, str]:
        return {
            cell: name
            for x in range(box.low[0] >> 4, (box.high[0] >> 4) + 1)
            for z in range(box.low[2] >> 4, (box.high[2] >> 4) + 1)
            for cell, name in self._chunks.get((dimension, x, z), {}).items()
            if cell in box
        }


class CellSet:
    """Months of mining come to many cells, so each is one bit."""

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
