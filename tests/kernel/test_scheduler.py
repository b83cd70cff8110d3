"""How the scheduler ranks routines, with the real gate and a stand-in for the bridge."""

import asyncio
import math

import pytest

from crofter.core.values import Call, Origin, Rank
from crofter.kernel.scheduler import RETRY_AFTER_A_BUG_SECONDS, Priority, Proposal, Routine, Scheduler
from tests.support.offline import Linger, connected_bot
from tests.support.scene import eventually

UNASKED, ALEX = Origin("test", "Crofter", Rank.IDLE), Origin("chat", "Alex", Rank.SUMMONS)


class Proposing(Routine):
    """Proposes the same whenever it is asked."""

    def __init__(self, services, priority, *, asked_while_busy=False, **proposal):
        super().__init__(services)
        self.priority, self.asked_while_busy = priority, asked_while_busy
        self.proposal = Proposal(Call(Linger.verb, {"label": priority.name}), UNASKED, **proposal)
        self.times_asked, self.endings, self.stop_for = 0, [], None

    async def propose(self):
        self.times_asked += 1
        return self.proposal

    async def reason_to_stop(self, work):
        return self.stop_for

    def on_end(self, work, outcome):
        self.endings.append((outcome.reason, work.interrupted_by))


@pytest.fixture
async def gate(home):
    gate = connected_bot(home).gate
    yield gate
    await gate.services.jobs.cancel_all("the test")


async def asked(gate, *routines):
    scheduler = Scheduler(gate, gate.services, routines)
    await scheduler.ask_routines()
    return scheduler


def owner(gate):
    return gate.services.jobs.body_holder.call.args["label"]


async def test_routines_get_the_body_in_order_of_priority_whatever_order_they_are_listed_in(gate):
    scheduler = await asked(gate, *(Proposing(gate.services, priority) for priority in reversed(Priority)))
    for priority in Priority:
        assert owner(gate) == priority.name
        assert scheduler.due_at() == math.inf
        await gate.services.jobs.body_holder.cancel("the test")
        await scheduler.ask_routines()
    assert gate.services.jobs.body_holder is None


async def test_a_proposal_that_may_displace_nothing_is_asked_for_afresh_when_the_job_is_over(gate):
    job = await gate.submit(Call(Linger.verb, {"label": "a summons"}), ALEX)
    scheduler = await asked(gate, routine := Proposing(gate.services, Priority.BELONGINGS, asked_while_busy=True))
    await scheduler.ask_routines()
    assert (owner(gate), routine.times_asked, scheduler.due_at()) == ("a summons", 1, math.inf)
    await job.cancel("the test")
    await scheduler.ask_routines()
    assert (owner(gate), routine.times_asked) == ("BELONGINGS", 2)


async def test_a_proposal_displaces_what_it_declares(gate):
    idle = Proposing(gate.services, Priority.IDLE_LIFE)
    bedtime = Proposing(gate.services, Priority.COURTESY, asked_while_busy=True, displaces=lambda job: True)
    bedtime.due_at = math.inf
    scheduler = await asked(gate, idle, bedtime)
    assert owner(gate) == "IDLE_LIFE"
    bedtime.wake()
    await scheduler.ask_routines()
    assert (owner(gate), idle.endings) == ("COURTESY", [("stopped", "test")])


async def test_a_routine_can_have_its_own_job_ended(gate):
    scheduler = await asked(gate, routine := Proposing(gate.services, Priority.IDLE_LIFE))
    routine.stop_for = "dusk"
    routine.wake()
    await scheduler.ask_routines()
    await eventually(lambda: routine.endings, [("stopped", "dusk")])


async def test_work_that_outlasts_its_time_limit_has_timed_out(gate):
    await asked(gate, routine := Proposing(gate.services, Priority.IDLE_LIFE, time_limit=0.01))
    await eventually(lambda: routine.endings, [("timed_out", "Crofter")])


async def test_a_routine_with_a_bug_rests_and_holds_up_no_other(gate, caplog):
    broken = Proposing(gate.services, Priority.BELONGINGS)
    broken.propose = lambda: 1 / 0
    await asked(gate, broken, Proposing(gate.services, Priority.IDLE_LIFE))
    assert owner(gate) == "IDLE_LIFE" and "ZeroDivisionError" in caplog.text
    assert broken.due_at - gate.services.clock.monotonic() == pytest.approx(RETRY_AFTER_A_BUG_SECONDS, abs=30)


@pytest.mark.parametrize("slow", ["propose", "intents"])
async def test_a_routine_that_is_slow_to_choose_or_to_be_judged_holds_up_no_other(gate, monkeypatch, slow):
    """The gate judges a build from a description only once the model has designed it."""
    monkeypatch.setattr("crofter.kernel.scheduler.PATIENCE_WALL_SECONDS", 0.01)
    idle, urgent = Proposing(gate.services, Priority.IDLE_LIFE), Proposing(gate.services, Priority.BELONGINGS)
    urgent.due_at, answered, proposal = math.inf, asyncio.Event(), idle.proposal

    async def propose():
        await answered.wait()
        return proposal

    async def intents(action, context):
        if action.label == "IDLE_LIFE":
            await answered.wait()
        return []

    monkeypatch.setattr(*((idle, slow, propose) if slow == "propose" else (Linger, slow, intents)))
    scheduler = await asyncio.wait_for(asked(gate, idle, urgent), 10)
    idle.wake()
    assert scheduler.due_at() == math.inf
    urgent.wake()
    await scheduler.ask_routines()
    await eventually(lambda: gate.services.jobs.body_holder and owner(gate), "BELONGINGS")
    await gate.services.jobs.body_holder.cancel("the test")
    answered.set()
    await eventually(lambda: gate.services.jobs.body_holder and owner(gate), "IDLE_LIFE")


async def test_no_routine_is_asked_off_the_server(gate):
    gate.services.body.connection = None
    scheduler = await asked(gate, routine := Proposing(gate.services, Priority.BELONGINGS))
    assert (routine.times_asked, scheduler.due_at()) == (0, math.inf)
