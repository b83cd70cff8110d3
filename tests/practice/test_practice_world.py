import json
import socket

import pytest

from crofter.core.errors import CrofterError
from crofter.practice.world import PracticeWorld, WorldOptions
from tests.support.cases import cases
from tests.support.scene import eventually


async def test_scripted_players_talk_walk_build_and_leave(world):
    alex = await world.add_player("Alex")
    sam = await world.add_player("Sam", at=(6, 64, 0))
    await alex.hears("Sam joined the game")

    await alex.say("hello")
    await alex.whisper("Sam", "psst")
    assert str(await sam.hears("hello")) == "<Alex> hello"
    assert (await sam.hears("psst", sender="Alex")).kind == "whisper"
    assert [line.text for line in await world.chat_log("Alex")] == ["hello", "/msg Sam psst"]

    assert await alex.place("dirt", (2, 64, 2))
    assert await alex.dig((2, 64, 2))
    assert await alex.walk_to((2, 64, 2))
    await world.sees_carry("Alex", "dirt")
    # The grass under the dirt may die meanwhile, as it does in the game.
    changes = [change for change in await world.changes() if (change.position, change.by) != ((2, 63, 2), "nature")]
    assert [(change.after, change.by) for change in changes] == [("dirt", "Alex"), ("air", "Alex")]

    await sam.leave()
    assert await world.players() == ["Alex"]
    await world.kick("Alex", "Bye")
    await eventually(lambda: [kick.reason for kick in world.kicks], ["Bye"])
    assert not world.refusals


async def test_a_bad_request_names_its_cause_and_the_world_goes_on(world, subtests):
    await world.add_player("Alex")
    for case, (request, cause) in {
        "unknown block": (lambda: world.set_block((0, 64, 0), "cheese"), 'no block called "cheese"'),
        "unknown state": (lambda: world.set_block((0, 64, 0), "oak_log", axis="w"), "one of x, y, z"),
        "too high": (lambda: world.set_block((0, 999, 0), "stone"), "between y -64 and 319"),
        "too large": (lambda: world.fill((0, 0, 0), (9999, 9, 9999), "stone"), "split this one"),
        "unknown player": (lambda: world.give("Nobody", "dirt"), 'No player called "Nobody"'),
        "negative count": (lambda: world.give("Alex", "dirt", -1), "count is a whole number"),
        "full inventory": (lambda: world.give("Alex", "stone_axe", 40), "no room"),
        "not a number": (lambda: world.teleport("Alex", (float("nan"), 64, 0)), "finite"),
        "name taken": (lambda: world.add_player("Alex"), "already online"),
        "bad name": (lambda: world.add_player("two words"), "no spaces"),
        "unknown operation": (lambda: world.control("dance"), 'no operation called "dance"'),
    }.items():
        with subtests.test(case), pytest.raises(CrofterError, match=cause):
            await request()
    assert await world.block((0, 63, 0)) == "grass_block"
    assert not await world.inventory("Alex")


async def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(CrofterError, match=f"Port {port} is already in use"):
            await PracticeWorld.start(WorldOptions(port=port, flat=True))


@cases(
    "options, complaint",
    {
        "port": ({"port": 70000}, "0 to 65535"),
        "no speed": ({"speed": 0}, "speed is a number above 0"),
        "speed not a number": ({"speed": float("nan")}, "speed is a number above 0"),
        "spawn": ({"spawn": (0, 500, 0)}, "within the world"),
        "host": ({"host": ""}, "address to listen on"),
    },
)
def test_impossible_options_are_refused(options, complaint):
    with pytest.raises(CrofterError, match=complaint):
        WorldOptions(**options)


async def test_a_save_folder_serves_one_world_at_a_time_and_a_damaged_save_is_left_alone(tmp_path):
    options = WorldOptions(flat=True, save_dir=tmp_path)
    async with await PracticeWorld.start(options) as world:
        await world.set_block((1, 64, 1), "barrel")
        await world.stock((1, 64, 1), {"apple": 70})
        await world.set_block((2, 64, 1), "oak_sign")
        await world.write_sign((2, 64, 1), "Apples")
        with pytest.raises(CrofterError, match="Another practice world is running"):
            await PracticeWorld.start(options)
    async with await PracticeWorld.start(options) as world:
        assert await world.container((1, 64, 1)) == {"apple": 70}
        assert await world.sign((2, 64, 1)) == ["Apples", "", "", ""]

    assert json.loads((tmp_path / "practice.json").read_text())["format"] == 1
    (tmp_path / "practice.json").write_text('{"format": 2}')
    with pytest.raises(CrofterError, match=r"practice\.json was written by a newer Crofter"):
        await PracticeWorld.start(options)

    (tmp_path / "practice.json").write_text('{"clock": ')
    with pytest.raises(CrofterError, match=r"practice\.json cannot be read"):
        await PracticeWorld.start(options)
    assert (tmp_path / "practice.json").read_text() == '{"clock": '
