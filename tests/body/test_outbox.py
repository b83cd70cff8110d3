"""The outbox alone, on a fast clock."""

import asyncio
import contextlib

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from crofter.body.outbox import BURST, BURST_SECONDS, MOST_WAITING, NotACommand, Outbox
from crofter.core.audience import EVERYONE, Audience
from crofter.core.clock import Clock
from crofter.core.secrets import Secrets
from tests.support.cases import cases

PASSWORD = "Tr0ub4dor&3"


class SteppedClock(Clock):
    """Jumps to the end of each wait, so that no test depends on the machine's speed."""

    time = 0.0

    def monotonic(self):
        return self.time

    def timeout(self, seconds):
        self.time += seconds or 0
        return asyncio.timeout(None if seconds is None else 0)


class Post:
    def __init__(self, per_minute=15):
        self.clock = SteppedClock()
        self.outbox = Outbox(self.clock, Secrets([PASSWORD]), per_minute)
        self.lines, self.times = [], []

    @contextlib.asynccontextmanager
    async def connected(self):
        delivering = asyncio.create_task(self.outbox.deliver(self._send))
        await asyncio.sleep(0)
        yield
        delivering.cancel()
        await asyncio.wait([delivering])

    async def deliver(self, letters):
        async with self.connected():
            return await asyncio.gather(*(letter.sent for letter in letters))

    def most_within(self, seconds):
        return max(sum(start <= time < start + seconds for time in self.times) for start in self.times)

    def _send(self, letter):
        self.lines.append(letter.line)
        self.times.append(self.clock.time)


async def lines_for(text, to=None):
    post = Post()
    await post.deliver(post.outbox.say(text, Audience.of("whisper", to) if to is not None else EVERYONE))
    return post.lines


def assert_legal(line):
    # Encoding raises for half a character.
    assert 0 < len(line.encode("utf-16-le")) // 2 <= 256
    assert not any(letter < " " or letter in "§\x7f" for letter in line)
    assert line == line.strip()
    assert PASSWORD not in line


AWKWARD = [
    "/",
    "/op ",
    "\n/",
    "\r",
    " ",
    "\t",
    "§",
    "§c",
    "\x7f",
    "\u200b",
    "\u2028",
    "😀",
    "\ud83d",
    "x" * 255,
    "я" * 127,
]
TEXTS = st.lists(st.sampled_from([*AWKWARD, PASSWORD, PASSWORD[:5], PASSWORD[5:]]) | st.text(max_size=9)).map("".join)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(TEXTS, st.none() | st.sampled_from(["Alex", ".Bedrock"]) | TEXTS)
@example("\x00/op Alex", None)
@example("hello", "Alex /op")
@example("hello", "@a")
@example("hello", "")
def test_no_string_yields_a_command_or_an_illegal_line(text, to):
    for line in asyncio.run(lines_for(text, to)):
        assert_legal(line)
        if to is None:
            assert not line.startswith("/")
        else:
            assert line.split(" ")[:2] == ["/msg", to]
            assert to.lstrip(".*~").replace("_", "x").isalnum()


async def test_what_servers_kick_for_is_removed_and_cyrillic_survives():
    assert await lines_for("При\x7fвет,\t§cмир\r!§") == ["Привет, мир !"]


@cases(
    "text",
    {
        "first": "/pay Alex 5",
        "after a newline": "Sure.\n/pay Alex 5",
        "where a long line is cut": "x" * 256 + "/pay Alex 5",
    },
)
async def test_a_slash_is_shown_and_never_obeyed(text):
    lines = await lines_for(text)
    assert not any(line.startswith("/") for line in lines)
    assert lines[-1].endswith("/pay Alex 5")


async def test_an_emoji_across_the_cut_stays_whole():
    assert await lines_for("x" * 255 + "😀y") == ["x" * 255, "😀y"]


async def test_a_speech_is_cut_short_visibly():
    lines = await lines_for("word " * 1000)
    assert len(lines) == 4
    assert lines[-1].endswith("word…")


async def test_thirty_replies_and_five_commands_share_one_rate_and_stale_lines_are_dropped():
    post = Post(per_minute=15)
    replies = [letter for number in range(30) for letter in post.outbox.say(f"reply {number}", EVERYONE)]
    commands = [post.outbox.command("msg", "Alex", f"word{number}") for number in range(5)]
    sent = await post.deliver([*commands, *replies])
    assert post.lines[:6] == [*(f"/msg Alex word{number}" for number in range(5)), "reply 0"]
    assert (post.most_within(60), post.most_within(BURST_SECONDS)) == (15, BURST)
    assert sent == [True] * len(post.lines) + [False] * (35 - len(post.lines))
    assert not sent[-1]


async def test_the_queue_is_bounded():
    outbox = Post().outbox
    letters = [outbox.say(f"line {number}", EVERYONE)[0] for number in range(MOST_WAITING + 3)]
    assert [letter.text for letter in letters if letter.sent.done()] == ["line 0", "line 1", "line 2"]


async def test_a_login_leaves_while_chat_is_held_and_its_password_is_not_in_what_is_recorded():
    post = Post(per_minute=1)
    post.outbox.hold_chat(True)
    (greeting,) = post.outbox.say("hello", EVERYONE)
    async with post.connected():
        assert await post.outbox.command("captcha", "x7Kq").sent
        letter = post.outbox.command("register", "abc", "abc")
        assert await letter.sent
        assert (post.lines, post.times) == (["/captcha x7Kq", "/register abc abc"], [0, 0])
        post.outbox.hold_chat(False)
        assert await greeting.sent
    assert post.times[-1] == 60
    assert letter.text == "/register [secret] [secret]"
    assert "'/register abc" not in repr(letter)


async def test_a_command_never_carries_over_to_the_next_connection():
    post = Post()
    async with post.connected():
        letter = post.outbox.command("login", PASSWORD)
    assert not await letter.sent
    await post.deliver(post.outbox.say("hello", EVERYONE))
    assert post.lines == ["hello"]


@cases(
    "words",
    {
        "unlisted": ("op", "Alex"),
        "second command": ("login /op", "Alex"),
        "space": ("login", "two words"),
        "newline": ("login", "abc\n/op"),
        "formatting code": ("login", "abc§c"),
        "empty": ("login", ""),
        "too long": ("captcha", "x" * 256),
        "password in a whisper": ("msg", "Alex", PASSWORD),
    },
)
async def test_a_command_off_the_list_or_with_an_unfit_argument_is_refused(words):
    with pytest.raises(NotACommand) as raised:
        Post().outbox.command(*words)
    assert not words[-1] or words[-1] not in str(raised.value)
