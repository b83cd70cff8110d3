"""The `crofter` command and the API beneath it."""

import json
import socket
import stat

import aiohttp
import pytest

from crofter.core.settings import load_settings
from tests.support import drafts
from tests.support.actions import ended
from tests.support.home import NAME, BotHome
from tests.support.model import ScriptedModel


async def test_commands_reach_the_running_bot_and_exit_by_the_outcome(world, bot):
    status = (await bot.cli("status", "--json")).json
    assert (status["connected"], status["mode"], status["position"]) == (True, "presence", [0.5, 64, 0.5])
    ready = {action["name"]: action["ready"] for action in (await bot.cli("actions", "--json")).json}
    assert (ready["goto"], ready["learn"]) == (True, False)

    arrived = await bot.cli("do", "goto", "x=-7", "y=64", "z=2.5", "--json")
    assert (arrived.status, arrived.json["status"]) == (0, "verified")
    assert arrived.json.keys() >= {"status", "reason", "evidence", "job"}
    assert await world.distance(NAME, (-7, 64, 2)) < 2
    too_far = await bot.cli("do", "goto", "x=9000", "z=0", "--json")
    assert (too_far.status, too_far.json["reason"]) == (1, "too_far")
    assert (await bot.cli("do", "goto", "x=north", "z=0")).status == 2

    job = (await bot.cli("do", "goto", "x=400", "z=0", "--no-wait", "--json")).json["job"]
    assert ended((await bot.cli("jobs", "cancel", job, "--json")).json) == ("cancelled", "stopped")
    assert job in (await bot.cli("jobs")).out
    assert "walked to" in (await bot.cli("diary")).out

    second = await bot.cli("run", "--headless")
    assert (second.status, "already running" in second.err) == (1, True)

    control_file = bot.root / "state" / "control.json"
    assert stat.S_IMODE(control_file.stat().st_mode) == 0o600
    control = json.loads(control_file.read_text())
    async with aiohttp.ClientSession(f"http://127.0.0.1:{control['port']}") as http:

        async def answer(verb, body, token=control["token"]):
            async with http.post(f"/v1/{verb}", data=body, headers={"Authorization": f"Bearer {token}"}) as response:
                return response.status

        assert await answer("status", "") == 200
        assert [await answer("status", "", token) for token in ("", "guess")] == [401, 401]
        assert [await answer("do", body) for body in ("[]", "{", "{}", '{"action": 5}')] == [400] * 4
        assert await answer("perform", "{}") == 400
        assert await answer("ask", json.dumps({"text": "x" * 100_000})) == 413

    await bot.stop()
    assert bot.process.returncode == 0
    assert not control_file.exists()
    await world.sees_leave(NAME)


@pytest.mark.cold
async def test_init_makes_a_home_from_answers_and_overwrites_nothing(tmp_path):
    home = BotHome(tmp_path)
    outside = await home.cli("status")
    assert (outside.status, "crofter init" in outside.err) == (2, True)
    assert (await home.cli("init", home.root)).status == 2
    assert "git, which is not installed" in (await home.cli("init", home.root, "--yes", PATH="")).err
    assert (await home.cli("--version", "--json")).json.keys() == {"version"}
    assert not home.root.exists()

    async with ScriptedModel() as model:
        answers = ["play.example.org:25570", "", "no spaces!", "Hob", "Alex", model.url, "sk-it's #1", "small"]
        made = await home.cli("init", home.root, stdin="\n".join(answers) + "\n" * 6)
    assert (made.status, "3 to 16 letters" in made.err) == (0, True)
    settings, warnings = load_settings(home.root / ".env", {})
    assert (settings.server_key, settings.mc_username, warnings) == ("play.example.org_25570", "Hob", [])
    assert settings.openai_api_key.get_secret_value() == "sk-it's #1"
    assert stat.S_IMODE((home.root / ".env").stat().st_mode) == 0o600
    assert ".env" not in home.git("ls-files").split()
    assert (home.git("branch", "--show-current"), home.git("status", "--porcelain")) == ("main", "")

    answers = ["", "", "", "OpenAI", *[""] * 7]
    await home.cli("init", tmp_path / "keyless", stdin="\n".join(answers) + "\n")
    assert load_settings(tmp_path / "keyless/.env", {})[0].model == "gpt-6-luna"
    bare = await home.cli("init", tmp_path / "bare", stdin="\n" * 5)
    assert (bare.status, "Account:" in bare.err, "Model name" in bare.err) == (0, False, False)
    await home.cli("init", tmp_path / "local", "--yes", "--provider", "Ollama")
    local, _ = load_settings(tmp_path / "local/.env", {})
    assert (local.openai_base_url, local.model) == ("http://127.0.0.1:11434/v1", "qwen3:8b")
    assert "llama.cpp" in (await home.cli("init", tmp_path / "other", "--yes", "--provider", "llama")).err

    home.write("rules.yaml", "may_give: [bread]\n")
    assert (await home.cli("init", home.root, "--yes", "--json")).json["made"] == []
    assert (home.root / "rules.yaml").read_text() == "may_give: [bread]\n"


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        (".env", "MC_USERNAME=Hob\n\nMC_PORT=abc\n", ".env, line 3: MC_PORT should be"),
        ("rules.yaml", "may_giv: [bread]\n", "did you mean may_give"),
    ],
)
async def test_bad_settings_give_one_sentence(home, file, text, words):
    home.write(file, text)
    failed = await home.cli("run", "--headless")
    assert failed.status == 2
    assert words in failed.err
    assert len(failed.err.splitlines()) == 1


async def test_an_unreachable_server_is_named_with_the_remedy(home):
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        port = never_listening.getsockname()[1]
        await home.launch(MC_HOST=f"127.0.0.1:{port}")
        await home.prints("MC_HOST")
    assert f"127.0.0.1:{port}" in home.output
    assert (await home.verb("status"))["connected"] is False
    assert (await home.do("goto", x=1, z=1))["reason"] == "not_connected"


async def test_skills_are_listed_and_checked_with_no_running_bot(home):
    home.commit_skill("gather-sand", drafts.SAND_CODE, drafts.SAND_CONTRACT)
    home.commit_skill("torn", "async def run(:\n", drafts.SAND_CONTRACT)
    listed = {skill["name"]: skill for skill in (await home.cli("skills", "--json")).json}
    assert listed["gather-sand"]["needs"] == ["3 verified runs"]
    assert "skill.py, line 1" in listed["torn"]["problem"]
    assert (await home.cli("skills", "check", "gather-sand")).status == 0

    home.write("skills/gather-sand/skill.py", drafts.SAND_CODE.replace("await bot.dig", "bot.dig"))
    edited = await home.cli("skills", "check", "gather-sand", "--json")
    assert (edited.status, "not awaited" in edited.json["problem"]) == (1, True)
    stopped = await home.cli("skills", "try", "gather-sand", "--json")
    assert (stopped.status, "not running" in stopped.json["error"]) == (1, True)
    assert "did you mean gather-sand" in (await home.cli("skills", "show", "gather-snad")).err
