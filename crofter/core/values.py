"""The values that pass between layers."""

import json
import re
from dataclasses import asdict, dataclass, field
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple

from crofter.core.audience import EVERYONE, Audience
from crofter.core.effects import WorldEffect

Json = dict[str, Any]

MISCALLS = ("bad_arguments", "unknown_action")
"""The reasons for which a call was not even understood."""
IDLE = "idle"
"""The surface of the work that nobody is waiting for."""
OPERATOR = "operator"
"""The operator's name off the game. It is the same on every surface, so that no chosen name passes for a player's."""


class Position(NamedTuple):
    x: float
    y: float
    z: float

    def __str__(self) -> str:
        return " ".join(str(int(axis // 1)) for axis in self)


class Rank(IntEnum):
    """Who gets the body when two want it. Rank never lifts a rail."""

    IDLE = 0
    SUMMONS = 1
    OPERATOR = 2


class Effect(StrEnum):
    """What a call may do to the world. A skill may have only the effects in its contract."""

    CHAT = "chat"
    MOVE = "move"
    DIG = "dig"
    PLACE = "place"
    GIVE = "give"
    CRAFT = "craft"
    """Crafting and smelting, with setting down its own table or furnace for them."""
    COLLECT = "collect"
    DISCARD = "discard"
    USE = "use"
    STORE = "store"
    """Opening chests, and moving items into and out of them."""
    FARM = "farm"
    """Working fields, carrying water and tending animals."""
    SLEEP = "sleep"
    HUNT = "hunt"


@dataclass(frozen=True)
class Origin:
    """Who asked, stamped by the surface that heard it and never by the model."""

    surface: str
    who: str
    rank: Rank
    words: str = ""
    """What they said, when they said anything. Untrusted."""
    verified: bool = True
    """False when the name was read from display text, which anyone with a nickname can imitate."""
    account: str = ""
    """Who the operator is on their surface, when it knows: `telegram:12345`."""
    inherited: Audience | None = None
    """The audience of the record that it carries on, such as a project or an approved request."""
    uuid: str = ""
    """The player's, when the packet named it. A name can pass to another account, and this cannot."""
    named: str = ""
    """The action or skill that they called by its name, so that no model chose it."""

    @property
    def audience(self) -> Audience:
        """Who may hear of the request, and of all that is made from it. Work that nobody asked for is no secret."""
        if self.inherited:
            return Audience(self.inherited)
        return EVERYONE if self.rank is Rank.IDLE else Audience.of(self.surface, self.who, verified=self.verified)

    @property
    def shown_to(self) -> Audience:
        """Who may see what it makes for use in the game: a line of chat, a place's name, a skill.

        The operator makes those for everyone. Only what they spelled out or approved gets here: see `discretion`.
        """
        return self.audience if self.audience.player else EVERYONE

    @property
    def label(self) -> str:
        """The name wherever it might be trusted: before the model and the operator."""
        return self.who if self.verified else f"{self.who} (unverified)"

    @property
    def in_game(self) -> bool:
        return self.surface in ("chat", "whisper")

    @property
    def is_off_game_operator(self) -> bool:
        return self.rank is Rank.OPERATOR and not self.in_game

    def is_from(self, who: str, *, verified: bool) -> bool:
        """Whether this is the same player. A name from display text never passes for one from a packet."""
        return self.who == who and (self.verified or not verified)

    def is_named(self, player: str) -> bool:
        """Whether that exact name is theirs. Alex and alex can be two players, so case counts unless the name was
        typed into the address book or read from display text."""
        is_loose = self.is_off_game_operator or not self.verified
        return self.who == player or (is_loose and self.who.lower() == player.lower())

    def is_exactly(self, player: str) -> bool:
        """Whoever asks under their own name means themselves, even when another has it in other capitals."""
        return self.in_game and self.verified and self.who == player

    def to_json(self) -> Json:
        return {**asdict(self), "rank": self.rank.name.lower()}

    @classmethod
    def from_json(cls, record: Json) -> "Origin":
        return cls(**{**record, "rank": Rank[record["rank"].upper()]})


@dataclass(frozen=True)
class Call:
    action: str
    args: Json = field(default_factory=dict)

    def __str__(self) -> str:
        def shown(value: object) -> str:
            is_plain = isinstance(value, str) and (value.isidentifier() or re.fullmatch(r"-?[0-9]+", value))
            return str(value) if is_plain else json.dumps(value, ensure_ascii=False)

        return " ".join([self.action, *(f"{key}={shown(value)}" for key, value in self.args.items())])


class Status(StrEnum):
    VERIFIED = "verified"
    FAILED = "failed"
    UNKNOWN = "unknown"
    CANCELLED = "cancelled"
    REFUSED = "refused"
    ESCALATED = "escalated"


@dataclass(frozen=True)
class Outcome:
    status: Status
    reason: str
    """A word for programs, such as `path_blocked`."""
    detail: str = ""
    """A clause for people. When verified it follows "I": "dug sand at 4 63 9"."""
    evidence: Json = field(default_factory=dict)
    effects: tuple[WorldEffect, ...] = ()
    """What the server confirmed of the call and of those nested in it, however it ended. The gate fills this in."""

    @property
    def verified(self) -> bool:
        return self.status is Status.VERIFIED

    def to_json(self) -> Json:
        return {**asdict(self), "status": self.status.value, "effects": [each.to_json() for each in self.effects]}


class Ended(Exception):
    """Ends a call early, with this outcome."""

    def __init__(self, status: Status, reason: str, detail: str, **evidence: Any) -> None:
        super().__init__(f"{reason}: {detail}")
        self.outcome = Outcome(status, reason, detail, evidence)


@dataclass(frozen=True)
class Event:
    kind: str
    data: Json = field(default_factory=dict)
