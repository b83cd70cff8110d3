"""Goals about where the bot is and how it fares, and the limits that a run must keep."""

import math
from typing import Self

from pydantic import Field, PrivateAttr, model_validator

from crofter.actions.action import PlayerName
from crofter.actions.goals.account import Account
from crofter.actions.goals.goal import Goal, Located
from crofter.actions.places import PlaceName, known_places
from crofter.actions.survey import look_at
from crofter.core.boxes import DOWN, SIDEWAYS, UP, Box, cell_of, moved
from crofter.core.values import Effect

WIDEST_SHELTER = 10


class At(Located):
    """The bot stands within `within` blocks of x y z, of the named place or of the player."""

    word = "at"
    needs = frozenset({Effect.MOVE})
    player: PlayerName | None = None
    within: float = Field(3, gt=0, le=16)

    @model_validator(mode="after")
    def _has_a_target(self) -> Self:
        if (self.x is not None) + bool(self.place) + bool(self.player) != 1:
            raise ValueError("give coordinates, a place or a player")
        return self

    async def shortfall(self, account: Account) -> str | None:
        players = {name.lower(): position for name, position in account.now.players.items()}
        if not (point := players.get(self.player.lower()) if self.player else self.point(account)):
            return f"do not know where {self.player or self.place} is"
        distance = math.dist(point, account.now.position)
        return None if distance <= self.within else f"ended {distance:.0f} blocks from {point}"


class Explored(Goal):
    """At some time the bot was at least `distance` blocks from where the run began."""

    word = "explored"
    needs = frozenset({Effect.MOVE})
    distance: int = Field(ge=4)

    async def shortfall(self, account: Account) -> str | None:
        trips = [evidence["position"] for _, evidence in account.verified("goto")]
        points = [*trips, *(seen.position for seen in account.trail)]
        farthest = max(math.dist(point, account.before.position) for point in points)
        return None if farthest >= self.distance else f"got only {farthest:.0f} of {self.distance} blocks away"


class Named(Goal):
    """The bot knows a place by that name."""

    word = "named"
    place: PlaceName

    async def shortfall(self, account: Account) -> str | None:
        known = known_places(account.means, account.now, account.job.origin.audience)
        return None if self.place in known else f"know no place called {self.place}"


class Sheltered(Goal):
    """Solid blocks and closed doors shut the bot in on every side: at the end, or, given `seconds`, for that long
    during the run."""

    word = "sheltered"
    seconds: int | None = Field(None, ge=1)
    _inside: float = PrivateAttr(0)
    _looked: float = PrivateAttr(0)

    async def watch(self, account: Account) -> None:
        if self.seconds and self._inside < self.seconds and await _is_shut_in(account):
            self._inside += account.seconds - self._looked
        self._looked = account.seconds

    async def shortfall(self, account: Account) -> str | None:
        if not self.seconds:
            return None if await _is_shut_in(account) else "am not shut in"
        return None if self._inside >= self.seconds else f"was shut in for {self._inside:.0f} of {self.seconds} seconds"


async def _is_shut_in(account: Account) -> bool:
    # The head, since on a slab or a bed the feet are within a solid block.
    head = moved(cell_of(account.now.position), UP)
    box = Box.around(head, WIDEST_SHELTER)
    view, reached, edge = await look_at(account.means, box), {head}, [head]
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
    """It was night during the run, and is day at the end."""

    word = "saw_dawn"

    async def shortfall(self, account: Account) -> str | None:
        return None if account.now.is_day and not all(seen.is_day for seen in account.trail) else "saw no night end"


class Slept(Goal):
    """The bot slept in a bed until morning."""

    word = "slept"
    needs = frozenset({Effect.SLEEP})

    async def shortfall(self, account: Account) -> str | None:
        return None if any(step.verified and step.reason == "slept" for _, step in account.steps) else "did not sleep"


class Sated(Goal):
    """The bot's food bar is at `food` of 20, or more."""

    word = "sated"
    food: int = Field(18, ge=1, le=20)

    async def shortfall(self, account: Account) -> str | None:
        return None if account.now.food >= self.food else f"ended with {account.now.food:.0f} of {self.food} food"


class _Limit(Goal):
    is_limit = True


class NoDeath(_Limit):
    """A limit: the bot did not die."""

    word = "no_death"

    async def shortfall(self, account: Account) -> str | None:
        return "died" if account.deaths else None


class Unhurt(_Limit):
    """A limit: the bot's health, which is 20 when full, never stood more than `lost` below where it began."""

    word = "unhurt"
    lost: int = Field(0, ge=0, le=19)

    async def shortfall(self, account: Account) -> str | None:
        lost = account.before.health - (0 if account.deaths else min(seen.health for seen in account.trail))
        return None if lost <= self.lost else f"lost {lost:.0f} health"


class InTime(_Limit):
    """A limit: the run took at most `seconds`."""

    word = "in_time"
    seconds: int = Field(ge=1)

    async def shortfall(self, account: Account) -> str | None:
        return None if account.seconds <= self.seconds else f"took {account.seconds:.0f} seconds, not {self.seconds}"


class Returned(_Limit):
    """A limit: the bot ends within `within` blocks of where it began."""

    word = "returned"
    within: float = Field(4, gt=0, le=32)

    async def shortfall(self, account: Account) -> str | None:
        distance = math.dist(account.before.position, account.now.position)
        return None if distance <= self.within else f"ended {distance:.0f} blocks from where I began"


GOALS: tuple[type[Goal], ...] = (At, Explored, Named, Sheltered, SawDawn, Slept, Sated)
LIMITS: tuple[type[Goal], ...] = (NoDeath, Unhurt, InTime, Returned)
