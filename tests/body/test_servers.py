"""Other servers than the practice world, and other versions."""

import asyncio
import json
import math
import os
import random
import socket
import time
from pathlib import Path

import dns.asyncresolver
import dns.message
import dns.rrset
import pytest

from crofter.body import versions
from crofter.body.failures import ConnectionFailure
from crofter.body.ping import query_server
from crofter.body.versions import Version
from crofter.core.address import Address
from crofter.core.audience import EVERYONE
from crofter.core.errors import UsageError
from crofter.core.settings import load_settings
from crofter.core.values import Call, Origin, Rank
from crofter.doctor.server import check_server
from tests.body.servers import InProcessBot, Relay, listening, puppet, stage
from tests.support.cases import cases
from tests.support.scene import eventually

OPERATOR = Origin("operator", "operator", Rank.OPERATOR)


async def chats(server, bot, packet):
    await server.say(text="<Alex> hello there")
    heard = await bot.notes("heard")
    assert (heard["speaker"], heard["text"]) == ("Alex", "hello there")
    bot.body.outbox.say("good morning", EVERYONE)
    assert (await server.gets(packet))["message"] == "good morning"


@pytest.mark.parametrize("version", ["1.16.5", "1.20.1", "1.21.4"])
async def test_it_joins_chats_and_walks_on_stock_flying_squid(tmp_path, version):
    async with puppet("stock.js", "practice", version) as server, InProcessBot(tmp_path, server.port) as bot:
        assert (await bot.notes("joined"))["version"] == version
        await chats(server, bot, "chat")
        x, y, z = map(math.floor, await server.position())
        job = await bot.bot.gate.submit(Call("goto", {"x": x + 8, "y": y, "z": z}), OPERATOR)
        await job.finished()
        assert job.outcome.verified, job.outcome
        assert math.dist(await server.position(), (x + 8.5, y, z + 0.5)) < 2
        assert not bot.all("disconnected")


@pytest.mark.parametrize("version", ["1.21.11", "26.1"])
async def test_it_joins_and_chats_on_a_minecraft_protocol_server(tmp_path, version):
    async with stage(version) as server, InProcessBot(tmp_path, server.port) as bot:
        assert (await bot.notes("joined"))["version"] == version
        await chats(server, bot, "chat_message")


async def test_a_wrong_version_is_named_and_never_retried(tmp_path):
    async with stage() as server:
        async with InProcessBot(tmp_path, server.port, MC_VERSION="1.20.4") as bot:
            problem = (await bot.notes("stopped"))["problem"]
            assert "runs 1.21.11, but MC_VERSION is 1.20.4; leave MC_VERSION empty" in problem
            assert not server.all("handshake")

        refusal = {"translate": "multiplayer.disconnect.incompatible", "with": ["31.2"]}
        await server.behave(status={"name": "Paper 31.2", "protocol": 9999}, refusal=refusal)
        async with InProcessBot(tmp_path, server.port) as bot:
            problem = (await bot.notes("stopped"))["problem"]
            assert all(
                part in problem for part in ("Paper 31.2", versions.newest().name, "ViaVersion with ViaBackwards")
            )
            assert [each["protocolVersion"] for each in server.all("handshake")] == [versions.newest().protocol]
            assert bot.presence.state == "stopped"
            assert not bot.all("disconnected")


@pytest.mark.parametrize(
    ("name", "protocol", "joins_as"),
    [
        ("1.14.4", 498, "1.14.4"),
        ("Spigot 1.16.4", 754, "1.16.5"),
        ("1.19.1", 760, "1.19.2"),
        ("1.21.2", 768, "1.21.3"),
        ("Purpur 1.21.7", 772, "1.21.8"),
        ("Paper 26.1.2", 775, "26.1"),
        ("Paper 26.2", 776, "26.2"),
        ("Paper 26.3", 777, "26.2"),
        ("Paper 26.3", "asked", "26.2"),
        ("A server with a name of its own", 769, "1.21.4"),
        # ViaVersion and proxies answer in the protocol that they were asked in.
        ("Paper 1.20.1", "asked", "1.20.1"),
        ("Paper 1.12.2", "asked", "newest"),
        ("Velocity 1.7.2-1.21.4", "asked", "newest"),
        ("Paper 31.2", 9999, "newest"),
    ],
)
def test_the_version_is_chosen_from_the_ping(name, protocol, joins_as):
    newest = versions.newest()
    chosen = versions.choose(Version(name, newest.protocol if protocol == "asked" else protocol), None)
    assert chosen.name == (newest.name if joins_as == "newest" else joins_as)


@cases(
    "server, fatal, words",
    {
        "old": (Version("1.12.2", 340), True, "runs 1.12.2.*1.14.4"),
        "sleeping": (Version("● Offline", -1), False, "not open"),
    },
)
def test_an_old_server_stops_it_and_a_sleeping_one_does_not(server, fatal, words):
    with pytest.raises(ConnectionFailure, match=words) as raised:
        versions.choose(server, None)
    assert raised.value.fatal is fatal


def test_a_pinned_version_must_be_one_that_it_speaks():
    assert versions.choose(Version("1.21.8", 772), versions.pinned("1.21.7")).name == "1.21.8"
    with pytest.raises(UsageError, match=r"MC_VERSION is 1\.8, but Crofter speaks 1\.14\.4 to"):
        versions.pinned("1.8")


@pytest.mark.parametrize(
    "answer", [b"", b"HTTP/1.1 400 Bad Request\r\n\r\n", b"\x04\x00\x02[]", b"\x09\x00\x07{", b"\xff" * 9]
)
async def test_a_server_with_no_status_is_joined_only_in_a_pinned_version(answer):
    async def reply(reader, writer):
        await reader.read(1)
        writer.write(answer)
        writer.close()

    async with listening(reply) as port:
        with pytest.raises(ConnectionFailure, match=r"does not answer a ping.*set MC_VERSION"):
            await query_server(Address("127.0.0.1", port), "auto")
        assert (await query_server(Address("127.0.0.1", port), "1.20.1")).version.name == "1.20.1"


def answering(reply):
    async def handle(reader, writer):
        await reader.readuntil(b"\x01\x01\x00")
        writer.write(reply)
        writer.write_eof()

    return listening(handle)


def status_reply(text):
    def sized(data):
        return bytes([len(data) & 0x7F | 0x80, len(data) >> 7]) + data

    return sized(b"\0" + sized(text))


RUNS = b'"version": {"name": "Paper 1.21.4", "protocol": 769}'


@pytest.mark.parametrize(
    ("text", "joins_as"),
    [
        (b'{%s, "description": "No players field"}' % RUNS, "1.21.4"),
        (b'{%s, "players": {"online": "many", "sample": [{"name": 1}]}, "favicon": 7}' % RUNS, "1.21.4"),
        (b'{%s, "players": null, "description": {"extra": [7, null]}, "forgeData": {"d": "?"}}' % RUNS, "1.21.4"),
        (b'{%s, "description": "Two\nlines, \xff not UTF-8, %s"}' % (RUNS, b"long " * 2000), "1.21.4"),
        (b'{"version": {"name": "1.21.4", "protocol": 769.0}}', "1.21.4"),
        (b'{"version": {"protocol": "769"}, "players": {"max": 1, "online": 0}}', "newest"),
        (b"{}", "newest"),
    ],
    ids=range(7),
)
async def test_a_status_needs_no_part_that_the_game_can_do_without(text, joins_as):
    async with answering(status_reply(text)) as port:
        found = await query_server(Address("127.0.0.1", port), "auto")
    assert found.answered
    assert found.version.name == (versions.newest().name if joins_as == "newest" else joins_as)


async def test_the_doctor_does_not_call_a_server_silent_for_naming_no_version():
    async with answering(status_reply(b"{}")) as port:
        settings, _ = load_settings(Path(os.devnull), {"MC_HOST": "127.0.0.1", "MC_PORT": str(port)})
        server, version = [finding async for finding in check_server(settings)]
    assert (server.status, version.status) == ("ok", "warning")
    assert version.detail == f"The server names no version; joining as {versions.newest().name}"


async def test_a_damaged_status_gives_a_version_or_a_sentence():
    chance, results = random.Random(1), set()
    odd = [None, True, -1, 769, 1e400, "", "1.21.4", [], {}]
    for _ in range(150):
        status = {"version": {"name": chance.choice(odd), "protocol": chance.choice(odd)}}
        reply = bytearray(status_reply(json.dumps(status).encode()))
        if chance.random() < 0.5:
            reply[chance.randrange(len(reply))] = chance.randrange(256)
        async with answering(reply) as port:
            try:
                results.add((await query_server(Address("127.0.0.1", port), "auto")).version.name)
            except ConnectionFailure as failure:
                results.add(failure.reason)
    assert (
        {"unreachable", versions.newest().name}
        <= results
        <= {"unreachable", "closed", "version", *versions.supported()}
    )


async def test_a_ping_is_cancelled_at_whatever_moment_it_is_told(world):
    for turns in range(150):
        pinging = asyncio.create_task(query_server(Address("127.0.0.1", world.port), "auto"))
        for _ in range(turns):
            time.sleep(0.001)  # noqa: ASYNC251 - the answer must be waiting when the cancellation comes
            await asyncio.sleep(0)
        if not pinging.cancel():
            break
        await asyncio.wait([pinging])
        assert pinging.cancelled(), turns


async def test_an_srv_record_leads_to_the_server(monkeypatch):
    asked = []

    class Names(asyncio.DatagramProtocol):
        def datagram_received(self, wire, sender):
            question = dns.message.from_wire(wire)
            asked.append(name := str(question.question[0].name))
            answer = dns.message.make_response(question)
            answer.answer.append(dns.rrset.from_text(name, 60, "IN", "SRV", f"0 0 {server.port} localhost."))
            transport.sendto(answer.to_wire(), sender)

    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(Names, local_addr=("127.0.0.1", 0))
    resolver = dns.asyncresolver.Resolver(configure=False)
    resolver.nameservers, resolver.port = ["127.0.0.1"], transport.get_extra_info("sockname")[1]
    monkeypatch.setattr(dns.asyncresolver, "default_resolver", resolver)
    monkeypatch.setattr("crofter.body.ping.SRV_WALL_SECONDS", 60)
    async with stage() as server:
        found = await query_server(Address("play.example.test"), "auto")
    transport.close()
    assert set(asked) == {"_minecraft._tcp.play.example.test."}
    assert (found.address, found.version.name) == (Address("localhost", server.port), "1.21.11")


async def test_an_unreachable_server_gives_one_sentence_and_is_joined_when_it_is_up(tmp_path, world, monkeypatch):
    pings = []
    monkeypatch.setattr(
        "crofter.body.presence.query_server", lambda *given: pings.append(given) or query_server(*given)
    )
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        async with InProcessBot(tmp_path, port, PRACTICE_SPEED="4") as bot:
            await eventually(lambda: len(pings) >= 3)
            assert [event.data["problem"] for event in bot.events] == [
                f"Cannot reach 127.0.0.1:{port} (connection refused); check that the server is running, "
                "and that MC_HOST and MC_PORT are right."
            ]
            async with await asyncio.start_server(Relay(world.port), sock=reserved):
                await world.sees_join("Crofter")
                await bot.presence.leave()
