"""What is at hand beside its pockets and its chests: stations that stand near, and things that lie on the ground."""

import math
from collections import Counter
from collections.abc import Collection

from crofter.abilities.crafting.workstations import FARTHEST_STATION, NO_STATION, STATION_WITHIN, standing
from crofter.abilities.items.actions import MOST_DROPS, taking
from crofter.body.operations import DropsQuery
from crofter.core.values import Call, Effect, Outcome
from crofter.kernel.action import Context

LIES_WITHIN = 16
# A death scatters a player's things this far.
_PILE = 8


class Nearby:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._out_of_reach: set[str] = set()
        """Stations and drops that it has tried in vain."""
        self.lying = Counter[str]()
        """At the last look."""

    async def stations(self, carried: Collection[str], *, far: bool = False) -> frozenset[str]:
        """Those that it lacks and may use where they stand."""
        found = set()
        for station, within in STATION_WITHIN.items():
            is_lacking = station not in carried and NO_STATION[station] not in self._out_of_reach
            if is_lacking and await standing(self._context, station, FARTHEST_STATION if far else within):
                found.add(station)
        return frozenset(found)

    def note_failure(self, failure: Outcome) -> None:
        if failure.reason in NO_STATION.values():
            self._out_of_reach.add(failure.reason)

    async def look_down(self, useful: Collection[str]) -> Counter[str]:
        """What it may pick up. Things that lie among tools or armour may be what someone died with, and stay."""
        context = self._context
        sizes, drops = (
            (await context.body.item_data()).stack_sizes,
            await context.body.ask(DropsQuery(radius=LIES_WITHIN)),
        )
        gear = [drop for drop in drops if sizes.get(drop["item"]) == 1 and not drop["dropper"]]
        piled = {drop["item"] for drop in drops for at in gear if math.dist(drop["position"], at["position"]) <= _PILE}
        wanted = {*useful, "coal", "charcoal"} - piled - self._out_of_reach
        self.lying = Counter()
        for drop in [drop for drop in drops if drop["item"] in wanted][:MOST_DROPS]:
            if (intents := await taking(context, drop)) and not await context.objection(intents):
                self.lying[drop["item"]] += drop["count"]
        return self.lying

    async def pick_up(self, item: str) -> Outcome:
        outcome = await self._context.call(Call("pick_up", {"item": item, "radius": LIES_WITHIN}), frozenset(Effect))
        if not outcome.verified:
            self._out_of_reach.add(item)
        return outcome
