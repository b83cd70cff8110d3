"""Goals about getting through a night."""

import math

from pydantic import Field, PrivateAttr

from crofter.core.boxes import DOWN, SIDEWAYS, UP, Box, cell_of, moved
from crofter.core.values import Effect
from crofter.kernel.goals.goal import Goal
from crofter.kernel.goals.history import RunHistory
from crofter.kernel.survey import look_at

WIDEST_SHELTER = 10


class Sheltered(Goal):
    """Solid blocks and closed doors shut the bot in on every side: at the end, or, given `seconds`, for that long
    during the run. It was so before, or the bot built the shelter, shut it or walked into it."""

    word = "sheltered"
    seconds: int | None = Field(None, ge=1)
    _inside: float = PrivateAttr(0)
    _looked: float = PrivateAttr(0)
    _was_inside: bool = PrivateAttr(False)

    async def begin(self, history: RunHistory) -> None:
        self._was_inside = await _is_shut_in(history)

    async def _has_taken_shelter(self, history: RunHistory) -> bool:
        here, start = history.now.position, [history.before.position, *history.landings][-1]
        has_worked = history.edits.any_near(Box.around(cell_of(here), 0)) or history.verified("shut")
        is_earned = has_worked or math.dist(start, here) >= 1 or (self._was_inside and not history.landings)
        return bool(is_earned) and await _is_shut_in(history)

    async def watch(self, history: RunHistory) -> None:
        if self.seconds and self._inside < self.seconds and await self._has_taken_shelter(history):
            self._inside += history.seconds - self._looked
        self._looked = history.seconds

    async def shortfall(self, history: RunHistory) -> str | None:
        if not self.seconds:
            return None if await self._has_taken_shelter(history) else "did not shut myself in"
        return None if self._inside >= self.seconds else f"was shut in for {self._inside:.0f} of {self.seconds} seconds"


async def _is_shut_in(history: RunHistory) -> bool:
    # The head, since on a slab or a bed the feet are within a solid block.
    head = moved(cell_of(history.now.position), UP)
    box = Box.around(head, WIDEST_SHELTER)
    view, reached, edge = await look_at(history.services.body, box), {head}, [head]
    while edge:
        cell = edge.pop()
        for beside in (moved(cell, step) for step in (DOWN, *SIDEWAYS, UP)):
            if beside not in box:
                return False
            if beside not in reached and (not (block := view.block(beside)).solid or block.properties.get("open")):
                reached.add(beside)
                edge.append(beside)
    return True


class SawDawn(Goal):
    """It was night during the run, and is day at the end. Waiting is enough, so it proves no work."""

    word = "saw_dawn"

    async def shortfall(self, history: RunHistory) -> str | None:
        return (
            None if history.now.is_day and not all(seen.is_day for seen in history.observations) else "saw no night end"
        )


class Slept(Goal):
    """The bot slept in a bed until morning."""

    word = "slept"
    needs = frozenset({Effect.SLEEP})

    async def shortfall(self, history: RunHistory) -> str | None:
        return None if any(step.verified and step.reason == "slept" for _, step in history.steps) else "did not sleep"
