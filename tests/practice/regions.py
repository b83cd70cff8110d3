"""Writes small world folders in the game's format."""

import gzip
import struct
import zlib

SECTOR = 4096
DATA_VERSION_1_17, DATA_VERSION_1_19 = 2730, 3337


def encode(value):
    """An NBT tag's type and payload. A tuple is an array of longs."""
    match value:
        case int():
            return 3, struct.pack(">i", value)
        case str():
            return 8, struct.pack(">H", len(value)) + value.encode()
        case list():
            items = [encode(item) for item in value]
            return 9, struct.pack(">bi", items[0][0], len(items)) + b"".join(payload for _, payload in items)
        case tuple():
            return 12, struct.pack(f">i{len(value)}Q", len(value), *value)
    fields = [(encode(name)[1], *encode(field)) for name, field in value.items()]
    return 10, b"".join(bytes([kind]) + name + payload for name, kind, payload in fields) + b"\0"


def nbt(root):
    return b"\x0a\0\0" + encode(root)[1]


def chunk(*specimens, status="minecraft:full"):
    """Stone from y=0 to 15, and in the layer above, the given palette entries from x=0 eastwards."""
    palette = [{"Name": "minecraft:air"}, *specimens]
    row = sum(slot << 4 * (slot - 1) for slot in range(1, len(palette)))
    sections = [
        {"Y": 0, "block_states": {"palette": [{"Name": "minecraft:stone"}]}},
        {"Y": 1, "block_states": {"palette": palette, "data": (row, *[0] * 255)}},
    ]
    return {"DataVersion": DATA_VERSION_1_19, "Status": status, "sections": sections}


def write_world(folder, chunks, level=None, compression=2):
    """`chunks` are by their coordinates, within region 0,0. Returns the region file."""
    header, body = bytearray(2 * SECTOR), b""
    for (x, z), root in chunks.items():
        data = zlib.compress(nbt(root))
        struct.pack_into(">I", header, (z * 32 + x) * 4, (2 + len(body) // SECTOR) << 8 | 1)
        body += (struct.pack(">IB", len(data) + 1, compression) + data).ljust(SECTOR, b"\0")
    region = folder / "region" / "r.0.0.mca"
    region.parent.mkdir(parents=True, exist_ok=True)
    region.write_bytes(header + body)
    if level:
        (folder / "level.dat").write_bytes(gzip.compress(nbt({"Data": level})))
    return region
