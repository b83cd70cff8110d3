"""Signing in with Microsoft: what passes is tried again, and a refusal stops with its cause."""

import stat

import pytest

from crofter.body import backoff
from tests.body.accounts import DROP, HANG, NAME, account_service, reply
from tests.body.online_proxy import online_server
from tests.body.servers import InProcessBot

GATEWAY = "<html>The service is unavailable.</html>"


@pytest.fixture
async def accounts(monkeypatch):
    monkeypatch.setattr(backoff, "PAUSES", (0,))
    async with account_service(monkeypatch) as accounts:
        yield accounts


@pytest.fixture
async def proxy(accounts):
    async with online_server(accounts) as proxy:
        yield proxy


@pytest.fixture
async def bot(tmp_path, proxy):
    """It cannot have signed in before the test's first `await`."""
    async with InProcessBot(tmp_path, proxy.port, MC_AUTH_MODE="microsoft") as bot:
        yield bot


async def test_the_code_goes_to_the_operator_once_and_the_tokens_to_nobody(accounts, proxy, bot):
    waiting = reply(400, {"error": "authorization_pending"})
    accounts.faults["token"] = [waiting, reply(503, GATEWAY), DROP]
    assert (await bot.notes("sign_in"))["code"] == "WXYZ1234"
    assert (await bot.notes("joined"))["name"] == NAME
    await proxy.server.kick(reason="Restarting")
    await bot.notes("joined")
    assert len(bot.all("sign_in")) == 1

    kept = list(bot.home.accounts.iterdir())
    assert any("game-secret" in path.read_text() for path in kept)
    assert {stat.S_IMODE(path.stat().st_mode) for path in kept} == {0o600}
    assert stat.S_IMODE(bot.home.accounts.stat().st_mode) == 0o700
    assert "-secret-" not in str(bot.events)


async def test_a_passing_error_at_any_service_costs_one_reconnect_and_no_new_code(accounts, proxy, bot):
    # Each join then needs every service.
    accounts.token_life = 0
    await bot.notes("joined")
    faults = [
        ("token", reply(503, GATEWAY), "oauth20_token.srf answered 503"),
        ("token", reply(400, {"error": "temporarily_unavailable"}), "temporarily_unavailable"),
        ("token", reply(200, "<html>Log in to this network</html>"), "answered 200 with no JSON"),
        ("xbox", DROP, "user/authenticate did not answer"),
        ("xsts", reply(500), "xsts/authorize answered 500"),
        ("login", reply(403, "<html>The request is blocked.</html>"), "login_with_xbox answered 403"),
        ("profile", reply(429, {"path": "/minecraft/profile"}), "minecraft/profile answered 429"),
        ("certificates", reply(502, GATEWAY), "certificates answered 502"),
        ("join", reply(503), "minecraft/join answered 503"),
    ]
    for route, answer, _ in faults:
        accounts.faults[route].append(answer)
    await proxy.server.kick(reason="Restarting")
    await bot.notes("disconnected")
    for _, _, words in faults:
        failure = await bot.notes("disconnected")
        assert failure["reason"] == "sign_in" and words in failure["problem"]
    await bot.notes("joined")
    assert accounts.asked.count("code") == 1 and not bot.all("stopped") and not proxy.refusals
    assert len(proxy.checker.sessions) == 1


async def test_silence_is_tried_again_and_a_request_to_wait_is_obeyed(tmp_path, accounts, proxy):
    accounts.faults["profile"] = [HANG, reply(429, **{"Retry-After": "120"})]
    accounts.environment["REQUEST_TIMEOUT_SHARE"] = "0.2"
    async with InProcessBot(tmp_path, proxy.port, MC_AUTH_MODE="microsoft") as bot:
        assert "profile did not answer" in (await bot.notes("disconnected"))["problem"]
        assert (await bot.notes("disconnected"))["retry_in"] == 120
    assert accounts.asked.count("profile") == 2 and accounts.asked.count("code") == 1


async def test_tokens_that_were_withdrawn_are_made_again_and_only_a_sign_out_needs_a_code(accounts, proxy, bot):
    await bot.notes("joined")
    accounts.revoke("game", "xsts", "user")
    await proxy.server.kick(reason="Restarting")
    await bot.notes("joined")
    assert accounts.asked.count("code") == 1

    accounts.after["certificates"] = lambda: accounts.revoke("game", "refresh")
    await proxy.server.kick(reason="Restarting")
    await bot.notes("joined")
    assert "ForbiddenOperationException" in bot.all("disconnected")[-1]["problem"]
    assert len(bot.all("sign_in")) == 2 and not bot.all("stopped")


async def test_a_refusal_stops_it_with_its_true_cause(accounts, bot):
    suspended = {"path": "/authentication/login_with_xbox", "details": {"reason": "ACCOUNT_SUSPENDED"}}
    refusals = [
        ("xsts", reply(401, {"XErr": 2148916238}), "added to a family"),
        ("login", reply(403, suspended), "ACCOUNT_SUSPENDED"),
        ("profile", reply(404, {"path": "/minecraft/profile", "error": "NOT_FOUND"}), "does not own Minecraft"),
        ("join", reply(403, {"error": "InsufficientPrivilegesException"}), "multiplayer is turned off"),
    ]
    for route, answer, _ in refusals:
        accounts.faults[route].append(answer)
    for _, _, words in refusals:
        failure = await bot.notes("stopped")
        assert failure["reason"] == "account" and words in failure["problem"]
        await bot.presence.join()
    await bot.notes("joined")
    assert accounts.asked.count("code") == 1 and not bot.all("disconnected")
