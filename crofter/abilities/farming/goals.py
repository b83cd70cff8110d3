"""Goals about crops."""

from crofter.core.values import Effect
from crofter.game.farming import CROPS
from crofter.kernel.arguments import GameName
from crofter.kernel.goals.goal import Counted
from crofter.kernel.goals.history import RunHistory


def _is_crop(block: str, crop: str | None) -> bool:
    """The crop may go by its seed, its yield or its block."""
    return block in CROPS.values() and (not crop or block in (crop, CROPS.get(crop), CROPS.get(f"{crop}_seeds")))


class Sown(Counted):
    """At least `count` plants that the bot sowed stand, of that crop or of any, beyond the unripe ones that it dug
    up."""

    word = "sown"
    needs = frozenset({Effect.FARM})
    crop: GameName | None = None

    async def shortfall(self, history: RunHistory) -> str | None:
        edits = history.edits.net.values()
        sown = sum(edit.placed and _is_crop(edit.after, self.crop) for edit in edits)
        uprooted = sum(edit.dug and edit.was_own and _is_crop(edit.before, self.crop) for edit in edits)
        return self.short_of(max(0, sown - uprooted), self.crop or "crops", "sowed")


class Harvested(Counted):
    """The bot harvested at least `count` ripe plants, of that crop or of any."""

    word = "harvested"
    needs = frozenset({Effect.FARM})
    crop: GameName | None = None

    async def shortfall(self, history: RunHistory) -> str | None:
        reaped = sum(_is_crop(evidence["before"], self.crop) for _, evidence in history.verified("harvest"))
        return self.short_of(reaped, self.crop or "crops")
