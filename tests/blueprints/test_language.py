"""The building language, with no world."""

import random

import pytest

from crofter.blueprints import shapes
from crofter.blueprints.limits import Unbuildable
from crofter.blueprints.parser import is_description
from crofter.blueprints.states import AIR, State
from tests.blueprints.simulation import expand


def solid(shape, **more):
    return {cell: str(state) for cell, state in expand(shape, **more).items() if state != AIR}


@pytest.mark.parametrize(
    ("shape", "size", "blocks"),
    [
        ("wall 4x2", (4, 2, 1), 8),
        ("Wall 4 x 2 along z", (1, 2, 4), 8),
        ("floor 5x3", (5, 1, 3), 15),
        ("pillar 6", (1, 6, 1), 6),
        ("box 2x3x4", (2, 3, 4), 24),
        ("hollow box 5x4x5", (5, 4, 5), 82),
        ("walls 5x3x4", (5, 3, 4), 42),
        ("line 5 along y", (1, 5, 1), 5),
        ("line at 1,0,0 to 4,2,-1", (4, 3, 2), 7),
        ("cylinder 5x2", (5, 2, 5), 42),
        ("hollow cylinder 5x2", (5, 2, 5), 24),
        ("roof 4x3 overhang 1", (6, 3, 5), 32),
        ("wall 5x3; opening 1x2 at 2,0,0  # a doorway", (5, 3, 1), 13),
        ("pillar 2 repeat 3 by 2,0,0 repeat 2 by 0,0,5", (5, 2, 6), 12),
        ("{ wall 3x1\n torch at 0,1,0 } rotate 90 at 9,9,9", (1, 2, 3), 4),
    ],
)
def test_each_shape_has_its_size_and_its_blocks(shape, size, blocks):
    assert (shapes.size_of(shapes.bounds(solid(shape))), len(solid(shape))) == (size, blocks)


def test_single_blocks_get_their_states_and_their_other_halves():
    assert solid("oak_door facing east; red_bed at 2,0,0 facing north; torch at 4,0,0 facing west") == {
        (0, 0, 0): "oak_door[facing=east]",
        (0, 1, 0): "oak_door[facing=east,half=upper]",
        (2, 0, 0): "red_bed[facing=north]",
        (2, 0, -1): "red_bed[facing=north,part=head]",
        (4, 0, 0): "wall_torch[facing=west]",
    }
    assert solid("block minecraft:oak_slab[type = top]") == {(0, 0, 0): "oak_slab[type=top]"}


def test_a_roof_rises_from_both_sides_to_its_ridge():
    roof = solid("roof 3x4", item="stone_bricks")
    assert [roof[x, min(x, 2 - x), 1] for x in range(3)] == [
        "stone_brick_stairs[facing=east,half=bottom]",
        "stone_brick_slab[type=bottom]",
        "stone_brick_stairs[facing=west,half=bottom]",
    ]
    assert (roof[1, 0, 0], roof.get((1, 0, 1))) == ("stone_bricks", None)


def test_rotation_turns_places_and_states_together():
    parts = "{ oak_log[axis=x]; oak_stairs[facing=east] at 2,0,0; oak_sign[rotation=14] at 0,0,1 }"
    assert solid(f"{parts} rotate 90") == {
        (1, 0, 0): "oak_log[axis=z]",
        (1, 0, 2): "oak_stairs[facing=south]",
        (0, 0, 0): "oak_sign[rotation=2]",
    }
    assert solid(f"{{ {parts} rotate 270 }} rotate 90") == solid(parts)
    assert State.read("oak_fence[north=true,east=false]").rotated(1) == State.read("oak_fence[east=true,south=false]")


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ("wall 4", "wall takes a size, LENGTHxHEIGHT, not '4'"),
        ("wall 0x2", "from 1 to 512"),
        ("wall 4x2 sideways", "do not understand 'sideways' after wall"),
        ("wall 4x2 of cobbleston", "did you mean cobblestone"),
        ("oak_stairs[facing=up]", "one of north, south, west, east, not up"),
        ("stone facing north", "stone has no facing"),
        ("roof 3x3 of dirt", "no stairs of dirt"),
        ("{ wall 2x2", "{ without a }"),
        ("{" * 99, "nested 8 deep"),
        ("box 500x500x500", "a plan may have 500,000"),
        ("pillar 9 repeat 9999 by 0,0,0 repeat 9999 by 0,0,0 repeat 9999 by 1,0,0", "limit is 512"),
        ("stone; stone at 900,0,0", "limit is 512 blocks a side"),
    ],
)
def test_a_faulty_shape_is_refused_with_its_cause(shape, cause):
    with pytest.raises(Unbuildable, match=cause.replace("{", r"\{")):
        expand(shape)


def test_words_go_to_the_model_and_slips_in_the_language_do_not():
    assert all(map(is_description, ["a small spruce cabin", "wall of stone round the farm", "a 5x5 hut"]))
    assert not any(map(is_description, ["wall 4x", "hollow box 3x3x3", "torch", "door facing west", "stone at 1,0,0"]))


def test_any_jumble_of_its_words_is_blocks_or_a_refusal():
    dice, built = random.Random(10), 0
    words = "wall roof line hollow box block oak_door 3 2x3 3x2x3 at to by 1,-2,0 of ice[ rotate 90 repeat { } ;"
    for _ in range(3000):
        try:
            built += bool(expand(" ".join(dice.choices(words.split(), k=dice.randint(1, 6)))))
        except Unbuildable:
            continue
    assert built > 20
