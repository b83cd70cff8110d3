"""What a bot that was left alone has made, by the server's account, and the spells in which it made nothing."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from crofter.core.boxes import DOWN, SIDEWAYS, UP, Box, Cell, cell_of, moved
from crofter.practice.truth import Change, Point
from crofter.practice.world import PracticeWorld
from tests.support.home import NAME, BotHome

STUCK_AFTER_TICKS = 30 * 20
DUSK = 11_500
_ROOMY = re.compile(r"chest|furnace|crafting_table|\w+_bed|\w*torch|\w*grass|fern|snow")
# No chest may hold two of these families.
_FAMILIES = (
    r"cobblestone|dirt|\w+_log|\w+_planks",
    r"raw_\w+|\w+_ingot|coal|\w+_pickaxe",
    r"wheat\w*|bread|\w+_sapling",
)


class Sample(NamedTuple):
    age: int
    position: Point
    excused: bool
    """Shut in for the night, by a burning furnace, or at rest by its house with no job."""


@dataclass(frozen=True)
class Croft:
    base: bool
    bed: bool
    farm: bool
    chests: bool
    iron: bool

    @property
    def whole(self) -> bool:
        return all(vars(self).values())


async def judge(world: PracticeWorld, player: str, around: Cell | None, earlier: Iterable[Change] = ()) -> Croft:
    """`around` only says where to look, and `earlier` are the changes from before the server's last start."""
    box = Box(moved(around, (-36, -8, -36)), moved(around, (36, 8, 36))) if around else Box((0, 0, 0), (0, 0, 0))
    blocks = await world.find_blocks(box.low, box.high)
    rooms = (
        _room(blocks, moved(door, side)) for door, name in blocks.items() if name.endswith("_door") for side in SIDEWAYS
    )
    room = max(rooms, key=len, default={})
    inside = Counter(name.removeprefix("wall_") for name in room.values())
    chests = [await world.container(at) for at, name in room.items() if name == "chest"]
    soils = [await world.block_state(moved(at, DOWN)) for at, name in blocks.items() if name == "wheat"]
    has_harvested = any(
        (each.before, each.by) == ("wheat", player) for each in (*earlier, *await world.changes(by=player))
    )
    owned = sum(chests, await world.inventory(player))
    return Croft(
        base=all(inside[name] for name in ("torch", "furnace", "crafting_table")) and len(chests) >= 2,
        bed=any(name.endswith("_bed") for name in inside),
        farm=sum(bool(soil.properties.get("moisture")) for soil in soils) >= 8 and has_harvested,
        chests=_are_sorted(chests),
        iron=all(owned[f"iron_{tool}"] or owned[f"diamond_{tool}"] for tool in ("pickaxe", "axe", "sword")),
    )


def _room(blocks: dict[Cell, str], start: Cell) -> dict[Cell, str]:
    """The cells that walls, a roof and doors enclose; none in the open."""
    room, edge = dict[Cell, str](), [start]
    while edge:
        cell = edge.pop()
        if cell not in room and ((name := blocks.get(cell, "air")) == "air" or (_ROOMY.fullmatch(name))):
            room[cell] = name
            edge += [moved(cell, step) for step in (*SIDEWAYS, UP, DOWN)]
        if len(room) > 200:
            return {}
    return room


def _are_sorted(chests: list[Counter[str]]) -> bool:
    mixed = any(sum(any(re.fullmatch(family, item) for item in chest) for family in _FAMILIES) > 1 for chest in chests)
    spread = any(count > 1 for count in Counter(item for chest in chests for item in chest).values())
    return sum(map(bool, chests)) >= 2 and not mixed and not spread


async def sample(world: PracticeWorld, home: BotHome, earlier: list[Sample]) -> Sample:
    status, position = await world.status(), await world.position(NAME)
    is_still = bool(earlier) and math.dist(position, earlier[-1].position) <= 3
    return Sample(status.age, position, is_still and await _has_an_excuse(world, home, cell_of(position), status.time))


async def _has_an_excuse(world: PracticeWorld, home: BotHome, feet: Cell, time: int) -> bool:
    box = Box.around(feet, 5)
    near = await world.find_blocks(box.low, box.high)
    if time % 24_000 >= DUSK and moved(feet, UP, 2) in near:
        return True
    if any([(await world.block_state(at)).properties["lit"] for at, name in near.items() if name == "furnace"]):
        return True
    told = await home.verb("status")
    base = None if told["job"] else (await home.verb("idle"))["base"]
    return bool(base) and math.dist(base, feet) <= 17


def stuck_spells(samples: list[Sample], edits: list[int]) -> list[tuple[Sample, int]]:
    """Each spell of 30 s or more in which it stayed within 3 blocks, changed none and had no excuse, with its ticks."""
    spells, since = [], samples[0]
    for last, sample in zip(samples, [*samples[1:], None], strict=True):
        has_edited = sample and any(last.age < tick <= sample.age for tick in edits)
        if not sample or sample.excused or has_edited or math.dist(sample.position, since.position) > 3:
            spells.append((since, last.age - since.age))
            since = sample or since
    return [(start, ticks) for start, ticks in spells if ticks >= STUCK_AFTER_TICKS]
