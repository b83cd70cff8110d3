"""Goals: a closed vocabulary of things that a run can make true, judged from the server's word alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import Field

from crofter.actions.action import Coordinate, GameName, PlayerName
from crofter.body.observation import Observation
from crofter.core.documents import Strict
from crofter.core.values import Call, Json, Outcome, Position

Count = Annotated[int, Field(ge=1)]


@dataclass(frozen=True)
class Account:
    """What happened between two observations."""

    before: Observation
    after: Observation
    steps: Sequence[tuple[Call, Outcome]]

    def evidence_of(self, *actions: str) -> list[Json]:
        return [outcome.evidence for call, outcome in self.steps if call.action in actions and outcome.verified]

    def net_edits(self) -> list[tuple[str, str]]:
        """For each block that ended other than it began, what it was and what it is. Undone work counts for nothing."""
        edits: dict[Position, tuple[str, str]] = {}
        for edit in self.evidence_of("dig", "place"):
            at = Position(*edit["position"])
            edits[at] = (edits[at][0] if at in edits else edit["before"], edit["after"])
        return [(before, after) for before, after in edits.values() if before != after]


class Goal(Strict):
    word: ClassVar[str]

    def shortfall(self, account: Account) -> str | None:
        """What is missing, or None when the goal holds."""
        raise AssertionError(f"{self.word} declares no shortfall()")


class _Counted(Goal):
    count: Count = 1

    def _short_of(self, reached: int, what: str) -> str | None:
        return None if reached >= self.count else f"{self.word} {reached} of {self.count} {what}"


class Gained(_Counted):
    """The bot carries at least `count` more of the item than before."""

    word = "gained"
    item: GameName

    def shortfall(self, account: Account) -> str | None:
        gain = account.after.inventory.get(self.item, 0) - account.before.inventory.get(self.item, 0)
        return self._short_of(gain, self.item)


class Held(_Counted):
    """The bot carries at least `count` of the item."""

    word = "held"
    item: GameName

    def shortfall(self, account: Account) -> str | None:
        return self._short_of(account.after.inventory.get(self.item, 0), self.item)


class Delivered(_Counted):
    """The player picked up at least `count` of the item from the bot."""

    word = "delivered"
    item: GameName
    player: PlayerName

    def shortfall(self, account: Account) -> str | None:
        gifts = [gift for gift in account.evidence_of("give") if gift["player"].lower() == self.player.lower()]
        return self._short_of(sum(gift["spent"].get(self.item, 0) for gift in gifts), self.item)


class Dug(_Counted):
    """At least `count` blocks of that kind are gone."""

    word = "dug"
    block: GameName

    def shortfall(self, account: Account) -> str | None:
        return self._short_of(sum(before == self.block for before, _ in account.net_edits()), self.block)


class Placed(_Counted):
    """At least `count` new blocks of that kind stand."""

    word = "placed"
    block: GameName

    def shortfall(self, account: Account) -> str | None:
        placed = sum(after.replace("wall_", "") == self.block for _, after in account.net_edits())
        return self._short_of(placed, self.block)


class At(Goal):
    """The bot stands within `within` blocks of the point."""

    word = "at"
    x: Coordinate
    y: Coordinate
    z: Coordinate
    within: float = Field(3, gt=0, le=16)

    def shortfall(self, account: Account) -> str | None:
        point = Position(self.x, self.y, self.z)
        distance = math.dist(point, account.after.position)
        return None if distance <= self.within else f"ended {distance:.0f} blocks from {point}"


GOALS: dict[str, type[Goal]] = {goal.word: goal for goal in (Gained, Held, Delivered, Dug, Placed, At)}


def shortfalls(goals: Sequence[Goal], account: Account) -> list[str]:
    return [missing for goal in goals if (missing := goal.shortfall(account))]
