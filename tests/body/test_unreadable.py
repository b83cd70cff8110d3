"""Packets that the libraries could not read, as bytes on a real connection."""

import random

from crofter.core.values import Call, Origin, Rank
from tests.body.servers import InProcessBot, stage
from tests.support.scene import eventually

# The ids of 26.1.
BUNDLE, WINDOW_ITEMS, SET_SLOT, EQUIPMENT, CHUNK = "00", "12", "14", "66", "2d"
STONES = "05" + "01" + "0000"
HORN_ID = "c90a"
GOAT_HORN = "01" + HORN_ID + "0100" + "3d" + "03"
NEST_WITH_A_BEE = "01" + "e40a" + "0100" + "4d" + "01" + "0b" + "0a00" + "c801" + "d804"
UNKNOWN_COMPONENT = "01" + HORN_ID + "0100" + "7f" + "ffffff"


def window(*carried, window_id="00", before=9, size=46):
    slots = ["00"] * before + [*carried] + ["00"] * (size - before - len(carried))
    return f"{WINDOW_ITEMS}{window_id}01{size:02x}{''.join(slots)}00"


async def settled(server, bot):
    """Everything sent before has been handled, on the first connection."""
    await server.say(text="<Alex> still there?")
    await bot.notes("heard")
    assert not bot.all("disconnected")
    return await bot.body.observe()


def skipped(caplog):
    return [record.args[0] for record in caplog.records if record.msg.startswith("Skipped a packet")]


async def test_a_nest_with_bees_and_a_goat_horn_are_ordinary_items(tmp_path, caplog):
    async with stage("26.1") as server, InProcessBot(tmp_path, server.port) as bot:
        await bot.notes("joined")
        await server.raw(packets=[f"{EQUIPMENT}0200{NEST_WITH_A_BEE}", window(GOAT_HORN, NEST_WITH_A_BEE, STONES)])
        assert (await settled(server, bot)).inventory == {"goat_horn": 1, "bee_nest": 1, "stone": 5}
        assert not skipped(caplog)


async def test_unreadable_packets_are_logged_once_a_kind_and_skipped(tmp_path, caplog):
    async with stage("26.1") as server, InProcessBot(tmp_path, server.port) as bot:
        await bot.notes("joined")
        cut_short, no_such_id = f"{EQUIPMENT}020001", "ff01beef"
        bad_blocks = CHUNK + "00000009" * 2 + "00" + "03ffffff" + "00" * 7
        await server.raw(packets=[BUNDLE, cut_short, window(STONES), no_such_id, BUNDLE, bad_blocks, cut_short, "fe01"])
        assert (await settled(server, bot)).inventory == {"stone": 5}
        assert skipped(caplog) == ["entity_equipment", "unknown", "map_chunk"]

        chance = random.Random(1)
        kinds = [WINDOW_ITEMS, SET_SLOT, EQUIPMENT, CHUNK, "63", "01", "08"]
        await server.raw(
            packets=[chance.choice(kinds) + chance.randbytes(chance.randrange(40)).hex() for _ in range(500)]
        )
        await settled(server, bot)
        assert len(skipped(caplog)) == len(set(skipped(caplog))) > 3


async def test_an_unreadable_inventory_is_not_taken_for_an_empty_one(tmp_path):
    async with stage("26.1") as server, InProcessBot(tmp_path, server.port) as bot:
        await bot.notes("joined")
        await server.raw(packets=[window(UNKNOWN_COMPONENT, STONES)])
        assert "an item that I cannot read" in (await bot.notes("tell_operator"))["text"]
        job = await bot.bot.gate.submit(Call("inventory", {}), Origin("operator", "me", Rank.OPERATOR))
        await job.finished()
        assert (job.outcome.status, job.outcome.reason) == ("unknown", "unreadable_item")

        await server.raw(packets=[window(STONES)])
        await eventually(bot.body.observe, lambda seen: not seen.inventory_in_doubt)

        title = {"type": "string", "value": "Chest"}
        await server.write(name="open_window", fields={"windowId": 3, "inventoryType": 2, "windowTitle": title})
        await server.raw(packets=[window(UNKNOWN_COMPONENT, window_id="03", before=0, size=63)])
        assert (await server.gets("close_window"))["windowId"] == 3
        seen = await settled(server, bot)
        assert (seen.inventory, seen.inventory_in_doubt) == ({"stone": 5}, False)
