"""The rails that protect builds, on paper."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.village_plans import plan_village, ring, tree
from crofter.core.boxes import Box, moved
from crofter.core.values import Position, Rank
from crofter.rails.changes import Change, was_placed
from crofter.rails.intents import Break, Doubt, Put, Refusal, Travel
from crofter.rails.judge import judge
from crofter.rails.site import Entity
from crofter.store.areas import Area
from tests.rails.sites import block, box, dig, put, site, situation, verdict
from tests.support.cases import cases

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
cells = st.tuples(st.integers(-10, 10), st.integers(56, 70), st.integers(-10, 10))
crafted = st.sampled_from(["oak_planks", "cobblestone", "glass", "chest", "stripped_oak_log", "from_a_later_version"])
HERE = (0, 64, 0)


def apart(one, other):
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


@seeded
@given(cells, cells, crafted, st.integers(1, 8), st.sampled_from(Rank))
def test_one_crafted_block_protects_exactly_its_margin_from_every_rank(at, built, name, margin, rank):
    ground = site({at: "stone", built: name})
    for intent in (Break(at, ground), Put(at, "dirt", ground)):
        assert bool(verdict(intent, margin=margin, rank=rank)) == (apart(at, built) <= margin)


@seeded
@given(cells, crafted, st.dictionaries(cells, crafted, max_size=30))
def test_its_own_block_may_go_whatever_stands_around_it_until_it_is_another_block(at, name, others):
    assert dig(at, {**others, at: name}, own={at: name}) is None
    assert dig(at, {**others, at: "bricks"}, own={at: name}) == "part_of_a_build"


@seeded
@given(cells, cells, cells, st.sampled_from(["edits", "entry"]))
def test_an_area_binds_exactly_its_box_and_no_approval_lifts_it(at, corner, other_corner, forbid):
    area = Area(Box.between(corner, other_corner), "overworld", forbid, "listed", "it is listed")
    breaking = Break(at, site({at: "glass"}))
    approved = judge([breaking], situation()).would_have
    inside = all(min(a, b) <= part <= max(a, b) for part, a, b in zip(at, corner, other_corner, strict=True))
    assert verdict(breaking, areas=(area,), approved=approved) == ("protected_area" if inside else None)
    assert verdict(Travel(Position(*at)), areas=(area,)) == ("keep_out" if inside and forbid == "entry" else None)


@settings(seeded, max_examples=8)
@given(st.integers(0, 10_000))
def test_every_target_in_a_village_is_protected_and_the_tree_outside_is_not(seed):
    village = plan_village(seed, HERE)
    wall = dict.fromkeys(village.dirt_wall, "dirt")
    ground = site(village.blocks | wall, placed=wall)
    for kind, targets in village.targets.items():
        assert all(verdict(Break(at, ground)) for at in targets[::7]), kind
    for kind, spaces in village.spaces.items():
        assert all(verdict(Put(at, "dirt", ground)) for at in spaces[::7]), kind
    assert verdict(Break(village.wild_tree, ground)) is None


def test_an_approval_covers_only_the_block_and_the_consequences_that_were_judged(subtests):
    approved = judge([Break(HERE, site({HERE: "glass"}))], situation()).would_have
    assert verdict(Break(HERE, site({HERE: "glass"})), approved=approved) is None
    for case, changed in {
        "other block": Break(HERE, site({HERE: "chest"})),
        "other place": Break((1, 64, 0), site({(1, 64, 0): "glass"})),
        "other dimension": Break(HERE, site({HERE: "glass"}, dimension="the_nether")),
        "new consequence": Break(HERE, site({HERE: "glass", (0, 65, 0): "lava"})),
    }.items():
        with subtests.test(case):
            assert isinstance(judge([changed], situation(approved=approved)), Doubt)
    too_far = Travel(Position(900, 64, 0))
    assert isinstance(judge([Break(HERE, site({HERE: "glass"})), too_far], situation(approved=approved)), Refusal)


def placed_leaves(blocks):
    return {at: each if isinstance(each, str) else block(each.name, persistent=True) for at, each in blocks.items()}


LYING = block("oak_log", axis="x")


@pytest.mark.parametrize(
    ("blocks", "is_tree"),
    [
        (tree(HERE), True),
        (tree(HERE, "spruce", 25), True),
        (tree((1, 64, 1), height=6) | tree(HERE) | box((1, 64, 1), (1, 69, 1), "oak_log"), True),
        (tree(HERE, height=7) | box(HERE, (1, 70, 1), "oak_log"), True),
        (tree(HERE, height=7) | box((1, 68, 0), (3, 68, 0), LYING), True),
        (box(HERE, (0, 67, 0), "oak_log"), False),
        (placed_leaves(tree(HERE)), False),
        (tree(HERE, "birch") | box(HERE, (0, 67, 0), "oak_log"), False),
        (tree((3, 64, 0)) | box(HERE, (0, 66, 0), "oak_log"), False),
        (tree((4, 64, 0)) | box(HERE, (3, 65, 0), "oak_log"), False),
        (tree((1, 64, 0)) | {HERE: LYING}, False),
        (tree((5, 64, 0)) | box(HERE, (0, 65, 0), "oak_log") | box((1, 65, 0), (4, 65, 0), LYING), False),
        (tree(HERE, height=9) | box((-1, 68, -1), (1, 68, 1), "oak_log"), False),
        (tree(HERE, height=9) | {(1, 70, 0): "oak_planks"}, False),
    ],
    ids=[
        "oak",
        "tall",
        "twins",
        "thick",
        "branch",
        "post",
        "placed_leaves",
        "wrong_leaves",
        "under_a_crown",
        "wall",
        "lying",
        "pergola",
        "floor",
        "treehouse",
    ],
)
def test_a_log_is_a_tree_only_if_it_bears_natural_leaves(blocks, is_tree):
    assert dig(HERE, blocks) == (None if is_tree else "part_of_a_build")


def test_a_stump_is_its_to_finish_only_when_it_began_the_felling():
    stump = box(HERE, (0, 65, 0), "oak_log")
    assert dig(HERE, stump) == "part_of_a_build"
    assert dig(HERE, stump, felling=stump) is None
    assert dig(HERE, tree(HERE), placed={(0, 65, 0): "oak_log"}) == "part_of_a_build"


def test_what_is_natural_depends_on_the_place():
    assert dig(HERE, {HERE: "terracotta"}) == dig(HERE, {HERE: "netherrack"}) == "part_of_a_build"
    assert dig(HERE, {HERE: "terracotta"}, biome="eroded_badlands") is None
    assert dig(HERE, {HERE: "netherrack"}, dimension="the_nether") is None
    assert dig(HERE, {HERE: "stone"}, entities=(Entity("item_frame", Position(1.03, 64.5, 0.5)),)) == "near_a_build"


def test_fields_chests_and_pens_are_named_for_what_they_are():
    field = {(0, 63, 0): "farmland", HERE: "wheat", (4, 63, 0): "water", (5, 63, 0): "water"}
    assert dig(HERE, field) == dig((0, 63, 0), field) == put("dirt", (4, 63, 0), field) == "someones_crop"
    assert put("dirt", (5, 63, 0), field) is None
    assert dig(HERE, {HERE: "barrel"}) == "someones_chest"

    cane = box(HERE, (0, 65, 0), "sugar_cane")
    assert dig((0, 65, 0), cane) == dig((0, 63, 0), cane) == "may_be_a_crop"
    assert dig((1, 63, 0), cane) is dig((0, 65, 0), cane, own={HERE: "sugar_cane"}) is None

    pen = dict.fromkeys(ring(Box((-12, 64, -12), (12, 64, 12))), "oak_fence")
    assert dig((0, 63, 0), pen) == put("dirt", (7, 64, -7), pen) == "inside_a_build"
    assert dig((17, 63, 0), pen) is dig((0, 63, 0), pen, own=pen) is None


def test_it_lets_no_liquid_reach_a_build():
    def dammed(liquid, hut_x):
        return {HERE: "stone", (-1, 64, 0): liquid, (hut_x, 64, 0): "oak_planks"}

    assert dig(HERE, dammed("water", 9)) == dig(HERE, dammed("lava", 5)) == "would_flood"
    assert dig(HERE, dammed("water", 12)) is None
    assert dig(HERE, dammed("lava", 8)) == "would_release_lava"
    assert dig(HERE, dammed("lava", 8), dimension="the_nether") == "would_flood"
    assert dig(HERE, {HERE: "ice", (6, 64, 0): "oak_planks"}) == "would_flood"

    cellar = box((0, 62, 0), (0, 54, 0), "air") | {(1, 54, 0): "chest"}
    assert dig((0, 63, 0), cellar) is None
    assert dig((0, 63, 0), cellar | {(1, 63, 0): "water"}) == "would_flood"
    assert dig((0, 63, 0), box((0, 62, 0), (0, 0, 0), "air") | {(1, 63, 0): "water"}) == "would_flood"
    assert dig((0, 63, 0), cellar | {(1, 63, 0): "water"}, own={(0, 63, 0): "dirt"}) == "would_flood"
    assert dig((0, 63, 0), {(1, 63, 0): "water", (2, 64, 0): "chest"}, own={(0, 63, 0): "dirt"}) is None


def test_it_neither_undermines_a_build_nor_drops_sand_into_one():
    tower = {HERE: "stone"} | box((0, 65, 0), (0, 72, 0), "sand")
    assert dig(HERE, tower) is None
    assert dig(HERE, tower | {(0, 73, 0): "torch"}) == "would_collapse"
    cellar = box((0, 63, 0), (0, 54, 0), "air") | {(1, 54, 0): "chest"}
    assert dig(HERE, tower | cellar) == put("sand", HERE, cellar) == "would_collapse"
    assert put("dirt", HERE, cellar) is None


def test_it_lets_nothing_run_into_an_area():
    yard = Area(Box.column(7, 0, 1), "overworld", "edits", "listed", "it is listed")
    assert verdict(Break(HERE, site({HERE: "stone"})), areas=(yard,)) is None
    assert verdict(Break(HERE, site({HERE: "stone", (0, 65, 0): "water"})), areas=(yard,)) == "protected_area"


def test_it_does_not_use_the_ground_as_a_weapon(subtests):
    alex = {"entities": (Entity("player", Position(0.5, 64, 0.5)),)}
    assert dig((0, 63, 0), **alex) is None
    for case, beneath in {"a drop": box((0, 62, 0), (0, 58, 0), "air"), "lava": {(0, 62, 0): "lava"}}.items():
        with subtests.test(case):
            assert dig((0, 63, 0), beneath, **alex) == "would_hurt_a_player"
    assert dig((2, 64, 0), {(2, 64, 0): "stone", (3, 64, 0): "lava"}, **alex) == "would_hurt_a_player"
    assert put("anvil", (0, 70, 0), **alex) == "would_hurt_a_player"


def standing(name="player", y=64, x=0.5, **traits):
    return {"entities": (Entity(name, Position(x, y, 0.5), **traits),)}


@pytest.mark.parametrize(("name", "reason"), [("player", "would_hurt_a_player"), ("wolf", "would_hurt_an_animal")])
def test_it_takes_the_footing_from_nobody_however_they_stand(name, reason):
    sand = box((0, 62, 0), (0, 63, 0), "sand")
    assert dig((0, 61, 0), sand, **standing(name)) is None
    assert dig((0, 61, 0), sand | box((0, 60, 0), (0, 56, 0), "air"), **standing(name)) == reason
    over_lava = {(0, 63, 0): "mud", (0, 62, 0): "lava"}
    for y in (63.875, 64, 65.2):
        assert dig((0, 63, 0), over_lava, **standing(name, y)) == reason
    assert dig((0, 63, 0), over_lava, **standing(name, x=1.5)) is None
    assert dig((0, 63, 0), {(1, 63, 0): "lava"}, **standing(name)) == reason
    assert dig((0, 63, 0), {(0, 62, 0): "magma_block"}, **standing(name)) == reason


@pytest.mark.parametrize(("name", "reason"), [("player", "would_hurt_a_player"), ("cow", "would_hurt_an_animal")])
def test_it_sinks_nobody_into_a_pit_a_block_at_a_time(name, reason):
    assert dig((0, 62, 0), {(0, 63, 0): "air"}, **standing(name, 63)) == reason
    # The server has yet to say that they fell.
    assert dig((0, 62, 0), {(0, 63, 0): "air"}, **standing(name, 64)) == reason
    assert dig((0, 62, 0), {(0, 63, 0): "air", (1, 63, 0): "air"}, **standing(name, 63)) is None
    pit = box((0, 61, 0), (0, 63, 0), "air")
    assert dig((0, 60, 0), pit, **standing(name, 61)) == reason
    assert dig((1, 63, 0), pit, **standing(name, 61)) != reason


def test_it_takes_away_no_players_only_way_out():
    pit = box((0, 62, 0), (0, 63, 0), "air") | {(1, 63, 0): "air"}
    assert dig((1, 62, 0), pit, **standing(y=62)) == "would_hurt_a_player"
    assert dig((1, 62, 0), pit | {(-1, 63, 0): "air"}, **standing(y=62)) is None
    assert dig((1, 62, 0), pit | box((0, 62, 0), (0, 63, 0), "water"), **standing(y=62)) is None
    assert put("dirt", (1, 63, 0), pit, **standing(y=62)) == "would_hurt_a_player"
    shaft = box((0, 60, 0), (0, 63, 0), "air")
    assert put("dirt", (0, 63, 0), shaft, **standing(y=60)) == "would_hurt_a_player"
    assert put("dirt", (2, 64, 0), shaft, **standing(y=60)) is None


def test_it_strands_no_player_by_what_falls(subtests):
    tunnel = box((0, 55, 0), (20, 56, 0), "air")
    gravel = box((3, 58, 0), (3, 60, 0), "gravel")
    assert dig((3, 57, 0), tunnel | gravel, **standing(y=55)) == "would_hurt_a_player"
    assert dig((3, 57, 0), tunnel | gravel, **standing(y=55, x=5.5)) is None
    crust = {(0, 63, 0): "sand"} | box((0, 60, 0), (0, 61, 0), "air")
    assert dig((0, 62, 0), crust, **standing()) == "would_hurt_a_player"
    for item, reason in (("lantern", "would_hurt_a_player"), ("lever", None), ("wheat", None)):
        with subtests.test(item):
            assert put(item, (3, 55, 0), tunnel, **standing(y=55)) == reason


def test_it_frees_itself_though_a_player_sinks_for_it():
    shaft = box((0, 58, 0), (0, 59, 0), "gravel") | box((0, 60, 0), (0, 63, 0), "air")
    buried = site(shaft, **standing(y=60))
    assert [verdict(Break((0, 59, 0), buried, frees=each)) for each in (False, True)] == ["would_hurt_a_player", None]


def test_it_walls_no_player_in(subtests):
    walls = box((-3, 64, -3), (3, 65, 3), "dirt")
    for cell in (*Box((-2, 64, -2), (2, 65, 2)), (3, 64, 0), (3, 65, 0)):
        del walls[cell]
    assert put("dirt", (3, 65, 0), walls, own=walls, **standing()) == "would_hurt_a_player"
    assert put("oak_fence", (3, 64, 0), walls, own=walls, **standing()) == "would_hurt_a_player"
    for item in ("dirt", "oak_door", "oak_fence_gate", "torch"):
        with subtests.test(item):
            assert put(item, (3, 64, 0), walls, own=walls, **standing()) is None
    for case, others in {"player outside": standing(x=4.5), "cow inside": standing("cow")}.items():
        with subtests.test(case):
            assert put("dirt", (3, 65, 0), walls, own=walls, **others) is None


def test_it_drops_and_pours_nothing_on_what_lives_unless_it_is_a_monster():
    ceiling = {(0, 67, 0): "stone", (0, 68, 0): "lava"}
    assert dig((0, 67, 0), ceiling, **standing("horse")) == "would_hurt_an_animal"
    assert put("anvil", (0, 70, 0), **standing("villager")) == "would_hurt_an_animal"
    assert put("sand", (0, 70, 0), **standing("wolf")) == "would_hurt_an_animal"
    assert put("sand", (0, 70, 0), **standing("horse", x=1.5, width=1.4)) == "would_hurt_an_animal"
    assert put("sand", (0, 70, 0), **standing("wolf", x=1.5)) is None
    assert put("sand", (0, 70, 0), **standing("zombie", spared=False)) is None


def test_it_asks_before_it_lets_any_lava_out_even_by_its_own_block(subtests):
    at = (0, 67, 0)
    for case, lava in {
        "above": {(0, 68, 0): "lava"},
        "beside": {(1, 67, 0): "lava"},
        "above gravel": {(0, 68, 0): "gravel", (0, 69, 0): "lava"},
    }.items():
        with subtests.test(case):
            assert (
                dig(at, {at: "stone"} | lava)
                == dig(at, {at: "stone"} | lava, own={at: "stone"})
                == "would_release_lava"
            )
    assert dig(at, {at: "stone", (0, 66, 0): "lava"}) is None


def test_a_crop_is_not_destroyed_by_way_of_its_ground_its_water_or_its_log(subtests):
    cane, water = {HERE: "sugar_cane", (0, 63, 0): "sand", (1, 63, 0): "water"}, (1, 63, 0)
    for case, (own, reason) in {"someone's": ({}, "may_be_a_crop"), "its own": ({HERE: "sugar_cane"}, None)}.items():
        with subtests.test(case):
            assert dig((0, 62, 0), cane, own=own) == dig((0, 63, 0), cane, own=own | {(0, 63, 0): "sand"}) == reason
            assert put("dirt", water, cane, own=own) == put("bucket", water, cane, own=own) == reason
            assert put("sand", (1, 70, 0), cane, own=own) == reason
    assert dig((0, 62, 0), cane | {HERE: "cactus"}) is None

    jungle = tree(HERE, "jungle", 6) | {(1, 65, 0): block("cocoa", facing="west")}
    assert dig((0, 65, 0), jungle) == "may_be_a_crop"
    assert dig(HERE, jungle) is None
    assert put("water", (4, 64, 0), {HERE: "sweet_berry_bush"}) == "may_be_a_crop"


SPROUT, SLIDE = Change(moved(HERE, (2, -3, 0)), "oak_sapling", "oak_log"), Change((0, 70, 0), "sand", "air")


@cases(
    "change",
    {
        "a tree grows": Change(HERE, "air", "oak_log"),
        "sand lands": Change(HERE, "air", "sand"),
        "leaves grow": Change(HERE, "air", "oak_leaves"),
        "water flows": Change(HERE, "air", "water"),
        "snow falls": Change(HERE, "air", "snow"),
        "water freezes": Change(HERE, "water", "ice"),
        "lava cools": Change(HERE, "lava", "obsidian"),
        "lava meets water": Change(HERE, "water", "stone", above="lava"),
        "cane grows": Change(HERE, "air", "sugar_cane", below="sugar_cane"),
        "nobody is near": Change(HERE, "air", "dirt", within_reach=False),
    },
)
def test_growth_frost_and_falling_sand_are_not_taken_for_building(change):
    assert not was_placed(change, [SPROUT, SLIDE])


@cases(
    "change",
    {
        "dirt in air": Change(HERE, "air", "dirt"),
        "stone on grass": Change(HERE, "short_grass", "stone"),
        "stone in water": Change(HERE, "water", "stone"),
        "gravel that did not fall": Change(HERE, "air", "gravel"),
        "sand beside the fall": Change((1, 64, 0), "air", "sand"),
        "a log far from the sapling": Change((30, 64, 0), "air", "oak_log"),
        "cane on sand": Change(HERE, "air", "sugar_cane", below="sand"),
    },
)
def test_what_nature_cannot_explain_is_taken_for_building(change):
    assert was_placed(change, [SPROUT, SLIDE])
