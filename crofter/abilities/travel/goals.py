"""Goals about where the bot is."""

import math
from typing import Self

from pydantic import Field, model_validator

from crofter.abilities.places.goals import Located
from crofter.body.observation import Observation
from crofter.core.values import Effect, Position
from crofter.kernel.arguments import PlayerName
from crofter.kernel.goals.goal import Goal
from crofter.kernel.goals.history import RunHistory


class At(Located):
    """The bot stands within `within` blocks of x y z, of the named place or of the player, and was there before or
    went there itself. A teleport, a player who comes to it, and a place that the run named do not count."""

    word = "at"
    needs = frozenset({Effect.MOVE})
    player: PlayerName | None = None
    within: float = Field(3, gt=0, le=16)

    @model_validator(mode="after")
    def _has_a_target(self) -> Self:
        if (self.x is not None) + bool(self.place) + bool(self.player) != 1:
            raise ValueError("give coordinates, a place or a player")
        return self

    async def shortfall(self, history: RunHistory) -> str | None:
        if not (point := self._player_in(history.now) if self.player else self.point(history)):
            return f"do not know where {self.player or self.place} is"
        distance = math.dist(point, history.now.position)
        if distance > self.within:
            return f"ended {distance:.0f} blocks from {point}"
        return (
            None if self._went_there(history, point) else f"did not go to {self.player or self.place or point} myself"
        )

    def _player_in(self, seen: Observation) -> Position | None:
        return seen.players.get(seen.exact_name(self.player or ""))

    def _went_there(self, history: RunHistory, point: Position) -> bool:
        if any(math.dist(landing, point) <= self.within for landing in history.landings[-1:]):
            return False
        if not self.player:
            return bool(self._first_point) or not self.is_named_by_the_run(history)
        sought = (str(call.args.get("player")).lower() for call, step in history.steps if step.verified)
        first = next(filter(None, map(self._player_in, history.observations)))
        return math.dist(first, history.now.position) <= self.within or self.player.lower() in sought


class Explored(Goal):
    """At some time the bot was at least `distance` blocks from where the run began, and from wherever it was
    teleported to."""

    word = "explored"
    needs = frozenset({Effect.MOVE})
    distance: int = Field(ge=4)

    async def shortfall(self, history: RunHistory) -> str | None:
        trips = [evidence["position"] for _, evidence in history.verified("goto")]
        points = [*trips, *(seen.position for seen in history.observations)]
        starts = [history.before.position, *history.landings]
        farthest = max(min(math.dist(point, start) for start in starts) for point in points)
        return None if farthest >= self.distance else f"got only {farthest:.0f} of {self.distance} blocks away"
