"""Turns the numbered blocks of 1.12 and before into named states.

The table is minecraft-data's. It gives each number a whole state, and so makes up whatever the old game did not store
but worked out from the neighbours, the other half or the block entity.
"""

import functools
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from crofter.blueprints.states import COMPASS, Blocks, State
from crofter.core.boxes import DOWN, moved
from crofter.game import names, traits

DATA_VERSION = 1952
"""Of 1.14, whose names the states have."""
_RENAMED_IN_1_14 = {"stone_slab": "smooth_stone_slab", "sign": "oak_sign", "wall_sign": "oak_wall_sign"}
_MADE_UP = {
    re.compile(r"\w+_stairs"): ("shape",),
    re.compile(r"\w+_(fence|pane|wall|bars)|redstone_wire|tripwire|fire|chorus_plant"): (*COMPASS, "up", "down"),
    re.compile(r"\w+_fence_gate"): ("in_wall",),
    re.compile(r"\w*chest"): ("type",),
    re.compile(r"\w+_leaves"): ("persistent", "distance"),
    re.compile(r"\w+_trapdoor"): ("powered",),
    re.compile(r"repeater"): ("locked",),
    re.compile(r"vine"): ("up",),
}
# In the order of their numbers.
_COLOURS = (
    *("white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray"),
    *("light_gray", "cyan", "purple", "blue", "brown", "green", "red", "black"),
)
_HEADS = ("skeleton_skull", "wither_skeleton_skull", "zombie_head", "player_head", "creeper_head", "dragon_head")
_UPPER_HALF = 8


def state_of(number: int, data: int) -> State:
    """A number that the game never had is kept as a mod's block is, so that a build can name it, skip it or swap it."""
    table = _table()
    if written := table.get(f"{number}:{data}"):
        state = renamed(State.read(written))
        unstored = [key for kind, keys in _MADE_UP.items() if kind.fullmatch(state.name) for key in keys]
        unstored += ["facing"] * (state.get("face") in ("floor", "ceiling"))
        return State(state.name, tuple(pair for pair in state.properties if pair[0] not in unstored))
    # With data that means nothing, the game took the plain block. Some have no 0, and 5 is a torch that stands.
    if not (written := next(filter(None, (table.get(f"{number}:{usual}") for usual in (0, 5, 1))), None)):
        return State(f"legacy:{number}")
    plain = State(renamed(State.read(written)).name)
    return plain.having(half="upper") if data & _UPPER_HALF and traits.TWO_HIGH.fullmatch(plain.name) else plain


def renamed(state: State) -> State:
    """From 1.13's name. Its stone slab is not the block that has had that name since."""
    return state._replace(name=_RENAMED_IN_1_14.get(state.name, state.name))


def complete(blocks: Blocks, block_entities: Iterable[Mapping[str, Any]]) -> None:
    """Adds what was stored outside a block's own number."""
    for at, upper in [(at, state) for at, state in blocks.items() if state.get("half") == "upper"]:
        lower = blocks.get(below := moved(at, DOWN))
        if lower and lower.get("half") == "lower":
            # Of a door, the top has the hinge and the bottom the rest. The top of a plant does not say its kind.
            if upper.get("hinge") and lower.get("hinge"):
                blocks[below] = lower = lower.having(hinge=upper.get("hinge"))
            blocks[at] = lower.having(half="upper")
    for entity in block_entities:
        if (at := (int(entity.get("x", -1)), int(entity.get("y", -1)), int(entity.get("z", -1)))) in blocks:
            blocks[at] = _with_entity(blocks[at], entity)


def _with_entity(state: State, entity: Mapping[str, Any]) -> State:
    if state.name == "red_bed" and "color" in entity:
        return state._replace(name=f"{_COLOURS[int(entity['color']) & 15]}_bed")
    if state.item == "white_banner" and "Base" in entity:
        # A banner has the number of its dye, and those run the other way.
        return state._replace(name=state.name.replace("white", _COLOURS[15 - (int(entity["Base"]) & 15)]))
    if state.item == _HEADS[0] and 0 <= (kind := int(entity.get("SkullType", -1))) < len(_HEADS):
        if state.name == state.item:
            return State.of(_HEADS[kind], {"rotation": int(entity.get("Rot", 0)) & 15})
        return state._replace(name="_wall_".join(_HEADS[kind].rsplit("_", 1)))
    return state


@functools.cache
def _table() -> dict[str, str]:
    return dict(json.loads((names.game_data() / "pc/common/legacy.json").read_bytes())["blocks"])
