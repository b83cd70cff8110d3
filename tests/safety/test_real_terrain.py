"""Untouched land that the real game made must not look like anyone's work."""

from collections import Counter

import pytest

from crofter.core.boxes import Box
from crofter.rails import nature
from crofter.rails.handiwork import Handiwork
from crofter.rails.site import UNSEEN, Block, Site
from tests.scene import Scene
from tests.terrain.probe import real_world


@pytest.mark.parametrize(("name", "x", "z"), [("forest", 64, 64), ("snow", 560, 528)])
async def test_real_trees_are_trees_and_real_ground_is_natural(name, x, z):
    land, inner = Box((x, 56, z), (x + 63, 111, z + 63)), Box((x + 8, 56, z + 8), (x + 55, 111, z + 55))
    async with await Scene.open(source=real_world(name), view_distance=2, speed=1) as world:
        names = await world.find_blocks(land.low, land.high)
        logs = {at: await world.block_state(at) for at, found in names.items() if nature.LOG.fullmatch(found)}

    def look(at):
        if at in logs:
            return Block(names[at], True, logs[at].properties)
        found = names.get(at, "air")
        return Block(found, not (found in ("air", "snow") or nature.WEED.fullmatch(found))) if at in land else UNSEEN

    handiwork = Handiwork(Site(look))
    inner_logs = [at for at in logs if at in inner]
    mistaken = Counter(handiwork.at(at) for at in names if at in inner)
    print(len(inner_logs), mistaken, [at for at in inner_logs if handiwork.at(at)])
    assert len(inner_logs) > 20
    assert set(mistaken) == {None}
