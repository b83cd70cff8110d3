"""Goals about blocks and crops."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field, PrivateAttr

from crofter.abilities.places.goals import Located
from crofter.core import effects
from crofter.core.boxes import Box, Cell, cell_of, moved
from crofter.core.values import Effect
from crofter.game.nature import same_block
from crofter.kernel.arguments import Coordinate, GameName
from crofter.kernel.goals.edits import KNOCK_ON
from crofter.kernel.goals.goal import Counted, Goal
from crofter.kernel.goals.history import RunHistory
from crofter.kernel.survey import View, look_at
from crofter.rails.site import UNSEEN

Side = Annotated[int, Field(ge=1, le=48)]
WIDEST = 24


def count_placed(blocks: Iterable[str]) -> int:
    """A door or a bed is two blocks and one thing."""
    counts = Counter(blocks)
    return sum(math.ceil(count / 2) if name.endswith(("_door", "_bed")) else count for name, count in counts.items())


def is_earned(history: RunHistory, at: Cell, before: str, now: str) -> bool:
    """Whether the block stood there already, or is there by the run's doing."""
    if before == now or (before == UNSEEN.name and history.edits.any_near(Box(at, at).grown(WIDEST))):
        return True
    return history.edits.explain(at, before, now) or any(
        isinstance(each, effects.Spent) and each.name == "bone_meal" and at in Box(*each.within).grown(KNOCK_ON)
        for each in history.effects
        if each.within
    )


class Dug(Counted):
    """The bot dug at least `count` blocks of that kind that were there before the run, and did not put them back."""

    word = "dug"
    needs = frozenset({Effect.DIG, Effect.FARM})
    block: GameName

    async def shortfall(self, history: RunHistory) -> str | None:
        names, edits = await history.names("block", self.block) - {"air", "cave_air"}, history.edits
        gone = Counter(each.before for each in edits.net.values() if each.dug and each.after != each.before)
        return self.short_of(
            count_placed(each for each in (gone - edits.loosened).elements() if each in names), self.block
        )


class Placed(Counted):
    """At least `count` new blocks of that kind stand, anywhere, by the bot's hand. Moving blocks that it had placed
    earlier does not count. Tilling places farmland."""

    word = "placed"
    needs = frozenset({Effect.PLACE, Effect.FARM})
    block: GameName

    async def shortfall(self, history: RunHistory) -> str | None:
        names = await history.names("block", self.block)
        changed = [each for each in history.edits.net.values() if each.after != each.before]
        new = Counter(_upright(each.after) for each in changed if each.placed and each.after in names)
        old = Counter(_upright(each.before) for each in changed if each.dug and each.was_own)
        return self.short_of(count_placed((new - old).elements()), self.block)


def _upright(block: str) -> str:
    return block.replace("wall_", "")


class Blocks(Counted, Located):
    """At least `count` blocks of that kind stand within `radius`, on each axis, of x y z, of the named place, or else
    of where the run began. Those that stood before count, unless the run named the place; those that others put there
    meanwhile do not."""

    word = "blocks"
    block: GameName
    radius: int = Field(8, ge=0, le=WIDEST)
    _before: View | None = PrivateAttr(None)

    async def begin(self, history: RunHistory) -> None:
        await super().begin(history)
        if point := self.point(history):
            self._before = await look_at(history.services.body, Box.around(cell_of(point), self.radius))

    async def shortfall(self, history: RunHistory) -> str | None:
        if not (point := self.point(history)):
            return f"know no place called {self.place}"
        names = await history.names("block", self.block)
        view, earned = await look_at(history.services.body, Box.around(cell_of(point), self.radius)), []
        for at, now in view.cells_of(names):
            if is_earned(history, at, self._before.block(at).name if self._before else "", now):
                earned.append(now)
            # No thing is more than two blocks.
            if len(earned) >= 2 * self.count:
                break
        return self.short_of(count_placed(earned), f"{self.block} near {point}", "see")


class Filled(Goal):
    """Every block of a box is of that kind (`air` for a cleared one), and each was so before or is so by the bot's
    doing. x y z is its lowest corner, and it runs `width` along x, `height` up and `depth` along z."""

    word = "filled"
    block: GameName
    x: Coordinate
    y: Coordinate
    z: Coordinate
    width: Side = 1
    height: Side = 1
    depth: Side = 1
    _before: View = PrivateAttr()

    @property
    def box(self) -> Box:
        corner = (self.x, self.y, self.z)
        return Box(corner, moved(corner, (self.width - 1, self.height - 1, self.depth - 1)))

    async def begin(self, history: RunHistory) -> None:
        await super().begin(history)
        self._before = await look_at(history.services.body, self.box)

    async def shortfall(self, history: RunHistory) -> str | None:
        box, names = self.box, await history.names("block", self.block)
        view = await look_at(history.services.body, box)
        laid = {at: edit.after for at, edit in history.edits.net.items() if at in box and edit.after in names}
        # Grass may spread onto the dirt that the run has laid.
        turned = Counter(now for at, name in laid.items() if same_block(name, now := view.block(at).name))
        census = view.census() - turned
        if others := ", ".join(f"{count} {name}" for name, count in census.most_common() if name not in names):
            return f"left {others} where {self.block} should be ({box})"
        unearned = sum(not is_earned(history, at, self._before.block(at).name, now) for at, now in view.cells_of(names))
        return f"did not make {unearned} of the {self.block} myself ({box})" if unearned else None
