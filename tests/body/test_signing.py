"""A signed-in bot's chat, judged by the checker in signatures.py."""

import asyncio
import contextlib

import pytest

from crofter.body import backoff, outbox
from crofter.body.operations import ChatCommand
from crofter.core.audience import EVERYONE, Audience
from tests.body.accounts import HOUR, PLAYER, account_service, reply
from tests.body.online_proxy import SPEAKERS, online_server
from tests.body.servers import InProcessBot
from tests.body.signatures import V1_19, V1_19_1, V1_19_3, ChatChecker, Refused
from tests.support.scene import eventually

# One for each way of signing, and each set of layouts.
VERSIONS = ["26.2", "26.1", "1.21.11", "1.21.5", "1.20.6", "1.20.2", "1.20.1", "1.19.3", "1.19.2", "1.19"]


@pytest.fixture
async def accounts(monkeypatch):
    monkeypatch.setattr(outbox, "BURST_SECONDS", 0)
    monkeypatch.setattr(backoff, "PAUSES", (0,))
    async with account_service(monkeypatch) as accounts:
        yield accounts


@contextlib.asynccontextmanager
async def signed_in(tmp_path, accounts, version="1.21.11"):
    async with (
        online_server(accounts, version) as proxy,
        InProcessBot(tmp_path, proxy.port, MC_AUTH_MODE="microsoft") as bot,
    ):
        await bot.notes("joined")
        yield bot, proxy


async def passes(bot, proxy, line):
    bot.body.connection.send(ChatCommand(line=line))
    return await proxy.accepts(line)


@pytest.mark.parametrize("version", VERSIONS)
async def test_its_chat_passes_the_check_of_signatures(tmp_path, accounts, version):
    async with signed_in(tmp_path, accounts, version) as (bot, proxy):
        protocol = proxy.checker.protocol
        kept = {V1_19: 0, V1_19_1: 5}.get(protocol, 20)

        def last(signatures):
            return signatures[-kept:] if kept else []

        bot.body.outbox.say('Привет, "world" <&> 🌾', EVERYONE)
        assert await proxy.accepts('Привет, "world" <&> 🌾') == []

        shown = await proxy.show(3)
        bot.body.outbox.say("a secret", Audience.of("whisper", "Alex"))
        assert await proxy.accepts("/msg Alex a secret") == last(shown)

        shown += await proxy.show(25)
        bot.body.outbox.command("login", "pw123")
        await proxy.accepts("/login pw123")
        assert await passes(bot, proxy, "/me waves twice") == last(shown)

        shown += await proxy.show(150)
        assert protocol == V1_19 or proxy.checker.unacknowledged <= 65
        # Enough different checksums that one is all but sure to have its top bit set.
        for number in range(8):
            assert await passes(bot, proxy, f"/msg Alex {number}") == last(shown)
            assert await passes(bot, proxy, f"line {number}") == last(shown)
            shown += await proxy.show(1)
        # At 1.19 a line can overtake a command, unless a question that is answered in turn comes between.
        assert bool(proxy.server.all("tab_complete")) == (protocol == V1_19)
        if protocol < V1_19_3:
            return

        shown += await proxy.show(2, repeat=2)
        await proxy.server.delete_line(signature=shown[-1].hex())
        shown += await proxy.show(1)
        assert await passes(bot, proxy, "/tell Alex by an alias") == last(shown)
        assert len(set(proxy.checker.salts)) == len(proxy.checker.salts)

        await proxy.show(4)
        (first_session,) = proxy.checker.sessions
        await proxy.switch()
        await bot.notes("rejoined")
        shown = await proxy.show(2)
        assert await passes(bot, proxy, "on the next server") == shown
        assert await passes(bot, proxy, "/msg Alex here too") == shown
        assert proxy.checker.sessions != [first_session]
        assert not bot.all("disconnected") and not bot.all("tell_operator")


async def test_a_key_is_renewed_without_leaving_the_server(tmp_path, accounts):
    accounts.key_lives = [(0, HOUR)]
    # Then the renewal needs every token anew.
    accounts.token_life = 0
    renewal = asyncio.Event()
    accounts.after["join"] = lambda: accounts.holds.update(certificates=renewal)
    async with signed_in(tmp_path, accounts) as (bot, proxy):
        await passes(bot, proxy, "with the old key")
        renewal.set()
        await eventually(lambda: len(proxy.checker.sessions), 2)
        await passes(bot, proxy, "with the new key")
        await proxy.switch()
        await bot.notes("rejoined")
        await passes(bot, proxy, "and on the next server")
        assert accounts.asked.count("join") == 1 and accounts.asked.count("code") == 1


@pytest.mark.parametrize("version", ["1.21.11", "1.19.2"])
async def test_a_key_that_could_not_be_renewed_is_replaced_by_joining_again(tmp_path, accounts, version):
    async with signed_in(tmp_path, accounts, version) as (bot, proxy):
        proxy.checker.expire_key()
        bot.body.outbox.say("too late", EVERYONE)
        assert "expired profile public key" in (await bot.notes("disconnected"))["problem"]
        await bot.notes("joined")
        assert proxy.refusals.pop() == "chat.disabled.expiredProfileKey"
        await passes(bot, proxy, "with the new key")


@pytest.mark.parametrize("trouble", ["unavailable", "signed out"])
async def test_a_renewal_that_fails_leaves_the_bot_talking_with_the_old_key(tmp_path, accounts, trouble):
    accounts.key_lives, accounts.token_life = [(0, HOUR)], 0
    accounts.after["join"] = {
        "unavailable": lambda: accounts.faults["token"].append(reply(503)),
        "signed out": lambda: accounts.revoke("refresh"),
    }[trouble]
    async with signed_in(tmp_path, accounts) as (bot, proxy):
        await eventually(lambda: accounts.asked[-1], "token")
        await proxy.show(1)
        await passes(bot, proxy, "still here")
        assert accounts.asked[-2:] == ["join", "token"] and len(bot.all("sign_in")) == 1


async def test_a_key_that_the_server_lacks_is_reported_and_sent_again(tmp_path, accounts):
    async with signed_in(tmp_path, accounts) as (bot, proxy):
        proxy.loses_keys = True
        await proxy.switch()
        await bot.notes("rejoined")
        proxy.loses_keys = False
        bot.body.outbox.say("anybody?", EVERYONE)
        failure = await bot.notes("disconnected")
        assert failure["reason"] == "signing" and "missing profile public key" in failure["problem"]
        await bot.notes("joined")
        proxy.refusals.clear()
        await passes(bot, proxy, "heard again")


@pytest.mark.parametrize(
    ("mode", "to", "cause"),
    [("offline", None, "MC_AUTH_MODE=microsoft"), ("microsoft", "Alex", "did not check the bot's account")],
)
async def test_without_a_key_it_stays_and_the_operator_hears_why_it_is_mute(tmp_path, accounts, mode, to, cause):
    async with online_server(accounts) as proxy:
        proxy.online = False
        await proxy.server.behave(uuid=None)
        async with InProcessBot(tmp_path, proxy.port, MC_AUTH_MODE=mode) as bot:
            await bot.notes("joined")
            await proxy.show(3)
            for text in ("hello", "hello?"):
                bot.body.outbox.say(text, Audience.of("whisper", to) if to is not None else EVERYONE)
            await eventually(lambda: len(proxy.refusals), 2)
            await proxy.show(1)
            told = (await bot.notes("tell_operator"))["text"]
            assert proxy.refusals[0] in told and cause in told and "enforce-secure-profile=false" in told
            assert len(bot.all("tell_operator")) == 1 and bot.body.connected and not proxy.checker.sessions


async def test_the_checker_refuses_any_changed_byte_and_any_lost_or_repeated_packet(tmp_path, accounts):
    async with signed_in(tmp_path, accounts) as (bot, proxy):
        shown = await proxy.show(22)
        await passes(bot, proxy, "hello")
        await passes(bot, proxy, "/msg Alex hello")
        session, chat, whisper = proxy.packets

    def verdict(*packets, lines=shown):
        checker = ChatChecker(proxy.checker.protocol, PLAYER, accounts.authority)
        for signature in lines:
            checker.show(SPEAKERS[0], signature)
        try:
            for packet in packets:
                checker.read(packet)
        except Refused as refusal:
            return str(refusal).rpartition(".")[2]
        return "passed"

    def changed(packet, place):
        return packet[:place] + bytes([packet[place] ^ 0x81]) + packet[place + 1 :]

    assert verdict(session, chat, whisper) == "passed"
    assert verdict(chat) == "missingProfileKey"
    assert verdict(session, chat, whisper, whisper) == "invalid_signature"
    assert verdict(session, whisper) == "chat_validation_failed"
    assert verdict(session, chat, lines=shown[1:]) == "chat_validation_failed"
    assert verdict(session, changed(chat, len(chat) - 1)) == "chat_validation_failed"
    assert verdict(changed(session, len(session) - 1)) == "invalid_public_key_signature"
    # A signature covers whole seconds, and the flag in front of it may be any byte but 0.
    time_ends = 2 + len("hello") + 7
    free = {time_ends, time_ends + 9}
    unnoticed = [place for place in range(1, len(chat)) if verdict(session, changed(chat, place)) == "passed"]
    assert set(unnoticed) <= free
    assert not [place for place in range(1, len(session)) if verdict(changed(session, place), chat) == "passed"]
