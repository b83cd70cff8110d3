"""What a verb is: an async function of an `VerbCall` and of JSON parameters, which returns JSON data."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol, TypeVar

from pydantic import ConfigDict, validate_call

from crofter.core.values import Json
from crofter.operator.actor import Actor
from crofter.operator.bot import Bot
from crofter.operator.moves import Moves

Work = TypeVar("Work", bound=Callable[..., Awaitable[Any]])


class Perform(Protocol):
    def __call__(self, name: str, params: Json, /, *, actor: Actor = ...) -> Awaitable[Any]: ...


# Not a dataclass, which pydantic would want to validate down to the last part of the bot.
class VerbCall:
    """One use of a verb: on which bot, and for whom."""

    def __init__(self, bot: Bot, actor: Actor, moves: Moves | None, perform: Perform) -> None:
        self.bot = bot
        self.actor = actor
        self.moves = moves
        self.perform = perform
        """Another verb by name, for the same actor, journaled like any other."""

    def by_an_agent(self) -> "VerbCall":
        actor = replace(self.actor, is_agent=True)
        return VerbCall(self.bot, actor, self.moves, partial(self.perform, actor=actor))


@dataclass(frozen=True)
class Verb:
    work: Callable[..., Awaitable[Any]]
    live: bool
    """Whether it needs a running bot. The others work from the files alone."""
    reads: bool
    """Whether it only looks. Every other verb is journaled with who used it."""
    confirm: bool
    """Whether an agent needs a person's yes for it, by its tool or through a shell."""


VERBS: dict[str, Verb] = {}


def verb(*, live: bool, reads: bool = False, confirm: bool = False) -> Callable[[Work], Work]:
    def register(work: Work) -> Work:
        checked = validate_call(work, config=ConfigDict(arbitrary_types_allowed=True, defer_build=True))  # type: ignore[call-overload]
        VERBS[work.__name__] = Verb(checked, live, reads, confirm)
        return work

    return register
