"""Sleeping through the night."""

import re
from functools import partial

from pydantic import Field, PrivateAttr

from crofter.actions.action import Context
from crofter.actions.spots import Axis, MaybeAtBlock, own_nearby
from crofter.actions.touching import site_at, touch
from crofter.core.boxes import Cell, spoken
from crofter.core.values import Effect, Ended, Outcome, Position, Status
from crofter.rails.intents import Intent, LieDown, Travel
from crofter.rails.site import Site

BED = re.compile(r"\w+_bed")
# A night lasts a little under ten minutes.
LONGEST_SLEEP_SECONDS = 600


class Sleep(MaybeAtBlock):
    """Sleep in its nearest own bed, or the one at x y z, until morning or for at most `seconds`."""

    verb = "sleep"
    effects = frozenset({Effect.MOVE, Effect.SLEEP})
    deadline = LONGEST_SLEEP_SECONDS + 300

    seconds: int = Field(LONGEST_SLEEP_SECONDS, ge=1, le=LONGEST_SLEEP_SECONDS)
    x: Axis = None
    y: Axis = None
    z: Axis = None
    _bed: Cell = PrivateAttr()

    async def intents(self, context: Context) -> list[Intent]:
        beds = [self.at] if self.at else await own_nearby(context, BED)
        if not beds:
            raise Ended(Status.FAILED, "no_bed", "I have no bed nearby")
        self._bed = beds[0]
        return [Travel(Position(*self._bed)), _lying_down(self._bed, await site_at(context, self._bed))]

    async def run(self, context: Context) -> Outcome:
        bed = self._bed
        return await touch(context, "sleep", bed, partial(_lying_down, bed), position=bed, seconds=self.seconds)


def _lying_down(at: Cell, site: Site) -> LieDown:
    if not BED.fullmatch(name := site.block(at).name):
        raise Ended(Status.FAILED, "no_bed", f"there is {name} at {spoken(at)}, not a bed")
    return LieDown(at, site)
