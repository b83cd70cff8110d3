"""What a goal is."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from pydantic import Field

from crofter.core.documents import Strict
from crofter.core.values import Effect, Json
from crofter.kernel.goals.history import RunHistory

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
    """In the form `word: {needed, optional=default}`. A field with `?` may be left out."""
    fields = sorted(goal.model_fields.items(), key=lambda each: not each[1].is_required())
    shown = (
        name if field.is_required() else f"{name}?" if field.default is None else f"{name}={field.default}"
        for name, field in fields
    )
    return f"{goal.word}: {{{', '.join(shown)}}}"


def meaning(goal: type[Goal]) -> str:
    return " ".join((goal.__doc__ or "").split())
