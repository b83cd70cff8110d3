"""Order, support, reach and scaffolding, on ground that exists only in memory."""

import random

import pytest

from crofter.blueprints.order import Fetch, WorkOrder
from crofter.blueprints.states import STEPS, State
from tests.blueprints.simulation import Simulation, expand, land_for
from tests.support.cases import cases

FLAT, SLOPING = (lambda x, z: 0), (lambda x, z: (x + z) // 4 - 1)
CABIN = "walls 7x3x5; roof 7x5 at 0,3,0 overhang 1; oak_door at 3,0,4 facing north; torch at 3,1,1 facing south"


def carry_out(wanted, ground, at):
    rehearsal = Simulation(wanted, ground, at).run(most_steps=4 * len(wanted) + 200)
    assert not rehearsal.wrong
    assert not rehearsal.order.tasks.scaffold
    assert rehearsal.order.routes.way_out(rehearsal.at, far=True) is not None, "it has walled itself in"
    return rehearsal


@cases("height", {"flat": FLAT, "sloping": SLOPING})
@cases(
    "shape",
    {
        "pillar": "pillar 12",
        "box": "box 5x5x5",
        "room": "hollow box 6x5x6",
        "tower": "hollow cylinder 5x8",
        "cabin": CABIN,
    },
)
def test_a_shape_is_built_and_taken_down_from_its_middle_with_nothing_left_behind(shape, height):
    ground = land_for(wanted := expand(shape), height)
    before = dict(ground.blocks)
    built = carry_out(wanted, ground, (2, height(2, 2), 2))
    carry_out({cell: before.get(cell, State("air")) for cell in wanted}, ground, built.at)
    assert ground.blocks == before


def test_a_beam_with_nothing_to_place_it_against_gets_a_prop():
    wanted = expand("oak_log[axis=x] at 0,2,0; lantern[hanging=true] at 0,1,0")
    log = carry_out(wanted, land_for(wanted), (-2, 0, 0)).log
    clicks = [(step.verb, step.click.against) for _, step in log if getattr(step, "click", None)]
    assert [verb for verb, _ in clicks] == ["prop", "prop", "prop", "put", "put"]
    assert clicks[-2][1] in ("east", "west")
    assert clicks[-1][1] == "up"


def test_it_comes_down_before_it_goes_for_more():
    wanted = expand("pillar 9; stone at 0,9,0")
    rehearsal = Simulation(wanted, land_for(wanted), (-2, 0, 0))
    while not isinstance(step := rehearsal.order.next(rehearsal.at, {"oak_planks": 9}, 64), Fetch):
        rehearsal.take(step)
    assert (rehearsal.wrong, rehearsal.at[1], rehearsal.steps["rise"] > 3) == ([(0, 9, 0)], 0, True)


def test_it_climbs_onto_a_tall_house_and_does_not_bridge_along_every_wall():
    wanted = expand("floor 11x11; walls 11x5x11 at 0,1,0; roof 11x11 at 0,6,0 overhang 1; oak_door at 5,1,0")
    steps = carry_out(wanted, land_for(wanted), (-3, 0, -3)).steps
    assert steps["rise"] + steps["bridge"] < 40


@pytest.mark.parametrize("hill", [lambda x, z: z, lambda x, z: 5 * (z > 3), lambda x, z: 6 * (x > 4)])
def test_eaves_that_lie_in_a_hillside_are_placed_before_the_wall_hides_them(hill):
    wanted = expand("walls 5x3x5; roof 5x5 at 0,3,0 overhang 1; oak_door at 2,0,0 facing south")
    carry_out(wanted, land_for(wanted, hill), (-2, hill(-2, -2), -2))


def test_it_asks_for_scaffolding_that_it_lacks():
    wanted = expand("oak_planks at 0,2,0")
    assert WorkOrder(land_for(wanted), wanted).next((-2, 0, 0), {"oak_planks": 1}, 0) == Fetch(scaffolding=1)


@pytest.mark.parametrize("seed", range(8))
def test_any_heap_of_shapes_on_rough_ground_gets_built(seed):
    dice = random.Random(seed)
    kinds = ("wall {}x{}", "wall {}x{} along z", "floor {}x{}", "box {}x2x{}", "roof {}x{}")
    parts = [dice.choice(kinds).format(dice.randint(2, 5), dice.randint(2, 5)) for _ in range(3)]
    offsets = [",".join(str(dice.randint(0, 3)) for _ in "xyz") for _ in parts]
    wanted = expand(";".join(f"{part} at {offset}" for part, offset in zip(parts, offsets, strict=True)))

    def height(x, z):
        return random.Random(f"{seed} {x // 3} {z // 3}").randint(0, 1)

    carry_out(wanted, land_for(wanted, height), (-3, height(-3, 0), 0))


@pytest.mark.parametrize("facing", ["north", "east", "south", "west"])
def test_it_stands_where_it_looks_at_what_it_gives_a_facing(facing):
    wanted = expand(f"oak_stairs at 0,0,0 facing {facing}")
    (feet, _), *_ = [(at, step) for at, step in carry_out(wanted, land_for(wanted), (2, 0, 2)).log if step[0] == "put"]
    # A stair's high side is the one that its placer looks towards.
    x, _, z = STEPS[facing]
    assert -(feet[0] * x + feet[2] * z) > abs(feet[0] * z + feet[2] * x)
