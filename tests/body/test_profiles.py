"""Named servers: moving between them, leaving, and what each is told."""

import json
import os
from pathlib import Path

import pytest

from crofter.body.profiles import ProfileChoice, current_settings, settings_for
from crofter.core.address import Address
from crofter.core.documents import parse_yaml
from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.core.rules import Rules
from crofter.core.settings import load_settings
from crofter.practice.manners import LoginGate, Manners
from tests.body.servers import InProcessBot
from tests.support.home import NAME
from tests.support.scene import Scene

RULES = """
servers:
  friends: {address: "Play.Example.test:25570", username: Farmhand, version: "1.20", may_transfer_to: ["[::1]:7"]}
  old-town: {address: town.example.test, auth: offline}
"""
ENVIRONMENT = {
    "MC_HOST": "home.example.test",
    "MC_VERSION": "1.21.4",
    "MC_AUTH_MODE": "microsoft",
    "MC_AUTHME_PASSWORD": "for-home",
    "MC_AUTHME_PASSWORD_OLD_TOWN": "for-town",
}


def profile(name):
    return settings_for(name, load_settings(Path(os.devnull), ENVIRONMENT)[0], parse_yaml(Rules, RULES, "rules.yaml"))


async def test_it_moves_between_servers_with_separate_memory_and_the_same_skills(world, home, model):
    async with await Scene.open() as other:
        home.write("rules.yaml", f"servers:\n  friends: {{address: '127.0.0.1:{other.port}', username: Farmhand}}\n")
        home.commit_skill("rest", "async def run() -> None:\n    pass\n", "goal:\n  - gained: {item: sand}\n")
        home.use_world(world)
        await home.start()
        await home.do("escalate", reason="a matter of the first server")

        mistyped = await home.cli("join", "freinds")
        assert (mistyped.status, "did you mean friends?" in mistyped.err) == (2, True)
        assert await home.connected()

        assert (await home.verb("join", profile="friends"))["detail"] == "joined friends"
        assert (await world.players(), await other.players()) == ([], ["Farmhand"])
        assert await home.verb("escalations") == []
        assert await home.skill("rest")
        await home.verb("ask", text="where are you?")
        assert '\\"server\\": \\"friends\\"' in json.dumps(model.requests)
        assert not any(part in json.dumps(model.requests) for part in ("127.0.0.1", str(other.port), str(world.port)))

        assert (await home.cli("leave")).status == 0
        await other.sees_leave("Farmhand")
        await home.stop()
        assert home.output.count("told to leave") == 1
        await home.launch()
        await home.prints("told to leave")
        status = await home.verb("status")
        assert (status["profile"], status["connection"], status["connected"]) == ("friends", "away", False)

        assert (await home.verb("join", profile="default"))["status"] == "verified"
        assert (await world.players(), await other.players()) == ([NAME], [])
        assert len(await home.verb("escalations")) == 1


def test_a_profile_has_its_own_address_version_and_password():
    friends, town, practice = profile("friends"), profile("old-town"), profile("practice")
    assert (friends.address, friends.server_key) == (Address("play.example.test", 25570), "play.example.test_25570")
    assert (friends.mc_username, friends.mc_version, friends.mc_auth_mode) == ("Farmhand", "1.20", "microsoft")
    assert friends.may_transfer_to == (Address("::1", 7),)
    assert (town.mc_username, town.mc_version, town.mc_auth_mode) == (NAME, "auto", "offline")
    assert (practice.address, practice.mc_auth_mode, practice.mc_version) == (None, "offline", "auto")
    assert friends.mc_authme_password is None and practice.mc_authme_password is None
    assert town.mc_authme_password.get_secret_value() == "for-town"
    assert {"for-home", "for-town"} <= set(friends.secrets)


@pytest.mark.world(manners=Manners(login=LoginGate(timeout=15)))
async def test_a_remedy_names_the_profiles_own_settings(tmp_path, world, subtests):
    home = Home(tmp_path)
    ProfileChoice(profile="old-town").save(home)
    for case, (more, remedy) in {
        "no password": ("", "set MC_AUTHME_PASSWORD_OLD_TOWN in"),
        "wrong version": ("version: '1.20.1'", "`servers` in rules.yaml"),
    }.items():
        with subtests.test(case):
            home.rules_file.write_text(f"servers:\n  old-town:\n    address: 127.0.0.1:{world.port}\n    {more}\n")
            async with InProcessBot(tmp_path, world.port) as bot:
                assert remedy in (await bot.notes("stopped"))["problem"]


def test_a_profile_that_was_removed_gives_way_to_the_default(tmp_path):
    home, settings = Home(tmp_path), profile("default")
    ProfileChoice(profile="friends").save(home)
    assert current_settings(home, settings).mc_host == "home.example.test"
    home.rules_file.write_text(RULES)
    assert current_settings(home, settings).mc_host == "play.example.test"


@pytest.mark.parametrize(
    ("server", "problem"),
    [
        ("a: {username: Farmhand}", "address is missing"),
        ("a: {address: 'https://example.test'}", "write a host name"),
        ("a: {address: 'example.test:70000'}", "from 1 to 65535"),
        ("a: {address: example.test, version: 1.20}", "in quotes"),
        ("a: {address: example.test, password: hunter22}", "unknown key 'password'"),
        ("practice: {address: example.test}", "built in"),
        ("play.example.test: {address: example.test}", "lower-case letters, digits and hyphens"),
    ],
)
def test_a_bad_profile_is_named_with_its_line(server, problem):
    with pytest.raises(UsageError, match=f"rules.yaml.*{problem}"):
        parse_yaml(Rules, f"servers:\n  {server}", "rules.yaml")
