"""Crops and farm animals."""

CROPS = {
    "wheat_seeds": "wheat",
    "carrot": "carrots",
    "potato": "potatoes",
    "beetroot_seeds": "beetroots",
    "pumpkin_seeds": "pumpkin_stem",
    "melon_seeds": "melon_stem",
}
"""The block that each seed becomes."""
RIPE_AT = {"wheat": 7, "carrots": 7, "potatoes": 7, "beetroots": 3, "nether_wart": 3}
BREEDING_FOODS = {
    "cow": ("wheat",),
    "sheep": ("wheat",),
    "pig": ("carrot", "potato", "beetroot"),
    "chicken": ("wheat_seeds", "beetroot_seeds", "melon_seeds", "pumpkin_seeds"),
    "rabbit": ("carrot", "dandelion"),
    "goat": ("wheat",),
    "mooshroom": ("wheat",),
}
FARM_ANIMALS = tuple(BREEDING_FOODS)
YIELDS_TO = {"cow": "bucket", "goat": "bucket", "mooshroom": "bucket", "sheep": "shears"}
"""The tool with which an animal gives milk or wool."""


def sapling_of(log: str) -> str:
    return "mangrove_propagule" if log == "mangrove_log" else log.replace("_log", "_sapling")


def leaves_of(log: str) -> str:
    return log.replace("_log", "_leaves")
