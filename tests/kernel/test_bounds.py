"""What one player, or one skill, can make the bot spend."""

import asyncio

import pytest

from crofter.core.values import Call, Ended, Origin, Rank
from crofter.kernel.job import Job
from crofter.kernel.workload import MOST_EACH, MOST_HEAVY_EACH, MOST_HEAVY_IN_ALL, MOST_IN_ALL, Workload
from tests.support.home import NAME
from tests.support.scene import eventually

PLAN = '!plan_build shape="box 79x79x79" item=stone x=-39 y=64 z=-39'
LOUD = """import bot
async def run() -> None:
    print("x" * 500_000)
    for _ in range(100):
        try:
            await bot.block_at(0, 63, 0)
            await bot.find_blocks("x" * SIZE)
        except RuntimeError:
            pass
"""


def job_of(who, rank=Rank.SUMMONS):
    return Job(Call("plan_build"), Origin("chat", who, rank), "")


async def test_work_without_the_body_is_bounded_for_each_player_and_in_all():
    workload = Workload()
    for number in range(MOST_IN_ALL):
        await workload.enter(last := job_of(f"Player{number // MOST_EACH}"), heavy=False)
    with pytest.raises(Ended, match=f"{MOST_EACH} requests of yours"):
        await workload.enter(job_of("Player0"), heavy=False)
    with pytest.raises(Ended, match=f"on {MOST_IN_ALL} requests"):
        await workload.enter(job_of("Sam"), heavy=False)
    await workload.enter(job_of("Olive", Rank.OPERATOR), heavy=False)
    workload.leave(last)
    await workload.enter(job_of("Sam"), heavy=False)


async def test_plans_go_one_at_a_time_and_the_operators_does_not_wait_for_them():
    workload, jobs = Workload(), [job_of(f"Player{number}") for number in range(MOST_HEAVY_IN_ALL)]
    entering = [asyncio.create_task(workload.enter(job, heavy=True)) for job in jobs]
    await asyncio.sleep(0)
    with pytest.raises(Ended, match=f"on {MOST_HEAVY_IN_ALL} plans"):
        await workload.enter(job_of("Sam"), heavy=True)
    await asyncio.wait_for(workload.enter(job_of("Olive", Rank.OPERATOR), heavy=True), 1)
    for ahead, job in enumerate(jobs):
        await asyncio.sleep(0)
        assert sum(each.done() for each in entering) == ahead + 1
        workload.leave(job)


async def test_a_flood_of_plans_is_refused_and_starves_nobody(world, bot, alex):
    sam = await world.add_player("Sam", at=(-60, 64, 0))
    for _ in range(6):
        await alex.say(PLAN)
    await alex.hears(f"still working on {MOST_HEAVY_EACH} plans of yours", sender=NAME)
    assert (await bot.do("position"))["status"] == "verified"
    await alex.say("!stop")
    await alex.hears("Stopped", sender=NAME)
    plans = [each["reason"] for each in bot.journal("outcome") if each["action"] == "plan_build"]
    assert sorted(plans) == ["stopped"] * MOST_HEAVY_EACH + ["too_much_work"] * (6 - MOST_HEAVY_EACH)
    assert sum(each["action"] == "plan_build" for each in bot.journal("call")) == 1
    await sam.say('!plan_build shape="wall 2x2" item=stone x=3 y=64 z=3')
    await sam.hears("planned wall", sender=NAME)


async def test_a_skill_cannot_swell_the_journal(bot):
    def journal_size():
        return sum(path.stat().st_size for path in bot.root.glob("state/**/journal/*.jsonl"))

    contract = "goal: [gained: {item: sand}]\neffects: []\n"
    bot.commit_skill("huge", LOUD.replace("SIZE", "1_000_000"), contract)
    bot.commit_skill("large", LOUD.replace("SIZE", "15_000"), contract)
    await eventually(lambda: bot.verb("skills"), lambda skills: len(skills) == 2)
    before, huge = journal_size(), await bot.do("huge")
    assert (huge["status"], huge["reason"]) == ("refused", "call_too_large")
    assert "one may have 16,000" in huge["detail"]
    assert journal_size() - before < 10_000

    assert (await bot.do("large"))["reason"] == "action_budget"
    assert journal_size() - before < 1_300_000
    assert (await bot.do("say", text="x" * 20_000))["call"] == "say"
