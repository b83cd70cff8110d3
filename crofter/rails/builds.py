"""Builds are safe: the bot changes only what is nature's or its own, and keeps a margin from everything else."""

import re
from typing import NamedTuple

from crofter.core.boxes import DOWN, UP, Box, Cell, cell_of, moved, spoken
from crofter.rails import nature
from crofter.rails.areas import judge_change
from crofter.rails.handiwork import Handiwork
from crofter.rails.intents import Break, Doubt, Objection, Put, Refusal, Situation
from crofter.rails.site import UNSEEN, Site
from crofter.rails.spills import Spill, shaft_beneath, spills_of_break, spills_of_put
from crofter.rails.trees import is_log
from crofter.store.escalations import Classification

HARMLESS_FALL = 3
# Water keeps farmland moist this far to each side, level with it or one block above.
WATERING_RANGE = 4
_HARMFUL = re.compile(r"tnt|(soul_)?fire|lava\w*|end_crystal|respawn_anchor|wither_(rose|skeleton_skull)")


class _Concern(NamedTuple):
    reason: str
    detail: str
    classification: Classification = "destructive"


def judge_break(target: Break, situation: Situation) -> Objection | None:
    site, at, margin = target.site, target.at, situation.rules.build_margin
    spills, handiwork = spills_of_break(site, at), Handiwork(site)
    if refusal := _refuse(site, at, spills, situation) or _refuse_pitfall(site, at):
        return refusal
    deed = f"broken the {site.block(at).name}"
    if site.is_own(at):
        # Only a block that has become a dam is left in doubt.
        floods = [Spill(spill.what, spill.cells[1:]) for spill in spills if spill.flows]
        return _doubt(target, deed, None, _spill_concern(site, handiwork, floods, 1))
    concern = _block_concern(site, handiwork, at) or _nearness_concern(handiwork, at, margin)
    return _doubt(target, deed, concern, _spill_concern(site, handiwork, spills, margin))


def judge_put(target: Put, situation: Situation) -> Objection | None:
    if _HARMFUL.fullmatch(target.item):
        return Refusal("harmful", f"I never place {target.item}")
    site, at, margin = target.site, target.at, situation.rules.build_margin
    spills, handiwork = spills_of_put(site, at, target.item), Handiwork(site)
    if refusal := _refuse(site, at, spills, situation):
        return refusal
    concern = _watering_concern(site, handiwork, at) or _nearness_concern(handiwork, at, margin)
    return _doubt(target, f"placed {target.item}", concern, _spill_concern(site, handiwork, spills, margin))


def _doubt(target: Break | Put, deed: str, concern: _Concern | None, spill: _Concern | None) -> Doubt | None:
    """`would_have` is all that the operator agrees to, so it names the block and every concern."""
    concerns = [each for each in (concern, spill) if each]
    if not concerns:
        return None
    first, dimension = concerns[0], target.site.dimension
    where = spoken(target.at) + ("" if dimension == "overworld" else f" in {dimension}")
    although = " and ".join(each.detail for each in concerns)
    return Doubt(first.reason, first.classification, first.detail, f"{deed} at {where}, although {although}")


def _refuse(site: Site, at: Cell, spills: list[Spill], situation: Situation) -> Refusal | None:
    harmful = {cell for spill in spills if spill.what != "water" for cell in spill.cells}
    if any(feet in harmful or moved(feet, UP) in harmful for feet in _players_feet(site)):
        return Refusal("would_hurt_a_player", "that could hurt someone who is standing there")
    return judge_change([at, *(cell for spill in spills for cell in spill.cells)], situation)


def _refuse_pitfall(site: Site, at: Cell) -> Refusal | None:
    if moved(at, UP) not in _players_feet(site):
        return None
    shaft = shaft_beneath(site, at)
    if len(shaft) >= HARMLESS_FALL or any(site.block(cell).liquid == "lava" for cell in shaft):
        return Refusal("would_hurt_a_player", "someone is standing on that, and would fall")
    return None


def _players_feet(site: Site) -> set[Cell]:
    players = (entity.position for entity in site.entities if entity.name == "player")
    return {cell_of((x + dx, y, z + dz)) for x, y, z in players for dx in (-0.3, 0.3) for dz in (-0.3, 0.3)}


def _block_concern(site: Site, handiwork: Handiwork, at: Cell) -> _Concern | None:
    name = site.block(at).name
    if handiwork.at(at):
        if nature.CROP.fullmatch(name):
            return _Concern("someones_crop", f"that {name} is part of someone's field")
        if nature.CONTAINER.fullmatch(name):
            return _Concern("someones_chest", f"that {name} is not mine")
        return _Concern("part_of_a_build", f"that {name} looks like part of a build")
    for cell in (at, moved(at, UP)):
        if nature.WILD_OR_FARMED.fullmatch(plant := site.block(cell).name) and not _is_own_plant(site, cell):
            return _Concern("may_be_a_crop", f"that {plant} may be someone's", "ambiguous")
    if is_log(site, at) and (borne := handiwork.near(sorted(handiwork.tree(at)), 1)):
        return _Concern("part_of_a_build", f"that tree carries someone's {handiwork.at(borne)}")
    return None


def _is_own_plant(site: Site, cell: Cell) -> bool:
    """Cane and bamboo grow upwards from what was planted."""
    while site.block(moved(cell, DOWN)).name == site.block(cell).name:
        cell = moved(cell, DOWN)
    return site.is_own(cell)


def _watering_concern(site: Site, handiwork: Handiwork, at: Cell) -> _Concern | None:
    watered = Box(moved(at, (-WATERING_RANGE, -1, -WATERING_RANGE)), moved(at, (WATERING_RANGE, 0, WATERING_RANGE)))
    if site.block(at).liquid == "water" and any(handiwork.at(cell) == "farmland" for cell in watered):
        return _Concern("someones_crop", "that water feeds someone's field")
    return None


def _nearness_concern(handiwork: Handiwork, at: Cell, margin: int) -> _Concern | None:
    if nearest := handiwork.near([at], margin):
        return _Concern("near_a_build", f"that is close to someone's {handiwork.at(nearest)}")
    if handiwork.encloses(at):
        return _Concern("inside_a_build", "that looks like the inside of someone's pen or yard", "ambiguous")
    return None


def _spill_concern(site: Site, handiwork: Handiwork, spills: list[Spill], margin: int) -> _Concern | None:
    for spill in spills:
        reason, moves = ("would_flood", "flow") if spill.flows else ("would_collapse", "fall")
        if nearest := handiwork.near(spill.cells, margin):
            return _Concern(reason, f"{spill.what} could {moves} close to someone's {handiwork.at(nearest)}")
        if any(site.block(cell) is UNSEEN for cell in spill.cells):
            return _Concern(reason, f"{spill.what} could {moves} further than I can follow", "ambiguous")
    return None
