"""The one table of traits, on both sides of the bridge."""

import re

import pytest

from crofter.game import traits
from crofter.game.bridge_facts import table
from tests.game.registries import VERSIONS, names_at, run_node
from tests.support.home import CHECKOUT

pytestmark = pytest.mark.slow
SORT = """
const { is, learnFacts } = require('./bridge/runtime/facts')
const { table, names } = JSON.parse(require('node:fs').readFileSync(0))
learnFacts(table)
const sorted = Object.keys(table.traits).map((trait) => [trait, names.filter((name) => is(trait, name))])
console.log(JSON.stringify(Object.fromEntries(sorted)))
"""


def test_python_and_the_bridge_give_each_trait_to_the_same_names():
    names = sorted(names_at())
    in_the_bridge = run_node(SORT, given={"table": table(), "names": names})
    assert in_the_bridge.keys() == table()["traits"].keys()
    for trait, found in in_the_bridge.items():
        assert found, trait
        assert found == list(filter(re.compile(table()["traits"][trait]).fullmatch, names)), trait


def test_the_bridge_asks_only_for_traits_that_it_is_sent():
    source = "".join(path.read_text() for path in (CHECKOUT / "bridge").rglob("*.js"))
    asked = set(re.findall(r"\bis\('(\w+)'", source))
    assert "water" in asked
    assert asked <= table()["traits"].keys()


@pytest.mark.parametrize(
    ("trait", "has", "lacks"),
    [
        ("FALLING", "red_sand suspicious_gravel lime_concrete_powder chipped_anvil dragon_egg", "sandstone soul_sand"),
        ("WATER", "water bubble_column kelp_plant tall_seagrass", "water_cauldron dried_kelp_block"),
        ("VACANT", "cave_air leaf_litter bush tall_dry_grass short_grass", "firefly_bush tall_grass poppy oak_stairs"),
        ("SOIL", "podzol pale_moss_block mud muddy_mangrove_roots", "sand packed_mud dirt_path"),
        ("ROCK", "deepslate_iron_ore red_terracotta cinnabar", "cobblestone red_glazed_terracotta"),
        ("CHEST", "trapped_chest waxed_copper_chest barrel", "ender_chest chest_minecart"),
        ("DOOR", "copper_door bamboo_fence_gate", "iron_door oak_trapdoor"),
        ("USABLE", "crafter oak_shelf copper_golem_statue", "end_gateway stone oak_fence"),
    ],
)
def test_the_newest_version_has_these_traits(trait, has, lacks):
    names = f"{has} {lacks}".split()
    assert set(names) <= names_at(VERSIONS[-1])
    assert list(filter(getattr(traits, trait).fullmatch, names)) == has.split()
