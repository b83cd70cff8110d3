"""Sleeping through the night."""

from functools import partial

from pydantic import Field, PrivateAttr

from crofter.abilities.blocks.leftovers import Leftovers, Mark
from crofter.body.operations import NightQuery, Work
from crofter.core.boxes import DOWN, Cell, cell_of, format_cell, moved
from crofter.core.values import Call, Effect, Ended, Outcome, Position, Status
from crofter.game import traits
from crofter.kernel.action import Context, MaybeAtBlock
from crofter.kernel.arguments import Axis
from crofter.kernel.permits import site_at, site_of_exposed, touch
from crofter.kernel.survey import own_nearby
from crofter.rails.intents import Intent, LieDown, Put, Travel
from crofter.rails.site import Site

# A night lasts a little under ten minutes.
LONGEST_SLEEP_SECONDS = 600
_CAMPING = frozenset({Effect.MOVE, Effect.PLACE, Effect.DIG})


class SleepWork(Work):
    position: Cell
    seconds: int


class Sleep(MaybeAtBlock):
    """Sleep in its own bed, standing or carried, or the one at x y z, until morning or for at most `seconds`."""

    verb = "sleep"
    effects = frozenset({Effect.MOVE, Effect.SLEEP})
    deadline = LONGEST_SLEEP_SECONDS + 300

    seconds: int = Field(LONGEST_SLEEP_SECONDS, ge=1, le=LONGEST_SLEEP_SECONDS)
    x: Axis = None
    y: Axis = None
    z: Axis = None
    _bed: Cell | None = PrivateAttr(None)

    async def intents(self, context: Context) -> list[Intent]:
        beds = [self.at] if self.at else await own_nearby(context.services, traits.BED)
        if not beds:
            await _carried_bed(context)
            return []
        self._bed = beds[0]
        return [Travel(Position(*self._bed)), _lying_down(self._bed, await site_of_exposed(context, self._bed))]

    async def run(self, context: Context) -> Outcome:
        if self._bed:
            return await self._sleep_in(context, self._bed)
        bed = await _set_down(context, await _carried_bed(context))
        outcome = await self._sleep_in(context, bed)
        await context.call(Call("dig", dict(zip("xyz", bed, strict=True))), _CAMPING)
        return outcome

    async def _sleep_in(self, context: Context, bed: Cell) -> Outcome:
        return await touch(context, SleepWork(position=bed, seconds=self.seconds), bed, partial(_lying_down, bed))


async def _carried_bed(context: Context) -> str:
    seen = await context.body.observe()
    if not (bed := next(filter(traits.BED.fullmatch, (*seen.plain, *seen.special)), None)):
        raise Ended(Status.FAILED, "no_bed", "I have no bed nearby")
    if seen.dimension != "overworld":
        raise Ended(Status.REFUSED, "harmful", "a bed would explode here")
    # A click on a bed moves the respawn point even by day, and taking the bed up again then loses it.
    if not (await context.body.ask(NightQuery()))["seconds_to_dawn"]:
        raise Ended(Status.FAILED, "not_night", "I set down my bed only at night")
    return bed


async def _set_down(context: Context, item: str) -> Cell:
    feet = cell_of((await context.body.observe()).position)
    site = await site_at(context, feet)

    def is_clear(cell: Cell) -> bool:
        names = (site.block(each).name for each in (cell, moved(cell, (0, 1, 0))))
        return cell != feet and all(map(traits.VACANT.fullmatch, names)) and site.block(moved(cell, DOWN)).solid

    # The head goes beyond the foot as the bot sees it, so it looks along rows that lead away from itself.
    rows = [
        [moved(feet, (dx * step, dy, dz * step)) for step in (first, first + 1)]
        for dy in (0, -1, 1)
        for first in (2, 1, 3)
        for dx, dz in ((1, 0), (0, 1), (-1, 0), (0, -1))
    ]
    for foot, head in rows:
        if is_clear(foot) and is_clear(head) and not await context.objection([Put(foot, item, site)]):
            # Marked first, so that it is taken up later if this job is stopped.
            context.services.get(Leftovers).mark(site.dimension, foot, Mark("station", item))
            call = Call("place", {"item": item, **dict(zip("xyz", foot, strict=True))})
            if (await context.call(call, _CAMPING)).verified:
                return foot
    raise Ended(Status.FAILED, "no_room", "there is no spot here where I may set down my bed")


def _lying_down(at: Cell, site: Site) -> LieDown:
    if not traits.BED.fullmatch(name := site.block(at).name):
        raise Ended(Status.FAILED, "no_bed", f"there is {name} at {format_cell(at)}, not a bed")
    return LieDown(at, site)
