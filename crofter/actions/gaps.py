"""Puts back the blocks of its own that the bot took out to get through."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from crofter.actions.action import ENDS_THE_WORK, Context
from crofter.actions.touching import touch
from crofter.core.boxes import Cell, spoken
from crofter.core.values import Ended, Status
from crofter.rails.intents import Intent, Put
from crofter.store.workings import Mark

# An item cannot be picked up in its first half second.
_SECONDS_TO_PICK_UP = 1


async def close_gaps(context: Context, chores: Mapping[Cell, Mark]) -> None:
    """A gap stays a chore until it is closed or the operator is told, so a stop or a crash only puts it off."""
    if not (gaps := {at: mark for at, mark in sorted(chores.items()) if mark.kind == "gap"}):
        return
    means, dimension = context.means, (await context.body.observe()).dimension
    await means.clock.sleep(_SECONDS_TO_PICK_UP)
    for at, gap in gaps.items():
        if not await _put_back(context, at, gap.item):
            context.note("tell_operator", topic="way_out", text=f"To get out I broke my {gap.item} at {spoken(at)}.")
        elif gap.part:
            means.ledger.keep(gap.part, dimension, [at])
        means.workings.mark(dimension, at, None)


async def _put_back(context: Context, at: Cell, item: str) -> bool:
    async def judge(intents: Iterable[Intent]) -> None:
        if objection := await context.objection(intents):
            raise Ended(Status.REFUSED, objection.reason, objection.detail)

    (x, y, z), intent = at, partial(Put, at, item, restores=True)
    try:
        outcome = await touch(replace(context, judge=judge), "place", at, intent, item=item, x=x, y=y, z=z)
    except Ended as ended:
        outcome = ended.outcome
    if outcome.reason in ENDS_THE_WORK:
        raise Ended(outcome.status, outcome.reason, outcome.detail)
    return outcome.verified
