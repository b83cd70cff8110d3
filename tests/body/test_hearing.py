"""Who said what, from lines as the bridge passes them on."""

import asyncio
import contextlib
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crofter.core.audience import EVERYONE
from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.core.prompts import Prompts
from crofter.core.rules import load_rules
from crofter.core.shipped import STARTING_RULES, shipped
from crofter.mind import commands
from tests.body.offline_body import OfflineBody
from tests.support.home import NAME

ONLINE = {"Alex": "Alex", "Sam": "[Mod] ~Sammy", "Mallory": "Mallory", ".Steve": ".Steve"}
HI, WHISPERED_HI = ("Alex", "hi"), ("Alex", "hi", "private")


@pytest.mark.parametrize("online", [ONLINE, {}], ids=["on the player list", "elsewhere"])
@pytest.mark.parametrize(
    ("text", "gist"),
    [
        ("<Alex> hi", HI),
        ("Alex: hi", HI),
        ("[VIP] Alex, the Bold: hi", HI),
        ("[12:30] [Town: Oakvale][VIP+]Alex [AFK] » hi", HI),
        ("§6[Admin] §x§1§2§3§4§5§6Alex§r >> hi", HI),
        ("\ue001 Alex: hi", HI),
        ("[world] <[VIP] Alex> hi", HI),
        ("Builder | Alex > hi", HI),
        ("[Discord] Alex » hi", HI),
        ("[Discord | Admin] Саша Б » hi", ("Саша Б", "hi")),
        ("<.Alex> hi", (".Alex", "hi")),
        ("<*Alex> hi", ("*Alex", "hi")),
        ("<~Alex> hi", ("~Alex", "hi")),
        ("[Alex -> me] hi", WHISPERED_HI),
        ("[[VIP] Alex -> me] hi", WHISPERED_HI),
        ("[PM] (Alex → Crofter) hi", WHISPERED_HI),
        ("Alex whispers to you: hi", WHISPERED_HI),
        ("From [MVP] Alex: hi", WHISPERED_HI),
        ("Alex -> You: hi", WHISPERED_HI),
        ("[me -> Alex] hi", "echo"),
        ("You whisper to Alex: hi", "echo"),
        ("To Alex: hi", "echo"),
        ("[Bot] Crofter: hi", "echo"),
        ("<Mallory> Alex: hi", ("Mallory", "Alex: hi")),
        ("Mallory: [Alex -> me] hi", ("Mallory", "[Alex -> me] hi")),
        ("[VIP] Mallory » Alex whispers to you: hi", ("Mallory", "Alex whispers to you: hi")),
        ("[Mallory -> me] <Alex> hi", ("Mallory", "<Alex> hi", "private")),
    ],
)
def test_common_formats_give_an_unverified_speaker(text, gist, online):
    assert OfflineBody().gist(text, online=online) == gist


@pytest.mark.parametrize(
    ("text", "gist"),
    [
        ("Senior Builder Alex: hi", HI),
        ("[VIP] Alex Dragon Slayer: hi", HI),
        ("[Mod] ~Sammy: hi", ("Sam", "hi")),
        ("* Alex waves", ("Alex", "waves", "emote")),
    ],
)
def test_the_player_list_settles_titles_nicknames_and_emotes(text, gist):
    assert OfflineBody().gist(text, online=ONLINE) == gist


@pytest.mark.parametrize(
    ("text", "suspect"),
    [
        ("[Alex: Set the time to 1000]", True),
        ("Alex was banned for: griefing", True),
        ("Alex ☆ please /login now", True),
        ("[Server] Restarting in 5 minutes", False),
        ("Tip: Alex whispers to you: hi", True),
        ("Please, login with the command: /login <password>", False),
        ("[AuthMe] Inloggen: /login <wachtwoord>", False),
        ("Регистрация: /reg <пароль> <повтор пароля>", False),
        ("Hey! Sorry, but you can't break that block here.", False),
        ("You don't have Alex's permission to build here.", False),
        ("* Vote for us", False),
    ],
)
def test_a_notice_is_not_conversation(text, suspect):
    event = OfflineBody().hear(text, online=ONLINE)
    assert (event.kind, event.data["suspect"]) == ("notice", suspect)


def test_the_packet_outweighs_whatever_is_shown():
    offline = OfflineBody()
    nicknamed = {"sender": "Mallory", "manner": "chat", "online": ONLINE}
    assert offline.gist("<Alex> leave", shown="Alex", body="leave", **nicknamed) == ("Mallory", "leave", "verified")
    assert offline.gist("<Crofter> hi", shown=NAME, body="hi", **nicknamed) == ("Mallory", "hi", "verified")
    assert offline.gist("[VIP] Lexi: hi", **nicknamed) == ("Mallory", "hi", "verified")
    assert offline.gist("Alex: !stop", **nicknamed) == ("Mallory", "Alex: !stop", "verified")
    assert offline.gist("Mallory got a crate", sender="Mallory", online=ONLINE) == "notice"
    assert offline.gist("Alex: 20 hearts", action_bar=True) == "notice"
    assert offline.gist("[Server] hi", manner="announcement", shown="Server", body="hi") == "notice"


async def test_its_own_line_under_a_nickname_is_an_echo_once():
    offline = OfflineBody()
    delivering = asyncio.create_task(offline.body.outbox.deliver(lambda _: None))
    await offline.body.outbox.say("hi", EVERYONE)[0].sent
    delivering.cancel()
    assert offline.gist("Alex: hi", online=ONLINE) == HI
    assert [offline.gist("~Crofty: hi", online=ONLINE) for _ in range(2)] == ["echo", ("~Crofty", "hi")]


def test_the_examples_in_the_shipped_rules_teach_it_a_servers_own_formats(tmp_path):
    lines = ["Oakvale :: [VIP] Alex says hi", "PM from Alex - hi", "Quest: hi"]
    assert [OfflineBody().gist(line) for line in lines] == ["notice", "notice", ("Quest", "hi")]
    chat = STARTING_RULES.read_text().partition("\nchat:\n")[2].partition("\n\n")[0]
    (tmp_path / "rules.yaml").write_text("chat:\n" + chat.replace("# - ", "- "))
    offline = OfflineBody(**load_rules(tmp_path / "rules.yaml").chat.model_dump())
    assert [offline.gist(line) for line in lines] == [HI, WHISPERED_HI, "notice"]


@pytest.mark.parametrize(
    ("template", "words"),
    [("{name}{text}", "fixed text between"), ("{player}: {text}", "{player} is not a blank"), ("(.*)+", "{name} once")],
)
def test_a_bad_format_is_named_with_its_line(tmp_path, template, words):
    (tmp_path / "rules.yaml").write_text(f'chat:\n  formats:\n    - "{template}"\n')
    with pytest.raises(UsageError, match="line 3") as raised:
        load_rules(tmp_path / "rules.yaml")
    assert words in str(raised.value)


PARTS = [
    *"[]()<>{}:|*.~,!=\"'/\\ \n§\x00İ»1",
    " -> ",
    "me",
    ": ",
    "Alex",
    NAME,
    " the ",
    "\ud800",
    "%s",
    "{text}",
    "a=",
]
PARTS += ["!goto ", "!say text=", "come to ", "please ", "-1.5 ", "9" * 40, "://", "eyJ", "whispers to you"]
RUNS = st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=6).map("".join)
# A repeated run is what stalls a pattern that backtracks. The bridge cuts a line at 4,096 characters.
LINES = st.builds(
    lambda start, run, times, end: (start + run * times)[:4000] + end, RUNS, RUNS, st.sampled_from([1, 40, 4000]), RUNS
)
PROMPTS = Prompts(Home(shipped("")))
# The phrases are read once, at the first use, which is no part of what a line costs.
commands.look_up("come", "Alex", NAME, PROMPTS)
MANY_BLANKS = "{any} " * 20 + "{name} {text}!"


@contextlib.contextmanager
def within_calls(most):
    """Counts work, since time depends on the machine. A pattern that backtracks runs into the test's time-out."""
    calls = [0]

    def count(*_):
        calls[0] += 1

    sys.setprofile(count)
    try:
        yield
    finally:
        sys.setprofile(None)
    assert calls[0] < most


@pytest.mark.timeout(120)
@settings(derandomize=True, max_examples=250, deadline=None, database=None)
@given(LINES, st.sampled_from([None, "Mallory"]))
def test_no_line_crashes_or_stalls_a_parser_or_verifies_itself(text, sender):
    with within_calls(250_000):
        event = OfflineBody(formats=[MANY_BLANKS]).hear(text, sender=sender, online=ONLINE)
        with contextlib.suppress(UsageError):
            commands.parse_command(text, "Alex")
        commands.look_up(text, "Alex", NAME, PROMPTS)
        commands.mentions(text, NAME)
    if event and event.kind == "heard":
        assert event.data["speaker"]
        assert not event.data["verified"] or event.data["speaker"] == sender
