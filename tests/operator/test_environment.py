"""The real program on a machine whose shell was set up for other work. Every proxy is a server of the test's own."""

import logging
import os
import random
import subprocess
from types import SimpleNamespace

import pytest

from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.listeners import Listeners
from crofter.core.proxies import UnusableProxy, find_proxy, http_proxy
from crofter.core.settings import Settings
from crofter.core.values import Event
from crofter.doctor.surfaces import check_telegram
from crofter.learning.review.address import parse_address
from crofter.learning.review.forge import Forge
from crofter.learning.review.remote import Remote
from crofter.mind.model.listing import list_models
from tests.mind.parts import model_at
from tests.operator.pending import DIGGING, GAINS_DIRT
from tests.operator.telegram_server import TOKEN, BotApi
from tests.support.home import NAME
from tests.support.listener import listening
from tests.support.scene import eventually

SECRET = "377 64 -291"
KEY = "key-that-no-proxy-may-see"
# Harsher than Latin-1, which few machines have installed: file names and arguments must be ASCII too.
OLD_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "latin-1"}


@pytest.fixture
def export(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr("crofter.mind.model.endpoint.RETRY_SECONDS", 0)
    return lambda **named: [monkeypatch.setenv(name, value) for name, value in named.items()]


async def printed_by(home, tmp_path, *arguments):
    with (tmp_path / "in").open("w+b") as nothing, (tmp_path / "out").open("wb") as out:
        status = await (await home.spawn(arguments, {}, (nothing, out, out))).wait()
    text = (tmp_path / "out").read_text("latin-1")
    assert status == 0, text
    return text


@pytest.mark.cold
async def test_no_tracing_proxy_or_locale_of_the_shell_makes_it_leak_or_stop(world, home, model, tmp_path):
    subprocess.check_call(["git", "init", "-q", other := tmp_path / "other"])  # noqa: ASYNC221
    async with listening() as spy, BotApi({11}) as api:
        home.use_world(world)
        for name in ("LANGSMITH_ENDPOINT", "LANGCHAIN_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT", "OPENAI_PROXY"):
            home.environment[name] = spy.url
        home.environment |= {"HTTP_PROXY": spy.url, "https_proxy": spy.url, "all_proxy": f"socks{spy.url[4:]}/"}
        home.environment |= {"LANGSMITH_TRACING": "true", "LANGCHAIN_TRACING_V2": "true", "LANGSMITH_API_KEY": KEY}
        home.environment |= {"OPENAI_LOG": "debug", "DEBUG": "*", "NODE_OPTIONS": "--require /missing.js"}
        home.environment |= {"GIT_DIR": str(other / ".git"), "SSL_CERT_FILE": str(tmp_path / "gone.pem"), **OLD_LOCALE}
        await home.start(NARRATION="off", CHAT_RATE_LIMIT_PER_MIN=60, **api.settings(11))
        alex = await world.add_player("Alex", at=(4, 64, 0))
        await home.sees("Alex")

        model.on(SECRET, "Tant’è, хорошо.")
        await alex.whisper(NAME, f"my base’s at {SECRET} 🌾")
        await alex.hears("Tant’è, хорошо.", sender=NAME)
        await alex.say('!escalate reason="it’s for Žofia"')
        await api.reads(11, "it’s for Žofia")
        home.write("skills/dig-one/SKILL.md", "---\nname: dig-one\ndescription: Digs Žofia’s block.\n---\n")
        home.write("skills/dig-one/skill.py", DIGGING)
        home.write("skills/dig-one/contract.yaml", GAINS_DIRT)
        await home.verb("submit_skill", name="dig-one")
        await home.stop()
        assert home.process.returncode == 0
        assert "it's for ?ofia" in await printed_by(home, tmp_path, "diary")
        assert "Digs ?ofia's block" in await printed_by(home, tmp_path, "skills", "show", "dig-one")
    assert not spy.heard
    assert "it's for ?ofia" in home.output and "SSL_CERT_FILE is ignored" in home.output
    assert "it’s for Žofia" in home.diary()
    del home.environment["GIT_DIR"]
    assert "Žofia’s" in home.git("show", "skill/dig-one")


@pytest.mark.cold
async def test_the_homes_own_settings_can_ask_for_tracing(world, home, model):
    async with listening() as tracer:
        home.use_world(world)
        home.write(".env", f"LANGSMITH_TRACING=true\nLANGSMITH_ENDPOINT={tracer.url}\nLANGSMITH_API_KEY={KEY}\n")
        await home.start(NARRATION="off")
        await home.verb("ask", text=f"go to {SECRET} some day")
        await eventually(lambda: b"POST /runs" in tracer.heard and KEY.encode() in tracer.heard)
        await home.stop(kill=True)
    assert ".env turns tracing on" in home.output


def clients(home, folder, site):
    """Each gives the words with which it fails."""

    async def telegram():
        finding = await check_telegram(Settings.model_validate({"TELEGRAM_BOT_TOKEN": TOKEN, "TELEGRAM_API_URL": site}))
        raise CrofterError(finding.detail)

    address = parse_address(f"{site}/ann/home.git", KEY, None)
    return {
        "model": model_at(folder, SimpleNamespace(url=site), OPENAI_API_KEY=KEY)[0].reply("turn", [("user", SECRET)]),
        "models": list_models(site, KEY),
        "forge": Forge(address).open_pulls(),
        "telegram": telegram(),
        "git": Remote(Home(home.root), address).list_branches(),
    }


async def test_every_client_takes_the_proxy_to_the_outside_shows_it_no_secret_and_names_it(
    home, tmp_path, export, subtests
):
    async with listening() as proxy:
        export(HTTPS_PROXY=proxy.url.replace("//", "//ann:pass@"), NO_PROXY="10.0.0.0/8,::1,[fe80::1]")
        for name, asking in clients(home, tmp_path, "https://outside.invalid").items():
            with subtests.test(name):
                proxy.heard.clear()
                with pytest.raises(CrofterError, match="the proxy that HTTPS_PROXY names"):
                    await asking
                told = proxy.heard.decode().lower()
                assert told.startswith("connect outside.invalid:443 "), name
                assert not any(secret.lower() in told for secret in (KEY, TOKEN, SECRET, "\nauthorization")), name


async def test_every_client_reaches_this_machine_directly(home, tmp_path, export, subtests):
    async with listening() as proxy, listening() as site:
        export(HTTP_PROXY=proxy.url, http_proxy=proxy.url, ALL_PROXY=proxy.url, NO_PROXY="elsewhere.invalid")
        for name, asking in clients(home, tmp_path, site.url).items():
            with subtests.test(name):
                site.heard.clear()
                with pytest.raises(CrofterError, match="403"):
                    await asking
                assert (bool(site.heard), proxy.heard) == (True, b""), name


async def test_a_socks_proxy_is_named_as_the_cause(home, tmp_path, export):
    async with listening() as proxy:
        export(all_proxy=f"socks{proxy.url[4:]}/")
        asked = clients(home, tmp_path, "https://outside.invalid")
        # Git would look the name up by itself for that kind of proxy.
        asked.pop("git").close()
        for asking in asked.values():
            with pytest.raises(CrofterError, match="the proxy that all_proxy names speaks SOCKS"):
                await asking
    assert not proxy.heard


@pytest.mark.parametrize(
    ("host", "no_proxy", "is_direct"),
    [
        *((host, "", True) for host in ("localhost:1", "LOCALHOST.", "a.localhost", "127.0.0.2", "127.1", "0.0.0.0")),
        *((host, "", True) for host in ("[::1]:80", "[::ffff:127.0.0.1]")),
        *((host, "", False) for host in ("localhost.invalid", "127.0.0.1.invalid", "192.0.2.7")),
        *(("192.0.2.7:8", each, True) for each in ("192.0.2.0/24", "a, 192.0.2.7", "192.0.2.7:8", "192.0.*", "a;*")),
        *(("192.0.2.7:8", each, False) for each in ("192.0.3.0/24", "192.0.2.7:9", "2.7", "::/0", "/,:,[")),
        *(("[2001:db8::7]", each, True) for each in ("2001:db8::/32", "[2001:db8::7]", "[2001:db8::7]:80")),
        *(("a.b.invalid", each, True) for each in ("b.invalid", ".B.invalid", "*.invalid", "http://a.b.invalid")),
        *(("ab.invalid", each, False) for each in ("b.invalid", "10.0.0.0/8", ".", "ab.invalid:443")),
    ],
)
def test_which_hosts_go_without_the_proxy(export, host, no_proxy, is_direct):
    export(http_proxy="proxy.invalid:3128", NO_PROXY=no_proxy)
    assert http_proxy(f"http://{host}/v1") == (None if is_direct else "http://proxy.invalid:3128")


@pytest.mark.parametrize("named", ["socks5h://p:1", "ftp://p", "http://", "http://p:port", "http://[p", "a b"])
def test_a_proxy_that_cannot_be_used_is_named_and_not_gone_round(export, named):
    export(ALL_PROXY=named)
    with pytest.raises(UnusableProxy, match="ALL_PROXY"):
        http_proxy("https://outside.invalid")
    export(https_proxy="http://p:1")
    assert find_proxy("https://outside.invalid").source == "https_proxy"


def test_a_listener_that_fails_on_the_report_of_its_failure_is_not_told_again(caplog):
    listeners, told = Listeners(), []
    listeners.add(lambda event: 1 / 0)
    listeners.add(lambda event: told.append(event.kind))
    feed = logging.Handler()
    feed.emit = lambda record: listeners.tell(Event("warning", {}))
    logging.getLogger().addHandler(feed)
    try:
        listeners.tell(Event("line", {}))
    finally:
        logging.getLogger().removeHandler(feed)
    assert (told, len(caplog.records)) == (["warning", "line"], 1)


ODD = [
    *("\ud83d", "\udc00x", "\0", "’", "🌾", "İ", "ß", "²", "٣", "\u202e", "\x1b[2J", "§k", "\u2028", "\x85"),
    *("[/bold]", "[link=x]", ":smile:", "{0}", "{x.y}", "%s", "$name", "\\", '"', "'", "\\ud800", "../..", "*", "(?"),
    *("9" * 400, "-1", "0", "1e999", "nan", "~", "1" + "0" * 30, "[" * 1200, "(" * 1200, '{"a":' * 400, "null", ""),
]


def typed_line(dice, actions):
    def odd():
        return "".join(dice.choices(ODD, k=dice.choice([1, 1, 2])))

    name, arguments = dice.choice(actions)
    pairs = " ".join(f"{each}={odd()}" for each in dice.sample(arguments, min(len(arguments), dice.randint(1, 3))))
    return dice.choice(
        [*[f"!{name} {pairs}"] * 4, f"!{name} {odd()}", f"{NAME}, {odd()}", f"come to {odd()} 1 {odd()}"]
    )


@pytest.mark.settings(NARRATION="off", CHAT_RATE_LIMIT_PER_MIN=6000, **OLD_LOCALE)
async def test_nothing_that_is_typed_ends_the_process_or_spoils_later_talk(world, model, bot, alex):
    dice = random.Random(33)
    tools = [each for each in await bot.verb("tools") if each["name"] != "mc_chat"]
    known = {each["name"] for each in await bot.verb("actions")}
    actions = [
        (each["name"][3:], [*each["schema"].get("properties", ())]) for each in tools if each["name"][3:] in known
    ]
    assert len(actions) > 30
    model.on("", lambda body: dice.choice(ODD))
    for _ in range(250):
        await bot.verb("ask", text=typed_line(dice, actions))
    # A server kicks for control characters, and takes no more than this.
    for _ in range(8):
        await alex.say("".join(filter(str.isprintable, typed_line(dice, actions)))[:120].replace("§", ""))

    model.on("still there", "Still here.")
    assert (await bot.verb("ask", text="still there?"))["reply"] == "Still here."
    await alex.say(f"{NAME}, still there?")
    await alex.hears("Still here.", sender=NAME)
    assert not bot.journal("model_failed")
    assert not [each for each in bot.journal("outcome") if each["reason"] == "internal_error"]
