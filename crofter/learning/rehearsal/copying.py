"""Copies what the bot can see and carries. It only looks, a chunk at a time, so the body goes on with its work."""

import itertools

from crofter.abilities.animals.actions import WIDEST_SEARCH
from crofter.abilities.chests.records import Chests
from crofter.body.observation import Observation
from crofter.body.operations import AnimalsQuery, DropsQuery, SurveyQuery, VersionQuery
from crofter.core.boxes import Box, Cell, cell_of
from crofter.game.husbandry import FARM_ANIMALS
from crofter.kernel.services import Services
from crofter.learning.rehearsal.scene import Copy, Creature, Drop, Scene

CHUNKS_AROUND = 3
BELOW, ABOVE = 96, 48
LOWEST, HIGHEST = -64, 319


def extent_around(start: Cell) -> Box:
    x, y, z = start
    west, north = (((axis >> 4) - CHUNKS_AROUND) * 16 for axis in (x, z))
    across = (2 * CHUNKS_AROUND + 1) * 16 - 1
    return Box((west, max(y - BELOW, LOWEST), north), (west + across, min(y + ABOVE, HIGHEST), north + across))


async def copy_scene(services: Services, seen: Observation) -> Scene:
    """All but the land, which takes far longer."""
    body, start = services.body, cell_of(seen.position)
    extent = extent_around(start)
    animals = [each for kind in FARM_ANIMALS for each in await body.ask(AnimalsQuery(kind=kind, radius=WIDEST_SEARCH))]
    creatures = (
        Creature(
            kind=each["kind"],
            at=cell_of(each["position"]),
            baby=each["baby"],
            colour=each["wool"],
            sheared=not each["wool"],
        )
        for each in animals
    )
    return Scene(
        start=start,
        time=seen.time_of_day % 24000,
        health=min(max(round(seen.health), 1), 20),
        food=round(seen.food),
        inventory=seen.inventory,
        animals=tuple(each for each in creatures if each.at in extent),
        drops=tuple(
            Drop(item=each["item"], at=cell_of(each["position"]), count=each["count"])
            for each in await body.ask(DropsQuery(radius=32))
        ),
        players={name: cell_of(at) for name, at in seen.players.items() if at and cell_of(at) in extent},
    )


async def copy_land(services: Services, seen: Observation) -> Copy:
    """Around where it stood then."""
    extent, columns = extent_around(start := cell_of(seen.position)), []
    (left, bottom, back), (right, top, front) = extent.low, extent.high
    for west, north in itertools.product(range(left, right, 16), range(back, front, 16)):
        box = Box((west, bottom, north), (west + 15, top, north + 15))
        found = await services.body.ask(SurveyQuery(at=(west, start[1], north), boxes=[box.to_json()]))
        columns.append(
            {**box.to_json(), "palette": found["palette"], "text": found["boxes"][0], "biome": found["biome"]}
        )
    return Copy(
        version=await services.body.ask(VersionQuery()),
        dimension=seen.dimension,
        spawn=cell_of(seen.spawn),
        extent=extent,
        columns=columns,
        chests=[(at, items) for at, items in services.get(Chests).contents(seen.dimension).items() if at in extent],
        memory=services.ledger.path.parent,
    )
