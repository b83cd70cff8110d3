"""What blocks do to a body that is on them or in them, for the bridge's physics."""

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
"""By a pattern of names, how they differ from stone. `bridge/travel/physics/materials.js` explains each figure."""
