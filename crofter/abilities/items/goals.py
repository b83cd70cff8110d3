"""Goals about items."""

from collections import Counter

from pydantic import Field

from crofter.core import effects
from crofter.core.boxes import Box, Cell
from crofter.core.values import Effect
from crofter.game import traits
from crofter.kernel.arguments import GameName, PlayerName
from crofter.kernel.goals.earnings import counted
from crofter.kernel.goals.goal import Counted, Goal
from crofter.kernel.goals.history import RunHistory

ARMOUR = ("_helmet", "_chestplate", "_leggings", "_boots", "elytra")
ARMOUR_SLOTS = range(5, 9)


class Acquired(Counted):
    item: GameName

    async def kept(self, history: RunHistory, acquired: Counter[str]) -> int:
        """As many of them as it has more than before, in its pockets, in chests, or with those it gave them to."""
        given = counted(history.effects, effects.HandedOver)
        got, before, now, stored, handed = [
            await history.total(self.item, counts)
            for counts in (acquired, history.before.inventory, history.now.inventory, await net_stored(history), given)
        ]
        return max(0, min(got, now - before + max(0, stored) + handed))


class Gained(Acquired):
    """The bot dug, harvested, hunted, crafted or smelted at least `count` of the item, and has that many more than
    before, or stored or delivered them. Ingredients may come from anywhere. The item itself does not count when it
    comes from a chest, a player, litter, a block that the bot had placed, or unpacking (a block into ingots); `obtain`
    then gathers it afresh."""

    word = "gained"

    async def begin(self, history: RunHistory) -> None:
        history.to_win |= await history.names("item", self.item)

    async def shortfall(self, history: RunHistory) -> str | None:
        gained = await self.kept(history, (await history.earnings()).won)
        missing = self.short_of(gained, self.item)
        if missing and await self.kept(history, Counter(history.now.inventory)) > gained:
            return f"{missing} (what I did not gather or make myself does not count)"
        return missing


class PickedUp(Acquired):
    """By `pick_up` or `fetch_things`, the bot took at least `count` of the item off the ground, and carries, stored or
    delivered them. What the run itself threw or dug does not count."""

    word = "picked_up"
    needs = frozenset({Effect.COLLECT, Effect.MOVE})

    async def shortfall(self, history: RunHistory) -> str | None:
        found = Counter[str]()
        for call, step in history.steps:
            if call.action in ("pick_up", "fetch_things"):
                found += counted(step.effects, effects.Gained) - counted(step.effects, effects.Gained, source="dug")
        found -= counted(history.effects, effects.Dropped)
        return self.short_of(await self.kept(history, found), self.item, "picked up")


class Held(Counted):
    """The bot carries at least `count` of the item, leaving out gifts during the run. What it had before or took from a
    chest counts, so it proves no gathering or making."""

    word = "held"
    item: GameName

    async def shortfall(self, history: RunHistory) -> str | None:
        before, now, change = await _pockets(history, self.item)
        return self.short_of(min(now, max(before, before + change)), self.item)


class RidOf(Goal):
    """The bot carries at most `keep` of the item, and if it had more, its own calls parted with some. It does not say
    where they went."""

    word = "rid_of"
    item: GameName
    keep: int = Field(0, ge=0)

    async def shortfall(self, history: RunHistory) -> str | None:
        before, now, change = await _pockets(history, self.item)
        if now > self.keep:
            return f"still carry {now} {self.item}"
        return None if before <= self.keep or change < 0 else f"did not part with the {self.item} myself"


async def _pockets(history: RunHistory, item: str) -> list[int]:
    """How many it carried before, how many it carries now, and the change that its own calls made."""
    counts = (history.before.inventory, history.now.inventory, (await history.earnings()).change)
    return [await history.total(item, each) for each in counts]


class Equipped(Goal):
    """The bot put the item on if it is armour, or else took it in hand, and still has it."""

    word = "equipped"
    needs = frozenset({Effect.USE})
    item: GameName

    async def shortfall(self, history: RunHistory) -> str | None:
        in_use = {evidence["slot"]: evidence["item"] for _, evidence in history.verified("equip")}
        fitting = (item for slot, item in in_use.items() if slot in ARMOUR_SLOTS or not item.endswith(ARMOUR))
        kept = {item: 1 for item in fitting if item in history.now.inventory}
        return None if await history.total(self.item, kept) else f"did not equip {self.item}"


class Delivered(Counted):
    """The player picked up at least `count` more of the item from the bot than they threw to it. What it carried before
    or took from a chest counts; add `gained` if it must gather or make them."""

    word = "delivered"
    needs = frozenset({Effect.GIVE})
    item: GameName
    player: PlayerName

    async def shortfall(self, history: RunHistory) -> str | None:
        given, player = Counter[str](), self.player.lower()
        for each in history.effects:
            if isinstance(each, effects.HandedOver) and each.player.lower() == player:
                given[each.name] += each.count
            elif isinstance(each, effects.Gained) and each.source == "player" and each.of.lower() == player:
                given[each.name] -= each.count
        return self.short_of(max(0, await history.total(self.item, given)), self.item)


async def net_stored(history: RunHistory) -> Counter[str]:
    stored = (await history.earnings()).stored
    for index, each in enumerate(seen := history.effects):
        # The chest was broken afterwards, and they spilled.
        if isinstance(each, effects.Stored) and each.within and _is_broken(each.within[0], seen[index:], history):
            stored[each.name] = min(stored[each.name], max(0, stored[each.name] - each.count))
    return stored


def _is_broken(chest: Cell, later: list[effects.WorldEffect], history: RunHistory) -> bool:
    boxes = (each.within for each in later if isinstance(each, effects.Broke) and traits.CHEST.fullmatch(each.name))
    return chest in history.edits.net and any(box and chest in Box(*box) for box in boxes)
