"""Nothing is poured or dropped on a player or an animal, no pit is dug under one, and no player is shut in."""

from crofter.core.boxes import DOWN, UP, Box, Cell, cell_of, moved
from crofter.game import traits
from crofter.rails.intents import Refusal
from crofter.rails.site import Block, Entity, Site
from crofter.rails.spills import Spill, opened_by_break, shaft_beneath
from crofter.rails.walking import AWAY, Blocks, is_open, is_shut_in

HARMLESS_FALL = 3
# Whoever is in a jump, or on a fence, has the ground this many cells lower.
_LEAP = 2


def judge_spills(site: Site, spills: list[Spill]) -> Refusal | None:
    harmful = {cell for spill in spills if spill.what != "water" for cell in spill.cells}
    for creature in _creatures(site):
        if any(cell in harmful for cell in _body(creature)):
            return _refusal(creature, "that could hurt {} who is standing there")
    return None


def judge_pitfall(site: Site, at: Cell, spills: list[Spill]) -> Refusal | None:
    """Sand and gravel above the block go down with it, and so does whoever stands on them."""
    shaft = shaft_beneath(site, at)
    passed = (*shaft, moved(at, DOWN, len(shaft) + 1))
    hurts = any(traits.HURTS_TO_LAND_ON.fullmatch(site.block(cell).name) for cell in passed)
    if len(shaft) < HARMLESS_FALL and not hurts and all(spill.what != "lava" for spill in spills):
        return None
    opened = set(opened_by_break(site, at))
    for creature in _creatures(site):
        if opened & _footing(site, creature):
            return _refusal(creature, "{} is standing on that, and would fall")
    return None


def judge_stranding(site: Site, at: Cell) -> Refusal | None:
    """A pit can be dug a harmless block at a time, and the only step out of one can be taken away."""
    opened = opened_by_break(site, at)
    column = [*reversed(shaft_beneath(site, at)), *opened]
    fallen = dict(zip(column, map(site.block, opened[1:]), strict=False))
    after = _with(site, dict.fromkeys(opened, Block("air", solid=False)) | fallen)
    for creature in _near(site, at):
        feet, sinks = _feet(creature), bool(set(opened) & _footing(site, creature))
        is_at_risk = sinks or (creature.name == "player" and not is_shut_in(site.block, feet))
        if is_at_risk and is_shut_in(after, feet):
            return _refusal(creature, "{} could not climb out then")
    return None


def judge_walling_in(site: Site, at: Cell, item: str, spills: list[Spill]) -> Refusal | None:
    """Players only, since a pen is made to shut animals in."""
    if is_open(Block(item)):
        return None
    at = spills[0].cells[-1] if spills else at
    after = _with(site, {at: Block(item)})
    for player in (each for each in _near(site, at) if each.name == "player"):
        feet = _feet(player)
        # The server lets no block into a body.
        if at not in (feet, moved(feet, UP)) and is_shut_in(after, feet):
            is_lid = at[::2] == feet[::2] and at[1] > feet[1]
            if is_lid or not is_shut_in(site.block, feet):
                return _refusal(player, "that would shut {} in")
    return None


def _with(site: Site, changes: dict[Cell, Block]) -> Blocks:
    return lambda cell: changes.get(cell) or site.block(cell)


def _near(site: Site, at: Cell) -> list[Entity]:
    around = Box.column(at[0], at[2], AWAY)
    return [each for each in _creatures(site) if cell_of(each.position) in around]


def _feet(creature: Entity) -> Cell:
    """On a slab or farmland, the cell above it."""
    x, y, z = creature.position
    return cell_of((x, y + 0.5, z))


def _creatures(site: Site) -> list[Entity]:
    """Players first."""
    return sorted((entity for entity in site.entities if entity.spared), key=lambda entity: entity.name != "player")


def _refusal(creature: Entity, sentence: str) -> Refusal:
    if creature.name == "player":
        return Refusal("would_hurt_a_player", sentence.format("someone"))
    return Refusal("would_hurt_an_animal", sentence.format(f"the {creature.name}"))


def _body(creature: Entity) -> Box:
    (x, y, z), half = creature.position, creature.width / 2
    return Box.between((x - half, y, z - half), (x + half, y + creature.height, z + half))


def _footing(site: Site, creature: Entity) -> set[Cell]:
    """On mud or a slab the feet are in the cell that bears them, and on a whole block they are just above it."""
    (x, y, z), half = creature.position, creature.width / 2
    footing: set[Cell] = set()
    for sole in Box.between((x - half, y - 0.01, z - half), (x + half, y - 0.01, z + half)):
        for depth in range(_LEAP + 1):
            footing.add(cell := moved(sole, DOWN, depth))
            if site.block(cell).solid:
                break
    return footing
