"""Losing the server, in every way, and coming back or not."""

import asyncio
import json
import socket
import struct

import psutil
import pytest

from crofter.body import connection, ping, session, watchdog
from crofter.body.session import Step
from crofter.core.node import ensure_packages, node_binary
from crofter.practice.manners import Manners
from tests.body.servers import InProcessBot, Relay, bridge_processes, free_port, listening, stage
from tests.support.home import CHECKOUT, NAME, BotHome
from tests.support.scene import eventually, is_gone


async def test_the_fourth_kick_brings_a_long_wait_that_outlasts_a_restart(tmp_path):
    reasons = [
        {"text": "§cServer ", "extra": [{"text": "restarting"}]},
        {"translate": "multiplayer.disconnect.chat_validation_failed"},
        {"translate": "multiplayer.disconnect.duplicate_login"},
    ]
    async with stage() as server:
        async with InProcessBot(tmp_path, server.port, PRACTICE_SPEED="4") as bot:
            for reason in reasons:
                await bot.notes("joined")
                await server.kick(reason=reason)
            await bot.notes("joined")
            await server.say(text={"translate": "chat.disabled.chain_broken"})
            await eventually(lambda: bot.all("disconnected"), lambda all: len(all) == 4)
            assert [(each["reason"], each["retry_in"]) for each in bot.all("disconnected")] == [
                ("kicked", 3),
                ("signing", 10),
                ("duplicate_login", 30),
                ("signing", 600),
            ]
            first, second, *_ = (each["problem"] for each in bot.all("disconnected"))
            assert first == "The server kicked the bot (Server restarting)."
            assert "signing fault in the bot's chat (Chat message validation failure)" in second

        async with InProcessBot(tmp_path, server.port) as bot:
            assert (await bot.notes("disconnected"))["retry_in"] > 300
            assert bot.presence.state == "waiting" and len(server.all("handshake")) == 4
            await server.behave(refusal={"text": "You must wait 20 minutes before logging in again."})
            assert (await bot.presence.join()).reason == "throttled"
            assert (await bot.notes("disconnected"))["retry_in"] == 1201


@pytest.mark.world(manners=Manners(whitelist=["Alex"]))
async def test_a_whitelist_or_a_ban_stops_it_until_the_operator_says_join(world, home):
    home.use_world(world)
    await home.launch()
    await home.prints("not on the whitelist (You are not white-listed on this server!)")
    assert (await home.verb("status"))["connection"] == "stopped"

    await world.manners.set(Manners())
    assert (await home.cli("join", "--json")).json["reason"] == "joined"
    await world.manners.ban(NAME, "Trampled the wheat")
    await home.prints("The bot is banned")
    refused = await home.cli("join")
    assert refused.status == 1 and "Trampled the wheat" in " ".join(refused.out.split())
    assert not home.journal("disconnected")


async def test_a_server_that_says_nothing_or_hangs_up_costs_one_retry_each(tmp_path, monkeypatch):
    monkeypatch.setitem(session.DEADLINES, Step.CONNECTING, (8, "The server did not answer the login"))
    monkeypatch.setattr(ping, "PING_WALL_SECONDS", 1)
    manner = "silent"

    async def misbehave(reader, writer):
        await reader.read(1)
        if manner == "closes":
            writer.close()
        elif manner == "resets":
            # Node reports a reset both as an error and as an end.
            writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            writer.transport.abort()

    async with listening(misbehave) as port, InProcessBot(tmp_path, port, MC_VERSION="1.21.4") as bot:
        await bot.notes("disconnected")
        monkeypatch.undo()
        for manner in ("closes", "resets"):  # noqa: B007
            await bot.notes("disconnected")
        seen = [(each["reason"], each["retry_in"]) for each in bot.all("disconnected")]
    assert seen == [("stuck_connecting", 3), ("connection_lost", 10), ("connection_lost", 30)]
    assert "ECONNRESET" in bot.all("disconnected")[2]["problem"]


async def test_the_watchdog_notices_a_dead_line_and_a_frozen_or_dead_bridge(tmp_path, monkeypatch):
    worst = max(watchdog.SILENT_WALL_SECONDS + 4 * watchdog.HEARTBEAT_WALL_SECONDS, watchdog.FROZEN_WALL_SECONDS)
    assert worst <= 45
    monkeypatch.setattr(watchdog, "HEARTBEAT_WALL_SECONDS", 0.2)

    async def ends_with(reason, limit=None, then=lambda: None):
        with monkeypatch.context() as patch:
            if limit:
                patch.setattr(watchdog, limit, 3)
            assert (await bot.notes("disconnected"))["reason"] == reason
        then()
        relay.drops.clear()
        assert (await bot.presence.join()).verified

    async def keep_talking():
        while True:
            await server.write(name="update_health", fields={"health": 20, "food": 20, "foodSaturation": 5})
            await asyncio.sleep(0.2)

    async with stage() as server, listening(relay := Relay(server.port)) as port, InProcessBot(tmp_path, port) as bot:
        await bot.notes("joined")
        for _ in range(2):
            await server.gets("ping_request")
        relay.drops.add("up")
        talking = asyncio.create_task(keep_talking())
        await ends_with("unheard", "SILENT_WALL_SECONDS", then=talking.cancel)

        relay.drops.update(("up", "down"))
        await ends_with("silent", "SILENT_WALL_SECONDS")

        child, node = bridge_processes()
        node.suspend()
        await ends_with("bridge_frozen", "FROZEN_WALL_SECONDS")
        assert is_gone(child) and is_gone(node)

        bridge_processes()[1].kill()
        await ends_with("bridge_died")


@pytest.mark.parametrize("project", ["bridge", "practice"])
def test_no_locked_package_needs_a_compiler(project):
    assert not list(ensure_packages(project).glob("*/binding.gyp"))
    packages = json.loads((CHECKOUT / project / "package-lock.json").read_text())["packages"]
    assert not [name for name in packages if name.endswith(("/node-gyp", "/node-pre-gyp", "/prebuild-install"))]


async def test_an_old_or_missing_node_is_named_and_not_started_again_and_again(tmp_path, monkeypatch, subtests):
    pretend = tmp_path / "old.js"
    pretend.write_text("Object.defineProperty(process.versions, 'node', { value: '20.19.0' })")
    old = tmp_path / "node"
    old.write_text(f'#!/bin/sh\nexec "{node_binary()}" --require "{pretend}" "$@"\n')
    old.chmod(0o700)
    async with listening(lambda _, writer: asyncio.sleep(0, writer.close())) as port:
        for case, (node, words) in {
            "old": (old, "Node 22 or later is needed, and this is 20.19.0"),
            "missing": (tmp_path / "no", "Node 22"),
        }.items():
            with subtests.test(case):
                monkeypatch.setattr(connection, "node_binary", lambda node=node: node)
                async with InProcessBot(tmp_path, port, MC_VERSION="1.21.4") as bot:
                    assert words in (await bot.notes("stopped"))["problem"]


async def test_a_second_bot_of_the_same_name_on_the_same_server_refuses_to_start(world, bot, tmp_path):
    (tmp_path / "second").mkdir()
    second = BotHome(tmp_path / "second").found()
    refused = await second.cli("run", MC_HOST="localhost", MC_PORT=str(world.port), MC_USERNAME=NAME.upper())
    assert refused.status == 1
    assert f"Another Crofter is already on localhost:{world.port}" in refused.err
    assert await bot.connected() and not world.kicks


async def test_a_walk_far_longer_than_a_bridge_call_may_last_does_not_stop_it_talking(world, bot):
    alex = await world.add_player("Alex")
    walk = await bot.do("goto", wait=False, x=300, y=64, z=0)
    assert walk["status"] == "running"
    await bot.do("say", text="on my way")
    await alex.hears("on my way", sender=NAME)
    assert (await bot.verb("jobs", id=walk["job"]))["status"] == "running"
    await eventually(lambda: bot.verb("jobs", id=walk["job"]), lambda job: job["status"] == "verified", within=200)


async def test_every_child_exits_when_the_bot_is_killed_even_a_frozen_one(home):
    await home.start(MC_PORT=free_port())
    family = psutil.Process(home.process.pid).children(recursive=True)
    assert len(family) >= 3, "the practice world, the bridge child and its Node"
    bridge_processes(home.process.pid)[1].suspend()
    await home.stop(kill=True)
    await eventually(lambda: [each for each in family if not is_gone(each)], [])
