"""Names of blocks by where they stand, filed by chunk so that looking around one place stays quick."""

from collections.abc import Iterator

from crofter.core.boxes import Box, Cell


class Cells:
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
