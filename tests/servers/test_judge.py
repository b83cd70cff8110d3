"""The Minestom server must notice each thing that it is there to notice."""

import zipfile

import pytest

from tests.servers.build import RELEASES
from tests.servers.launch import Minestom, OwnJar
from tests.servers.server import GameServer
from tests.support.scene import eventually

START, ABORT, FINISH = 0, 1, 2
TICK_END = ("tick_end", {})
LOOK_DOWN = ("look", {"yaw": 0, "pitch": 90, "flags": {"onGround": True}})


def move(x=0.5, y=64):
    return ("position", {"x": x, "y": y, "z": 0.5, "flags": {"onGround": True}})


def keys(**held):
    return ("player_input", {"inputs": held})


def act(action):
    return ("entity_action", {"entityId": 1, "actionId": action, "jumpBoost": 0})


def dig(status, sequence, y=63):
    return ("block_dig", {"status": status, "location": {"x": 0, "y": y, "z": 0}, "face": 1, "sequence": sequence})


def click(**fields):
    plain = {"windowId": 0, "stateId": 0, "slot": 9, "mouseButton": 0, "mode": 0, "changedSlots": []}
    return ("window_click", plain | fields)


def ticks(count):
    return [move(), TICK_END] * count


# In order, as one client sends them: the sequence numbers run on. Grass takes a bare hand 18 ticks.
CASES = [
    (None, [keys(forward=True), move(x=0.6), TICK_END, move(), TICK_END, keys(), LOOK_DOWN, TICK_END]),
    ("two moves with no tick_end", [move(), move(), TICK_END]),
    ("between a move and its tick_end", [move(), ("arm_animation", {"hand": 0}), TICK_END]),
    ("no position for two seconds", [TICK_END] * 40),
    ("keys that had not changed", [keys()]),
    ("a step with no key", [*ticks(1), move(x=0.6), TICK_END, keys(left=True), *ticks(2), keys()]),
    ("a sprint with no key", [act("start_sprinting"), act("stop_sprinting")]),
    ("a jump with no key", [move(y=64.42), TICK_END, *ticks(1)]),
    ("sequence number that does not follow 0", [dig(START, 5), dig(ABORT, 0), TICK_END]),
    ("sequence number where none belongs", [dig(ABORT, 6)]),
    ("does not point at within reach", [dig(START, 6, y=58), dig(ABORT, 0, y=58), TICK_END]),
    ("a dig that was not done", [dig(START, 7), *ticks(15), dig(FINISH, 8), *ticks(6)]),
    ("a dig that never began", [dig(FINISH, 9, y=62), *ticks(6)]),
    ("a dig too soon", [dig(START, 10, y=61), *ticks(15), dig(FINISH, 11, y=61), *ticks(4), dig(START, 12, y=61)]),
    (None, [dig(ABORT, 0, y=61), *ticks(1), click()]),
    ("a rider's act on foot", [act("start_riding_jump")]),
    ("a drag that never began", [click(slot=-999, mouseButton=2, mode=5)]),
    ("a state that it was never sent", [click(stateId=-1)]),
    ("foretold a wrong result", [click(slot=36), ("close_window", {"windowId": 0})]),
    ("a click on no slot", [click(slot=46)]),
    ("a window that is not open", [click(windowId=3)]),
    ("not fully read", [(*TICK_END, "00")]),
]


async def test_minestom_names_each_packet_that_a_client_would_not_send(tmp_path, subtests):
    async with GameServer.open(Minestom(next(iter(RELEASES))), tmp_path) as server:
        alex = await server.add_player("Alex", at=server.spawn)
        await server.give("Alex", "stick")
        for number, (fault, packets) in enumerate(CASES):
            await alex.say(f"case {number}")
            await alex.hears(f"case {number}", sender="Alex")
            await alex.send(*packets)
            await alex.say(f"sent {number}")
            await alex.hears(f"sent {number}", sender="Alex")
            assert await server.players() == ["Alex"]
            with subtests.test(fault or f"case {number} has no fault"):
                assert [fault and fault in line for line in server.faults] == ([True] if fault else []), server.faults
            server.faults.clear()

        await alex.send(("block_dig", dig(START, 13)[1] | {"face": 9}))
        await eventually(server.players, [])
        with pytest.raises(AssertionError, match="failed to read packet"):
            server.check()
        server.faults.clear()


def test_an_owners_jar_is_not_started_until_they_have_accepted_the_eula(tmp_path):
    with pytest.raises(pytest.fail.Exception, match="must name a vanilla or Paper"):
        OwnJar(tmp_path / "server.jar")
    with zipfile.ZipFile(tmp_path / "server.jar", "w") as jar:
        jar.writestr("version.json", '{"id": "26.1.2"}')
    (tmp_path / "eula.txt").write_text("#Change the setting below to eula=true\neula=false\n")
    (tmp_path / "run").mkdir()
    own = OwnJar(tmp_path / "server.jar")
    assert own.version == "26.1"
    with pytest.raises(pytest.fail.Exception, match="if you accept it"):
        own.prepare(tmp_path / "run")
    assert not list((tmp_path / "run").iterdir())
