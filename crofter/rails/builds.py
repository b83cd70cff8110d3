"""Builds are safe: the bot breaks only what nature made and what it placed itself, and places nothing that harms."""

import re

from crofter.rails.intents import Break, Doubt, Put, Refusal

_NATURAL = re.compile(
    r"stone|granite|diorite|andesite|deepslate|tuff|calcite|dripstone_block|pointed_dripstone|obsidian"
    r"|dirt|coarse_dirt|rooted_dirt|grass_block|podzol|mycelium|mud|clay|gravel|moss_block|moss_carpet"
    r"|(red_)?sand(stone)?|snow|snow_block|ice|packed_ice|\w+_ore|(?!stripped_)\w+_log|\w+_leaves"
    r"|grass|short_grass|tall_grass|fern|large_fern|dead_bush|vine|glow_lichen|seagrass|tall_seagrass"
    r"|dandelion|poppy|blue_orchid|allium|azure_bluet|\w+_tulip|oxeye_daisy|cornflower|lily_of_the_valley"
    r"|sunflower|lilac|rose_bush|peony|(red|brown)_mushroom(_block)?|mushroom_stem"
)
_HARMFUL = re.compile(r"tnt|\w*fire|lava\w*|end_crystal|respawn_anchor|wither_(rose|skeleton_skull)")


def judge_break(target: Break) -> Doubt | None:
    if target.own or _NATURAL.fullmatch(target.block):
        return None
    return Doubt(
        "part_of_a_build",
        "destructive",
        f"that {target.block} looks like part of a build",
        would_have=f"broken the {target.block} at {target.at}",
    )


def judge_put(target: Put) -> Refusal | None:
    if _HARMFUL.fullmatch(target.item) and "campfire" not in target.item:
        return Refusal("harmful", f"I never place {target.item}")
    return None
