"""What stands between a socket and the world: login plugins, dialogs, packs, proxies and accounts."""

import pytest

from crofter.body import session
from crofter.body.operations import ListenerCountsQuery
from crofter.body.session import Step
from crofter.core.audience import EVERYONE
from crofter.core.values import Call, Origin, Rank
from crofter.practice.manners import LoginGate, Manners
from tests.body.servers import PASSWORD, InProcessBot, stage
from tests.support.home import NAME
from tests.support.scene import eventually

PATIENT = 600


def dialog(title, button, *inputs):
    action = {"type": "dynamic/custom", "id": button} if ":" in button else {"template": button}
    cancel = {"label": "Cancel", "action": {"type": "custom", "id": "authme:prejoin-login/cancel"}}
    fields = {"inputs": [{"type": "text", "key": key} for key in inputs]} if inputs else {}
    return {"type": "multi_action", "title": {"text": title}, **fields, "actions": [cancel, {"action": action}]}


async def commands(world):
    return [said.text for said in await world.chat_log(NAME)]


@pytest.mark.world(
    manners=Manners(login=LoginGate("ru", captcha=True, hold_health=True, timeout=PATIENT), resource_packs=2)
)
async def test_it_registers_then_logs_in_then_resumes_a_session(tmp_path, world):
    async with InProcessBot(tmp_path, world.port, MC_AUTHME_PASSWORD=PASSWORD, PRACTICE_SPEED="4") as bot:
        bot.body.outbox.say("said too early", EVERYONE)
        await bot.notes("joined")
        assert await world.manners.logged_in() == [NAME]
        assert await world.manners.accounts() == {NAME: PASSWORD}
        replies = await world.manners.pack_replies()
        assert {reply.pack for reply in replies} == {1, 2}
        assert [reply.pack for reply in replies if reply.result == "loaded"] == [1, 2]
        said = await eventually(lambda: commands(world), lambda said: "said too early" in said)
        assert [line.split()[0] for line in said] == ["/captcha", "/reg", "said"]

        await world.manners.set(Manners(login=LoginGate("en", timeout=PATIENT)))
        await world.kick(NAME)
        await bot.notes("joined")
        assert (await commands(world))[3:] == [f"/login {PASSWORD}"]

        await world.manners.set(Manners(login=LoginGate("en", sessions=True)))
        await world.kick(NAME)
        await bot.notes("joined")
        alex = await world.add_player("Alex")
        await world.announce("Please, login with the command: /login <password>")
        await alex.say("/msg Crofter /login <password>")
        await bot.notes("heard")
        bot.body.outbox.say("still here", EVERYONE)
        assert (await eventually(lambda: commands(world), lambda said: len(said) > 4))[4:] == ["still here"]
        assert PASSWORD not in bot.state_files()


@pytest.mark.world(manners=Manners(login=LoginGate("ru", accounts={NAME: "another-one"}, timeout=PATIENT)))
async def test_a_wrong_or_missing_password_stops_it(tmp_path, world):
    async with InProcessBot(tmp_path, world.port, MC_AUTHME_PASSWORD=PASSWORD) as bot:
        stopped = await bot.notes("stopped")
        assert stopped["reason"] == "wrong_password"
        assert "Неправильный пароль!" in stopped["problem"]
        assert await commands(world) == [f"/login {PASSWORD}"]
        assert not bot.all("joined")

    await world.manners.set(Manners(login=LoginGate(timeout=15)))
    async with InProcessBot(tmp_path, world.port) as bot:
        assert "set MC_AUTHME_PASSWORD" in (await bot.notes("stopped"))["problem"]
        assert not bot.all("disconnected")


async def test_it_fills_in_login_dialogs_and_names_one_that_it_cannot(tmp_path, monkeypatch):
    async with stage() as server, InProcessBot(tmp_path, server.port, MC_AUTHME_PASSWORD=PASSWORD) as bot:
        await server.behave(holds=True)
        await server.gets("held")
        await server.dialog(dialog=dialog("Регистрация", "authme:prejoin-register/submit", "password", "confirm"))
        click = await server.gets("custom_click_action")
        assert {key: tag["value"] for key, tag in click["nbt"]["value"].items()} == dict.fromkeys(
            ("password", "confirm"), PASSWORD
        )
        # The game reads a length here, where the library would write a boolean.
        length, *fields = bytes.fromhex(click["bytes"]).partition(b"authme:prejoin-register/submit")[2]
        assert length == len(fields)
        await server.release()
        await server.gets("teleport_confirm")
        await server.dialog(dialog=dialog("Login", "login $(password)", "password"))
        assert (await server.gets("chat_command"))["command"] == f"login {PASSWORD}"
        await server.say(text="Successful login!")
        await bot.notes("joined")

        monkeypatch.setitem(session.DEADLINES, Step.CONFIGURING, (5, "stuck"))
        await server.kick(reason="Restarting")
        await server.gets("held")
        await server.dialog(dialog=dialog("Two-factor code", "authme:totp/submit", "code"))
        assert 'the dialog "Two-factor code"' in (await bot.notes("stopped"))["problem"]
        assert PASSWORD not in bot.state_files()


async def test_a_proxy_may_reconfigure_it_in_mid_walk_and_two_hundred_times_more(tmp_path):
    async with stage() as server, InProcessBot(tmp_path, server.port) as bot:
        await bot.notes("joined")
        job = await bot.bot.gate.submit(
            Call("goto", {"x": 45, "y": 64, "z": 45}), Origin("operator", "me", Rank.OPERATOR)
        )
        await eventually(lambda: [packet for packet in server.got if packet.get("x", 0) > 2])
        await server.behave(holds=True)
        await server.reconfigure()
        switch = next(at for at, packet in enumerate(server.got) if packet["name"] == "configuration_acknowledged")
        bot.body.outbox.say("said between worlds", EVERYONE)
        await job.finished()
        assert job.outcome.reason == "world_changed"
        await eventually(lambda: bot.presence.state, "configuring")
        assert not bot.body.connected
        await server.write(name="ping", fields={"id": 7})
        await server.gets("pong")
        assert {packet["name"] for packet in server.got[switch + 1 :]} == {"settings", "held", "pong"}
        await server.release()
        await bot.notes("rejoined")
        assert (await server.gets("chat_message"))["message"] == "said between worlds"
        assert (await bot.body.observe()).position == (0.5, 64, 0.5)

        listeners = await bot.body.ask(ListenerCountsQuery())
        await server.behave(holds=False, quiet=True, bare=True)
        await server.switch_worlds(times=200)
        await server.behave(bare=False)
        await server.switch_worlds(times=1)
        await eventually(lambda: bot.body.connected)
        assert await bot.body.ask(ListenerCountsQuery()) == listeners
        assert not bot.all("disconnected") and not server.all("unreadable")


async def test_only_a_listed_transfer_is_followed(tmp_path):
    async with stage() as lobby, stage() as listed, stage() as unlisted:
        (tmp_path / "rules.yaml").write_text(f"may_transfer_to: ['localhost:{listed.port}']")
        async with InProcessBot(tmp_path, lobby.port) as bot:
            await bot.notes("joined")
            await lobby.write(name="transfer", fields={"host": "127.0.0.1", "port": unlisted.port})
            assert (await bot.notes("transfer_refused"))["address"] == f"127.0.0.1:{unlisted.port}"
            assert bot.body.connected

            await lobby.store_cookie(key="hub:ticket", text="42")
            await lobby.write(name="transfer", fields={"host": "127.0.0.1", "port": listed.port})
            assert (await listed.gets("handshake"))["nextState"] == 3
            assert lobby.all("end")
            await bot.notes("joined")
            await listed.write(name="cookie_request", fields={"cookie": "hub:ticket"})
            assert bytes((await listed.gets("cookie_response"))["value"]["data"]) == b"42"
            assert not unlisted.got
            assert not bot.all("disconnected")


async def test_an_online_server_needs_an_account(tmp_path):
    async with stage() as server:
        await server.behave(online=True)
        async with InProcessBot(tmp_path, server.port) as bot:
            assert "paid Minecraft account" in (await bot.notes("stopped"))["problem"]


async def test_init_says_first_that_an_online_server_needs_a_second_account(home, tmp_path):
    made = await home.cli("init", tmp_path / "another", stdin="127.0.0.1\nmicrosoft\n" + "\n" * 9)
    assert "second paid Minecraft account" in made.err.splitlines()[0]
    assert "MC_AUTH_MODE=microsoft" in (tmp_path / "another" / ".env").read_text()
