"""Schematic files. Those made here follow each format's own description, and share no code with the reader."""

import gzip
import io
import random

import nbtlib
import pytest
from nbtlib import ByteArray, Compound, Int, List, LongArray, Short, String

from crofter.blueprints.formats import Schematic, read, write_sponge
from crofter.blueprints.limits import MOST_UNPACKED_BYTES, Unbuildable
from crofter.blueprints.states import State
from crofter.game.names import blocks_at, in_version
from tests.support.home import CHECKOUT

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


def sponge(version, size=SIZE, indices=INDICES, written=NAMES):
    sides = dict(zip(("Width", "Height", "Length"), map(Short, size), strict=True))
    names = Compound({f"minecraft:{name}": Int(index) for index, name in enumerate(written)})
    if version in (None, 1):
        tagged = {"Version": Int(1)} if version else {}
        return packed({**tagged, **sides, "Palette": names, "BlockData": ByteArray(indices)})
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


def mcedit(numbered, size=None, **more):
    """Of (number, data) pairs; by default one on top of another."""
    sides = dict(zip(("Width", "Height", "Length"), map(Short, size or (1, len(numbered), 1)), strict=True))
    numbers, data = ([(each + 128) % 256 - 128 for each in column] for column in zip(*numbered, strict=True))
    return packed(
        {"Materials": String("Alpha"), **sides, "Blocks": ByteArray(numbers), "Data": ByteArray(data), **more}
    )


def entities(**tags):
    return List[Compound]([Compound(x=Int(0), y=Int(0), z=Int(0), **{key: Int(tags[key]) for key in tags})])


def column(file):
    return [str(state) for _, state in sorted(read(file).blocks.items())]


FILES = {
    "Sponge v1": sponge(1),
    "Sponge v2": sponge(2),
    "Sponge v3": sponge(3),
    "Litematica": litematica(),
    "structure": structure(),
    "MCEdit": mcedit([((0, 0), (1, 0), (53, 4), (3, 0), (12, 0))[index] for index in INDICES], SIZE),
}


@pytest.mark.parametrize("kind", FILES)
def test_each_format_gives_the_same_blocks(kind):
    found = read(FILES[kind])
    assert (found.format, found.size, found.blocks) == (kind, SIZE, BLOCKS)


def test_a_sponge_file_with_no_version_is_of_the_first_and_has_the_names_of_1_13():
    found = read(sponge(None))
    assert (found.format, found.blocks) == ("Sponge v1", BLOCKS)
    old = ["stone_slab", "wall_sign"]
    assert column(sponge(None, (1, 2, 1), [0, 1], old)) == ["smooth_stone_slab", "oak_wall_sign"]
    assert column(sponge(2, (1, 1, 1), [0], old)) == ["stone_slab"]


DOOR = "spruce_door[facing=north,half={},hinge=left,open=true,powered=false]"
BED = "_bed[facing=west,occupied=false,part={}]"
NUMBERED = {
    "stairs have no corner": (
        [(53, 2), (109, 7)],
        {},
        ["oak_stairs[facing=south,half=bottom]", "stone_brick_stairs[facing=north,half=top]"],
    ),
    "a door's halves share what each stores": ([(193, 7), (193, 8)], {}, [DOOR.format("lower"), DOOR.format("upper")]),
    "a plant's top is of its kind": ([(175, 4), (175, 10)], {}, ["rose_bush[half=lower]", "rose_bush[half=upper]"]),
    "beds were red": ([(26, 1), (26, 9)], {}, ["red" + BED.format("foot"), "red" + BED.format("head")]),
    "a bed's colour": ([(26, 1)], {"color": 11}, ["blue" + BED.format("foot")]),
    "a banner's colour": ([(177, 3)], {"Base": 1}, ["red_wall_banner[facing=south]"]),
    "a head's kind": ([(144, 1)], {"SkullType": 4, "Rot": 6}, ["creeper_head[rotation=6]"]),
    "slabs": ([(44, 8), (125, 2)], {}, ["smooth_stone_slab[type=top]", "birch_slab[type=double]"]),
    "logs": ([(17, 9), (162, 4)], {}, ["spruce_log[axis=z]", "acacia_log[axis=x]"]),
    "joints are left to the game": (
        [(85, 0), (160, 14), (54, 5)],
        {},
        ["oak_fence", "red_stained_glass_pane", "chest[facing=east]"],
    ),
    "data that means nothing": ([(50, 0), (4, 9), (0, 3)], {}, ["torch", "cobblestone"]),
    "a number that the game never had": ([(253, 1)], {}, ["legacy:253"]),
}


@pytest.mark.parametrize("case", NUMBERED)
def test_numbered_blocks_get_their_states(case):
    numbered, tags, states = NUMBERED[case]
    assert column(mcedit(numbered, TileEntities=entities(**tags))) == states


def test_the_high_bits_of_a_number_are_read_in_the_order_of_the_program_that_wrote_them():
    stones, added = [(1, 0)] * 3, ByteArray([0x20])
    assert column(mcedit(stones, AddBlocks=added)) == ["legacy:513", "stone", "stone"]
    assert column(mcedit(stones, AddBlocks=added, WEOriginX=Int(0))) == ["stone", "legacy:513", "stone"]


def test_any_numbers_give_blocks_of_todays_game_or_are_marked_and_survive_the_library():
    dice, known = random.Random(32), blocks_at()
    numbered = [(number, data) for number in range(256) for data in range(16)]
    for _ in range(5):
        dice.shuffle(numbered)
        found = read(mcedit(numbered, (16, 16, 16)))
        assert len(found.blocks) == 254 * 16, "all but air and structure voids"
        strange = {state.name for state in found.blocks.values() if in_version(state.name, known) not in known}
        assert strange == {"legacy:253", "legacy:254"}
        assert read(write_sponge(found)).blocks == found.blocks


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
    viking = read((SHARED / "viking-house1.schematic").read_bytes())
    assert (viking.size, len(viking.blocks)) == ((23, 35, 23), 2492)
    doors = [state for state in viking.blocks.values() if state.name == "oak_door"]
    assert [(door.get("facing"), door.get("hinge")) for door in doors] == [("south", "right")] * 2


REFUSED = {
    "it is empty": lambda: b"",
    "not an NBT file": lambda: b"<html>",
    "zip archive": lambda: b"PK\x03\x04",
    "broken download": lambda: sponge(2)[:60],
    "numbered as in 'Pocket'": lambda: mcedit([(1, 0)], Materials=String("Pocket")),
    "1 blocks for a size of 2x1x1": lambda: mcedit([(1, 0)], (2, 1, 1)),
    "Data is no array of bytes": lambda: mcedit([(1, 0)], Data=Int(1)),
    "measures 600x1x1": lambda: mcedit([(1, 0)] * 600, (600, 1, 1)),
    "names of 1.12": lambda: sponge(1, (1, 1, 1), [0], ["stone[variant=granite]"]),
    "legacy file": lambda: structure(1343),
    "no Sponge, Litematica, MCEdit or structure": lambda: packed({"Data": Compound()}),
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
    files = [
        *FILES.values(),
        mcedit([(26, 1), (64, 0), (64, 8)], AddBlocks=ByteArray([0]), TileEntities=entities(color=3)),
    ]
    for _ in range(1200):
        data = bytearray(gzip.decompress(dice.choice(files)))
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
    (file := tmp_path / "old.schematic").write_bytes(mcedit([(1, 0), (253, 0), (253, 1)]))
    said = " ".join((await home.cli("schematics", "import", file)).out.split())
    assert "The game does not have 2 of them (2 legacy:253)" in said
    home.write("schematics/torn.schem", "torn")
    listed = (await home.cli("schematics", "--json")).json
    assert [each.get("blocks") or each["problem"] for each in listed] == [
        len(BLOCKS),
        3,
        "cannot read torn.schem: it is not an NBT file",
    ]
