"""`crofter doctor`, as a user runs it."""

import re
import socket
from pathlib import Path

import pytest

from crofter.core.node import packages_folder
from crofter.doctor.machine import check_renderer
from crofter.practice.manners import Claim, Manners, PluginChat
from tests.support.home import NAME
from tests.support.model import calls
from tests.support.scene import eventually

KEY = "key-4f9a2b7c1d"


def checks(finished):
    """By name; of several with one name, the first."""
    found = finished.json["checks"]
    assert all(each["remedy"] for each in found if each["status"] != "ok")
    return {each["name"]: each for each in reversed(found)}


def statuses(finished):
    return {name: each["status"] for name, each in checks(finished).items()}


async def test_every_broken_file_is_named_at_once_with_its_remedy(home):
    home.write(".env", f"OPENAI_API_KEY={KEY}\nMC_PORT=lots\n")
    home.write("rules.yaml", f"{KEY}: 1\n")
    home.git("add", "--force", ".env")
    finished = await home.cli("doctor", "--live", "--json")
    assert (finished.status, finished.json["ok"]) == (1, False)
    assert statuses(finished) == {
        **dict.fromkeys(["node", "git", "home"], "ok"),
        **dict.fromkeys(["settings", "rules", "secrets"], "failed"),
        **dict.fromkeys(["server", "version", "model", "join"], "skipped"),
    }
    assert "line 2: MC_PORT" in checks(finished)["settings"]["detail"]
    assert "git rm --cached" in checks(finished)["secrets"]["remedy"]
    assert KEY not in finished.out + Path(finished.json["report"]).read_text()


@pytest.mark.cold
async def test_it_runs_without_git_and_tells_a_person_what_to_do(home):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        finished = await home.cli("doctor", PATH="", MC_HOST=f"127.0.0.1:{unused.getsockname()[1]}")
    assert finished.status == 1
    for words in ("Remedy: install git", "Remedy: check that the server is running", "To fix: git, server."):
        assert words in finished.out


def test_the_renderer_is_warned_of_only_when_it_is_installed_and_cannot_work(tmp_path, monkeypatch):
    monkeypatch.setenv("CROFTER_CACHE", str(tmp_path))
    monkeypatch.setenv("CROFTER_CHROMIUM", "false")
    assert (check_renderer().status, check_renderer().detail[:9]) == ("ok", "It is off")
    packages_folder("renderer").mkdir(parents=True)
    assert (check_renderer().status, "does not run" in check_renderer().detail) == ("warning", True)
    monkeypatch.setenv("CROFTER_CHROMIUM", "git")
    assert check_renderer().status == "ok"


async def test_a_wrong_version_and_a_refused_key_are_told_apart_from_a_server_that_is_down(world, home, model):
    home.use_world(world)
    model.on("ready", 401)
    found = checks(await home.cli("doctor", "--json", MC_VERSION="1.20.1"))
    assert [found[name]["status"] for name in ("server", "version", "model")] == ["ok", "failed", "failed"]
    assert "1.21.4" in found["version"]["detail"]
    assert "OPENAI_API_KEY" in found["model"]["remedy"]


async def test_the_live_test_starts_a_bot_leaves_the_ground_whole_and_reports_no_secret(world, home, model):
    home.use_world(world)
    home.write("state/crofter.log", f"Cannot push to https://me:hunter22@forge.example/x with {KEY}\n")
    model.on("ready", calls("ready"))
    finished = await home.cli("doctor", "--live", "--json", OPENAI_API_KEY=KEY)
    assert {name for name, status in statuses(finished).items() if status != "ok"} == {"craft", "chest"}
    assert "throw it four logs" in checks(finished)["craft"]["remedy"]
    assert finished.status == 0
    assert [said.text for said in await world.chat_log(NAME)] == ["Self-test done."]
    assert {"model", "join", "walk", "dig", "chat"} <= checks(finished).keys()
    dug, placed = await world.changes(by=NAME)
    assert (dug.position, dug.after, placed.after) == (placed.position, "air", "dirt")
    assert {"goto", "dig", "place"} <= {call["action"] for call in home.journal("call")}
    await world.sees_leave(NAME)

    report = Path(finished.json["report"]).read_text()
    for wanted in ("1.21.4", "Mineflayer", "`dig a private spot", "Cannot push"):
        assert wanted in report
    for private in (KEY, "hunter22", "127.0.0.1", str(home.root)):
        assert private not in report
    assert not re.search(r"[xz]=-?\d|-?\d+ 6\d -?\d+", report)


async def test_a_server_that_answers_pings_but_turns_the_bot_away_fails_the_live_test(world, home):
    home.use_world(world)
    await world.manners.set(Manners(whitelist=["Alex"]))
    found = checks(await home.cli("doctor", "--live", "--json"))
    assert (found["server"]["status"], found["join"]["status"]) == ("ok", "failed")
    assert "add its name" in found["join"]["remedy"]
    assert "walk" not in found


async def test_the_live_test_uses_a_running_bot_and_names_a_claim_that_stops_it(world, bot):
    await world.manners.set(Manners(claims=[Claim("Alex", (-40, -40), (40, 40))]))
    finished = await bot.cli("doctor", "--live", "--json")
    assert finished.status == 1
    assert [statuses(finished)[name] for name in ("join", "walk", "dig", "chat")] == ["ok", "ok", "failed", "ok"]
    assert "claims" in checks(finished)["dig"]["remedy"]
    assert not await world.changes(by=NAME)
    assert not await bot.verb("escalations")
    assert len(bot.journal("joined")) == 1
    assert await bot.connected()


async def test_with_wood_the_live_test_crafts_and_opens_a_chest_and_leaves_none_behind(world, bot):
    await world.give(NAME, "birch_log", 4)
    await eventually(lambda: bot.do("inventory"), lambda seen: "birch_log" in seen["detail"])
    found = checks(await bot.cli("doctor", "--live", "--json"))
    assert [found[name]["status"] for name in ("craft", "chest", "chat")] == ["ok"] * 3
    carried = await world.inventory(NAME)
    assert (carried["birch_log"], carried["chest"]) == (1, 1)
    assert "chest" in {change.after for change in await world.changes(by=NAME)}
    left = {await world.block(change.position) for change in await world.changes(by=NAME)}
    # Grass may have grown over the dirt again.
    assert left <= {"air", "dirt", "grass_block"}
    assert (await bot.do("undo"))["reason"] == "nothing_to_undo"

    await bot.do("place", item="chest", x=3, y=64, z=3)
    await world.stock((3, 64, 3), {"apple": 2})
    assert "opened my chest at 3 64 3" in checks(await bot.cli("doctor", "--live", "--json"))["chest"]["detail"]
    assert await world.container((3, 64, 3)) == {"apple": 2}


async def test_the_live_test_leaves_named_wood_alone(world, bot):
    await world.give(NAME, "birch_log", 4, custom_name="Heirloom")
    await bot.carries("birch_log", 4)
    steps = {each["name"]: each["status"] for each in await bot.verb("self_test")}
    assert (steps["craft"], steps["chest"]) == ("warning", "warning")
    assert (await world.inventory(NAME))["birch_log"] == 4


@pytest.mark.parametrize(
    ("answer", "status"),
    [("You are muted, and cannot say {text}", "failed"), ("Nobody saw what {name} tried to say - {text}", "warning")],
)
async def test_a_refusal_that_quotes_the_line_is_not_taken_for_being_heard(world, bot, answer, status):
    await world.manners.set(Manners(chat=PluginChat(answer)))
    chat = next(each for each in await bot.verb("self_test") if each["name"] == "chat")
    assert chat["status"] == status
    assert answer.format(name=NAME, text="Self-test done.") in chat["detail"]
