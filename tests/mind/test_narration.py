"""What the bot tells its operator unasked."""

import asyncio
import datetime

import pytest

from crofter.assembly import assemble
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.mind.narration import Narrator
from tests.support.scene import eventually


def parts(root, **values):
    return assemble(Home(root), Settings.model_validate(values))


@pytest.fixture
async def narrating(home, monkeypatch):
    """Starts the narrator of a bot for which an hour passes in under half a second."""
    monkeypatch.setattr("crofter.mind.narration.GATHER_SECONDS", 0.01)
    monkeypatch.setattr("crofter.mind.narration.QUIET_SECONDS", 0.4)
    tasks = []

    def start(**values):
        bot = parts(home.root, **values)
        (narrate,) = (habit for habit in bot.background if getattr(habit, "__func__", None) is Narrator.run)
        tasks.append(asyncio.create_task(narrate()))
        return bot.journal

    yield start
    for task in tasks:
        task.cancel()


async def test_narration_filters_gathers_and_keeps_to_its_rate(home, narrating):
    unstarted = parts(home.root).journal
    unstarted.note("died", position=(1, 64, 2), message="Crofter drowned")
    journal = narrating()
    for item in ("dirt", "diamond", "diamond"):
        journal.note("picked_up", item=item, count=1)
    await eventually(lambda: home.journal("tell_operator"))
    journal.note("project", name="farm", state="started", text="")
    journal.note("project", name="farm", state="finished", text="")
    first, second = await eventually(lambda: home.journal("tell_operator"), lambda told: len(told) == 2)
    assert first["text"] == "I died at 1 64 2 (Crofter drowned). I picked up my first diamond."
    assert second["text"] == "I finished the project farm."
    apart = datetime.datetime.fromisoformat(second["ts"]) - datetime.datetime.fromisoformat(first["ts"])
    assert apart.total_seconds() > 0.35


async def test_the_mind_may_skip_news_or_word_it(home, model, narrating):
    model.on_narration("SKIP", "I have a bed now.", "I have a castle now.")
    model.on_check("castle", "HOLD")
    journal = narrating(OPENAI_BASE_URL=model.url, MODEL="scripted")
    journal.note("milestone", name="tools", text="stone tools")
    await eventually(lambda: model.requests)
    journal.note("milestone", name="bed", text="a bed")
    assert [each["text"] for each in await eventually(lambda: home.journal("tell_operator"))] == ["I have a bed now."]
    assert "stone tools" not in model.requests[1]["messages"][-1]["content"]
    journal.note("project", name="farm", state="finished", text="")
    told = await eventually(lambda: home.journal("tell_operator"), lambda told: len(told) == 2)
    assert told[1]["text"] == "I finished the project farm."
