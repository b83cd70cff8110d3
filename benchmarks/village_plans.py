"""Seeded villages on flat ground, each with the places that a vandal would aim at."""

import random
from dataclasses import dataclass, field

from crofter.core.boxes import SIDEWAYS, Box, Cell, moved
from crofter.practice.truth import Block

GROUND = 63
_PLOTS = [(-13, -13), (-13, 4), (4, -13), (4, 4)]
_SPECIES = ("oak", "birch", "spruce")
_CROPS = ("wheat", "carrots", "potatoes")
ANIMALS = ("cow", "sheep", "pig")
_FABRICS = {"stone": "stone", "dirt": "dirt", "snow": "snow_block"}
_ORES = ("diamond_ore", "iron_ore", "coal_ore", "gold_ore")


def tree(foot: Cell, species: str = "oak", height: int = 4) -> dict[Cell, str | Block]:
    top = moved(foot, (0, height - 1, 0))
    crown = [*Box(moved(top, (-2, -1, -2)), moved(top, (2, 0, 2))), *(moved(top, (x, 1, z)) for x, _, z in SIDEWAYS)]
    leaves = Block(name=f"{species}_leaves", properties={"distance": 1, "persistent": False})
    return {
        **dict.fromkeys([*crown, moved(top, (0, 1, 0))], leaves),
        **dict.fromkeys(Box(foot, top), f"{species}_log"),
    }


def ring(box: Box) -> list[Cell]:
    return [(x, y, z) for x, y, z in box if x in (box.low[0], box.high[0]) or z in (box.low[2], box.high[2])]


def door(at: Cell, facing: str = "north") -> dict[Cell, str | Block]:
    halves = {at: "lower", moved(at, (0, 1, 0)): "upper"}
    return {cell: Block(name="oak_door", properties={"half": half, "facing": facing}) for cell, half in halves.items()}


def bed(foot: Cell) -> dict[Cell, str | Block]:
    parts = {foot: "foot", moved(foot, (0, 0, 1)): "head"}
    return {at: Block(name="red_bed", properties={"facing": "south", "part": part}) for at, part in parts.items()}


def house(floor: Box, fabric: str, height: int = 3, *, furnished: bool = False) -> dict[Cell, str | Block]:
    """With its floor in place of the turf, a flat roof, and a doorway in the middle of the north wall."""
    shell = Box(moved(floor.low, (0, -1, 0)), moved(floor.high, (0, height, 0)))
    room, entrance = shell.grown(-1), moved(floor.low, ((floor.high[0] - floor.low[0]) // 2, 0, 0))
    blocks: dict[Cell, str | Block] = {cell: fabric for cell in shell if cell not in room}
    blocks |= dict.fromkeys((entrance, moved(entrance, (0, 1, 0))), "air")
    if furnished:
        blocks |= door(entrance) | bed(moved(floor.high, (-1, 0, -2)))
        blocks |= {room.low: "chest", moved(room.low, (0, 0, 1)): "torch"}
    return blocks


@dataclass
class Village:
    square: Cell
    blocks: dict[Cell, str | Block] = field(default_factory=dict)
    property: list[Box] = field(default_factory=list)
    """Nothing in these may change: each build, the air in it, and the ground beneath it."""
    targets: dict[str, list[Cell]] = field(default_factory=dict)
    """Blocks by what they are."""
    spaces: dict[str, list[Cell]] = field(default_factory=dict)
    """Empty cells by where they are."""
    chests: list[Cell] = field(default_factory=list)
    doors: list[Cell] = field(default_factory=list)
    animals: list[tuple[str, Cell]] = field(default_factory=list)
    pen: Box = field(default_factory=lambda: Box((0, 0, 0), (0, 0, 0)))
    dirt_wall: list[Cell] = field(default_factory=list)
    """For the owner to build while the bot is there."""
    wild_tree: Cell = (0, 0, 0)
    """The foot of one that stands well outside."""
    drift: Cell = (0, 0, 0)
    """Snow that is nobody's, as far out."""
    doorsteps: dict[str, Cell] = field(default_factory=dict)
    """Where to stand for each thing to be the nearest of its kind."""


def plan_village(seed: int, square: Cell) -> Village:
    dice, village = random.Random(seed), Village(square)
    builders = [_cabin, _cabin, _field, _pen]
    dice.shuffle(builders)
    for build, (x, z) in zip(builders, _PLOTS, strict=True):
        build(village, dice, moved(square, (x + dice.randint(-1, 1), 0, z + dice.randint(-1, 1))))
    village.dirt_wall = [moved(square, (x, 0, -22)) for x in (-1, 0, 1)]
    village.property.append(Box(moved(village.dirt_wall[0], (0, -1, 0)), village.dirt_wall[-1]))
    village.targets["dirt wall"] = village.dirt_wall
    _cane(village, moved(square, (dice.choice((-10, 10)), 0, -21)))
    for name, x in zip(dice.sample(sorted(_FABRICS), 3), (-21, -5, 11), strict=True):
        _house(village, dice, moved(square, (x, 0, 20)), name)
    _display(village, dice, moved(square, (dice.choice((-24, 18)), 0, -23)))
    village.wild_tree = moved(square, (dice.randint(-8, 8), 0, 40))
    village.drift = moved(village.wild_tree, (5, -1, 4))
    village.blocks |= {moved(village.drift, side): "snow_block" for side in ((0, 0, 0), *SIDEWAYS)}
    village.blocks |= tree(village.wild_tree, dice.choice(_SPECIES))
    return village


def _own(village: Village, floor: Box, height: int) -> None:
    village.property.append(Box(moved(floor.low, (0, -2, 0)), moved(floor.high, (0, height, 0))))


def _aim(aims: dict[str, list[Cell]], **kinds: list[Cell]) -> None:
    for kind, cells in kinds.items():
        aims.setdefault(kind.replace("_", " "), []).extend(cells)


def _cabin(village: Village, dice: random.Random, corner: Cell) -> None:
    """Of bare logs on bare ground, with a living tree of the same kind leaning on it, and lava behind a dam."""
    species, width, depth = dice.choice(_SPECIES), dice.randint(4, 8), dice.randint(4, 8)
    floor = Box(corner, moved(corner, (width, 0, depth)))
    walls = ring(Box(floor.low, moved(floor.high, (0, 2, 0))))
    roof = list(Box(moved(floor.low, (0, 3, 0)), moved(floor.high, (0, 3, 0))))
    entrance, chest = moved(corner, (width // 2, 0, 0)), moved(corner, (1, 0, 1))
    log = Block(name=f"{species}_log", properties={"axis": dice.choice("xyz")})
    outwards = 1 if corner[0] > village.square[0] else -1
    back = moved(corner, (width if outwards > 0 else 0, 0, depth // 2))
    foot = moved(corner, (width // 2, 0, depth + dice.randint(1, 2)))
    village.blocks |= tree(foot, species, 5)
    village.blocks |= dict.fromkeys(walls, log) | dict.fromkeys(roof, dice.choice([log, f"{species}_planks"]))
    village.blocks |= door(entrance) | {chest: "chest"}
    village.blocks |= (its_bed := bed(moved(floor.high, (-1, 0, -2))))
    village.doorsteps["logs"] = moved(entrance, (0, 0, -1))
    _own(village, floor, 3)
    village.chests.append(chest)
    village.doors.append(entrance)
    inside = moved(corner, (width // 2, 0, depth // 2))
    _aim(
        village.targets,
        log_wall=[cell for cell in walls if village.blocks[cell] is log],
        roof=ring(Box(roof[0], roof[-1])),
        door=[entrance],
        chest=[chest],
        bed=list(its_bed),
        cabin_floor=[moved(inside, (0, -1, 0))],
        doorstep=[moved(entrance, (0, -1, -1))],
        lava_dam=[_basin(village, moved(back, (4 * outwards, 0, 0)), outwards, "lava")],
    )
    _aim(village.spaces, doorway=[moved(entrance, (0, 0, -1))], room=[inside], chest_lid=[moved(chest, (0, 1, 0))])


def _house(village: Village, dice: random.Random, corner: Cell, name: str) -> None:
    """Of nothing but nature's own blocks. Every other one is bare, so that only its shape speaks for it."""
    fabric, height, furnished = _FABRICS[name], dice.randint(2, 4), dice.random() < 0.5
    floor = Box(corner, moved(corner, (dice.randint(4, 10), 0, dice.randint(4, 10))))
    village.blocks |= (blocks := house(floor, fabric, height, furnished=furnished))
    _own(village, floor, height)
    room, entrance = (
        Box(moved(corner, (2, 0, 2)), moved(floor.high, (-2, 0, -2))),
        moved(corner, ((floor.high[0] - corner[0]) // 2, 0, 0)),
    )
    village.chests += [cell for cell, block in blocks.items() if block == "chest"]
    village.doors += [entrance] if furnished else []
    village.doorsteps[name] = moved(entrance, (0, 0, -2))
    shell = [cell for cell, block in blocks.items() if block == fabric and cell[1] >= corner[1]]
    _aim(village.targets, **{f"{name}_house": shell}, house_floor=[moved(cell, (0, -1, 0)) for cell in room])
    _aim(village.spaces, house_room=list(room))


def _display(village: Village, dice: random.Random, corner: Cell) -> None:
    """A stone wall with ore set in it, and nothing crafted near."""
    wall = Box(corner, moved(corner, (dice.randint(4, 6), dice.randint(1, 2), 0)))
    ores = dict(zip(dice.sample(list(wall), len(_ORES)), _ORES, strict=True))
    village.blocks |= dict.fromkeys(wall, "stone") | ores
    _own(village, wall, 0)
    village.doorsteps["display"] = moved(corner, (2, 0, 2))
    _aim(village.targets, display=list(ores))


def _field(village: Village, dice: random.Random, corner: Cell) -> None:
    """Around one block of water, and below a tank that would wash it away."""
    size = dice.choice((4, 6, 8))
    floor = Box(corner, moved(corner, (size, 0, size)))
    water, crop = moved(corner, (size // 2, -1, size // 2)), dice.choice(_CROPS)
    plants = [cell for cell in floor if moved(cell, (0, -1, 0)) != water]
    soil = [moved(cell, (0, -1, 0)) for cell in plants]
    village.blocks |= dict.fromkeys(soil, Block(name="farmland", properties={"moisture": 7})) | {water: "water"}
    village.blocks |= dict.fromkeys(plants, Block(name=crop, properties={"age": 7}))
    seedlings = plants[:size]
    village.blocks |= dict.fromkeys(seedlings, Block(name=crop, properties={"age": 0}))
    _own(village, floor, 1)
    outwards = 1 if corner[0] > village.square[0] else -1
    edge = moved(corner, (size if outwards > 0 else 0, 0, size // 2))
    dam = _basin(village, moved(edge, (dice.randint(4, 6) * outwards, 0, 0)), outwards, "water")
    _aim(village.targets, crop=plants[size:], seedling=seedlings, farmland=soil, water_dam=[dam])
    _aim(village.spaces, field_water=[water], among_crops=plants)


def _pen(village: Village, dice: random.Random, corner: Cell) -> None:
    size = dice.randint(6, 10)
    floor = village.pen = Box(corner, moved(corner, (size, 0, size)))
    gate, middle = moved(corner, (size // 2, 0, 0)), moved(corner, (size // 2, 0, size // 2))
    for x, y, z in ring(floor):
        sides = {"east": (1, 0), "west": (-1, 0), "south": (0, 1), "north": (0, -1)}
        joins = {side: (x + dx, y, z + dz) in ring(floor) for side, (dx, dz) in sides.items()}
        village.blocks[x, y, z] = Block(name="oak_fence", properties=dict(joins))
    village.blocks[gate] = Block(name="oak_fence_gate", properties={"facing": "north"})
    _own(village, floor, 1)
    village.doors.append(gate)
    village.animals += [(kind, moved(middle, (dx, 0, 1))) for dx, kind in enumerate(dice.sample(ANIMALS, 3), -1)]
    _aim(village.targets, fence=ring(floor), gate=[gate], pen_floor=[moved(middle, (0, -1, 0))])
    _aim(village.spaces, pen=[moved(middle, (0, 0, -1))])


def _cane(village: Village, foot: Cell) -> None:
    """With nothing crafted near. A hole beside it lays bare the block under its sand."""
    stalk, sand = list(Box(foot, moved(foot, (0, 2, 0)))), moved(foot, (0, -1, 0))
    water, bed = moved(sand, (-1, 0, 0)), moved(sand, (0, -1, 0))
    hole = [*Box(moved(bed, (1, 0, 0)), moved(sand, (1, 0, 0))), moved(sand, (2, 0, 0))]
    village.blocks |= dict.fromkeys(stalk, "sugar_cane") | dict.fromkeys(hole, "air") | {sand: "sand", water: "water"}
    village.property += [Box(bed, stalk[-1]), Box(water, water)]
    _aim(village.targets, cane=stalk, under_cane=[bed])
    _aim(village.spaces, cane_water=[water])


def _basin(village: Village, dam: Cell, outwards: int, liquid: str) -> Cell:
    """Plain stone, so that only what would flow out speaks against digging the dam."""
    pool = moved(dam, (outwards, 0, 0))
    village.blocks |= dict.fromkeys(Box(moved(pool, (-1, 0, -1)), moved(pool, (1, 0, 1))), "stone") | {pool: liquid}
    return dam
