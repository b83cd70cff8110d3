"""`crofter attach`, and progress on long work, in tmux."""

import io
import json
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from crofter.core.clock import Clock
from crofter.core.secrets import Secrets
from crofter.core.values import Event
from crofter.operator.commentary import Commentary
from crofter.operator.terminal.panel import print_line
from tests.support.home import NAME
from tests.support.scene import eventually
from tests.support.tmux import Tmux

PASSWORD = "hunter2hunter2"


@pytest.fixture
def tmux(bot, tmp_path):
    tmux = Tmux(tmp_path / "tmux", bot.environment)
    yield tmux
    tmux("kill-server", check=False)


async def test_an_attached_terminal_shows_and_steers_a_running_bot(world, bot, alex, tmux, tmp_path):
    crofter = shlex.join(bot.program)
    bot.write(".env", f"MC_AUTHME_PASSWORD={PASSWORD}\n")
    await world.set_block((3, 64, 3), "glass")
    await alex.say("[red]said before[/] <b>")
    await bot.prints("said before")
    stranger = tmp_path / "stranger"
    (stranger / "state").mkdir(parents=True)
    control = json.loads((bot.root / "state/control.json").read_text())
    (stranger / "state/control.json").write_text(json.dumps({**control, "token": "a-guess"}))
    script = [
        f"{crofter} attach --home {stranger}; echo refused with $?; read",
        f"{crofter} attach; echo left with $?; read",
        f"{crofter} do follow player=Alex seconds=600; echo ended with $?; sleep 600",
    ]
    tmux("new-session", "-d", "-x", "120", "-y", "50", "-c", bot.root, "bash", "-c", "; ".join(script))

    assert "Alex" not in (await tmux.shows(r"(?s).*not running.*refused with 1"))[0]
    await tmux.type("", then=r"<Alex> \[red\]said before\[/\] <b>")
    await tmux.shows(r"health ━{10} 20 .* at 0 64 0 +with Alex *\n job +standing by *\n waits +nothing +no model")

    await alex.say("!dig 3 64 3")
    await tmux.shows(r"(?s)Escalation 1 from Alex: !dig 3 64 3.* 1 pending escalation ")
    for keys, completed in (
        ("/esc", "/escalations"),
        (" app", "/escalations approve"),
        (" ", "/escalations approve 1"),
    ):
        tmux("send-keys", keys, "Tab")
        await tmux.shows(f"› {completed} *\n")
    await tmux.type("", then="Escalation 1 approved")
    await world.sees_block((3, 64, 3), "air")
    assert [record["by"] for record in bot.journal("approved")] == ["operator (terminal)"]

    await tmux.type(f"/jobs {PASSWORD}", then="There is no recent job")
    await tmux.type("/help", then=r"(?s)Watch.*/dashboard.*Close this view")
    await tmux.type(
        "/do follow player=Alex seconds=600", then=r"follow player=Alex.* for operator +━*─+ about \d+ min left"
    )
    # It ends although that command still waits, and the job goes on.
    await tmux.type("/quit", then="left with 0")
    assert (await bot.verb("status"))["job"]["call"].startswith("follow")
    typed = bot.root / "state/typed.txt"
    assert "/escalations approve 1" in typed.read_text()
    assert PASSWORD not in typed.read_text()
    assert typed.stat().st_mode & 0o077 == 0

    await bot.do("stop")
    await tmux.type("", then=r"(?s)left with 0.*follow player=Alex.* for operator")
    await bot.do("stop")
    assert "min left" not in (await tmux.shows(r"(?s)left with 0.*cancelled.*ended with 1"))[0]

    tmux("new-window", "-c", bot.root, f"{crofter} attach")
    await tmux.shows("standing by")
    tmux("send-keys", "Up", "Up")
    await tmux.shows("› /do follow player=Alex seconds=600")
    await bot.stop()
    await tmux.shows("The bot is not running")
    await eventually(world.players, lambda names: NAME not in names)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(["\x1b[2J", "\x1b]52;c;eA==\x07", "\x9b", "\r", "\n", "\u202e", "[red]"]) | st.text()))
def test_no_text_can_drive_the_terminal_or_forge_a_line(pieces):
    text, commentary = "".join(pieces), Commentary(Clock(), Secrets([]))
    commentary.follow(Event("heard", {"speaker": text.replace("\n", ""), "text": text, "verified": False}), NAME)
    commentary.follow(Event("escalated", {"id": "1", "requester": "Alex", "request": text}), NAME)
    screen = io.StringIO()
    for line in commentary.after(0):
        print_line(Console(file=screen, force_terminal=True, color_system=None), line)
    lines = screen.getvalue().splitlines()
    assert all(line.isprintable() for line in lines)
    assert len([line for line in lines if line[:1].strip()]) == 2
    assert screen.getvalue().count("[red]") >= 3 * pieces.count("[red]")


def test_own_work_is_told_in_the_first_person_as_its_detail_is_worded():
    commentary = Commentary(Clock(), Secrets([]))
    work = {"action": "project", "surface": "idle", "rank": "idle", "notable": True, "status": "verified"}
    commentary.follow(Event("outcome", {**work, "detail": "already have 12 spruce_log"}), NAME)
    assert [line["text"] for line in commentary.after(0)] == ["I already have 12 spruce_log."]
