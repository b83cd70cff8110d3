"""Copies real terrain for a server. Minestom upgrades nothing, and would load unfinished chunks as land."""

import io
import struct
import zlib

import nbtlib

from tests.practice.regions import SECTOR

RENAMED = {"minecraft:grass": "minecraft:short_grass"}


def copy_regions(world, target):
    target.mkdir(parents=True)
    for region in (world / "region").glob("*.mca"):
        header, body = bytearray(2 * SECTOR), bytearray()
        for index, chunk in _finished_chunks(region.read_bytes()):
            data = _packed(_renamed(chunk))
            sectors = -(-len(data) // SECTOR)
            struct.pack_into(">I", header, 4 * index, (2 + len(body) // SECTOR) << 8 | sectors)
            body += data.ljust(sectors * SECTOR, b"\0")
        (target / region.name).write_bytes(header + body)


def _finished_chunks(region):
    for index, (location,) in enumerate(struct.iter_unpack(">I", region[:SECTOR])):
        if start := (location >> 8) * SECTOR:
            (length,) = struct.unpack_from(">I", region, start)
            chunk = nbtlib.File.parse(io.BytesIO(zlib.decompress(region[start + 5 : start + 4 + length])))
            if chunk["Status"].removeprefix("minecraft:") == "full":
                yield index, chunk


def _renamed(chunk):
    for section in chunk["sections"]:
        for state in section.get("block_states", {}).get("palette", []):
            state["Name"] = nbtlib.String(RENAMED.get(state["Name"], state["Name"]))
    return chunk


def _packed(chunk):
    chunk.write(plain := io.BytesIO())
    data = zlib.compress(plain.getvalue(), 1)
    return struct.pack(">IB", len(data) + 1, 2) + data
