"""The ground that the bot has seen, in square tiles on disk. It is a cache: a tile that is lost is mapped again.

A tile is a zlib stream of four bytes a block, row by row from the north-west: red, green, blue, and the height modulo
255, plus one. A height of 0 means that the block was never seen.
"""

import contextlib
import re
import zlib
from collections.abc import Mapping
from pathlib import Path

from crofter.store import disk

Spot = tuple[int, int]
"""An x and a z: of a block, a chunk or a tile."""

TILE = 128
MOST_TILES = 2048
FARTHEST = 1024
"""The largest radius of a picture, in blocks."""
_CHUNK = 16
_TILE_BYTES = TILE * TILE * 4


class MapTiles:
    def __init__(self, folder: Path, most_tiles: int = MOST_TILES) -> None:
        self._folder = folder
        self._most_tiles = most_tiles

    def read(self, dimension: str, tile: Spot) -> bytes | None:
        try:
            cells = zlib.decompressobj().decompress(self._path(dimension, tile).read_bytes(), _TILE_BYTES)
        except (OSError, zlib.error):
            return None
        return cells if len(cells) == _TILE_BYTES else None

    def chunk(self, dimension: str, spot: Spot) -> bytes:
        """As `write` took it; empty where there is no tile."""
        (tile_x, x), (tile_z, z) = (divmod(each, TILE // _CHUNK) for each in spot)
        cells = self.read(dimension, (tile_x, tile_z)) or b""
        starts = (((z * _CHUNK + row) * TILE + x * _CHUNK) * 4 for row in range(_CHUNK))
        return b"".join(cells[start : start + _CHUNK * 4] for start in starts)

    def tiles(self, dimension: str) -> dict[Spot, int]:
        """Each tile that exists, with the millisecond of its last change."""
        found = {}
        for path in self._folder.glob(f"{_file_name(dimension)}.*.tile1"):
            with contextlib.suppress(OSError, ValueError):
                x, z = path.name.split(".")[1:-1]
                found[int(x), int(z)] = path.stat().st_mtime_ns // 1_000_000
        return found

    def write(self, dimension: str, chunks: Mapping[Spot, bytes]) -> None:
        """A tile that looks as it did is not written again. Beyond the limit, the longest unchanged are forgotten."""
        across = TILE // _CHUNK
        grown = False
        for tile in {(x // across, z // across) for x, z in chunks}:
            before = self.read(dimension, tile)
            cells = bytearray(before or _TILE_BYTES)
            for (x, z), chunk in chunks.items():
                for row in range(_CHUNK) if (x // across, z // across) == tile else ():
                    start = ((z % across * _CHUNK + row) * TILE + x % across * _CHUNK) * 4
                    cells[start : start + _CHUNK * 4] = chunk[row * _CHUNK * 4 : (row + 1) * _CHUNK * 4]
            if bytes(cells) != before:
                disk.replace(self._path(dimension, tile), zlib.compress(cells), sync=False)
                grown = grown or before is None
        if grown:
            keep_newest(self._folder, "*.tile1", self._most_tiles)

    def _path(self, dimension: str, tile: Spot) -> Path:
        return self._folder / f"{_file_name(dimension)}.{tile[0]}.{tile[1]}.tile1"


def keep_newest(folder: Path, pattern: str, count: int) -> None:
    for path in sorted(folder.glob(pattern), key=lambda path: path.stat().st_mtime_ns)[:-count]:
        path.unlink()


def _file_name(dimension: str) -> str:
    """The server chooses the dimension's name."""
    return re.sub(r"[^a-z0-9_]", "-", dimension.lower())[:60]
