"""The blocks that one version of the game has."""

import re
from typing import TypedDict

from crofter.blueprints.states import COMPASS, State
from crofter.core.errors import did_you_mean
from crofter.game import names, traits


class RawBlockData(TypedDict):
    """What the bridge reads from minecraft-data."""

    properties: dict[str, dict[str, list[str]]]
    cubes: list[str]
    intangible: list[str]
    needs_pickaxe: list[str]
    items: list[str]
    data_version: int


class BlockData:
    def __init__(self, registry: RawBlockData) -> None:
        self.properties: dict[str, dict[str, list[str]]] = registry["properties"]
        """Every block, with the values that each of its properties can have."""
        self.cubes = frozenset(registry["cubes"])
        self.intangible = frozenset(registry["intangible"])
        self.needs_pickaxe = frozenset(registry["needs_pickaxe"])
        self.data_version: int = registry["data_version"]
        self._items = frozenset(registry["items"])

    def fault(self, state: State) -> str | None:
        """What is wrong with a state that someone wrote."""
        if (known := self.properties.get(state.name)) is None:
            return f"there is no block {state.name}{did_you_mean(state.name, self.properties)}"
        for key, value in state.properties:
            if key not in known:
                return f"{state.name} has no {key}" + (f", only {', '.join(known)}" if known else "")
            if value not in known[key]:
                return f"the {key} of {state.name} is one of {', '.join(known[key])}, not {value}"
        return None

    def turned(self, state: State, facing: str) -> State:
        """A torch, a sign or a banner that faces a way is on a wall."""
        on_wall = re.sub(r"[a-z]+$", r"wall_\g<0>", state.name)
        hangs = facing in COMPASS and on_wall in self.properties
        return state._replace(name=on_wall if hangs else state.name).having(facing=facing)

    def adapted(self, state: State) -> State:
        """A state from another version: under this one's name, and without the properties that this one lacks."""
        name = names.in_version(state.name, self.properties)
        if (known := self.properties.get(name)) is None:
            return state
        return State(name, tuple((key, value) for key, value in state.properties if value in known.get(key, ())))

    def why_unplaceable(self, state: State) -> str | None:
        if state.name == "air":
            return None
        if state.name not in self.properties:
            return "not in this version of the game"
        if traits.DESTRUCTIVE.fullmatch(state.item):
            return "harmful"
        if traits.NOT_IN_SURVIVAL.fullmatch(state.item):
            return "not to be had in survival"
        if state.item not in self._items or traits.NOT_PLACED_FROM_ITS_ITEM.fullmatch(state.name):
            return "not placed from an item"
        return None
