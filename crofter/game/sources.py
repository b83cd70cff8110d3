"""Where raw things come from in the Overworld.

minecraft-data's drops are not used: it leaves out what drops by chance, and at 1.16.2 to 1.16.5 and at 1.18 it lists
what Silk Touch would give.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from crofter.game import traits
from crofter.game.farming import leaves_of, sapling_of
from crofter.game.gear import weakest_first
from crofter.game.names import in_version
from crofter.game.recipes import Choice

Way = Literal["fell", "mine", "forage", "hunt", "reap", "scoop", "milk"]


@dataclass(frozen=True)
class Source:
    way: Way
    item: str
    names: Choice
    """The blocks, or the animal."""
    seconds: float
    """About how long one item takes, once the bot is there."""
    tools: Choice = ()
    """Those of which one is needed, weakest first."""
    depth: int | None = None
    """The height at which a mine finds most of it; None for just below the surface.

    No mine goes lower than 11 above the bottom of the world, which is also where the deep ores are before 1.18.
    """

    @property
    def is_deep(self) -> bool:
        return self.way == "mine" and self.depth is not None

    @property
    def is_ore(self) -> bool:
        return bool(traits.ORE.fullmatch(self.names[0]))


# Diamond and redstone are commoner still lower down, but there every cave is full of lava.
_MINED = (
    ("cobblestone", "stone", 2, None),
    ("dirt", "dirt", 2, None),
    *((rock, rock, 6, 36) for rock in ("granite", "diorite", "andesite")),
    ("tuff", "tuff", 6, -16),
    ("cobbled_deepslate", "deepslate", 3, -8),
    ("coal", "coal_ore", 20, 44),
    ("raw_copper", "copper_ore", 12, 44),
    ("raw_iron", "iron_ore", 30, 20),
    ("lapis_lazuli", "lapis_ore", 30, 0),
    ("raw_gold", "gold_ore", 70, -16),
    ("redstone", "redstone_ore", 15, -52),
    ("diamond", "diamond_ore", 150, -52),
    ("gravel", "gravel", 6, 36),
    ("flint", "gravel", 20, 36),
)
_TAKEN_WHOLE = re.compile(
    r"(red_)?sand|gravel|moss_block|mud|pumpkin|(red|brown)_mushroom|pink_petals"
    f"|{traits.STALK.pattern}|{traits.SMALL_FLOWER.pattern}|{traits.TALL_FLOWER.pattern}"
)
_NOT_WILD = ("golden_dandelion", "wither_rose", "torchflower", "pitcher_plant")
_FORAGED = (
    ("clay_ball", ("clay",), 3),
    ("melon_slice", ("melon",), 3),
    ("snowball", ("snow_block",), 3),
    ("snowball", ("snow",), 2),
    ("wheat_seeds", ("short_grass", "grass", "fern"), 8),
    ("flint", ("gravel",), 20),
    ("apple", ("oak_leaves", "dark_oak_leaves"), 200),
    ("sweet_berries", ("sweet_berry_bush",), 3),
)
# These versions have them only as an experiment, which an ordinary world leaves off.
_UNRELEASED = {"1.19.4": re.compile(r"cherry_\w+|pink_petals"), "1.21.3": re.compile(r"pale_oak_\w+")}
_HUNTED = {
    "cow": {"beef": 8, "leather": 16},
    "pig": {"porkchop": 8},
    "sheep": {"mutton": 10},
    "chicken": {"chicken": 12, "feather": 12},
    "rabbit": {"rabbit": 25, "rabbit_hide": 40},
}
_CROPS = {"wheat": "wheat", "carrot": "carrots", "potato": "potatoes", "beetroot": "beetroots"}
_BEYOND_REACH = (
    (
        r"nether\w+|blaze_rod|ghast_tear|quartz|glowstone_dust|soul_(sand|soil)|(crimson|warped)_\w+|ancient_debris"
        r"|magma_(cream|block)|basalt|blackstone|shroomlight|wither_\w+|crying_obsidian",
        "comes from the Nether, where I do not go",
    ),
    (r"end_stone|chorus_\w+|shulker_shell|elytra|dragon_\w+", "comes from the End, where I do not go"),
    (
        r"string|bone|gunpowder|spider_eye|rotten_flesh|ender_pearl|slime_ball|phantom_membrane|breeze_rod|trident"
        r"|prismarine_(shard|crystals)|totem_of_undying",
        "comes from monsters, which I do not go looking for",
    ),
    (r"obsidian|lava_bucket", "is found by lava, which I keep away from"),
    (r"cod|salmon|tropical_fish|pufferfish|(glow_)?ink_sac|kelp|\w*sponge", "comes from the water, and I do not fish"),
    (r"\w+_ore|grass_block|\w*ice|\w+_leaves", "takes an enchanted tool or shears, which I do not use for that"),
    ("|".join(_CROPS), "grows in a field, and I have none of my own that is ripe"),
    (r"emerald", "is too rare to dig for, and I do not trade"),
    (traits.NOT_IN_SURVIVAL.pattern, "cannot be had in survival"),
)


def read_sources(version: str, tools: Mapping[str, Sequence[str]], items: Collection[str]) -> dict[str, list[Source]]:
    """`tools` has every block, with the tools without one of which it drops nothing."""
    unreleased = _UNRELEASED.get(version)
    found = {block: needed for block, needed in tools.items() if not (unreleased and unreleased.fullmatch(block))}
    sources: dict[str, list[Source]] = {}
    for source in (*_from_blocks(found, items), *_from_life(items)):
        if source.item in items:
            sources.setdefault(source.item, []).append(source)
    return sources


def _from_blocks(tools: Mapping[str, Sequence[str]], items: Collection[str]) -> Iterator[Source]:
    def made(way: Way, item: str, blocks: Choice, seconds: float, depth: int | None = None) -> Iterator[Source]:
        if names := tuple(block for block in blocks if block in tools):
            yield Source(way, in_version(item, items), names, seconds, weakest_first(tools[names[0]]), depth)

    for item, block, seconds, depth in _MINED:
        yield from made("mine", item, (block, f"deepslate_{block}"), seconds, depth)
    for block in filter(_TAKEN_WHOLE.fullmatch, tools):
        if block not in _NOT_WILD:
            yield from made("forage", block, (block,), 3)
    for item, blocks, seconds in _FORAGED:
        yield from made("forage", item, blocks, seconds)
    for log in filter(traits.LOG.fullmatch, tools):
        yield from made("fell", log, (log,), 5)
        # A mangrove's leaves drop no propagule: it hangs beneath them.
        if (sapling := sapling_of(log)).endswith("_sapling"):
            yield from made("forage", sapling, (leaves_of(log),), 20)


def _from_life(items: Collection[str]) -> Iterator[Source]:
    for animal, drops in _HUNTED.items():
        yield from (Source("hunt", item, (animal,), seconds) for item, seconds in drops.items())
    for wool in (item for item in items if item.endswith("_wool")):
        # Other colours are too rare in the wild to go looking for.
        yield Source("hunt", wool, ("sheep",), 15 if wool == "white_wool" else 25)
    yield from (Source("reap", item, (crop,), 3) for item, crop in _CROPS.items())
    yield Source("scoop", "water_bucket", ("water",), 3)
    yield Source("milk", "milk_bucket", ("cow",), 5)


def why_beyond_reach(item: str) -> str | None:
    """To follow the item's name."""
    return next((why for pattern, why in _BEYOND_REACH if re.fullmatch(pattern, item)), None)
