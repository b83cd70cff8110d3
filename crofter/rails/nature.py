"""What nature makes, by name. A name that is not here, such as one from a later version, counts as crafted."""

import re

_TREES = r"(oak|spruce|birch|jungle|acacia|cherry|dark_oak|pale_oak|mangrove)"
_GROUND = (
    r"(infested_)?(stone|deepslate)|granite|diorite|andesite|tuff|calcite|dripstone_block|pointed_dripstone|obsidian"
    r"|bedrock|magma_block|smooth_basalt|\w+_ore|amethyst_(block|cluster)|budding_amethyst|\w+_amethyst_bud"
    r"|sculk(_vein)?|dirt|coarse_dirt|rooted_dirt|grass_block|podzol|mycelium|mud|clay|gravel|(red_)?sand(stone)?"
    r"|(pale_)?moss_(block|carpet)|snow|snow_block|powder_snow|(packed_|blue_)?ice|(muddy_)?mangrove_roots"
)
_WEEDS = (
    r"(short_|tall_)?(dry_)?grass|(large_)?fern|(dead_|firefly_)?bush|vine|glow_lichen|(tall_)?seagrass|kelp(_plant)?"
    r"|leaf_litter|hanging_roots|pale_hanging_moss|cave_vines(_plant)?"
)
_PLANTS = (
    r"dandelion|poppy|blue_orchid|allium|azure_bluet|(red|orange|white|pink)_tulip|oxeye_daisy|cornflower"
    r"|lily_of_the_valley|sunflower|lilac|rose_bush|peony|pink_petals|wildflowers|(open|closed)_eyeblossom|lily_pad"
    r"|(red|brown)_mushroom(_block)?|mushroom_stem|cactus(_flower)?|(flowering_)?azalea|spore_blossom|sea_pickle"
    r"|(big|small)_dripleaf(_stem)?|(tube|brain|bubble|fire|horn)_coral\w*|mangrove_propagule"
)

EMPTY = re.compile(r"(cave_|void_)?air")
WATER = re.compile(r"water|bubble_column|(tall_)?seagrass|kelp(_plant)?")
LOG = re.compile(rf"{_TREES}_log")
LEAVES = re.compile(r"\w+_leaves")
WEED = re.compile(_WEEDS)
WILD_OR_FARMED = re.compile(r"sugar_cane|pumpkin|melon|sweet_berry_bush|bamboo|cocoa|bee_nest")
"""These grow wild, and people also farm them with nothing crafted nearby."""
CROP = re.compile(r"wheat|carrots|potatoes|beetroots|nether_wart|\w+_crop|(attached_)?(pumpkin|melon)_stem|farmland")
CONTAINER = re.compile(r"\w*chest|barrel|\w*shulker_box|(blast_)?furnace|smoker|hopper|dispenser|dropper")
FENCE = re.compile(r"\w+_(fence|fence_gate|wall)")
"""One block of these is too tall to jump."""
FALLING = re.compile(r"(red_|suspicious_)?sand|(suspicious_)?gravel|\w+_concrete_powder|\w*anvil|dragon_egg")

_ANYWHERE = re.compile(
    "|".join([_GROUND, _PLANTS, "lava|fire", *(each.pattern for each in (EMPTY, WATER, LOG, LEAVES, WEED))])
    + f"|{WILD_OR_FARMED.pattern}"
)
# Anywhere else, someone carried these there.
_NATIVE = {
    "badlands": re.compile(r"((white|orange|yellow|brown|red|light_gray)_)?terracotta"),
    "the_nether": re.compile(
        r"netherrack|soul_(sand|soil|fire)|basalt|blackstone|glowstone|shroomlight|ancient_debris|nether_sprouts"
        r"|(crimson|warped)_(nylium|stem|fungus|roots)|(nether|warped)_wart_block|(weeping|twisting)_vines(_plant)?"
    ),
    "the_end": re.compile(r"end_stone|chorus_(plant|flower)"),
}


def occurs_naturally(name: str, dimension: str, biome: str = "") -> bool:
    native = (blocks for place, blocks in _NATIVE.items() if place == dimension or biome.endswith(place))
    return any(blocks.fullmatch(name) for blocks in (_ANYWHERE, *native))


def same_block(name: str | None, other: str) -> bool:
    """Turf comes and goes on dirt, and it is still the block that was put there."""
    return name == other or {name, other} <= {"dirt", "grass_block", "mycelium", "podzol"}
