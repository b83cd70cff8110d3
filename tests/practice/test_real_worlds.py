import pytest

from tests.practice.probe import Refused, real_world, square, survey
from tests.practice.regions import DATA_VERSION_1_17, DATA_VERSION_1_19, SECTOR, chunk, write_world
from tests.support.cases import cases


def test_a_forest_from_1_19_keeps_its_blocks_and_its_renamed_grass():
    land = survey({"source": real_world("forest")}, chunks=square(5, 8))
    census = land.census()
    assert land.name(96, 66, 96) == "grass_block"
    assert census["short_grass"] > 0
    assert census["birch_log"] > 0
    assert {land.block(*leaf)["persistent"] for leaf in land.positions("_leaves")} == {False}


@pytest.mark.parametrize(
    ("name", "xs", "zs"), [("forest", range(192), range(192)), ("snow", range(512, 1024), range(512, 624))]
)
def test_without_a_level_file_spawn_is_on_the_ground_among_the_finished_chunks(name, xs, zs):
    land = survey({"source": real_world(name)}, aroundSpawn=True)
    x, y, z = land.spawn
    assert x in xs
    assert z in zs
    assert (land.name(x, y - 1, z), land.name(x, y + 1, z)) == ("grass_block", "air")


def test_blocks_are_mapped_by_name_and_properties(tmp_path):
    stairs = {"Name": "minecraft:oak_stairs", "Properties": {"facing": "west", "half": "top", "novel": "true"}}
    chain = {"Name": "minecraft:iron_chain", "Properties": {"axis": "z"}}
    write_world(tmp_path, {(0, 0): chunk(stairs, chain, {"Name": "minecraft:grass"}, {"Name": "somemod:machine"})})
    land = survey({"source": tmp_path}, chunks=[(0, 0)])
    assert [land.block(x, 16, 0) for x in range(4)] == [
        {"name": "oak_stairs", "facing": "west", "half": "top", "shape": "straight", "waterlogged": False},
        {"name": "chain", "axis": "z", "waterlogged": False},
        {"name": "short_grass"},
        {"name": "stone_bricks"},
    ]


def test_the_blocks_of_26_2_keep_their_shape_and_rock_stays_rock(tmp_path):
    nearest = {
        "sulfur": "tuff",
        "cinnabar": "tuff",
        "sulfur_spike": "pointed_dripstone",
        "cinnabar_slab": "stone_brick_slab",
        "polished_sulfur_stairs": "stone_brick_stairs",
        "sulfur_brick_wall": "stone_brick_wall",
        "sulfur_bricks": "stone_bricks",
    }
    write_world(tmp_path, {(0, 0): chunk(*({"Name": f"minecraft:{name}"} for name in nearest))})
    land = survey({"source": tmp_path}, chunks=[(0, 0)])
    assert [land.name(x, 16, 0) for x in range(len(nearest))] == list(nearest.values())


def test_unfinished_and_missing_chunks_are_generated(tmp_path):
    write_world(tmp_path, {(0, 0): chunk(), (1, 0): chunk(status="minecraft:carvers")})
    gaps = [(1, 0), (2, 0), (-1, 0)]
    assert survey({"source": tmp_path, "seed": 3}, chunks=gaps).chunks == survey({"seed": 3}, chunks=gaps).chunks


def test_the_level_file_gives_the_spawn(tmp_path):
    level = {"DataVersion": DATA_VERSION_1_19, "SpawnX": 85, "SpawnY": 70, "SpawnZ": 3}
    write_world(tmp_path, {(x, 0): chunk() for x in range(6)}, level)
    assert survey({"source": tmp_path}).spawn == (85, 16, 3)


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda content: content[:100], "header is cut short"),
        (lambda content: content[: 3 * SECTOR], "lists a chunk that is not in the file"),
        (lambda content: content[: 3 * SECTOR + 20] + bytes(SECTOR - 20), "chunk 1,0 cannot be unpacked"),
    ],
)
def test_a_damaged_region_file_is_named_with_its_fault(tmp_path, damage, fault):
    region = write_world(tmp_path, {(0, 0): chunk(), (1, 0): chunk()})
    region.write_bytes(damage(region.read_bytes()))
    with pytest.raises(Refused, match=rf"r\.0\.0\.mca is damaged .*{fault}.*backup"):
        survey({"source": tmp_path})


@cases("level", {"by its chunks": None, "by its level file": {"DataVersion": DATA_VERSION_1_17}})
def test_a_world_from_before_1_18_is_refused(tmp_path, level):
    write_world(tmp_path, {(0, 0): {"DataVersion": DATA_VERSION_1_17, "Level": {"Status": "full"}}}, level)
    with pytest.raises(Refused, match=r"before Minecraft 1\.18.*Optimize World"):
        survey({"source": tmp_path})


def test_a_damaged_level_file_is_named(tmp_path):
    write_world(tmp_path, {(0, 0): chunk()})
    (tmp_path / "level.dat").write_text("not NBT")
    with pytest.raises(Refused, match=r"level\.dat is damaged"):
        survey({"source": tmp_path})


def test_lz4_regions_are_refused_with_the_setting_to_change(tmp_path):
    write_world(tmp_path, {(0, 0): chunk()}, compression=4)
    with pytest.raises(Refused, match="region-file-compression=deflate"):
        survey({"source": tmp_path})


def test_a_world_with_no_finished_chunk_is_refused(tmp_path):
    write_world(tmp_path, {(0, 0): chunk(status="minecraft:biomes")})
    with pytest.raises(Refused, match="no finished chunk"):
        survey({"source": tmp_path})


def test_what_is_not_a_java_world_is_refused(tmp_path):
    with pytest.raises(Refused, match="is not a folder"):
        survey({"source": tmp_path / "missing"})
    with pytest.raises(Refused, match="is not a Minecraft world"):
        survey({"source": tmp_path})
    (tmp_path / "db").mkdir()
    with pytest.raises(Refused, match="Bedrock Edition"):
        survey({"source": tmp_path})
