"""Goals about items."""

import math
from collections import Counter

from pydantic import Field

from crofter.actions.action import GameName, PlayerName
from crofter.actions.goals.account import Account
from crofter.actions.goals.goal import Counted, Goal
from crofter.core.values import Effect

CHEST_SLOTS = 27
# Chests farther apart than this belong to different stores.
ONE_STORE = 32


class Gained(Counted):
    """The bot carries at least `count` more of the item than before."""

    word = "gained"
    item: GameName

    async def shortfall(self, account: Account) -> str | None:
        before, now = [await account.total(self.item, seen.inventory) for seen in (account.before, account.now)]
        return self.short_of(now - before, self.item)


class Held(Counted):
    """The bot carries at least `count` of the item."""

    word = "held"
    item: GameName

    async def shortfall(self, account: Account) -> str | None:
        return self.short_of(await account.total(self.item, account.now.inventory), self.item)


class RidOf(Goal):
    """The bot carries at most `keep` of the item."""

    word = "rid_of"
    item: GameName
    keep: int = Field(0, ge=0)

    async def shortfall(self, account: Account) -> str | None:
        left = await account.total(self.item, account.now.inventory)
        return None if left <= self.keep else f"still carry {left} {self.item}"


class Equipped(Goal):
    """The bot put the item on, or took it in hand, and still has it."""

    word = "equipped"
    needs = frozenset({Effect.USE})
    item: GameName

    async def shortfall(self, account: Account) -> str | None:
        in_use = {evidence["slot"]: evidence["item"] for _, evidence in account.verified("equip")}
        kept = {item: 1 for item in in_use.values() if item in account.now.inventory}
        return None if await account.total(self.item, kept) else f"did not equip {self.item}"


class Stored(Counted):
    """The bot put at least `count` more of the item into chests than it took out."""

    word = "stored"
    needs = frozenset({Effect.STORE})
    item: GameName

    async def shortfall(self, account: Account) -> str | None:
        put = await account.total(self.item, account.moved("deposit", "spent"))
        return self.short_of(put - await account.total(self.item, account.moved("withdraw", "withdrawn")), self.item)


class Sorted(Goal):
    """The bot put items into chests and kept none that it took out, and no item is now spread over more of its chests
    nearby than it needs."""

    word = "sorted"
    needs = frozenset({Effect.STORE})

    async def shortfall(self, account: Account) -> str | None:
        put = account.moved("deposit", "spent")
        if not put:
            return "put nothing away"
        if kept := account.moved("withdraw", "withdrawn") - put:
            return f"did not put back the {next(iter(kept))}"
        known, sizes = account.means.chests.contents(account.now.dimension), await account.means.body.almanac()
        chests = [items for at, items in known.items() if math.dist(at, account.now.position) <= ONE_STORE]
        for item, holders in Counter(item for items in chests for item in items).items():
            stacks = sum(items.get(item, 0) for items in chests) / sizes.stack_sizes.get(item, 64)
            if holders > math.ceil(stacks / CHEST_SLOTS):
                return f"left {item} in {holders} chests"
        return None


class Delivered(Counted):
    """The player picked up at least `count` of the item from the bot."""

    word = "delivered"
    needs = frozenset({Effect.GIVE})
    item: GameName
    player: PlayerName

    async def shortfall(self, account: Account) -> str | None:
        gifts = [gift for _, gift in account.verified("give") if gift["player"].lower() == self.player.lower()]
        return self.short_of(sum([await account.total(self.item, gift["spent"]) for gift in gifts]), self.item)


GOALS: tuple[type[Goal], ...] = (Gained, Held, RidOf, Equipped, Stored, Sorted, Delivered)
