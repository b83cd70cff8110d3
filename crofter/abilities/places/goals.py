"""Goals about a place."""

from typing import Self

from pydantic import PrivateAttr, model_validator

from crofter.core.values import Position
from crofter.kernel.arguments import Coordinate
from crofter.kernel.goals.goal import Goal
from crofter.kernel.goals.history import RunHistory
from crofter.kernel.places import PlaceName, known_places


class Located(Goal):
    """About a point: coordinates, a named place, or else where the run began."""

    x: Coordinate | None = None
    y: Coordinate | None = None
    z: Coordinate | None = None
    place: PlaceName | None = None
    _first_point: Position | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _has_one_point(self) -> Self:
        if (self.x is None) != (self.z is None) or (self.x is not None and self.place):
            raise ValueError("give x and z, or a place, and not both")
        return self

    async def begin(self, history: RunHistory) -> None:
        await super().begin(history)
        self._first_point = self.point(history)

    def is_named_by_the_run(self, history: RunHistory) -> bool:
        return any(evidence["name"] == self.place for _, evidence in history.verified("name_place"))

    def point(self, history: RunHistory) -> Position | None:
        """None for a place that has no name yet, as the run may be about to name it. A run cannot move the name."""
        if self._first_point and self.is_named_by_the_run(history):
            return self._first_point
        if self.place:
            return known_places(history.services.places, history.now, history.job.origin.audience).get(self.place)
        if self.x is None or self.z is None:
            return history.before.position
        return Position(self.x, history.now.position.y if self.y is None else self.y, self.z)


class Named(Goal):
    """The bot knows a place by that name, and knew it before or named it itself. It does not say what is there."""

    word = "named"
    place: PlaceName
    _was_known: bool = PrivateAttr(False)

    def _is_known(self, history: RunHistory) -> bool:
        return self.place in known_places(history.services.places, history.now, history.job.origin.audience)

    async def begin(self, history: RunHistory) -> None:
        self._was_known = self._is_known(history)

    async def shortfall(self, history: RunHistory) -> str | None:
        if not self._is_known(history):
            return f"know no place called {self.place}"
        named = [evidence["name"] for _, evidence in history.verified("name_place")]
        # The first plot founds the base, and names it.
        is_earned = self._was_known or self.place in named or history.verified("plot")
        return None if is_earned else f"did not name {self.place} myself"
