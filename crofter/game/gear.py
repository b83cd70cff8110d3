"""How good weapons and armour are, and what else minecraft-data leaves out about items."""

import re
from collections.abc import Iterable

TOOL_MATERIALS = ("wooden", "golden", "stone", "copper", "iron", "diamond", "netherite")
ARMOUR_MATERIALS = ("leather", "copper", "golden", "chainmail", "turtle", "iron", "diamond", "netherite")
"""Both are weakest first."""
_MATERIALS = {
    **dict.fromkeys(("pickaxe", "axe", "shovel", "hoe", "sword", "spear"), TOOL_MATERIALS),
    **dict.fromkeys(("helmet", "chestplate", "leggings", "boots"), ARMOUR_MATERIALS),
}
_DAMAGE_AND_SPEED: dict[str, tuple[tuple[float, ...], tuple[float, ...]]] = {
    "sword": ((4, 4, 5, 5, 6, 7, 8), (1.6,) * 7),
    "axe": ((7, 7, 9, 9, 9, 9, 10), (0.8, 1, 0.8, 0.8, 0.9, 1, 1)),
    "pickaxe": ((2, 2, 3, 3, 4, 5, 6), (1.2,) * 7),
    "shovel": ((2.5, 2.5, 3.5, 3.5, 4.5, 5.5, 6.5), (1,) * 7),
}
ATTACKS = {
    f"{material}_{kind}": {"damage": damage, "speed": speed}
    for kind, (damages, speeds) in _DAMAGE_AND_SPEED.items()
    for material, damage, speed in zip(TOOL_MATERIALS, damages, speeds, strict=True)
}
"""A speed is in full blows a second."""
CHANGED_BY_SILK_TOUCH = re.compile(
    r"stone|deepslate|\w+_ore|gilded_blackstone|grass_block|podzol|mycelium|\w+_nylium|gravel|clay|snow(_block)?"
    r"|\w+_leaves|melon|\w+_mushroom_block|\w+_coral_block|glowstone|sea_lantern|amethyst_cluster|cobweb"
    r"|bookshelf|(soul_)?campfire|ender_chest|creaking_heart"
)
"""Blocks that drop something else, which Silk Touch takes away."""
REMAINDERS = {"milk_bucket": "bucket", "honey_bottle": "glass_bottle"}
"""What crafting leaves of an ingredient."""


def at_least(material: str) -> tuple[str, ...]:
    """That material of tools, and the better ones."""
    return TOOL_MATERIALS[TOOL_MATERIALS.index(material) :]


def weakest_first(items: Iterable[str]) -> tuple[str, ...]:
    """Other things keep their order."""

    def strength(item: str) -> int:
        material, _, kind = item.partition("_")
        materials = _MATERIALS.get(kind, ())
        return materials.index(material) if material in materials else 0

    return tuple(sorted(items, key=strength))
