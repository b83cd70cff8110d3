from statistics import median

import pytest

from tests.practice.probe import real_world, square, survey

SIDES = [(1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)]
BELOW, ABOVE = (0, -1, 0), (0, 1, 0)


def beside(position, offsets):
    return [tuple(a + b for a, b in zip(position, offset, strict=True)) for offset in offsets]


@pytest.fixture(scope="module")
def far_and_wide():
    return survey({"seed": 1}, chunks=square(-60, 60, step=10))


@pytest.fixture(scope="module")
def riverside_wood():
    return survey({"seed": 1}, chunks=[(x, z) for x in range(-20, -14) for z in range(-22, -17)])


def test_a_seed_gives_the_same_terrain_in_whatever_order_chunks_are_made():
    chunks = square(-2, 1)
    first = survey({"seed": 7}, chunks=chunks)
    again = survey({"seed": 7}, chunks=chunks[::-1])
    other = survey({"seed": 8}, chunks=chunks)
    assert (first.chunks, first.spawn) == (again.chunks, again.spawn)
    assert all(first.chunks[chunk] != other.chunks[chunk] for chunk in chunks)


@pytest.mark.parametrize("seed", [0, 1, 2, -5, 2**40])
def test_spawn_is_on_dry_ground_under_open_sky(seed):
    land = survey({"seed": seed}, aroundSpawn=True)
    x, y, z = land.spawn
    assert land.name(x, y - 1, z) in {"grass_block", "dirt", "sand", "stone", "gravel"}
    assert not {land.name(x, y, z), land.name(x, y + 1, z)} & {"water", "lava", "sweet_berry_bush", "cactus"}
    assert {land.name(x, above, z) for above in range(y + 2, 320)} == {"air"}


def test_flat_terrain_has_grass_at_63_and_spawns_at_the_origin():
    land = survey({"flat": True}, aroundSpawn=True)
    assert land.spawn == (0, 64, 0)
    assert [land.name(5, y, 5) for y in (-64, 0, 62, 63, 64)] == ["bedrock", "stone", "dirt", "grass_block", "air"]


def test_the_land_has_what_a_survival_game_needs(far_and_wide):
    needed = {"oak_log", "birch_log", "spruce_log", "water", "lava", "sand", "gravel", "clay", "sugar_cane"}
    needed |= {"short_grass", "poppy", "dandelion", "snow", "deepslate", "bedrock"}
    assert needed - set(far_and_wide.census()) == set()


@pytest.mark.parametrize(
    ("ore", "lowest", "highest", "commonest"),
    [
        ("diamond_ore", -64, 16, range(-60, -35)),
        ("redstone_ore", -64, 15, range(-60, -35)),
        ("gold_ore", -64, 32, range(-28, -8)),
        ("lapis_ore", -64, 64, range(-12, 12)),
        ("iron_ore", -64, 319, range(5, 25)),
        ("copper_ore", -16, 112, range(30, 55)),
        ("coal_ore", 0, 319, range(40, 80)),
    ],
)
def test_ores_lie_at_the_games_depths(far_and_wide, ore, lowest, highest, commonest):
    heights = [y for _, y, _ in far_and_wide.positions(ore)]
    vein_radius = 2
    assert lowest - vein_radius <= min(heights) <= max(heights) <= highest + vein_radius
    assert int(median(heights)) in commonest


def test_ores_are_about_as_common_as_in_a_real_world(far_and_wide, subtests):
    real = survey({"source": real_world("snow")}, chunks=[(x, z) for x in range(40, 56) for z in range(33, 37)])
    ours, theirs = far_and_wide.census(), real.census()
    for metal in ("coal", "iron", "copper", "gold", "redstone", "lapis", "diamond"):
        with subtests.test(metal):
            names = (f"{metal}_ore", f"deepslate_{metal}_ore")
            ours_a_chunk = sum(ours[name] for name in names) / len(far_and_wide.chunks)
            theirs_a_chunk = sum(theirs[name] for name in names) / len(real.chunks)
            assert ours_a_chunk == pytest.approx(theirs_a_chunk, rel=0.3), metal


def test_every_leaf_knows_its_true_distance_from_a_log_across_chunk_borders(riverside_wood):
    def distance(block):
        return 0 if block["name"].endswith("_log") else int(block.get("distance", 7))

    on_borders = 0
    for position in riverside_wood.positions("_leaves"):
        around = [riverside_wood.block(*there) for there in beside(position, [*SIDES, BELOW, ABOVE])]
        if None in around:
            continue
        leaf = riverside_wood.block(*position)
        assert not leaf["persistent"]
        assert distance(leaf) == min(map(distance, around)) + 1 < 7, position
        on_borders += position[0] % 16 == 0
    assert on_borders > 50


@pytest.mark.parametrize("fluid", ["water", "lava"])
def test_no_fluid_hangs_beside_or_above_air(riverside_wood, fluid):
    sources = riverside_wood.positions(fluid)
    assert len(sources) > 100
    for position in sources:
        assert "air" not in [riverside_wood.name(*there) for there in beside(position, [*SIDES, BELOW])], position


def test_there_are_caves_and_a_whole_floor_of_bedrock(riverside_wood):
    assert sum(y < 40 for _, y, _ in riverside_wood.positions("air")) > 300 * len(riverside_wood.chunks)
    assert sum(y == -64 for _, y, _ in riverside_wood.positions("bedrock")) == 256 * len(riverside_wood.chunks)


def test_the_sky_lights_the_surface_and_a_torch_lights_a_cave():
    cave = [{"at": (4, 30, 4), "name": "torch"}, {"at": (5, 30, 4), "name": "air"}]
    roof = [{"at": (8, 66, 8), "name": "stone"}]
    land = survey({"flat": True}, edits=cave + roof, lights=[(1, 64, 1), (1, 300, 1), (8, 64, 8), (5, 30, 4)])
    assert [(light["sky"], light["block"]) for light in land.lights] == [(15, 0), (15, 0), (14, 0), (0, 13)]
