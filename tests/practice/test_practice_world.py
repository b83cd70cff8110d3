import json
import socket

import pytest

from crofter.core.errors import CrofterError
from crofter.practice.world import PracticeWorld, WorldOptions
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


async def test_a_bad_request_names_its_cause_and_the_world_goes_on(world):
    await world.add_player("Alex")
    for request, cause in [
        (lambda: world.set_block((0, 64, 0), "cheese"), 'no block called "cheese"'),
        (lambda: world.set_block((0, 64, 0), "oak_log", axis="w"), "one of x, y, z"),
        (lambda: world.set_block((0, 999, 0), "stone"), "between y -64 and 319"),
        (lambda: world.fill((0, 0, 0), (9999, 9, 9999), "stone"), "split this one"),
        (lambda: world.give("Nobody", "dirt"), 'No player called "Nobody"'),
        (lambda: world.give("Alex", "dirt", -1), "count is a whole number"),
        (lambda: world.give("Alex", "stone_axe", 40), "no room"),
        (lambda: world.teleport("Alex", (float("nan"), 64, 0)), "finite"),
        (lambda: world.add_player("Alex"), "already online"),
        (lambda: world.add_player("two words"), "no spaces"),
        (lambda: world.control("dance"), 'no operation called "dance"'),
    ]:
        with pytest.raises(CrofterError, match=cause):
            await request()
    assert await world.block((0, 63, 0)) == "grass_block"
    assert not await world.inventory("Alex")


async def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(CrofterError, match=f"Port {port} is already in use"):
            await PracticeWorld.start(WorldOptions(port=port, flat=True))


@pytest.mark.parametrize(
    "options", [{"port": 70000}, {"speed": 0}, {"speed": float("nan")}, {"spawn": (0, 500, 0)}, {"host": ""}]
)
def test_impossible_options_are_refused(options):
    with pytest.raises(CrofterError):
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
