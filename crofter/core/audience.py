"""Who may hear of a record: everyone, one player, one group chat, or the operator, who may hear of everything.

What is made from a record inherits its audience, and each way out asks `admits` before it lets anything through.
"""

from collections.abc import Iterable
from itertools import count
from typing import Any, Self

_PLAYER, _GROUP, _UNVERIFIED = "player:", "group:", " (unverified)"


class Audience(str):
    """Stored as its text: `everyone`, `operator`, `player:NAME` or `group:ID`. Anything else is the operator."""

    __slots__ = ()

    def __new__(cls, text: object = None) -> Self:
        is_named = isinstance(text, str) and text.startswith((_PLAYER, _GROUP)) and text not in (_PLAYER, _GROUP)
        is_known = is_named or text == "everyone"
        return super().__new__(cls, text if is_known else "operator")

    @classmethod
    def of(cls, surface: str, who: str, *, verified: bool = True) -> "Audience":
        """Of what someone says there. A name from display text never passes for the same name from a packet."""
        if surface == "whisper":
            return cls(f"{_PLAYER}{who}{'' if verified else _UNVERIFIED}")
        return EVERYONE if surface == "chat" else OPERATOR

    @classmethod
    def of_group(cls, chat: int) -> "Audience":
        """A chat off the game in which the operator is not alone. It hears of nothing private, and is not public."""
        return cls(f"{_GROUP}{chat}")

    @property
    def is_group(self) -> bool:
        return self.startswith(_GROUP)

    @property
    def player(self) -> str | None:
        """The name to whisper to."""
        return self.removeprefix(_PLAYER).removesuffix(_UNVERIFIED) if self.startswith(_PLAYER) else None

    def admits(self, listeners: "Audience") -> bool:
        """Whether a record of this audience may go where those listeners hear it."""
        return self in (EVERYONE, listeners) or listeners == OPERATOR

    def __and__(self, other: "Audience") -> "Audience":
        """The audience of what is made from both."""
        return other if self.admits(other) else self if other.admits(self) else OPERATOR

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_after_validator_function(cls, core_schema.str_schema())


EVERYONE, OPERATOR = Audience("everyone"), Audience("operator")


def namesake_order(audience: Audience, listeners: Audience) -> tuple[bool, bool]:
    """Sorts records of one name: to listeners, it means their own record first, and then the public one."""
    return audience != listeners, audience != EVERYONE


def free_namesake_number(taken: Iterable[int]) -> int:
    """A name that is taken in private must look free to others, or guessing would confirm it, so it gets a number."""
    numbers = set(taken)
    return next(number for number in count() if number not in numbers)
