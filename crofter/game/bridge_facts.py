"""The facts that the bridge needs, as `bridge/runtime/facts.js` takes them. Run as a module, it prints them."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from crofter.game import gear, traits

MATERIALS: dict[str, dict[str, float | tuple[float, float, float]]] = {
    r"(packed_|frosted_)?ice": {"friction": 0.98},
    r"blue_ice": {"friction": 0.989},
    r"slime_block": {"friction": 0.8, "bounce": 1},
    r"\w+_bed": {"bounce": 0.66},
    r"soul_sand": {"speed": 0.4},
    r"honey_block": {"speed": 0.4, "jump": 0.5},
    r"cobweb": {"drag": (0.25, 0.05, 0.25)},
    r"sweet_berry_bush": {"drag": (0.8, 0.75, 0.8)},
    r"powder_snow": {"drag": (0.9, 1.5, 0.9)},
}
"""By a pattern of names, how blocks differ from stone for a moving body.
`bridge/travel/physics/materials.js` explains each figure."""
COLOURS = (
    *("white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray"),
    *("light_gray", "cyan", "purple", "blue", "brown", "green", "red", "black"),
)
"""In the order of the protocol's numbers."""


class Facts(TypedDict):
    traits: dict[str, str]
    """Patterns of names."""
    materials: Mapping[str, Any]
    colours: Sequence[str]
    blows: Mapping[str, Mapping[str, float]]
    """Damage and speed by weapon. A speed is in full blows a second."""
    armourMaterials: Sequence[str]
    """Weakest first."""
    remainders: Mapping[str, str]
    """What crafting leaves of an ingredient."""


def table() -> Facts:
    named = vars(traits) | vars(gear)
    return {
        "traits": {name.lower(): each.pattern for name, each in named.items() if isinstance(each, re.Pattern)},
        "materials": MATERIALS,
        "colours": COLOURS,
        "blows": gear.ATTACKS,
        "armourMaterials": gear.ARMOUR_MATERIALS,
        "remainders": gear.REMAINDERS,
    }


if __name__ == "__main__":
    print(json.dumps(table()))
