"""Untouched land must not look like anyone's work."""

from collections import Counter

import pytest

from benchmarks.false_alarms import Country
from benchmarks.land import MOST_DOUBTED, UNSEEN_HALVES
from crofter.core.boxes import Box
from crofter.game import nature, traits
from crofter.rails.others_work import OthersWork
from crofter.rails.site import UNSEEN, Block, Site
from tests.practice.probe import real_world, square, survey
from tests.support.home import NAME
from tests.support.scene import Scene


async def test_real_trees_are_trees_and_real_ground_is_natural():
    land, inner = Box((64, 56, 64), (127, 111, 127)), Box((72, 56, 72), (119, 111, 119))
    async with await Scene.open(source=real_world("forest"), view_distance=2, speed=1) as world:
        names = await world.find_blocks(land.low, land.high)
        logs = {at: await world.block_state(at) for at, found in names.items() if traits.LOG.fullmatch(found)}

    def look(at):
        if at in logs:
            return Block(names[at], True, logs[at].properties)
        found = names.get(at, "air")
        return Block(found, not (found in ("air", "snow") or nature.WEED.fullmatch(found))) if at in land else UNSEEN

    others_work = OthersWork(Site(look))
    inner_logs = [at for at in logs if at in inner]
    mistaken = Counter(others_work.at(at) for at in names if at in inner)
    assert len(inner_logs) > 300
    assert set(mistaken) == {None}


@pytest.mark.parametrize("name", UNSEEN_HALVES)
def test_under_a_fiftieth_of_a_real_worlds_surface_is_doubted(name):
    country = Country.read(real_world(name), UNSEEN_HALVES[name])
    samples = country.samples(UNSEEN_HALVES[name], 400, seed=2, underground=False)
    assert sum(map(country.is_doubted, samples)) < MOST_DOUBTED * len(samples)


def test_the_same_measure_finds_the_igloo_and_nothing_on_the_practice_worlds_surface():
    practice, near_spawn = Country(survey({"seed": 5}, chunks=square(-3, 3))), Box((-48, 0, -48), (47, 0, 47))
    assert [at for at in practice.samples(near_spawn, 100, seed=1, underground=False) if practice.is_doubted(at)] == []
    igloo = Box((704, 0, 512), (711, 0, 523))
    assert Country.read(real_world("snow"), igloo).is_doubted((709, 68, 517))


@pytest.mark.world(flat=False)
async def test_a_new_player_can_have_it_dig_the_turf_at_the_spawn(world, bot):
    await world.add_player("Player")
    for _ in range(2):
        turf = (await bot.do("find_blocks", name="grass_block"))["evidence"]["blocks"][0]
        assert (await bot.do("dig", **{axis: turf[axis] for axis in "xyz"}))["reason"] == "dug"
    assert (await world.inventory(NAME))["dirt"] == 2
