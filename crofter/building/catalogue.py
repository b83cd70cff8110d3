"""The blocks that one version of the game has."""

import re

from crofter.building.states import COMPASS, State
from crofter.core.errors import did_you_mean
from crofter.core.values import Json

_NEVER_PLACED = re.compile(r"tnt|respawn_anchor|wither_(rose|skeleton_skull)")
_NOT_IN_SURVIVAL = re.compile(
    r"bedrock|barrier|light|\w*command_block|structure_\w+|jigsaw|(trial_)?spawner|vault|end_portal_frame"
    r"|budding_amethyst|reinforced_deepslate|infested_\w+|petrified_oak_slab|test_\w+|player_head|frogspawn"
)
# An item of the name exists, but does not make the block.
_MADE_OTHERWISE = re.compile(r"farmland|dirt_path|wheat|chorus_plant|lily_pad|\w+_wall_hanging_sign")
_RENAMED = {"grass": "short_grass", "grass_path": "dirt_path", "chain": "iron_chain", "sign": "oak_sign"}


class Catalogue:
    def __init__(self, registry: Json) -> None:
        """`registry` is what bridge/building/catalogue.js reads from minecraft-data."""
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
        """A state from another version: under today's name, and without the properties that this one lacks."""
        name = state.name if state.name in self.properties else _RENAMED.get(state.name, state.name)
        if (known := self.properties.get(name)) is None:
            return state
        return State(name, tuple((key, value) for key, value in state.properties if value in known.get(key, ())))

    def why_unplaceable(self, state: State) -> str | None:
        if state.name == "air":
            return None
        if state.name not in self.properties:
            return "not in this version of the game"
        if _NEVER_PLACED.fullmatch(state.item):
            return "harmful"
        if _NOT_IN_SURVIVAL.fullmatch(state.item):
            return "not to be had in survival"
        if state.item not in self._items or _MADE_OTHERWISE.fullmatch(state.name):
            return "not placed from an item"
        return None
