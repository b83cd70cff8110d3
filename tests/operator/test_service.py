"""The unit, the HTTP API, and doors that fail."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest

from tests.operator.telegram_server import BotApi
from tests.support.home import BotHome
from tests.support.scene import eventually, need_program


async def test_each_home_gets_a_unit_that_systemd_accepts(home, tmp_path):
    (folder := tmp_path / 'my $bots, 100% "odd"').mkdir()
    odd = BotHome(folder).found()
    odd.environment["HOME"] = home.environment["HOME"]
    odd.write(".env", "OPENAI_API_KEY=model-written-key\n")
    own = (await home.cli("service", "--json")).json
    written = await odd.cli("service", "--system", "--output", tmp_path, "--json", MC_USERNAME="Stranded")
    assert Path(own["path"]).parent == tmp_path / "user/.config/systemd/user"
    assert own["name"] != written.json["name"]
    assert "will not see MC_USERNAME" in written.err
    assert "model-written-key" not in written.json["unit"]

    def verify(*arguments):
        environment = {**home.environment, "XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": "debug"}
        command = [need_program("systemd-analyze"), "verify", "--recursive-errors=no", *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-2000:]
        assert f"{arguments[-1]}:" not in done.stderr
        return done.stdout

    assert f"WorkingDirectory: {home.root}\n" in verify("--user", own["path"])
    assert f"WorkingDirectory: {odd.root}\n" in verify(written.json["path"])


async def test_a_bad_token_and_a_taken_port_leave_the_bot_and_its_api_running(world, home):
    home.use_world(world)
    home.write("rules.yaml", f"servers: {{again: {{address: 'localhost:{world.port}', username: Again}}}}\n")
    async with BotApi({1}) as telegram:
        with socket.create_server(("127.0.0.1", 0)) as taken:
            broken = {"TELEGRAM_BOT_TOKEN": "123:not-the-token", "API_PORT": taken.getsockname()[1]}
            await home.start(**{**telegram.settings(1), **broken}, API_HOSTS="bot.example")
            await home.prints("Telegram refuses the token")
            await home.prints("cannot be used (Address already in use)")
    assert "not-the-token" not in home.output
    assert home.output.count("API_PORT") == 1

    control = json.loads((home.root / "state/control.json").read_text())
    owner = {"Authorization": f"Bearer {control['token']}"}
    async with aiohttp.ClientSession(f"http://127.0.0.1:{control['port']}") as http:

        async def answer(path, headers=owner):
            async with http.post(path, headers=headers) as response:
                return response.status

        assert await (await http.get("/health")).json() == {"ok": True, "connected": True, "connection": "present"}
        assert await answer("/v1/pause", {}) == 401
        assert (await http.get("/v1/events")).status == 401
        assert await answer("/v1/pause", {**owner, "Host": "evil.example"}) == 403
        assert await answer("/v1/pause", {**owner, "Origin": "http://evil.example"}) == 403
        assert await answer("/v1/pause", {**owner, "Crofter-Surface": "telegram"}) == 400
        assert await answer("/v1/status", {**owner, "Host": "bot.example", "Origin": "https://bot.example"}) == 200
        assert home.journal("operator") == []

        async with http.get("/v1/events", headers=owner) as stream:
            assert (await home.verb("join", profile="again"))["status"] == "verified"
            assert await answer("/v1/pause") == 200
            seen = []
            while len(seen) < 2:
                record = json.loads((await stream.content.readline()).strip() or "{}")
                seen += [(record["verb"], record["by"])] if record.get("kind") == "operator" else []
            assert seen == [("join", "operator (cli)"), ("pause", "operator (api)")]

        await world.kick("Again", "You are banned from this server.")

        async def health():
            return (await http.get("/health")).status

        await eventually(health, 503)

    await home.do("escalate", reason="Kept for a mended token")
    await eventually(lambda: "Kept for a mended token" in str(home.records("postbag.jsonl")))
    await home.stop()
    assert home.process.returncode == 0
    assert not (home.root / "state/control.json").exists()


def test_the_log_rotates(home):
    script = """
import logging, pathlib, rich.console
from crofter import app
from crofter.core.settings import Settings
app.Feed(app.assemble(app.Home(pathlib.Path()), Settings()), rich.console.Console(quiet=True)).start()
for _ in range(50):
    logging.warning("trouble", exc_info=ValueError("x " * 50_000))
"""
    subprocess.run([sys.executable, "-c", script], cwd=home.root, env=home.environment, check=True)
    sizes = {path.name: path.stat().st_size for path in home.root.glob("state/crofter.log*")}
    assert sorted(sizes) == ["crofter.log", "crofter.log.1", "crofter.log.2"]
    assert max(sizes.values()) <= 1_000_000


@pytest.mark.parametrize("rescue", ["exit_when_stuck(0.2)", "until_signalled()"])
def test_a_stuck_loop_exits_and_says_where(rescue):
    script = f"""
import asyncio, os, signal
from crofter.core import signals
signals.SHUTDOWN_SECONDS = 0.2
async def spin():
    rescuing = asyncio.create_task(signals.{rescue})
    await asyncio.sleep(0)
    if rescuing.get_coro().__name__ == "until_signalled":
        os.kill(os.getpid(), signal.SIGTERM)
    while True:
        pass
asyncio.run(spin())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (done.returncode, "in spin" in done.stderr) == (1, True)
