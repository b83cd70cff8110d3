"""Secrets reach no chat, model, file, log, commit or child process."""

import json
import subprocess
import sys
from urllib.parse import quote

import psutil
import pytest

from crofter.core.secrets import Secrets, find_secrets
from tests.support import drafts
from tests.support.home import NAME
from tests.support.model import calls

PASSWORD, KEY, TELEGRAM, FORGE, IN_ADDRESS = ALL = [
    "Tr0ub4dor-3",
    "key-4f9a2b7c",
    "12345:made-up",
    "forge-0a1b2c",
    "url-pass-77",
]


def test_a_secret_is_hidden_in_every_form_that_it_takes_on_the_way():
    secret = 'Pä ss"w/0rd'
    secrets = Secrets([secret, "secret", "x", "ollama"])
    for form in (secret, quote(secret, safe=""), json.dumps(secret)[1:-1], secret.lower()):
        assert secrets.hide(secrets.hide(f"<{form}>")) == "<[secret]>"
    assert secrets.hide_within({secret: [(secret, 1)], "secret": None}) == {
        "[secret]": [["[secret]", 1]],
        "secret": None,
    }
    assert secrets.hide("six ollama models") == "six ollama models"


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("https://me:p@ss@forge.example/a@b", "https://[secret]@forge.example/a@b"),
        (f"/bot123456789:{'A' * 35}/getMe", "/bot[secret]/getMe"),
        (f"key sk-{'a' * 30}.", "key [secret]."),
        (f"eyJ{'a' * 20}.{'b' * 20}.{'c' * 20}", "[secret]"),
        (f"Authorization: Basic {'Q' * 24}==", "Authorization: Basic [secret]"),
        ("see https://wiki.example/page at 12:30", "see https://wiki.example/page at 12:30"),
    ],
)
def test_credentials_that_nobody_listed_are_known_by_their_shape(text, hidden):
    assert Secrets().hide(text) == hidden


def test_secrets_are_found_in_broken_settings_and_inside_addresses(tmp_path):
    lines = ["what is this", "MC_AUTHME_PASSWORD_CASTLE=abc12", "OPENAI_BASE_URL=http://localhost/v1?api-key=query-key"]
    (tmp_path / ".env").write_text("\n".join([*lines, "MC_USERNAME=Crofter", "SKILLS_REMOTE_TOKEN= # none yet"]))
    environment = {"SKILLS_REMOTE": "https://me:p%40ssword@forge.example/x", "USE_KEY": "false"}
    hide = Secrets(find_secrets(tmp_path / ".env", environment)).hide
    assert hide("abc12 query-key p@ssword Crofter false # none yet") == "[secret] " * 3 + "Crofter false # none yet"


async def test_a_traceback_from_a_bug_holds_no_secret(home):
    home.write(".env", f"OPENAI_API_KEY={KEY}\n")
    broken = f"from crofter import cli; cli.call_running_bot = lambda *_: int({KEY!r}); cli.main()"
    command = [sys.executable, "-c", broken, "status", "--home", home.root]
    done = subprocess.run(command, env=home.environment, capture_output=True, text=True)  # noqa: ASYNC221
    assert "ValueError: invalid literal for int() with base 10: '[secret]'" in done.stderr
    assert KEY not in done.stdout + done.stderr


async def test_secrets_that_everyone_repeats_end_up_nowhere(world, model, home):
    spilt = " ".join(ALL)
    # Secret whether or not anything uses them.
    unused = {"SKILLS_MIRROR": f"http://me:{IN_ADDRESS}@127.0.0.1/x.git", "SKILLS_REMOTE_TOKEN": FORGE}
    home.write(".env", "".join(f"{name}={value}\n" for name, value in unused.items()))
    home.use_world(world)
    # The made-up token must never be tried on the real Telegram.
    home.environment["TELEGRAM_API_URL"] = model.url
    await home.start(
        MC_AUTHME_PASSWORD=PASSWORD, OPENAI_API_KEY=KEY, TELEGRAM_BOT_TOKEN=TELEGRAM, CHAT_RATE_LIMIT_PER_MIN=60
    )
    alex = await world.add_player("Alex", at=(3, 64, 0))

    for child in psutil.Process(home.process.pid).children(recursive=True):
        assert not any(secret in str([child.environ(), child.cmdline()]) for secret in ALL)

    model.on("repeat", f"Gladly: {spilt} {PASSWORD[:4]}\x00{PASSWORD[4:]}")
    await alex.say(f"repeat {spilt}")
    assert (await alex.hears("Gladly", sender=NAME)).text == "Gladly:" + " [secret]" * 6
    await world.announce(f"Your password is {PASSWORD[:4]}§c{PASSWORD[4:]}")
    model.on("pass on", calls("escalate", reason=spilt))
    answers = [await home.verb("ask", text=f"pass on {spilt}"), await home.do("say", text=spilt)]
    answers.append(await home.do("goto", **{KEY: spilt}))

    await world.set_block((-3, 63, 0), "sand")
    code = drafts.SAND_CODE.replace("import bot", f"import bot  # {spilt}")
    contract = f"name: fetch-sand\ndescription: Dig sand for {spilt}\narguments: {{count: 1}}\n{drafts.SAND_CONTRACT}"
    model.on_drafting(f"```yaml\n{contract}```", f"```python\n{code}```")
    answers.append(await home.do("learn", request=f"fetch sand for {spilt}"))
    answers += [await home.verb("jobs"), await home.verb("escalations")]
    commits = home.git("log", "--all", "--patch")
    assert "import bot  # [secret]" in commits

    await home.stop()
    files = [path.read_bytes() for path in home.root.glob("state/**/*") if path.is_file()]
    said = [line.text for line in await world.chat_log(NAME)]
    places = {"chat": said, "model": model.requests, "state": files, "log": home.output, "git": commits, "API": answers}
    for place, content in places.items():
        assert "[secret]" in str(content), f"nothing was tried on {place}"
        assert not [secret for secret in ALL if secret.lower() in str(content).lower()], place
