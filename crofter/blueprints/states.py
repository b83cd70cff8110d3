"""Block states, as the game writes them: `oak_stairs[facing=east,half=top]`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from crofter.core.boxes import DOWN, UP, Cell, moved
from crofter.game import nature, traits

COMPASS = ("north", "east", "south", "west")
STEPS: dict[str, Cell] = {
    "north": (0, 0, -1),
    "east": (1, 0, 0),
    "south": (0, 0, 1),
    "west": (-1, 0, 0),
    "up": UP,
    "down": DOWN,
}
_WRITTEN = re.compile(r"(?:minecraft:)?([a-z0-9_:./-]+)(?:\[((?:\w+=\w+(?:,\w+=\w+)*)?)\])?")
_ON_A_WALL = re.compile(r"wall_(?=torch|sign|hanging_sign|banner|head|skull|fan)")
# These change by themselves, or with use, so they are no part of what was built.
_TRANSIENT = frozenset(
    {"distance", "powered", "power", "lit", "occupied", "snowy", "age", "stage", "triggered", "enabled", "moisture"}
)


class State(NamedTuple):
    name: str
    properties: tuple[tuple[str, str], ...] = ()
    """Sorted. In a plan, one that is left out may have any value."""

    @classmethod
    def of(cls, name: str, properties: Mapping[str, object]) -> "State":
        return cls(name, tuple(sorted((key, str(value).lower()) for key, value in properties.items())))

    @classmethod
    def read(cls, text: str) -> "State":
        if not (written := _WRITTEN.fullmatch(text)):
            raise ValueError(f"{text[:60]!r} is not a block state")
        return cls.of(written[1], dict(pair.split("=") for pair in (written[2] or "").split(",") if pair))

    def __str__(self) -> str:
        return self.name + (f"[{','.join(map('='.join, self.properties))}]" if self.properties else "")

    def get(self, key: str, default: str = "") -> str:
        return next((value for name, value in self.properties if name == key), default)

    def having(self, **changes: str) -> "State":
        return State.of(self.name, {**dict(self.properties), **changes})

    @property
    def item(self) -> str:
        """What is placed to make it."""
        return _ON_A_WALL.sub("", self.name)

    @property
    def cost(self) -> int:
        """How many of its item it takes."""
        if self.name == "air" or self.is_second_part:
            return 0
        return 2 if self.get("type") == "double" else 1

    @property
    def is_second_part(self) -> bool:
        return self.get("half") == "upper" or self.get("part") == "head"

    def second_part(self, at: Cell) -> "tuple[Cell, State] | None":
        """The top of a door or the head of a bed, which the game adds by itself."""
        if self.is_second_part:
            return None
        if self.name.endswith("_bed"):
            facing = self.get("facing", "south")
            return moved(at, STEPS[facing]), self.having(part="head", facing=facing)
        return (moved(at, UP), self.having(half="upper")) if traits.TWO_HIGH.fullmatch(self.name) else None

    def is_met_by(self, found: "State") -> bool:
        if not nature.same_block(self.name, found.name):
            return False
        has = dict(found.properties)
        return all(has.get(key, value) == value for key, value in self.properties if key not in _TRANSIENT)

    def rotated(self, quarters: int) -> "State":
        """Clockwise, seen from above."""
        turned = {}
        for key, value in self.properties:
            if key == "rotation":
                turned[key] = str((int(value) + 4 * quarters) % 16)
            elif key == "axis" and quarters % 2:
                turned[key] = {"x": "z", "z": "x"}.get(value, value)
            elif key == "shape" and value in ("north_south", "east_west") and quarters % 2:
                turned[key] = "east_west" if value == "north_south" else "north_south"
            else:
                turned[turn(key, quarters)] = turn(value, quarters) if key == "facing" else value
        return State.of(self.name, turned)


AIR = State("air")
Blocks = dict[Cell, State]


def turn(side: str, quarters: int) -> str:
    return COMPASS[(COMPASS.index(side) + quarters) % 4] if side in COMPASS else side


def opposite(side: str) -> str:
    return {"up": "down", "down": "up"}.get(side) or turn(side, 2)
