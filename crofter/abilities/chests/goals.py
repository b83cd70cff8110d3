"""Goals about what chests hold."""

import math
from collections import Counter, defaultdict

from crofter.abilities.chests.records import Chests
from crofter.abilities.items.goals import Acquired, net_stored
from crofter.core import effects
from crofter.core.boxes import Cell, format_cell
from crofter.core.values import Effect
from crofter.game import traits
from crofter.kernel.arguments import GameName
from crofter.kernel.goals.goal import Counted, Goal
from crofter.kernel.goals.history import RunHistory
from crofter.kernel.survey import is_for_itself, own_nearby, survey
from crofter.rails.belongings import halves

CHEST_SLOTS = 27
# Chests farther apart than this belong to different stores.
ONE_STORE = 32


class Fetched(Acquired):
    """The bot took at least `count` more of the item out of chests than it put in, and carries or delivered them."""

    word = "fetched"
    needs = frozenset({Effect.STORE})

    async def shortfall(self, history: RunHistory) -> str | None:
        taken = Counter({item: -count for item, count in (await net_stored(history)).items()})
        return self.short_of(await self.kept(history, taken), self.item)


class Stored(Counted):
    """The bot put at least `count` more of the item into chests than it took out, and the chests still stand. What it
    carried before counts; add `gained` if it must gather or make them."""

    word = "stored"
    needs = frozenset({Effect.STORE})
    item: GameName

    async def shortfall(self, history: RunHistory) -> str | None:
        return self.short_of(await history.total(self.item, await net_stored(history)), self.item)


class Sorted(Goal):
    """Some chest ends with items that the bot put there, it kept none that it took out, it knows what each of its
    chests nearby holds, and no item is spread over more of them than it needs. Putting something back where it was
    does not count."""

    word = "sorted"
    needs = frozenset({Effect.STORE})

    async def shortfall(self, history: RunHistory) -> str | None:
        if not any(+moves for moves in (await _moves_by_chest(history)).values()):
            return "put nothing in a new place"
        if kept := -await net_stored(history):
            return f"did not put back the {next(iter(kept))}"
        services, now = history.services, history.now
        known, sizes = services.get(Chests).contents(now.dimension), await services.body.item_data()
        for at in await own_nearby(services, traits.CHEST):
            is_its = math.dist(at, now.position) <= ONE_STORE and is_for_itself(services, now.dimension, at)
            if is_its and at not in known and await _whole_chest(history, at) not in known:
                return f"never looked into the chest at {format_cell(at)}"
        chests = [items for at, items in known.items() if math.dist(at, now.position) <= ONE_STORE]
        for item, holders in Counter(item for items in chests for item in items).items():
            stacks = sum(items.get(item, 0) for items in chests) / sizes.stack_sizes.get(item, 64)
            if holders > math.ceil(stacks / CHEST_SLOTS):
                return f"left {item} in {holders} chests"
        return None


async def _moves_by_chest(history: RunHistory) -> dict[Cell, Counter[str]]:
    by_block, moves = defaultdict[Cell, Counter[str]](Counter), defaultdict[Cell, Counter[str]](Counter)
    for each in history.effects:
        if isinstance(each, effects.Stored | effects.Withdrew) and each.within:
            by_block[each.within[0]][each.name] += each.count if isinstance(each, effects.Stored) else -each.count
    for at, counts in by_block.items():
        moves[await _whole_chest(history, at)].update(counts)
    return moves


async def _whole_chest(history: RunHistory, at: Cell) -> Cell:
    """A double chest goes by its lower half."""
    site = await survey(history.services, at)
    return halves(site, at)[0] if site else at
