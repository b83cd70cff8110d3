"""Giving, discarding and picking up, judged by the server's account."""

from tests.support.actions import ended, supply
from tests.support.home import NAME


async def test_a_listed_item_is_given_without_asking(world, home):
    home.write("rules.yaml", "may_give: [bread]\n")
    home.use_world(world)
    await home.start()
    await world.add_player("Alex", at=(1, 64, 0))
    await world.give(NAME, "bread", 5)
    await home.sees("Alex")
    await home.carries("bread")
    assert ended(await home.do("give", player="Alex", item="bread", count=6)) == ("failed", "missing_item")
    assert ended(await home.do("give", player="Alex", item="bread", count=3)) == ("verified", "delivered")
    assert [(await world.inventory(name))["bread"] for name in ("Alex", NAME)] == [3, 2]

    await world.set_block((8, 64, 8), "stone")
    await world.set_block((-8, 63, -8), "air")
    for received, place in enumerate([(8, 65, 8), (-8, 63, -8)], start=4):
        await world.teleport("Alex", place)
        assert ended(await home.do("give", player="Alex", item="bread")) == ("verified", "delivered")
        assert (await world.inventory("Alex"))["bread"] == received


async def test_it_discards_only_rubble_and_picks_up_only_what_is_nobodys(world, bot, alex):
    await supply(world, bot, cobblestone=100, diamond=2)
    assert ended(await bot.do("discard", item="diamond")) == ("escalated", "discards_valuables")
    assert ended(await bot.do("discard", item="cobble", count=101)) == ("failed", "missing_item")
    assert ended(await bot.do("pick_up")) == ("failed", "nothing_there")
    assert ended(await bot.do("discard", item="cobble", count=70)) == ("verified", "discarded")
    # A thrown item can be picked up again after 40 ticks.
    await world.wait_ticks(60)
    assert await world.inventory(NAME) == {"cobblestone": 30, "diamond": 2}

    await world.drop_item((10, 64, 4), "emerald", 5)
    await world.syncs(NAME)
    outcome = await bot.do("pick_up", radius=16)
    assert outcome["evidence"]["picked_up"] == {"cobblestone": 70}
    assert ended(await bot.do("pick_up", item="emeralds", radius=16)) == ("escalated", "someones_items")
    assert await world.dropped_items() == {"emerald": 5}
