"""The item data of the oldest version, the newest, and two between."""

import json
import subprocess
from collections import Counter

import pytest

from crofter.abilities.crafting.workstations import plan_batches
from crofter.core.node import node_binary, node_environment
from crofter.core.values import Ended
from crofter.game.item_data import ItemData
from tests.support.home import CHECKOUT

VERSIONS = ["1.14.4", "1.19.4", "1.21.4", "26.1"]
READ = """
const { itemData } = require('./bridge/runtime/game_data')
const read = (version) => {
  const registry = require('minecraft-data')(version)
  return [version, { itemData: itemData({ registry }) }]
}
console.log(JSON.stringify(Object.fromEntries(process.argv.slice(1).map(read))))
"""


@pytest.fixture(scope="module")
def data():
    command = [node_binary(), "-e", READ, *VERSIONS]
    return json.loads(subprocess.check_output(command, cwd=CHECKOUT, env=node_environment("bridge", 1)))


@pytest.fixture(scope="module", params=VERSIONS)
def item_data(data, request):
    return ItemData(data[request.param]["itemData"])


@pytest.fixture(scope="module")
def recent(data):
    return ItemData(data["1.21.4"]["itemData"])


def uses(item_data, item, count=1, /, **stock):
    batches = plan_batches(item_data, item_data.recipes(item), count, stock)
    return batches and sum((batch.uses for batch in batches), Counter())


def test_any_planks_mix_unless_the_thing_is_named_after_its_wood(item_data):
    mixed = {"spruce_planks": 2, "birch_planks": 1, "stick": 2}
    assert uses(item_data, "wooden_pickaxe", **mixed) == mixed
    assert uses(item_data, "oak_door", oak_planks=6) == {"oak_planks": 6}
    assert not uses(item_data, "oak_door", oak_planks=5, dark_oak_planks=64)
    assert uses(item_data, "barrel", jungle_planks=6, oak_slab=1, acacia_slab=1)
    assert not uses(item_data, "barrel", jungle_planks=6, stone_slab=2)


def test_planks_come_from_every_form_of_their_own_log(item_data):
    assert uses(item_data, "oak_planks", 8, stripped_oak_log=1, oak_wood=1) == {"stripped_oak_log": 1, "oak_wood": 1}
    assert not uses(item_data, "oak_planks", dark_oak_log=1)
    assert not uses(item_data, "oak_wood", stripped_oak_log=4)


def test_only_what_is_wider_or_taller_than_two_needs_a_table(item_data):
    needs = {
        item: item_data.recipes(item)[0].needs_table for item in ("crafting_table", "torch", "bread", "iron_sword")
    }
    assert needs == {"crafting_table": False, "torch": False, "bread": True, "iron_sword": True}


def test_a_large_order_is_split_where_a_cell_is_full(item_data):
    batches = plan_batches(item_data, item_data.recipes("torch"), 280, {"coal": 66, "charcoal": 4, "stick": 70})
    assert [batch.crafts for batch in batches] == [64, 4, 2]


def test_stones_mix_and_any_wool_can_be_dyed_where_the_game_allows_it(recent, data):
    assert uses(recent, "furnace", cobblestone=5, cobbled_deepslate=3)
    assert uses(recent, "red_wool", red_dye=1, white_wool=1)
    assert not uses(ItemData(data["1.19.4"]["itemData"]), "red_wool", red_dye=1, blue_wool=1)


def test_it_knows_what_smelts_and_what_burns(item_data):
    products = {"iron_ore": "iron_ingot", "lapis_ore": "lapis_lazuli", "beef": "cooked_beef", "oak_log": "charcoal"}
    assert products.items() <= item_data.smelts_to.items()
    assert not {"dirt", "crimson_stem", "stone_slab", "quartz", "raw_iron_block"} & item_data.smelts_to.keys()
    assert (item_data.fuels["coal"], item_data.fuels["spruce_planks"], item_data.fuels["oak_slab"]) == (8, 1.5, 0.75)
    assert not {"crimson_planks", "stone_slab", "iron_door", "lava_bucket"} & item_data.fuels.keys()
    assert item_data.spare_fuels[0] == "coal"


@pytest.mark.parametrize(
    ("word", "likeliest"),
    {
        "wood": "oak_log",
        "planks": "oak_planks",
        "a_pick": "stone_pickaxe",
        "wood_axe": "wooden_axe",
        "gold_sword": "golden_sword",
        "gold_block": "gold_block",
        "torches": "torch",
        "potatoes": "potato",
        "seeds": "wheat_seeds",
        "raw_beef": "beef",
        "bed": "white_bed",
        "wooden_door": "oak_door",
        "raw_rabbit": "rabbit",
    }.items(),
)
def test_everyday_names_resolve(item_data, word, likeliest):
    assert item_data.meanings(word)[0] == likeliest


def test_a_name_that_the_version_lacks_gets_suggestions(data, recent):
    with pytest.raises(Ended, match="did you mean diamond_sword"):
        recent.meanings("dimond_sword")
    with pytest.raises(Ended, match="unknown_item"):
        ItemData(data["1.19.4"]["itemData"]).meanings("mace")
