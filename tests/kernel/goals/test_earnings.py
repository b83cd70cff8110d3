"""What a run has won, by its typed effects."""

import pytest

from crofter.core.effects import Broke, Gained, Spent, Withdrew
from crofter.kernel.goals.earnings import Earnings
from tests.game.registries import item_data_at


def craft(spent, used, made, count):
    return [Spent(spent, used, "crafting"), Gained(made, count, "crafted")]


def dug(block, item, count=1):
    return [Broke(block, count), Gained(item, count, "dug", block)]


PACK, UNPACK = craft("iron_ingot", 9, "iron_block", 1), craft("iron_block", 1, "iron_ingot", 9)
CASES = {
    "cane above the cut": ([*dug("sugar_cane", "sugar_cane"), Gained("sugar_cane", 3)], {"sugar_cane": 4}),
    "a felled tree's sapling": ([*dug("oak_log", "oak_log"), Gained("oak_sapling")], {"oak_log": 1, "oak_sapling": 1}),
    "litter beside its work": ([*dug("sand", "sand"), Gained("sand", 5), Gained("apple")], {"sand": 1}),
    "a gift": ([Gained("raw_iron", 3, "player", "Alex")], {}),
    "the drop of an earlier job": ([Gained("raw_iron", 1, "dug", "iron_ore")], {}),
    "planks of a stored log": ([Withdrew("oak_log"), *craft("oak_log", 1, "oak_planks", 4)], {"oak_planks": 4}),
    "packing": (PACK, {"iron_block": 1}),
    "unpacking": (UNPACK, {}),
    "packing and unpacking": ([*PACK, *UNPACK], {}),
    "unpacking and packing": ([*UNPACK, *PACK], {}),
    "nuggets and back": (craft("iron_ingot", 1, "iron_nugget", 9) + craft("iron_nugget", 9, "iron_ingot", 1), {}),
    "unpacking what it dug": ([*dug("iron_block", "iron_block"), *UNPACK], {"iron_block": 1, "iron_ingot": 9}),
    "pouring and scooping": ([Spent("water_bucket", 1, "using"), Gained("water_bucket", 1, "filled")], {}),
}


@pytest.mark.parametrize(("effects", "won"), CASES.values(), ids=CASES)
def test_only_new_things_are_won(effects, won):
    assert Earnings(effects, item_data_at("1.21.4")).won == won
