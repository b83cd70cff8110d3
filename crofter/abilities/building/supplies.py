"""Materials and scaffolding: what it has, and fetching the rest a load at a time."""

import asyncio
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from crofter.abilities.building.operations import StandWithinWork
from crofter.abilities.mining.excavation import Excavation
from crofter.abilities.obtaining.packing import in_store
from crofter.core.boxes import Box, cell_of
from crofter.core.values import Call, Effect, Ended, Outcome, Status
from crofter.game.planner import Holdings, Impossible, plan
from crofter.game.sources import why_beyond_reach
from crofter.kernel.action import FATAL_REASONS, Context
from crofter.kernel.survey import OWN_WITHIN

_SLOTS = 36
# `obtain` needs room for tools and for what it makes things from.
_SLOTS_LEFT_FREE = 5
_SCAFFOLDING_AT_A_TIME = 12
_BY_HAND = re.compile(r"dirt|coarse_dirt")
_BY_PICKAXE = re.compile(r"netherrack|cobblestone|cobbled_deepslate|andesite|diorite|granite|tuff")
_TIMBER = re.compile(r"\w+_planks")
# Making one thing can use up another that was fetched before it.
_ROUNDS = 4
# From further off, `obtain` would not know of the chests by the site.
_STRAYED = OWN_WITHIN // 2


def scaffolding(carried: Mapping[str, int], bill: Mapping[str, int]) -> dict[str, int]:
    """What it can spare and get back again, the quickest to take down first."""
    has_pickaxe = any(item.endswith("_pickaxe") for item in carried)
    kinds = (_BY_HAND, *([_BY_PICKAXE] if has_pickaxe else []), _TIMBER)
    spare = {item: count - bill.get(item, 0) for item, count in carried.items()}
    return {item: count for kind in kinds for item, count in spare.items() if count > 0 and kind.fullmatch(item)}


class Supplies:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def unobtainable(self, bill: Mapping[str, int], *, look: bool) -> dict[str, str]:
        """Why, for each item that it neither has nor knows a way to. With `look` it opens chests that it never has."""
        context = self._context
        item_data, carried = await context.body.item_data(), (await context.body.observe()).plain
        lacking = {item: count for item, count in bill.items() if carried.get(item, 0) < count}
        if not lacking:
            return {}
        may_open = context.allowed is None or Effect.STORE in context.allowed
        stored = await in_store(Excavation(context, {}), look=look and may_open)
        holdings, found = Holdings(carried, frozenset(carried), stored), {}
        for item, count in lacking.items():
            try:
                if item in item_data.stack_sizes and carried.get(item, 0) + stored[item] < count:
                    await asyncio.to_thread(plan, item_data, (item,), count, holdings)
            except Impossible as impossible:
                why = why_beyond_reach(impossible.item) or "is nothing that I know how to find or make"
                found[item] = f"it {why}" if impossible.item == item else f"it takes {impossible.item}, which {why}"
        return found

    async def fetch(self, needs: Iterable[tuple[str, int]]) -> dict[str, Outcome]:
        """As many of the needs, in their order, as it can carry. Returns why each that it could not get was not."""
        load, failures = await self._load(needs), {}
        for _ in range(_ROUNDS):
            # Doors and stairs are made of planks, which are needed in greater numbers.
            for item, count in sorted(load.items(), key=lambda need: (need[0].endswith(("_planks", "_log")), need[1])):
                if item not in failures and not (outcome := await self.obtain(item, count, load)).verified:
                    failures[item] = outcome
        return failures

    async def fetch_scaffolding(self, count: int, bill: Mapping[str, int]) -> Outcome:
        return await self.obtain("dirt", bill.get("dirt", 0) + count + _SCAFFOLDING_AT_A_TIME, bill)

    async def obtain(self, item: str, count: int, bill: Mapping[str, int]) -> Outcome:
        """What it carries of the `bill` is reserved meanwhile."""
        context, seen = self._context, await self._context.body.observe()
        if (carried := seen.plain[item]) >= count:
            return Outcome(Status.VERIFIED, "carried")
        allowed = frozenset(Effect) - {Effect.CHAT, Effect.GIVE} if context.allowed is None else context.allowed
        # What is named or enchanted is not built with, though `obtain` counts it.
        count += seen.special.get(item, 0)
        with context.body.reserves.holding(Counter(bill) & seen.plain):
            outcome = await context.call(Call("obtain", {"item": item, "count": min(count, _SLOTS * 64)}), allowed)
        if outcome.reason in FATAL_REASONS:
            raise Ended(outcome.status, outcome.reason, outcome.detail)
        if math.dist((await context.body.observe()).position, seen.position) > _STRAYED:
            await context.work(StandWithinWork(box=Box.around(cell_of(seen.position), _STRAYED // 2).to_json()))
        if outcome.reason == "effect_not_allowed":
            return Outcome(Status.FAILED, "missing_item", f"I have {carried} and may not gather more")
        return outcome

    async def _load(self, needs: Iterable[tuple[str, int]]) -> Counter[str]:
        sizes = (await self._context.body.item_data()).stack_sizes
        held, load = Counter((await self._context.body.observe()).inventory), Counter[str]()
        used = sum(math.ceil(count / sizes.get(item, 64)) for item, count in held.items())
        free = max(1, _SLOTS - _SLOTS_LEFT_FREE - used)
        for item, count in needs:
            stacks = math.ceil(max(held[item], load[item]) / sizes[item])
            load[item] = min(load[item] + count, most := (stacks + free) * sizes[item])
            free -= max(0, math.ceil(load[item] / sizes[item]) - stacks)
            if load[item] == most and not free:
                break
        return +load
