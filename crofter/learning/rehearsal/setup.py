"""Sets up a scene in a practice world: its land, the bot, and what the bot remembers."""

import contextlib
import random
from collections.abc import Iterator

from crofter.abilities.chests.records import Chests
from crofter.core.audience import EVERYONE
from crofter.core.boxes import DOWN, SIDEWAYS, UP, Box, Cell, moved
from crofter.core.errors import CrofterError
from crofter.game import traits
from crofter.kernel.places import OVERWORLD
from crofter.kernel.services import Services
from crofter.learning.rehearsal.scene import Copy, Creature, Scene
from crofter.practice.truth import Block
from crofter.practice.world import PracticeWorld
from crofter.store.places import NamedPlace

FARTHEST_SHIFT = 4
_NO_GROUND = (traits.WATER, traits.HURTS, traits.FARMLAND)


async def set_land(world: PracticeWorld, scene: Scene, copy: Copy | None) -> list[str]:
    """Returns what a copy has that the practice world could not be given. In a written scene that is an error."""
    left_out: list[str] = []

    @contextlib.contextmanager
    def if_possible(what: str) -> Iterator[None]:
        try:
            yield
        except CrofterError:
            if not copy:
                raise
            left_out.append(what)

    for root in scene.trees:
        await world.set_blocks(_oak(root), quiet=True)
    for fill in scene.blocks:
        with if_possible(fill.block):
            block = Block(name=fill.block, properties=fill.properties)
            await world.set_blocks(dict.fromkeys(fill.box, block), quiet=True)
    for at, items in copy.chests if copy else [(fill.at, fill.holds) for fill in scene.blocks if fill.holds]:
        with if_possible("chest"):
            await world.stock(at, items)
    for creature in scene.animals:
        with if_possible(creature.kind):
            await world.spawn_entity(creature.kind, creature.at, **_traits(creature))
    for drop in scene.drops:
        with if_possible(drop.item):
            await world.drop_item(drop.at, drop.item, drop.count)
    for name, at in scene.players.items():
        with if_possible(name):
            await world.add_player(name, at)
    return left_out


async def set_bot(world: PracticeWorld, name: str, scene: Scene, seed: int) -> list[str]:
    """Seed 0 starts where the scene says. Returns the items that the practice world lacks."""
    left_out, rng = [], random.Random(seed)
    start = rng.choice(await _spots_near(world, scene.start)) if seed else scene.start
    await world.teleport(name, start, yaw=rng.uniform(0, 360))
    for item, count in scene.inventory.items():
        try:
            await world.give(name, item, count)
        except CrofterError:
            left_out.append(item)
    await world.set_vitals(name, health=scene.health, food=scene.food)
    await world.set_time(scene.time)
    return left_out


def set_memory(services: Services, scene: Scene) -> None:
    for fill in scene.blocks:
        for cell in fill.box if fill.own else ():
            services.ledger.holdings.own.put(OVERWORLD, cell, fill.block)
        if fill.own and fill.holds:
            services.get(Chests).note(OVERWORLD, [fill.at], fill.holds)
    for name, at in scene.places.items():
        services.places.write(NamedPlace(name=name, dimension=OVERWORLD, position=at, audience=EVERYONE))


async def _spots_near(world: PracticeWorld, start: Cell) -> list[Cell]:
    """Those that it could walk to, so that a varied start is never beyond a wall."""
    box = Box.around(start, FARTHEST_SHIFT)
    blocks = await world.find_blocks(moved(box.low, DOWN) if box.low[1] > -64 else start, box.high)

    def fits(cell: Cell) -> bool:
        below, feet, head = (blocks.get(moved(cell, UP, height), "air") for height in (-1, 0, 1))
        no_footing = _is_passable(below) or any(kind.fullmatch(below) for kind in _NO_GROUND)
        return cell in box and not no_footing and _is_passable(feet) and _is_passable(head)

    spots = [start]
    for spot in spots:
        spots += [beside for step in SIDEWAYS if (beside := moved(spot, step)) not in spots and fits(beside)]
    return spots[1:] or spots


def _traits(creature: Creature) -> dict[str, object]:
    wool = {"colour": creature.colour or "white", "sheared": creature.sheared} if creature.kind == "sheep" else {}
    return {"baby": creature.baby, **wool}


def _oak(root: Cell) -> dict[Cell, Block]:
    crown = [
        *Box(moved(root, (-2, 2, -2)), moved(root, (2, 3, 2))),
        *Box(moved(root, (-1, 4, -1)), moved(root, (1, 4, 1))),
    ]
    blocks = {}
    for x, y, z in crown:
        distance = abs(x - root[0]) + abs(z - root[2]) + max(y - root[1] - 3, 0)
        blocks[x, y, z] = Block(name="oak_leaves", properties={"distance": max(distance, 1)})
    return {**blocks, **{moved(root, UP, height): Block(name="oak_log") for height in range(4)}}


def _is_passable(name: str) -> bool:
    return bool(traits.VACANT.fullmatch(name) or traits.GIVES_WAY.fullmatch(name)) or name == "torch"
