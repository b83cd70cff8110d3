"""Losses that need no world: a crowded backlog, a stale line, a crash while the clock is wrong, old escalations."""

import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from crofter.assembly import assemble, for_present_world
from crofter.body import outbox
from crofter.core.clock import Clock
from crofter.core.home import Home
from crofter.core.settings import load_settings
from crofter.core.values import Call, Origin, Outcome, Position, Rank, Status
from crofter.kernel.call_record import CallRecord
from crofter.kernel.job import Job
from crofter.kernel.jobs import close_unfinished
from crofter.mind.backlog import LONGEST_BACKLOG, Backlog
from crofter.mind.facts import recent_outcomes
from crofter.mind.request import Request
from crofter.operator.procedures.forgetting import forget_player
from crofter.store import lines
from crofter.store.escalations import Escalations
from tests.support.scene import eventually

ALEX = Origin("whisper", "Alex", Rank.SUMMONS)


def started(home):
    return assemble(Home(home.root), load_settings(home.root / ".env", {})[0])


def waiting(bot):
    return [(each.audience, each.text) for each in bot.mind.notifier.mailbox.due()]


def whispers(bot, words):
    origin = Origin("whisper", "Alex", Rank.SUMMONS, words)
    bot.mind.hear(origin, lambda text: bot.gate.services.body.outbox.say(text, origin.audience))


async def test_a_player_whose_lines_are_crowded_out_is_told_once(home):
    bot = started(home)
    for number in range(LONGEST_BACKLOG + 5):
        whispers(bot, f"question {number}")
    assert waiting(bot) == [
        ("player:Alex", "Alex, too many lines were waiting, so I lost some of yours; ask me again.")
    ]


async def test_a_stale_answer_and_a_stale_outcome_are_said_late(home, monkeypatch):
    monkeypatch.setattr(outbox, "STALE_AFTER_SECONDS", -1)
    bot, sent = started(home), []
    delivering = asyncio.create_task(bot.gate.services.body.outbox.deliver(sent.append))
    whispers(bot, "!help")
    whispers(bot, "!stop")
    await eventually(lambda: len(waiting(bot)), 2)
    delivering.cancel()
    outcome, answer = sorted(text for _, text in waiting(started(home)))
    assert (sent, outcome) == ([], "Alex, about `stop`: I'm not doing anything.")
    assert answer.startswith("Alex, this is late, from when you asked: ") and "!come" in answer


@pytest.mark.parametrize(
    ("before", "began", "after", "restart"),
    [((3, 4, 5), 0, (), 0), ((), 0, (3, 4, 5), 5), ((), 9, (20, 21), 0), ((), -9, (-2, -1, 0), 0)],
    ids=["ahead and back", "ahead meanwhile", "ahead twice and back", "behind and right again"],
)
async def test_a_killed_job_gets_one_outcome_however_the_clock_jumps(home, before, began, after, restart):
    def on_day(day):
        bot = started(home)
        bot.gate.services.clock.now = lambda: Clock().now() + timedelta(days=day)
        return bot

    def begin(bot, job):
        CallRecord(bot.services, job, job.call, is_root=True).begin(is_approved=False)
        return {"job": job.id, "root": True, "who": "Alex", "action": job.call.action, "args": {}}

    # This one ends on an earlier day than it began.
    done = begin(on_day(30), Job(Call("eat"), ALEX, ""))
    on_day(-30).journal.note("outcome", **done, status="verified", reason="ate", detail="ate")
    on_day(-30).gate.services.jobs.on_disk.close(done["job"])
    for day in before:
        on_day(day).journal.note("joined")
    killed = begin(on_day(began), Job(Call("goto"), ALEX, ""))
    for day in after:
        on_day(day).journal.note("joined")
    for _ in range(2):
        bot = on_day(restart)
        close_unfinished(bot.journal, bot.gate.services.jobs, bot.gate.services.clock.now().date())
    outcomes = [(each["job"], each["status"]) for each in home.journal("outcome")]
    assert outcomes == [(done["job"], "verified"), (killed["job"], "unknown")]
    assert waiting(bot) == [("player:Alex", "Alex, I was shut down in the middle of `goto`, so it may be unfinished.")]


async def test_expired_escalations_are_told_in_brief_and_then_cost_nothing(home, monkeypatch):
    path, stale = started(home).gate.services.escalations.table.path, "2020-01-01T00:00:00+00:00"
    old = {"ts": stale, "requester": "Alex", "request": "it", "classification": "ambiguous", "would_have": "done it"}
    lines.rewrite(path, ({"id": str(n), **old, "surface": "chat", "expires": stale} for n in range(1, 2001)))
    bot = started(home)
    telling = asyncio.create_task(bot.mind.lost_work.run())
    await eventually(lambda: waiting(bot))
    telling.cancel()
    told = [each["text"] for each in home.journal("tell_operator")]
    assert (len(told), told[-1], len(waiting(bot))) == (21, "1,980 older escalations have expired too.", 1)
    assert bot.gate.services.escalations.escalate(ALEX, "ambiguous", "why", "it").id == "2001"

    started(home).gate.services.escalations.pending()
    work, parse, check = [], lines._record, Escalations._has_expired
    monkeypatch.setattr(lines, "_record", lambda *line: work.append(line) or parse(*line))
    monkeypatch.setattr(Escalations, "_has_expired", lambda *each: work.append(each) or check(*each))
    assert [each.id for each in started(home).gate.services.escalations.pending()] == ["2001"]
    assert len(work) < 10


def approved_for_alex(bot):
    asker, call = Origin("chat", "Alex", Rank.SUMMONS), Call("give", {"player": "Sam", "item": "diamond"})
    held = bot.gate.services.escalations.escalate(asker, "off_policy", "it is mine", "given it", call)
    operator = Origin("cli", "operator", Rank.OPERATOR, inherited=held.audience)
    return bot.gate.queue.take_up(bot.gate.queue.keep(call, operator, held))


def approved_request(bot, asker):
    held = bot.gate.services.escalations.escalate(asker, "ambiguous", "far", "gone", as_requester=True)
    kept = bot.gate.queue.keep(None, asker, held)
    bot.gate.services.escalations.decide(held, "approved", "operator")
    return bot.gate.queue.take_up(kept)


async def test_a_restart_keeps_the_later_calls_of_an_approved_request(home):
    bot, calls = started(home), [Call("goto", {"x": x, "z": 0}) for x in (1, 2, 3, 4)]
    bot.gate.queue.continue_approved(approved_request(bot, replace(ALEX, words="go round")), calls, None)
    for call, status in zip(calls, (Status.VERIFIED, Status.VERIFIED, Status.FAILED), strict=False):
        (bot := started(home)).gate.queue.restore()
        (job,) = bot.gate.services.jobs.queued()
        assert (job.call, job.origin) == (call, ALEX)
        bot.gate.services.jobs.end(job, Outcome(status, "walked", "a wall was in the way"))
    # As in a turn, a failure ends the rest.
    assert bot.gate.services.jobs.queued() == []
    assert waiting(bot)[-1][1] == "Alex, about `goto`: That didn't work: a wall was in the way."


async def test_a_gift_that_keeps_losing_its_friend_rests_longer_keeps_its_bound_and_is_given_up(home):
    job, rests, starts = approved_for_alex(bot := started(home)), [], []
    jobs, bot.gate.services.clock.monotonic = bot.gate.services.jobs, lambda: 0
    for x in range(5):
        job.start = job.start or Position(400 * x, 64, 0)
        jobs.end(job, Outcome(Status.FAILED, "player_not_visible", "I lost sight of Sam"))
        if job := job.retry:
            rests.append(job.ticket.not_before)
            starts.append(jobs.on_disk.approved[job.id].start)
    assert (rests, starts, jobs.queued()) == ([5, 10, 20, 40], [Position(0, 64, 0)] * 4, [])
    assert waiting(bot) == [("everyone", "Alex, about `give`: That didn't work: I lost sight of Sam.")]
    assert "It is not run again" in home.journal("tell_operator")[0]["text"]


async def test_a_forgotten_players_approved_job_goes_and_no_other_world_brings_it_back(home):
    approved_for_alex(bot := started(home))
    await forget_player(bot, "Alex")
    assert bot.gate.services.jobs.all() == []
    assert for_present_world(bot.server).gate.services.jobs.all() == []


async def test_the_check_knows_an_approved_job_as_its_requesters(home):
    job = approved_for_alex(bot := started(home))
    bot.gate.services.jobs.end(job, Outcome(Status.VERIFIED, "delivered", "gave it"))
    assert [each["for"] for each in recent_outcomes(bot.services, ALEX)] == ["Alex"]


async def test_the_check_knows_this_worlds_work_after_a_restart_and_much_idle_life_but_no_others(home):
    def finish(action, origin):
        bot.gate.services.jobs.add(job := Job(Call(action), origin, ""))
        bot.gate.services.jobs.end(job, Outcome(Status.VERIFIED, "done", "did it"))

    def known(bot, origin):
        return [each["call"] for each in recent_outcomes(bot.services, origin)]

    bot = started(home)
    finish("build", ALEX)
    for _ in range(120):
        finish("obtain", Origin("idle", "Crofter", Rank.IDLE))
    assert known(started(home), ALEX) == [*["obtain"] * 7, "build"]
    assert known(started(home), replace(ALEX, surface="chat")) == ["obtain"] * 8
    later = started(home)
    later.gate.services.clock.now = lambda: Clock().now() + timedelta(days=3, hours=1)
    assert recent_outcomes(later.services, ALEX)[-1]["days_ago"] == 3
    await forget_player(bot, "Alex")
    assert known(bot, ALEX) == ["obtain"] * 8
    bot.server.worlds.folder = lambda *_: home.root / "state" / "another"
    assert known(for_present_world(bot.server), ALEX) == []


async def test_an_approved_request_takes_no_other_line_along(home):
    bot, backlog, asker = started(home), Backlog(Clock()), Origin("chat", "Alex", Rank.SUMMONS, "go west")
    held, phrases = approved_request(bot, asker), bot.prompts
    backlog.add(Request(replace(asker, words="and burn it"), print, phrases, [], overheard=True))
    backlog.add(Request(asker, print, phrases, [], approval=held))
    assert backlog.take().origin.words == "go west"
