"""Reads Sponge, Litematica, MCEdit and structure files, and writes Sponge ones. Only their blocks are kept."""

import gzip
import io
import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import nbtlib
import numpy as np

from crofter.blueprints import legacy
from crofter.blueprints.limits import MOST_UNPACKED_BYTES, Unbuildable, check_blocks, check_size
from crofter.blueprints.shapes import bounds, shifted
from crofter.blueprints.states import AIR, Blocks, State
from crofter.core.boxes import Cell, moved
from crofter.game import traits

_GZIP, _COMPOUND = b"\x1f\x8b", b"\x0a"
# Half as many again as the largest structure file needs. Empty tags cost a file a byte each, and us an object.
_MOST_READS = 3_000_000
_FIRST_FLATTENED = 1451
_FIRST_OF_1_14 = 1901
_RESAVE = "load it in WorldEdit or Amulet and save it as a Sponge .schem"


@dataclass(frozen=True)
class Schematic:
    size: Cell
    blocks: Blocks
    """From 0 0 0, without air."""
    data_version: int = 0
    format: str = "Sponge v2"


def read(packed: bytes) -> Schematic:
    """The content decides the format, whatever the file is called."""
    try:
        root = nbtlib.File.parse(_Strict(_unpacked(packed)))
        root = root.get("Schematic", root)
        if "Materials" in root or isinstance(root.get("Blocks"), nbtlib.ByteArray):
            schematic = _mcedit(root)
        elif "Regions" in root:
            schematic = _litematica(root)
        elif "Width" in root:
            schematic = _sponge(root)
        elif "size" in root and "blocks" in root:
            schematic = _structure(root)
        else:
            raise Unbuildable("it is an NBT file, but no Sponge, Litematica, MCEdit or structure file")
    except KeyError as error:
        raise Unbuildable(f"it is damaged: {str(error)[:40]} is missing or unknown") from None
    except (ValueError, TypeError, IndexError, AttributeError, OverflowError, RecursionError) as error:
        raise Unbuildable(f"it is damaged ({str(error)[:80]})") from None
    if not 0 <= schematic.data_version < 2**31:
        raise Unbuildable("it is damaged: its DataVersion is no version of the game")
    # Sponge v1 has no DataVersion. Only before 1.13 did blocks have variants.
    if 0 < schematic.data_version < _FIRST_FLATTENED or any(map(_is_variant, set(schematic.blocks.values()))):
        raise Unbuildable(f"it is a legacy file, with the block names of 1.12 or before; {_RESAVE}")
    if not schematic.blocks:
        raise Unbuildable("it holds nothing but air")
    if schematic.data_version < _FIRST_OF_1_14 and (schematic.data_version or schematic.format == "Sponge v1"):
        blocks = {at: legacy.renamed(state) for at, state in schematic.blocks.items()}
        return replace(schematic, blocks=blocks, data_version=legacy.DATA_VERSION)
    return schematic


def write_sponge(schematic: Schematic, version: int = 2) -> bytes:
    width, height, depth = schematic.size
    palette = {state: index for index, state in enumerate(dict.fromkeys([AIR, *schematic.blocks.values()]))}
    indices = [0] * (width * height * depth)
    for (x, y, z), state in schematic.blocks.items():
        indices[(y * depth + z) * width + x] = palette[state]
    codes = [_varint(index) for index in range(len(palette))]
    data = nbtlib.ByteArray(np.frombuffer(b"".join([codes[index] for index in indices]), np.int8))
    names = nbtlib.Compound({_qualified(state): nbtlib.Int(index) for state, index in palette.items()})
    sizes = {key: nbtlib.Short(side) for key, side in zip(("Width", "Height", "Length"), schematic.size, strict=True)}
    root = {"Version": nbtlib.Int(version), "DataVersion": nbtlib.Int(schematic.data_version), **sizes}
    if version == 2:
        root |= {"PaletteMax": nbtlib.Int(len(palette)), "Palette": names, "BlockData": data}
        file = nbtlib.File(root, root_name="Schematic")
    else:
        root["Blocks"] = nbtlib.Compound({"Palette": names, "Data": data})
        file = nbtlib.File({"Schematic": nbtlib.Compound(root)})
    file.write(written := io.BytesIO())
    return gzip.compress(written.getvalue(), 6, mtime=0)


class _Strict(io.BytesIO):
    """nbtlib reads zeros past the end of a file, for as long as a damaged length tells it to."""

    _reads = 0
    _last = b""

    def read(self, size: int | None = -1, /) -> bytes:
        self._reads += 1
        if self._reads > _MOST_READS:
            raise Unbuildable(f"it has more than {_MOST_READS:,} pieces of data, which is the limit")
        if len(data := super().read(size)) != size:
            raise Unbuildable("it is damaged: it ends too soon")
        # The type of a list and then its length. Entries of type 0 take no reading, so nothing else would end it.
        if self._last == b"\0" and size == 4 and int.from_bytes(data, signed=True) > 0:
            raise Unbuildable("it is damaged: a list has entries of no type")
        self._last = data
        return data


def _unpacked(packed: bytes) -> bytes:
    data = packed
    if packed.startswith(_GZIP):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(MOST_UNPACKED_BYTES + 1)
        except EOFError:
            raise Unbuildable("it is damaged: it ends too soon, as after a broken download") from None
        except (OSError, zlib.error) as error:
            raise Unbuildable(f"it is damaged: it does not unpack ({error})") from None
    if len(data) > MOST_UNPACKED_BYTES:
        raise Unbuildable(f"it unpacks to more than {MOST_UNPACKED_BYTES >> 20} MiB, which is the limit")
    if not data.startswith(_COMPOUND):
        what = "empty" if not data else "a zip archive; unpack it first" if data[:2] == b"PK" else "not an NBT file"
        raise Unbuildable(f"it is {what}")
    return data


def _sponge(root: Any) -> Schematic:
    version = int(root.get("Version", 3 if "Blocks" in root else 2 if "DataVersion" in root else 1))
    if version not in (1, 2, 3):
        raise Unbuildable(f"it is of Sponge version {version}, and I read 1 to 3")
    width, _, depth = size = _size(root)
    holder = root["Blocks"] if version == 3 else root
    palette = {int(index): State.read(str(name)) for name, index in holder["Palette"].items()}
    codes = np.asarray(holder["Data" if version == 3 else "BlockData"]).view(np.uint8)
    _check_count(int(np.count_nonzero(codes < 128)), size)
    ends = np.flatnonzero(codes < 128)
    indices, lengths = codes[ends].astype(np.int32), np.diff(ends, prepend=-1)
    for back in range(1, min(4, int(lengths.max(initial=1)))):
        longer = lengths > back
        indices[longer] = indices[longer] << 7 | codes[ends[longer] - back] & 127
    blocks = dict(_laid_out(indices, palette, width, depth))
    return Schematic(size, blocks, int(root.get("DataVersion", 0)), f"Sponge v{version}")


def _mcedit(root: Any) -> Schematic:
    if (materials := str(root.get("Materials", "Alpha"))) != "Alpha":
        raise Unbuildable(f"its blocks are numbered as in {materials[:20]!r}, and not as in Java Edition")
    width, _, depth = size = _size(root)
    numbers, data = (_bytes(root, key).astype(np.uint16) for key in ("Blocks", "Data"))
    _check_count(len(numbers), size)
    _check_count(len(data), size)
    if "AddBlocks" in root:
        # Four more bits of each number, two to a byte. WorldEdit puts the first one low, and MCEdit high.
        added = _bytes(root, "AddBlocks")[: len(numbers) // 2 + 1]
        halves = (added & 15, added >> 4) if "WEOriginX" in root else (added >> 4, added & 15)
        high = np.column_stack(halves).ravel()[: len(numbers)].astype(np.uint16)
        numbers[: len(high)] |= high << 8
    indices = numbers << 4 | data & 15
    palette = {index: legacy.state_of(index >> 4, index & 15) for index in np.unique(indices).tolist()}
    blocks = dict(_laid_out(indices, palette, width, depth))
    legacy.complete(blocks, root.get("TileEntities", ()))
    return Schematic(size, blocks, legacy.DATA_VERSION, "MCEdit")


def _size(root: Any) -> Cell:
    width, height, depth = (int(root[key]) & 0xFFFF for key in ("Width", "Height", "Length"))
    check_size(width, height, depth)
    return width, height, depth


def _check_count(count: int, size: Cell) -> None:
    if count != math.prod(size):
        raise Unbuildable(f"it is damaged: it has {count:,} blocks for a size of {'x'.join(map(str, size))}")


def _bytes(root: Any, key: str) -> Any:
    if not isinstance(root[key], nbtlib.ByteArray):
        raise Unbuildable(f"it is damaged: {key} is no array of bytes")
    return np.asarray(root[key]).view(np.uint8)


def _litematica(root: Any) -> Schematic:
    regions = []
    for region in root["Regions"].values():
        start, size = ([int(region[key][axis]) for axis in "xyz"] for key in ("Position", "Size"))
        # A size is negative where the selection was dragged backwards; the blocks still begin at the low corner.
        x, y, z = (at + min(0, side + 1) for at, side in zip(start, size, strict=True))
        regions.append(((x, y, z), (abs(size[0]), abs(size[1]), abs(size[2])), region))
    whole = bounds(cell for low, sides, _ in regions for cell in (low, moved(low, sides)))
    check_size(*(outer := moved(whole.high, whole.low, -1)))
    check_size(1, 1, len(regions))
    blocks: Blocks = {}
    for low, (width, height, depth), region in regions:
        palette = dict(enumerate(map(_from_compound, region["BlockStatePalette"])))
        indices = _unpack_bits(region["BlockStates"], max(2, (len(palette) - 1).bit_length()), width * height * depth)
        blocks |= shifted(dict(_laid_out(indices, palette, width, depth)), moved(low, whole.low, -1))
        check_blocks(len(blocks))
    return Schematic(outer, blocks, int(root.get("MinecraftDataVersion", 0)), "Litematica")


def _unpack_bits(longs: Any, bits: int, count: int) -> Any:
    """Unlike the game's own, Litematica's entries run on from one long into the next."""
    if len(longs) * 64 < count * bits:
        raise Unbuildable("it is damaged: a region has fewer blocks than its size needs")
    stream = np.unpackbits(np.asarray(longs).astype("<i8").view(np.uint8), count=count * bits, bitorder="little")
    indices = np.zeros(count, np.int32)
    for bit in range(bits):
        indices |= stream[bit::bits].astype(np.int32) << bit
    return indices


def _structure(root: Any) -> Schematic:
    width, height, depth = map(int, root["size"])
    check_size(width, height, depth)
    palette = dict(enumerate(map(_from_compound, root["palette"] if "palette" in root else root["palettes"][0])))
    blocks = {}
    for block in root["blocks"]:
        x, y, z = map(int, block["pos"])
        if not (0 <= x < width and 0 <= y < height and 0 <= z < depth):
            raise Unbuildable(f"it is damaged: a block at {x} {y} {z} lies outside its size")
        if not _is_nothing(state := palette[int(block["state"])]):
            blocks[x, y, z] = state
    return Schematic((width, height, depth), blocks, int(root.get("DataVersion", 0)), "structure")


def _laid_out(indices: Any, palette: dict[int, State], width: int, depth: int) -> Iterator[tuple[Cell, State]]:
    """x runs fastest, and then z."""
    filled = np.flatnonzero(~np.isin(indices, [index for index, state in palette.items() if _is_nothing(state)]))
    check_blocks(len(filled))
    for place, index in zip(filled.tolist(), indices[filled].tolist(), strict=True):
        if index not in palette:
            raise Unbuildable(f"it is damaged: block number {index} is not in its palette")
        yield (place % width, place // (width * depth), place // width % depth), palette[index]


def _from_compound(entry: Any) -> State:
    properties = {str(key): str(value) for key, value in entry.get("Properties", {}).items()}
    return State.read(str(State.of(str(entry["Name"]), properties)))


def _qualified(state: State) -> str:
    return str(state) if ":" in state.name else f"minecraft:{state}"


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _is_variant(state: State) -> bool:
    return ":" not in state.name and bool(state.get("variant"))


def _is_nothing(state: State) -> bool:
    return bool(traits.AIR.fullmatch(state.name)) or state.name == "structure_void"
