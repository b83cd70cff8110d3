"""Coming back up, and tidying what its work has left: scaffolding, stations, holes, half-felled trees."""

from collections.abc import Sequence

from crofter.abilities.blocks.leftovers import IN_A_MINE, Leftovers, Mark
from crofter.abilities.items.free_slots import may_throw
from crofter.abilities.mining.excavation import EARTHWORK, Excavation, raise_unless_verified
from crofter.abilities.mining.fell import fell, replant
from crofter.abilities.mining.gaps import close_gaps
from crofter.abilities.mining.operations import ClimbOutWork, FellWork, FillWork
from crofter.body.operations import SettleWork, WhereaboutsQuery
from crofter.core.boxes import DOWN, UP, Box, Cell, cell_of, format_cell, moved
from crofter.core.text import counted
from crofter.core.values import Json, Outcome, Position, Status
from crofter.game import nature, traits
from crofter.kernel.action import Action, Context
from crofter.kernel.survey import survey
from crofter.rails.intents import Travel
from crofter.rails.site import Site

TIDIES_WITHIN = 64
_AT_HAND = 5
_WIDEST_CROWN = 4


class ClimbOut(Action):
    """Get out of a pit, a cave or a mine to the open sky, cutting stairs where there is no way on foot."""

    verb = "climb_out"
    effects = EARTHWORK
    intents = Action.step_by_step
    deadline = 1800

    async def run(self, context: Context) -> Outcome:
        outcome = await come_up(Excavation(context), from_any_pit=True)
        return outcome or Outcome(Status.VERIFIED, "in_the_open", "am already in the open")


class TidyUp(Action):
    """Take up its scaffolding, table and furnace, close its holes and finish felling, within 64 blocks."""

    verb = "tidy_up"
    effects = EARTHWORK
    intents = Action.step_by_step
    deadline = 1800

    async def run(self, context: Context) -> Outcome:
        excavation = Excavation(context)
        await come_up(excavation, from_any_pit=True)
        excavation.felled.update(await _chores(context, TIDIES_WITHIN))
        left = await tidy(excavation)
        undone = [at for at, mark in left.items() if mark.kind != "stump"]
        if undone:
            return Outcome(Status.FAILED, "left_undone", f"I could not tidy up {len(undone)} blocks", {"left": undone})
        return Outcome(Status.VERIFIED, "tidied", "tidied up after myself")


async def come_up(
    excavation: Excavation, *, from_any_pit: bool = False, widest: int | None = None, own: Sequence[Cell] = ()
) -> Outcome | None:
    """None when it is in the open already. Raises `Ended` when it cannot get there.

    `widest` is how large a place counts as a pit, and `own` are blocks of its own that it may break on the way.
    """
    context = excavation.context
    where, seen = await context.body.ask(WhereaboutsQuery(widest=widest)), await context.body.observe()
    if not where["underground"] and not where["trapped"]:
        return None
    await _take_up(excavation, await _chores(context, IN_A_MINE))
    mine = context.services.get(Leftovers).mine_around(seen.position) if where["underground"] else None
    way = mine.way_up(seen.position.y) if mine else []
    climber = Excavation(context, excavation.keep, spares_own=not from_any_pit and not where["trapped"])
    raise_unless_verified(outcome := await climber.work(ClimbOutWork(way=way, widest=widest, own=own)))
    await _fill(excavation, await _chores(context, IN_A_MINE))
    return outcome


async def tidy(excavation: Excavation, radius: int = TIDIES_WITHIN) -> dict[Cell, Mark]:
    """Returns what it could not put right."""
    context = excavation.context
    if not (chores := await _chores(context, radius)):
        return {}
    await _finish_trees(excavation, chores)
    await _take_up(excavation, await _chores(context, radius))
    await _fill(excavation, chores)
    open_gaps = await close_gaps(context, chores)
    # What it has looked for a sapling for in vain waits until it carries one.
    stock, stumps = (await context.body.observe()).inventory, await _chores(context, radius)
    await replant(
        excavation, {at: mark for at, mark in stumps.items() if at in excavation.felled or mark.item in stock}
    )
    excavation.felled.clear()
    left, dimension = await _chores(context, radius), (await context.body.observe()).dimension
    given_up = [at for at in left if context.services.get(Leftovers).miss(dimension, at) and left[at].kind != "stump"]
    if given_up:
        listed = ", ".join(f"{left[at].item or left[at].kind} at {format_cell(at)}" for at in given_up[:5])
        text = f"I have given up tidying {counted(len(given_up), 'block')} that my work left: {listed}."
        context.note("tell_operator", topic="tidying", text=text)
    return left | open_gaps


async def mend_walls(context: Context) -> None:
    await close_gaps(context, await _chores(context, TIDIES_WITHIN))


async def _chores(context: Context, radius: int) -> dict[Cell, Mark]:
    """Those that are still to do, by what stands there now."""
    services, seen = context.services, await context.body.observe()
    chores = {}
    for at, mark in services.get(Leftovers).chores(seen.dimension, Box.around(cell_of(seen.position), radius)).items():
        if not (site := await survey(services, at)) or await context.objection([Travel(Position(*at))]):
            continue
        if _is_due(site, at, mark):
            chores[at] = mark
        else:
            services.get(Leftovers).mark(seen.dimension, at, None)
    return chores


def _is_due(site: Site, at: Cell, mark: Mark) -> bool:
    name, above = site.block(at).name, moved(at, UP)
    if mark.kind in ("hole", "gap"):
        return bool(traits.AIR.fullmatch(name))
    if mark.kind != "stump":
        return site.is_own(at) and nature.same_block(mark.item, name)
    is_scaffolded = site.is_own(above) and site.block(above).solid
    is_bare = bool(traits.AIR.fullmatch(site.block(above).name))
    return bool(traits.SOIL.fullmatch(name)) and (is_bare or is_scaffolded or site.is_being_felled(above))


async def _finish_trees(excavation: Excavation, chores: dict[Cell, Mark]) -> None:
    context = excavation.context
    dimension = (await context.body.observe()).dimension
    for (x, y, z), mark in chores.items():
        crown = Box((x - _WIDEST_CROWN, y, z - _WIDEST_CROWN), (x + _WIDEST_CROWN, y + 32, z + _WIDEST_CROWN))
        if mark.kind == "stump" and (left := context.services.ledger.holdings.felling.within(dimension, crown)):
            await fell(excavation, min(left, key=lambda log: log[1]))
            excavation.felled.add((x, y, z))


async def clear_the_way(context: Context) -> None:
    """A stopped job may have left it on its pillar, or behind its table in a tunnel, and walking undoes neither."""
    if not context.services.get(Leftovers).has("scaffold", "station"):
        return
    seen = await context.body.observe()
    near = context.services.get(Leftovers).chores(seen.dimension, Box.around(feet := cell_of(seen.position), _AT_HAND))
    if any(mark.kind == "scaffold" for mark in near.values()):
        await context.work(SettleWork())
        feet = cell_of((await context.body.observe()).position)
    is_aloft = moved(feet, DOWN) in near and near[moved(feet, DOWN)].kind == "scaffold"
    has_station = any(mark.kind == "station" for mark in near.values())
    if is_aloft or (has_station and (await context.body.ask(WhereaboutsQuery()))["underground"]):
        await _take_up(Excavation(context), await _chores(context, IN_A_MINE if is_aloft else _AT_HAND))


async def _take_up(excavation: Excavation, chores: dict[Cell, Mark]) -> None:
    if pillar := [at for at, mark in chores.items() if mark.kind == "scaffold"]:
        await excavation.work(FellWork(logs=[], name=chores[pillar[0]].item, pillar=pillar))
    for at, mark in chores.items():
        if mark.kind == "station":
            await excavation.call("dig", EARTHWORK | may_throw(excavation.context), **named(at))


async def _fill(excavation: Excavation, chores: dict[Cell, Mark]) -> None:
    if holes := [at for at, mark in chores.items() if mark.kind == "hole"]:
        await excavation.work(FillWork(holes=holes))


def named(at: Cell) -> Json:
    return dict(zip("xyz", at, strict=True))
