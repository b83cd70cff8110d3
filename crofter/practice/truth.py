"""The true state of a practice world, as its control channel gives it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

Cell = tuple[int, int, int]
Point = tuple[float, float, float]
Property = str | int | bool


class Fact(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=to_camel, populate_by_name=True)


class Block(Fact):
    name: str
    properties: dict[str, Property] = {}


class Stack(Fact):
    name: str
    count: int
    damage: int = 0
    enchantments: dict[str, int] = {}
    """Levels by name."""
    custom_name: str | None = None
    contents: list["Stack"] = []
    """Of a shulker box or a bundle."""


def totals(stacks: Iterable[Stack]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for stack in stacks:
        counts[stack.name] += stack.count
    return counts


class PlayerState(Fact):
    name: str
    uuid: str
    position: Point
    yaw: float
    """In degrees: 0 is south and 90 is west."""
    pitch: float
    on_ground: bool
    sneaking: bool
    health: float
    food: int
    saturation: float
    slots: dict[int, Stack]
    """By the numbers of the player's own window: 5-8 armour, 9-35 backpack, 36-44 hotbar, 45 off hand."""
    held: Stack | None
    carried: Stack | None
    """On the cursor."""
    window_open: bool


class Entity(Fact):
    id: int
    kind: str
    position: Point
    health: float
    age: int
    data: dict[str, Any]


class Change(Fact):
    position: Cell
    before: str
    after: str
    by: str
    """A player's name, or a word such as `nature`."""
    tick: int


class Hurt(Fact):
    """Health that a player or mob lost. Players go by name and mobs by kind."""

    victim: str
    amount: float
    type: str
    """The game's damage type, such as `fall`, `lava` or `mob_attack`."""
    attacker: str | None
    fatal: bool
    tick: int


class Step(Fact):
    seconds: float
    """Game time, from when the world's process started."""
    position: Point


class Doing(Fact):
    """A player came into another block, or what they carry changed."""

    player: str
    tick: int
    position: Point
    gained: dict[str, int]
    """A loss is below zero."""
    held: dict[str, int] | None
    """All that they carry, when it has changed or they have just joined."""


class Said(Fact):
    """A line that a player sent; a command keeps its slash."""

    player: str
    text: str
    command: bool
    tick: int


class Line(Fact):
    """A line that a scripted player was shown."""

    kind: Literal["chat", "whisper", "system"]
    sender: str | None
    text: str

    def __str__(self) -> str:
        if self.kind == "whisper":
            return f"{self.sender} whispers to you: {self.text}"
        return f"<{self.sender}> {self.text}" if self.sender else self.text


class Rebuke(Fact):
    """A kick, or an act that the server refused as impossible."""

    name: str
    reason: str


class Opening(Fact):
    """A player opened the container that is made of these blocks."""

    name: str
    at: list[Cell]


class Status(Fact):
    age: int
    time: int
    """In ticks; a day is 24,000."""
    skipped_ticks: int
    chunks: int
    entities: int
    memory: int
