"""Goals about how the bot fares, and the limits that a run must keep."""

import math

from pydantic import Field

from crofter.kernel.goals.goal import Goal
from crofter.kernel.goals.history import RunHistory


class Sated(Goal):
    """The bot's food bar is at `food` of 20, or more, and was so before or the run called `eat`."""

    word = "sated"
    food: int = Field(18, ge=1, le=20)

    async def shortfall(self, history: RunHistory) -> str | None:
        if history.now.food < self.food:
            return f"ended with {history.now.food:.0f} of {self.food} food"
        return None if history.before.food >= self.food or history.verified("eat") else "ate nothing myself"


class _Limit(Goal):
    is_limit = True


class NoDeath(_Limit):
    """A limit: the bot did not die."""

    word = "no_death"

    async def shortfall(self, history: RunHistory) -> str | None:
        return "died" if history.deaths else None


class Unhurt(_Limit):
    """A limit: the bot's health, which is 20 when full, never stood more than `lost` below where it began."""

    word = "unhurt"
    lost: int = Field(0, ge=0, le=19)

    async def shortfall(self, history: RunHistory) -> str | None:
        lost = history.before.health - (0 if history.deaths else min(seen.health for seen in history.observations))
        return None if lost <= self.lost else f"lost {lost:.0f} health"


class InTime(_Limit):
    """A limit: the run took at most `seconds`."""

    word = "in_time"
    seconds: int = Field(ge=1)

    async def shortfall(self, history: RunHistory) -> str | None:
        return None if history.seconds <= self.seconds else f"took {history.seconds:.0f} seconds, not {self.seconds}"


class Returned(_Limit):
    """A limit: the bot ends within `within` blocks of where it began."""

    word = "returned"
    within: float = Field(4, gt=0, le=32)

    async def shortfall(self, history: RunHistory) -> str | None:
        distance = math.dist(history.before.position, history.now.position)
        return None if distance <= self.within else f"ended {distance:.0f} blocks from where I began"
