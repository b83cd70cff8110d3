"""What the typed effects of a run come to, item by item, once all that the run undid is taken off."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from crofter.core.effects import Broke, Dropped, Gained, HandedOver, Placed, Spent, Stored, Withdrew, WorldEffect
from crofter.game import traits
from crofter.game.item_data import ItemData

_FROM_LEAVES = ("apple", "stick")


def counted(effects: Iterable[WorldEffect], kind: type[WorldEffect], **fields: object) -> Counter[str]:
    """The effects of that kind whose fields have those values, by name."""
    counts = Counter[str]()
    for effect in effects:
        if isinstance(effect, kind) and all(getattr(effect, key) == value for key, value in fields.items()):
            counts[effect.name] += effect.count
    return counts


@dataclass(frozen=True)
class Earnings:
    effects: Sequence[WorldEffect]
    item_data: ItemData
    taken_back: Mapping[str, int] = field(default_factory=dict)
    """The blocks that it dug and had itself placed, in this run or before."""
    loosened: Mapping[str, int] = field(default_factory=dict)
    """The blocks that it placed in this run and that fell or broke off, so that they can be had again."""

    @property
    def won(self) -> Counter[str]:
        """From the land or from animals, or made. Nothing that was the bot's already in another place or packing."""
        won = self._gathered() + self._made(unpacking=False) + counted(self.effects, Gained, source="filled")
        for (small, big, each), packed in self._packings().items():
            won[small] += min(max(0, -packed), won[big]) * each
        return won - Counter(self.loosened) - counted(self.effects, Spent, purpose="using")

    @property
    def made(self) -> Counter[str]:
        return self._made(unpacking=True)

    @property
    def stored(self) -> Counter[str]:
        """Below zero for what it took out. Breaking a chest takes out what is in it."""
        stored = counted(self.effects, Stored)
        stored.subtract(counted(self.effects, Withdrew))
        for each in self.effects:
            if isinstance(each, Gained) and each.name != each.of and traits.CONTAINER.fullmatch(each.of):
                stored[each.name] -= each.count
        return stored

    @property
    def change(self) -> Counter[str]:
        """What its own calls did to its pockets, up or down. A gift is no doing of theirs."""
        change = Counter[str]()
        for effect in self.effects:
            match effect:
                case Gained(source="player"):
                    pass
                case Gained() | Withdrew():
                    change[effect.name] += effect.count
                case Spent() | Stored() | HandedOver() | Dropped():
                    change[effect.name] -= effect.count
                case Placed() if effect.item:
                    change[effect.item] -= effect.count
        return change

    def _gathered(self) -> Counter[str]:
        broke, gathered = counted(self.effects, Broke), counted(self.effects, Gained, source="animal")
        for block, count in broke.items():
            wild = max(0, count - self.taken_back.get(block, 0))
            for item, drops in counted(self.effects, Gained, source="dug", of=block).items():
                gathered[item] += drops * wild // count
        found = counted(self.effects, Gained, source="ground")
        return gathered + Counter({item: count for item, count in found.items() if _may_fall(item, broke)})

    def _made(self, *, unpacking: bool) -> Counter[str]:
        made = counted(self.effects, Gained, source="crafted") + counted(self.effects, Gained, source="smelted")
        for _, product in self._reversible_crafts():
            made[product.name] -= product.count
        for (small, big, each), packed in self._packings().items():
            made[big] += max(0, packed)
            made[small] += max(0, -packed) * each * unpacking
        return +made

    def _packings(self) -> Counter[tuple[str, str, int]]:
        """How many more of the big thing it made than it took apart, by (small, big, how many go into one)."""
        packings = Counter[tuple[str, str, int]]()
        for spent, product in self._reversible_crafts():
            small, big = (spent, product) if spent.count > product.count else (product, spent)
            packings[small.name, big.name, small.count // big.count] += big.count if big is product else -big.count
        return packings

    def _reversible_crafts(self) -> list[tuple[WorldEffect, WorldEffect]]:
        """Such as ingots to a block, or back. A craft tells what it spent, and then what it made."""
        return [
            (spent, product)
            for spent, product in pairwise(self.effects)
            if isinstance(spent, Spent) and isinstance(product, Gained) and product.source == "crafted"
            if self._is_made_of(product.name, spent.name) and self._is_made_of(spent.name, product.name)
        ]

    def _is_made_of(self, item: str, only: str) -> bool:
        return any(all(only in choice for choice in recipe.ingredients) for recipe in self.item_data.recipes(item))


def _may_fall(item: str, broke: Iterable[str]) -> bool:
    """A cut stalk and the crown of a felled tree come down by themselves, away from the block that was struck."""
    if traits.SAPLING.fullmatch(item) or item in _FROM_LEAVES:
        return any(traits.LOG.fullmatch(block) or traits.LEAVES.fullmatch(block) for block in broke)
    return bool(traits.STALK.fullmatch(item)) and item in broke
