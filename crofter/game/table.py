"""The facts that the bridge needs, as `bridge/runtime/facts.js` takes them. Run as a module, it prints them."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from crofter.game import gear, motion, traits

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
        "materials": motion.MATERIALS,
        "colours": COLOURS,
        "blows": gear.BLOWS,
        "armourMaterials": gear.ARMOUR_MATERIALS,
        "remainders": gear.REMAINDERS,
    }


if __name__ == "__main__":
    print(json.dumps(table()))
