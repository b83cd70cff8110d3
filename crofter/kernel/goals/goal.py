"""What a goal is."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Self

from pydantic import Field, PrivateAttr, model_validator

from crofter.core.documents import Strict
from crofter.core.values import Effect, Json, Position
from crofter.kernel.arguments import Coordinate
from crofter.kernel.goals.history import RunHistory
from crofter.kernel.places import PlaceName, known_places

Count = Annotated[int, Field(ge=1)]


class Goal(Strict):
    """Each run has instances of its own, so a goal may remember what it saw."""

    word: ClassVar[str]
    is_limit: ClassVar[bool] = False
    """A limit holds from the start and must not be broken, so it proves nothing by itself."""
    needs: ClassVar[frozenset[Effect]] = frozenset()
    """No run can make it true without one of these effects."""

    def shown(self) -> Json:
        return self.model_dump(mode="json", exclude_none=True)

    async def begin(self, history: RunHistory) -> None:
        """Before the run. Raises `Ended` for a name that the server's version lacks."""
        for kind in ("item", "block"):
            if name := getattr(self, kind, None):
                await history.names(kind, name)

    async def watch(self, history: RunHistory) -> None:
        """Every few seconds of the run."""

    async def shortfall(self, history: RunHistory) -> str | None:
        """What is missing, to follow "I", or None when the goal holds."""
        raise AssertionError(f"{self.word} declares no shortfall()")


class Counted(Goal):
    count: Count = 1

    def short_of(self, reached: int, what: str, verb: str = "") -> str | None:
        return None if reached >= self.count else f"{verb or self.word} {reached} of {self.count} {what}"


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
            return known_places(history.services, history.now, history.job.origin.audience).get(self.place)
        if self.x is None or self.z is None:
            return history.before.position
        return Position(self.x, history.now.position.y if self.y is None else self.y, self.z)


class AnyOf(Goal):
    """One of these holds."""

    word = "any"
    of: tuple[Goal, ...] = Field(min_length=1)

    def shown(self) -> Json:
        return {"of": [{goal.word: goal.shown()} for goal in self.of]}

    async def begin(self, history: RunHistory) -> None:
        for goal in self.of:
            await goal.begin(history)

    async def watch(self, history: RunHistory) -> None:
        for goal in self.of:
            await goal.watch(history)

    async def shortfall(self, history: RunHistory) -> str | None:
        missing = await shortfalls(self.of, history)
        return " and ".join(missing) if len(missing) == len(self.of) else None


async def shortfalls(goals: Iterable[Goal], history: RunHistory) -> list[str]:
    return [missing for goal in goals if (missing := await goal.shortfall(history))]


def shape(goal: type[Goal]) -> str:
    """Such as `gained: {item, count=1}`. A field with `?` may be left out."""
    fields = sorted(goal.model_fields.items(), key=lambda each: not each[1].is_required())
    shown = (
        name if field.is_required() else f"{name}?" if field.default is None else f"{name}={field.default}"
        for name, field in fields
    )
    return f"{goal.word}: {{{', '.join(shown)}}}"


def meaning(goal: type[Goal]) -> str:
    return " ".join((goal.__doc__ or "").split())
