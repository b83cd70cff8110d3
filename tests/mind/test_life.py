"""The life loop's graph."""

import contextlib
import contextvars
import subprocess
import sys
from pathlib import Path

import pytest

from crofter.core.tasks import Tasks
from crofter.core.values import Call, Origin, Rank
from crofter.kernel.scheduler import Priority, Proposal, Routine
from crofter.mind import life
from tests.support.offline import Linger, connected_bot
from tests.support.scene import eventually


class Lingering(Routine):
    priority = Priority.IDLE_LIFE

    async def propose(self):
        return Proposal(Call(Linger.verb), Origin("idle", "Crofter", Rank.IDLE), yields_to_chat=True)


@contextlib.asynccontextmanager
async def living(bot):
    tasks = Tasks()
    tasks.start(bot.life.run())
    yield
    await tasks.cancel_all()
    await bot.services.jobs.cancel_all("the test")


def ask(bot, words):
    answers = []
    bot.mind.hear(Origin("cli", "operator", Rank.OPERATOR, words), answers.append)
    return answers


def test_the_architecture_page_shows_the_graph_as_it_is():
    page = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")
    assert f"```mermaid\n{life.mermaid()}```" in page, "paste in what `python -m crofter.mind.life` prints"


@pytest.mark.parametrize(
    ("due", "chosen"),
    [
        (("lesson", "routine", "turn", "presence"), "presence"),
        (("lesson", "routine", "turn"), "turn"),
        (("lesson", "routine"), "routine"),
        (("lesson",), "lesson"),
        ((), "__end__"),
    ],
)
async def test_a_step_takes_the_first_branch_that_is_due(due, chosen):
    assert await life.choose(life.Step(None, due)) == chosen


async def test_a_step_waits_neither_for_the_model_nor_for_a_job(home, model):
    bot = connected_bot(home, OPENAI_BASE_URL=model.url)
    jobs = bot.services.jobs
    model.on("how are you", "Fine.")
    model.answering.clear()
    async with living(bot):
        answers = ask(bot, "how are you?")
        await eventually(lambda: model.requests)
        # The model has yet to answer, and a routine gets the body.
        bot.life.scheduler.routines.append(routine := Lingering(bot.services))
        routine.wake()
        job = await eventually(lambda: jobs.body_holder)
        assert answers == []
        # That job never ends by itself, and later steps stop it for a line and answer the line.
        more = ask(bot, "and how are you now?")
        assert (await job.finished()).detail == "talk stopped me"
        model.answering.set()
        await eventually(lambda: (answers, more), (["Fine."], ["Fine."]))


async def test_a_command_needs_no_step_and_a_line_waits_for_one(home):
    bot = connected_bot(home)
    line, command = ask(bot, "where are you?"), ask(bot, "!where")
    await eventually(lambda: command)
    assert line == []
    async with living(bot):
        await eventually(lambda: line, command)


async def test_a_bot_that_is_left_in_peace_has_nothing_due_for_a_long_while(home):
    bot = connected_bot(home)
    async with living(bot):
        await eventually(lambda: min(bot.life.due_times().values()) > bot.life.clock.monotonic() + 30, within=10)


async def test_work_inherits_nothing_from_the_step_that_started_it(home):
    """Or LangGraph would run a turn as a part of that step, and a long job would keep the step in memory."""
    inherited = []

    class Noting(Routine):
        priority = Priority.IDLE_LIFE

        async def propose(self):
            inherited.append([variable.name for variable in contextvars.copy_context()])

    bot = connected_bot(home)
    bot.life.scheduler.routines.append(Noting(bot.services))
    async with living(bot):
        await eventually(lambda: inherited, [[]])


def test_neither_the_start_nor_a_rehearsal_imports_langgraph():
    code = "import sys, crofter.app, crofter.stage; print(*(name for name in sys.modules if name.startswith('lang')))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
