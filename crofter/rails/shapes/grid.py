"""Sets of cells as the bits of one integer, so that a shape is sought everywhere in a box at once.

There are 24,000 cells around a dig, which is too many to search one by one before each stroke.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from crofter.core.boxes import DOWN, SIDEWAYS, UP, Box, Cell, moved

Bits = int
"""Bit n is the box's cell n, with y running fastest and then z, as in a survey."""

EAST: Cell = (1, 0, 0)
SOUTH: Cell = (0, 0, 1)
EVERY_WAY = (*SIDEWAYS, UP, DOWN)


def back(step: Cell) -> Cell:
    return -step[0], -step[1], -step[2]


class Grid:
    """What lies beyond the box is in no set, so a shape that needs a cell there is not found."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self._size = wide, high, deep = moved(moved(box.high, box.low, -1), (1, 1, 1))
        self._strides = (high * deep, 1, high)
        self.all: Bits = (1 << wide * high * deep) - 1
        self._keeps = _keeps(self._size)

    def index(self, cell: Cell) -> int:
        low, strides = self.box.low, self._strides
        return (cell[0] - low[0]) * strides[0] + cell[1] - low[1] + (cell[2] - low[2]) * strides[2]

    def of(self, cells: Iterable[Cell]) -> Bits:
        octets = bytearray(self.all.bit_length() // 8 + 1)
        for index in (self.index(cell) for cell in cells if cell in self.box):
            octets[index >> 3] |= 1 << (index & 7)
        return int.from_bytes(octets, "little")

    def cells(self, bits: Bits) -> Iterator[Cell]:
        digits, index = f"{bits:b}"[::-1], -1
        while (index := digits.find("1", index + 1)) >= 0:
            x, rest = divmod(index, self._strides[0])
            z, y = divmod(rest, self._strides[2])
            yield moved(self.box.low, (x, y, z))

    def between(self, lowest: int, highest: int) -> Bits:
        """The cells at those heights."""
        heights = range(self.box.high[1], self.box.low[1] - 1, -1)
        column = "".join("01"[lowest <= y <= highest] for y in heights)
        return int(column * (self._size[0] * self._size[2]), 2)

    def moved(self, bits: Bits, step: Cell, times: int = 1) -> Bits:
        """A step is one block along one axis."""
        offset, keep = self._keeps[step]
        for _ in range(times if bits else 0):
            bits = (bits & keep) << offset if offset > 0 else (bits & keep) >> -offset
        return bits

    def having(self, bits: Bits, step: Cell, times: int = 1) -> Bits:
        """The cells that have one of those so many steps from them."""
        return self.moved(bits, back(step), times)

    def drawn(self, bits: Bits, step: Cell, length: int) -> Bits:
        """Each cell drawn out to a row of that length."""
        for _ in range(length - 1):
            bits |= self.moved(bits, step)
        return bits

    def starts(self, bits: Bits, step: Cell, length: int) -> Bits:
        """The cells at which a row of that length begins."""
        for _ in range(length - 1):
            bits &= self.having(bits, step)
        return bits

    def blocks(self, bits: Bits, sides: dict[Cell, int]) -> Bits:
        """The cells that are in some full row, rectangle or box with those sides."""
        for step, length in sides.items():
            bits = self.starts(bits, step, length)
        for step, length in sides.items():
            bits = self.drawn(bits, step, length)
        return bits

    def beside(self, bits: Bits, steps: Iterable[Cell] = SIDEWAYS) -> Bits:
        found = 0
        for step in steps:
            found |= self.moved(bits, step)
        return found

    def around(self, bits: Bits) -> Bits:
        """With all that touch them, corners included."""
        for step in (EAST, SOUTH, UP):
            bits |= self.beside(bits, (step, back(step)))
        return bits

    def spread(self, bits: Bits, through: Bits, steps: Iterable[Cell], most: int = 64) -> Bits:
        """With what they reach in at most so many steps."""
        for _ in range(most):
            if (wider := bits | self.beside(bits, steps) & through) == bits:
                break
            bits = wider
        return bits


@lru_cache(maxsize=8)
def _keeps(size: Cell) -> dict[Cell, tuple[int, Bits]]:
    """For each step, how far it moves a bit, and the cells that it does not move out of the box."""
    wide, high, deep = size
    keeps: dict[Cell, tuple[int, Bits]] = {}
    for step, stride, count in ((EAST, high * deep, wide), (UP, 1, high), (SOUTH, high, deep)):
        row = "0" * stride + "1" * stride * (count - 1)
        keep = int(row * (wide * high * deep // len(row)), 2)
        keeps |= {step: (stride, keep), back(step): (-stride, keep << stride)}
    return keeps
