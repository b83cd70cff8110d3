"""Schematic files. Those made here follow each format's own description, and share no code with the reader."""

import gzip
import io
import random

import nbtlib
import pytest
from nbtlib import ByteArray, Compound, Int, List, LongArray, Short, String

from crofter.building.formats import Schematic, read, write_sponge
from crofter.building.limits import MOST_UNPACKED_BYTES, Unbuildable
from crofter.building.states import State
from tests.home import CHECKOUT

SHARED = CHECKOUT.parent / "shared/schematics"
NAMES = ["air", "stone", "oak_stairs[facing=east,half=top]", "dirt", "sand"]
SIZE = (3, 2, 5)
CELLS = [(x, y, z) for y in range(2) for z in range(5) for x in range(3)]
INDICES = [(x + 2 * z + y) % 5 for x, y, z in CELLS]
BLOCKS = {cell: State.read(NAMES[index]) for cell, index in zip(CELLS, INDICES, strict=True) if index}


def packed(root):
    nbtlib.File(root).write(written := io.BytesIO())
    return gzip.compress(written.getvalue())


def palette():
    def entry(state):
        properties = Compound({key: String(value) for key, value in state.properties})
        return Compound(Name=String(f"minecraft:{state.name}"), Properties=properties)

    return List[Compound]([entry(State.read(name)) for name in NAMES])


def sponge(version, size=SIZE, indices=INDICES):
    sides = dict(zip(("Width", "Height", "Length"), map(Short, size), strict=True))
    names = Compound({f"minecraft:{name}": Int(index) for index, name in enumerate(NAMES)})
    if version == 2:
        return packed({"Version": Int(2), **sides, "Palette": names, "BlockData": ByteArray(indices)})
    blocks = Compound(Palette=names, Data=ByteArray(indices))
    return packed({"Schematic": Compound(Version=Int(version), Blocks=blocks, **sides)})


def litematica():
    """Three bits an entry, so that the twenty-second lies across two longs; selected from the far corner."""
    bits = sum(index << 3 * place for place, index in enumerate(INDICES))
    longs = [int.from_bytes(bits.to_bytes(16, "little")[at : at + 8], "little", signed=True) for at in (0, 8)]
    position, size = (Compound(zip("xyz", map(Int, axes), strict=True)) for axes in ((7, 0, 4), (-3, 2, -5)))
    region = Compound(Position=position, Size=size, BlockStatePalette=palette(), BlockStates=LongArray(longs))
    return packed({"Version": Int(6), "MinecraftDataVersion": Int(3700), "Regions": Compound(main=region)})


def structure(data_version=3700):
    blocks = [Compound(pos=List[Int](cell), state=Int(index)) for cell, index in zip(CELLS, INDICES, strict=True)]
    root = {"size": List[Int](SIZE), "palette": palette(), "blocks": List[Compound](blocks)}
    return packed({**root, "DataVersion": Int(data_version)})


FILES = {"Sponge v2": sponge(2), "Sponge v3": sponge(3), "Litematica": litematica(), "structure": structure()}


@pytest.mark.parametrize("kind", FILES)
def test_each_format_gives_the_same_blocks(kind):
    found = read(FILES[kind])
    assert (found.format, found.size, found.blocks) == (kind, SIZE, BLOCKS)


@pytest.mark.parametrize("version", [2, 3])
def test_export_and_import_round_trip_with_a_palette_beyond_one_byte(version):
    blocks = {(x, 1, z): State.of("note_block", {"note": x, "row": z}) for x in range(20) for z in range(15)}
    original = Schematic((21, 2, 15), blocks, 4189, f"Sponge v{version}")
    assert read(write_sponge(original, version)) == original


@pytest.mark.skipif(not SHARED.exists(), reason="there are no real schematics in ../shared")
def test_real_files():
    house = read((SHARED / "smallhouse1.schem").read_bytes())
    assert (house.size, len(house.blocks)) == ((21, 28, 20), 3201)
    assert read(write_sponge(house)) == house
    with pytest.raises(Unbuildable, match="legacy MCEdit"):
        read((SHARED / "viking-house1.schematic").read_bytes())


REFUSED = {
    "it is empty": lambda: b"",
    "not an NBT file": lambda: b"<html>",
    "zip archive": lambda: b"PK\x03\x04",
    "broken download": lambda: sponge(2)[:60],
    "legacy MCEdit": lambda: packed({"Materials": String("Alpha"), "Blocks": ByteArray([1])}),
    "legacy file": lambda: structure(1343),
    "no Sponge, Litematica or structure": lambda: packed({"Data": Compound()}),
    "Sponge version 4": lambda: sponge(4),
    "29 blocks for a size of 3x2x5": lambda: sponge(2, indices=INDICES[1:]),
    "number 9 is not in its palette": lambda: sponge(2, indices=[9] * 30),
    "nothing but air": lambda: sponge(2, indices=[0] * 30),
    "measures 30000x30000x30000": lambda: sponge(2, size=(30000,) * 3),
    "a plan may have 500,000": lambda: sponge(2, size=(100, 51, 100), indices=[1] * 510_000),
    "more than 64 MiB": lambda: gzip.compress(b"\x0a" + bytes(MOST_UNPACKED_BYTES), 1),
    "ends too soon": lambda: b"\x0a\x00\x00\x09\x00\x01a\x03\x7f\xff\xff\xff",
    "damaged": lambda: b"\x0a\x00\x00\x09\x00\x01a\x00\x7f\xff\xff\xff",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(cause):
    with pytest.raises(Unbuildable, match=cause):
        read(REFUSED[cause]())


def test_any_damage_gives_blocks_or_a_refusal():
    dice, refused = random.Random(10), 0
    for _ in range(1200):
        data = bytearray(gzip.decompress(dice.choice([*FILES.values()])))
        data[dice.randrange(len(data))] = dice.choice((0, 1, 9, 127, 255, dice.randrange(256)))
        try:
            assert read(bytes(data)).blocks
        except Unbuildable:
            refused += 1
    assert refused > 600


async def test_the_library_is_kept_by_commands_with_no_bot_running(home, tmp_path):
    (file := tmp_path / "My Hut.litematic").write_bytes(litematica())
    assert (await home.cli("schematics", "import", file, "--json")).json["name"] == "my-hut"
    assert "my-hut already" in (await home.cli("schematics", "import", file)).err
    assert not (await home.cli("schematics", "export", "my-hut", out := tmp_path / "out.schem", "--sponge", 3)).status
    assert read(out.read_bytes()).blocks == BLOCKS
    home.write("schematics/torn.schem", "torn")
    listed = (await home.cli("schematics", "--json")).json
    assert [each.get("blocks") or each["problem"] for each in listed] == [
        len(BLOCKS),
        "cannot read torn.schem: it is not an NBT file",
    ]
