"""What the bot has, as the world shows it now. The ladder is checked against this, and never against a tick list."""

import fnmatch
from collections import Counter
from dataclasses import dataclass, field

from crofter.actions.action import Means
from crofter.actions.farming import RIPE_AT
from crofter.actions.places import OVERWORLD
from crofter.actions.survey import look_at
from crofter.core.boxes import DOWN, UP, Box, moved
from crofter.rails import nature
from crofter.rails.site import UNSEEN


@dataclass(frozen=True)
class Lot:
    carried: Counter[str] = field(default_factory=Counter)
    stored: Counter[str] = field(default_factory=Counter)
    """What the chests of its base held at the last look."""
    standing: dict[str, Counter[str]] = field(default_factory=dict)
    """Its own blocks on each plot. A ripe crop also counts as `ripe`, and any water as `water`."""

    @property
    def owned(self) -> Counter[str]:
        return self.carried + self.stored

    def on(self, plot: str, pattern: str) -> int:
        return total(self.standing.get(plot, Counter()), pattern)


def total(counts: Counter[str], *patterns: str) -> int:
    return sum(count for name, count in counts.items() if any(fnmatch.fnmatch(name, each) for each in patterns))


async def take_stock(means: Means) -> Lot:
    """Where a plot is out of sight, the ledger stands in for it."""
    grounds, chests = means.base.grounds(OVERWORLD), means.chests.contents(OVERWORLD)
    stored = sum((Counter(items) for at, items in chests.items() if grounds and at in grounds), Counter[str]())
    standing = {}
    for name, plot in list(means.base.plots.items()):
        box = Box(moved(plot.box.low, DOWN), moved(plot.box.high, UP, 3))
        view, standing[name] = await look_at(means, box), Counter[str]()
        for at, placed in means.ledger.holdings.own.within(OVERWORLD, box).items():
            block = view.block(at)
            if placed != "water" and (block is UNSEEN or nature.same_block(placed, block.name)):
                standing[name][placed] += 1
                standing[name]["ripe"] += int(str(block.properties.get("age", -1))) >= RIPE_AT.get(placed, 99)
        census = view.census()
        standing[name]["water"] = census["water"] + census["ice"] + census[UNSEEN.name]
    return Lot(Counter((await means.body.observe()).inventory), stored, standing)
