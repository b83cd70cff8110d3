"""Which contracts are sound, what counts as repeated work, and the allowances."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from crofter.assembly import assemble
from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.core.values import Call, Ended, Origin, Outcome, Rank, Status
from crofter.kernel.job import Job
from crofter.learning.drafting import checks
from crofter.learning.drafting.repeated_work import repeated_work
from crofter.learning.evidence.recording import Recorder
from crofter.learning.files.contract import Contract
from crofter.learning.running.actions import TRIALS_AN_HOUR
from crofter.learning.versions import repository
from tests.learning.files.test_skill_files import FILES


def test_a_goal_must_be_within_the_effects():
    with pytest.raises(UsageError, match="needs the effect store"):
        checks.check_effects(Contract(goal=({"stored": {"item": "sand"}},), effects={"move"}), {})


def test_work_that_is_spelled_out_three_times_is_worth_a_skill():
    def calls(hour, status="verified"):
        done = {"kind": "outcome", "root": True, "who": "Alex", "ts": f"2030-01-01T{hour}:00:00", "status": status}
        dig = {**done, "action": "dig", "args": {}, "evidence": {"before": "sand"}}
        return [dig, dig, {**done, "action": "smelt", "args": {"item": "sand"}, "evidence": {}}]

    twice = [*calls(10), *calls(11), *calls(12, "failed")]
    assert repeated_work(twice) == []
    (wish,) = repeated_work([*twice, *calls(13)])
    assert wish.endswith("dig sand, then smelt sand")


async def test_unreviewed_code_is_rationed_for_players_and_kept_from_idle_life(home):
    repository.commit(Home(home.root), "sand", FILES, "Draft")
    resolve = assemble(Home(home.root), Settings()).gate.registry.resolve
    with pytest.raises(Ended, match="awaits_review"):
        await resolve(Call("sand"), Origin("idle", "Crofter", Rank.IDLE))
    for _ in range(TRIALS_AN_HOUR):
        await resolve(Call("sand"), Origin("chat", "Alex", Rank.SUMMONS))
    with pytest.raises(Ended, match="too_many_trials"):
        await resolve(Call("sand"), Origin("chat", "Sam", Rank.SUMMONS))
    assert await resolve(Call("sand"), Origin("cli", "operator", Rank.OPERATOR, named="sand"))


@pytest.mark.parametrize(
    ("surface", "error", "told"),
    [
        ("chat", "Your house is built!", "sand stopped, since its code raised an error"),
        ("chat", "nothing_to_do: your house is built", "sand stopped, since it found nothing to do"),
        ("chat", "missing_tool: your house is built", "sand stopped, since I have no shovel"),
        ("cli", "Your house is built!", "RuntimeError: Your house is built!"),
    ],
)
async def test_only_the_operator_reads_the_error_that_unreviewed_code_raises(home, monkeypatch, surface, error, told):
    monkeypatch.setattr(Recorder, "record", AsyncMock())
    repository.commit(Home(home.root), "sand", FILES, "Draft")
    gate = assemble(Home(home.root), Settings()).gate
    job = Job(Call("sand"), Origin(surface, "Alex", Rank.OPERATOR, named="sand"), "")
    action = await gate.registry.resolve(job.call, job.origin)

    async def run(_):
        steps = [(Call("dig"), Outcome(Status.FAILED, "missing_tool", "I have no shovel"))]
        outcome = Outcome(Status.FAILED, "skill_error", f"RuntimeError: {error}")
        return SimpleNamespace(skill=action._execution.skill, outcome=outcome, steps=steps)

    action._execution.run = run
    outcome = await action.run(SimpleNamespace(services=gate.services, job=job))
    assert outcome.detail == told
    assert error in outcome.evidence.get("error", outcome.detail)


async def test_idle_drafting_keeps_to_its_allowance_and_never_repeats_itself(home, model):
    settings = Settings.model_validate({"OPENAI_BASE_URL": model.url, "IDLE_DRAFTS_PER_DAY": 2})
    started = []
    for goal in ("get clay", "get clay", "get flint", "get snow"):
        # A new bot each time, since the allowance must outlast a restart.
        bot = assemble(Home(home.root), settings)
        bot.gate.services.body.connection = Unanswering()
        if job := await bot.learner.study(goal):
            await job.cancel("the test")
            started.append(goal)
    assert started == ["get clay", "get flint"]


class Unanswering:
    """In place of a connection; each draft is cancelled before it looks around."""
