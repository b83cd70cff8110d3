"""What a kick means, and how long the bot then waits."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crofter.body.backoff import Backoff
from crofter.body.failures import explain
from crofter.core.values import Event


def kicked(words, key=None):
    return explain(Event("ended", {"cause": "kicked", "reason": words, "keys": [key] if key else []}))


class StillClock:
    seconds = 1_800_000_000.0

    def now(self):
        return datetime.fromtimestamp(self.seconds, UTC)


@pytest.mark.parametrize(
    ("words", "key", "reason", "fatal"),
    [
        ("Reason: wrong password, read the whitelist", "multiplayer.disconnect.banned.reason", "banned", True),
        ("§cYou have been temporarily banned!\nReason: spam", None, "banned", True),
        ("Вы навсегда забанены", None, "banned", True),
        ("Stop that or you will get banned", None, "kicked", False),
        ("You are not whitelisted on this server!", None, "not_whitelisted", True),
        ("Wrong password!", None, "wrong_password", True),
        ("Outdated client! Please use 1.21.5", None, "version", True),
        ("Chat message validation failure", "multiplayer.disconnect.chat_validation_failed", "signing", False),
        ("You are already connected to this proxy!", None, "duplicate_login", False),
        ("Login timeout exceeded, please try again!", None, "timed_out", False),
        ("Server closed", "multiplayer.disconnect.server_shutdown", "disconnected", False),
    ],
)
def test_kicks_are_told_apart(words, key, reason, fatal):
    failure = kicked(words, key)
    assert (failure.reason, failure.fatal) == (reason, fatal)
    assert "§" not in str(failure) and "\n" not in str(failure)


@pytest.mark.parametrize(
    ("words", "wait"),
    [
        ("You must wait 45 seconds before logging-in again.", 46),
        ("Restarting, come back in 2 minutes", 121),
        ("Подождите 30 секунд", 31),
        ("Connection throttled! Please wait before reconnecting.", 10),
        ("You were idle for 10 minutes", 0),
    ],
)
def test_a_server_may_ask_it_to_wait(words, wait):
    assert (kicked(words).wait, kicked(words).reason) == (wait, "throttled" if wait else "kicked")


@settings(deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.floats(0, 900), st.sampled_from([0, 0, 61, 700])), min_size=4, max_size=30))
def test_no_ten_minutes_hold_more_than_three_reconnects_whatever_restarts_come_between(tmp_path_factory, visits):
    path, clock, reconnects = tmp_path_factory.mktemp("state") / "reconnects.json", StillClock(), []
    for lasted, asked in visits:
        clock.seconds += int(lasted)
        assert Backoff(path, clock).fail(asked) >= asked
        clock.seconds += Backoff(path, clock).remaining()
        Backoff(path, clock).attempt()
        reconnects.append(clock.seconds)
    assert all(fourth - first >= 600 for first, fourth in zip(reconnects, reconnects[3:], strict=False))


def test_it_never_gives_up_and_a_good_stay_earns_a_quick_return(tmp_path):
    clock = StillClock()
    backoff, pauses = Backoff(tmp_path / "reconnects.json", clock), []
    for lasted in [1] * 8 + [600]:
        clock.seconds += lasted
        pauses.append(backoff.fail())
        clock.seconds += backoff.remaining()
        backoff.attempt()
    assert pauses == [3, 10, 30, 600, 900, 1800, 1800, 1800, 3]


def test_neither_a_damaged_file_nor_a_clock_set_back_keeps_it_away(tmp_path):
    path, clock = tmp_path / "reconnects.json", StillClock()
    path.write_text('{"due": ')
    assert Backoff(path, clock).fail() == 3
    clock.seconds -= 1_000_000
    assert Backoff(path, clock).remaining() == 3
