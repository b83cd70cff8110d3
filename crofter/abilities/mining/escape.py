"""A job that finds no way first gets the bot out of what it is in: a pit, a mine, a cave or its own walls."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from crofter.abilities.blocks.leftovers import Leftovers
from crofter.abilities.mining.excavation import EARTHWORK, Excavation
from crofter.abilities.mining.tidying import come_up, mend_walls
from crofter.body.operations import GotoWork, WhereaboutsQuery
from crofter.core.boxes import Box, Cell, cell_of
from crofter.core.values import Call, Effect, Ended
from crofter.game import traits
from crofter.kernel.action import FATAL_REASONS, Action, Context
from crofter.rails.intents import Break, Intent, Objection, Travel
from crofter.rails.others_work import OthersWork

WIDEST_TRAP = 40
"""A place in which it can walk further than this from where it stands does not shut it in."""
A_LEVEL = 4
"""Digging for ore leaves landings this little above a tunnel, and those lead nowhere."""
_A_CAVE = 16
"""Outside its own mine, a goal under the ground and this little above it is in the same cave."""
# Each drops itself, and has no state that placing it again could get wrong.
_BY_HAND = re.compile(r"\w+_(planks|fence|wool)|(coarse_)?dirt")
_BY_PICKAXE = re.compile(r"(mossy_)?cobblestone(_wall)?|cobbled_deepslate|\w*bricks|granite|diorite|andesite|tuff")
_SECONDS_TO_CLIMB = 1800


async def get_out(context: Context, call: Call, action: Action, intents: Sequence[Intent]) -> bool:
    """Whether it was shut in, and is now out. In a skill it digs only if the contract allows."""
    if context.allowed is not None and not context.allowed >= EARTHWORK:
        return False
    services, seen = context.services, await context.body.observe()
    goal = next((intent.to for intent in intents if isinstance(intent, Travel)), None)
    rise = A_LEVEL if services.get(Leftovers).mine_around(seen.position) else _A_CAVE
    # Coordinates with no height mean the open ground there.
    has_height = "x" not in call.args or call.args.get("y") is not None
    is_level = goal and has_height and goal.y <= seen.position.y + rise
    where = await context.body.ask(WhereaboutsQuery(widest=WIDEST_TRAP, goal=cell_of(goal) if goal else None))
    if has_height and where["goal_sealed_in"]:
        return False
    if not where["trapped"] and not (where["underground"] and not (is_level and where["goal_underground"])):
        return False
    if context.allowed is None and not action.own_effects() & {Effect.DIG, Effect.PLACE}:
        # Its way out is not the next thing to undo.
        services.builds.note(context.job.id, state="undone")
    async with context.deadline(_SECONDS_TO_CLIMB):
        if not await _break_out(context, seen.dimension, cell_of(seen.position), seen.inventory):
            return False
        if goal and "player" in call.args:
            # From where it came out, they may be out of sight.
            x, y, z = cell_of(goal)
            if math.dist((await context.body.observe()).position, goal) > WIDEST_TRAP:
                await context.work(GotoWork(x=x, y=y, z=z))
    return True


async def _break_out(context: Context, dimension: str, feet: Cell, carried: Mapping[str, int]) -> bool:
    """Through its own walls if that is the shortest way, and then it closes them behind it."""
    holdings, leftovers = context.services.ledger.holdings, context.services.get(Leftovers)
    around = Box.around(feet, WIDEST_TRAP + 2)
    # A gap's mark stays on a block that it was stopped from breaking.
    marks = {at: leftovers.at(dimension, at) for at in holdings.own.within(dimension, around)}
    own = {at: holdings.own.get(dimension, at) or "" for at, mark in marks.items() if not mark or mark.kind == "gap"}
    parts = holdings.parts.within(dimension, around)
    has_pickaxe = any(item.endswith("_pickaxe") for item in carried)
    kinds = (_BY_HAND, _BY_PICKAXE) if has_pickaxe else (_BY_HAND,)
    mendable = {at for at, name in own.items() if any(kind.fullmatch(name) for kind in kinds)}
    # What it could not put back it breaks only as a last resort, and never out of a build.
    loose = {at for at, name in own.items() if at not in parts and _is_plain(name)} - mendable

    async def objection(intents: Iterable[Intent]) -> Objection | None:
        return await context.objection([_reopened(intent, mendable) for intent in intents])

    excavation = Excavation(replace(context, objection=objection))
    is_out = await _climb(excavation, mendable) or bool(loose and await _climb(excavation, mendable | loose))
    await mend_walls(context)
    return is_out


async def _climb(excavation: Excavation, own: set[Cell]) -> bool:
    try:
        await come_up(excavation, from_any_pit=True, widest=WIDEST_TRAP, own=sorted(own))
    except Ended as ended:
        if ended.outcome.reason in FATAL_REASONS:
            raise
        return False
    return True


def _is_plain(name: str) -> bool:
    return not any(kind.fullmatch(name) for kind in (traits.USABLE, traits.VALUABLE, traits.IRREPLACEABLE))


def _reopened(intent: Intent, mendable: set[Cell]) -> Intent:
    """A block of its own build needs no approval when it goes straight back, and nothing of another's touches it."""
    if isinstance(intent, Break) and intent.at in mendable and not OthersWork(intent.site).near([intent.at], 1):
        return replace(intent, site=replace(intent.site, kept={}))
    return intent
