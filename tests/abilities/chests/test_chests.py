"""Chests, judged by the server's account."""

from crofter.abilities.chests.records import Chests
from crofter.core.clock import Clock
from crofter.practice.truth import Block
from tests.support.actions import at, ended, supply
from tests.support.home import NAME
from tests.support.scene import eventually


async def test_it_goes_round_its_chests_though_one_is_blocked_one_is_full_and_a_menu_opens(world, home):
    listed = [(3, 64, z) for z in (-12, -10, -8, -6, -4)]
    blocked, full, double = listed[-1], listed[-2], listed[0]
    home.write("rules.yaml", "chests:\n" + "".join(f"  - {{at: {list(cell)}}}\n" for cell in listed))
    await world.set_blocks(dict.fromkeys([*listed, (-12, 64, 0)], "chest") | {(3, 65, -4): "stone"})
    halves = {double: "left", (4, 64, -12): "right"}
    await world.set_blocks(
        {cell: Block(name="chest", properties={"facing": "north", "type": half}) for cell, half in halves.items()},
        quiet=True,
    )
    await world.stock(full, {"dirt": 27 * 64})
    await world.stock((4, 64, -12), {"oak_log": 5, "birch_log": 70})
    await world.stock((-12, 64, 0), {"diamond": 9})
    home.use_world(world)
    bot = await home.start()

    await supply(world, bot, cobblestone=100, chest=1)
    assert ended(await bot.do("list_chest", **at(*blocked))) == ("failed", "did_not_open")
    assert ended(await bot.do("list_chest", **at(3, 63, -4))) == ("failed", "not_a_chest")
    assert ended(await bot.do("deposit", item="cobble", **at(*full))) == ("failed", "chest_full")
    assert ended(await bot.do("deposit", item="cobble", x=3)) == ("refused", "bad_arguments")
    await world.show_menu(NAME)
    await eventually(lambda: world.player(NAME), lambda player: not player.window_open)
    assert ended(await bot.do("deposit", item="cobblestone", count=75)) == ("verified", "deposited")
    assert await world.container(listed[2]) == {"cobblestone": 75}

    outcome = await bot.do("withdraw", item="wood", count=40)
    assert outcome["evidence"] == {"withdrawn": {"oak_log": 5, "birch_log": 35}}
    assert (await bot.do("list_chest", **at(4, 64, -12)))["evidence"]["items"] == {"birch_log": 35}
    assert ended(await bot.do("withdraw", item="diamond", **at(*double))) == ("failed", "not_in_chest")
    assert await world.inventory(NAME) == {"cobblestone": 25, "oak_log": 5, "birch_log": 35, "chest": 1}

    assert ended(await bot.do("withdraw", item="diamond", **at(-12, 64, 0))) == ("escalated", "someones_chest")
    assert ended(await bot.do("list_chest", **at(-12, 64, 0))) == ("escalated", "someones_chest")
    assert ended(await bot.do("place", item="chest", **at(-3, 64, -8))) == ("verified", "placed")
    assert ended(await bot.do("deposit", item="logs", **at(-3, 64, -8))) == ("verified", "deposited")
    assert await world.container((-3, 64, -8)) == {"oak_log": 5, "birch_log": 35}
    assert ended(await bot.do("withdraw", item="oak_log, logs")) == ("refused", "bad_arguments")
    assert ended(await bot.do("withdraw", item="2 oak_log, 30 birch_log", **at(-3, 64, -8))) == ("verified", "withdrew")
    assert await world.container((-3, 64, -8)) == {"oak_log": 3, "birch_log": 5}
    openings = len(world.openings)
    assert ended(await bot.do("deposit", item="logs, 5 cobble", **at(-3, 64, -8))) == ("verified", "deposited")
    assert await world.container((-3, 64, -8)) == {"oak_log": 5, "birch_log": 35, "cobblestone": 5}
    assert len(world.openings) == openings + 1
    assert not any((-12, 64, 0) in opening.at for opening in world.openings)
    assert not (await world.player(NAME)).window_open
    assert not world.refusals

    def remembered(item):
        return Chests(next(bot.root.glob("state/*/chests.jsonl")), Clock(1)).holding("overworld", item)

    assert remembered("birch_log") == {double: 35, (-3, 64, -8): 35}
    await world.set_block((-3, 64, -8), "air")
    await eventually(lambda: remembered("birch_log"), {double: 35})
