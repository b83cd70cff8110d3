"""A few of the kills of benchmarks/kills.py, and the controls of its checks."""

import pytest

from tests.scenarios.kills.faults import commit_every_fault
from tests.scenarios.kills.trial import CHECKS, KillSeries, Moment
from tests.scenarios.kills.workloads import Deciding, Starting, Undoing
from tests.support.home import NAME
from tests.support.scene import eventually

pytestmark = pytest.mark.world(speed=8)


@pytest.fixture
async def series(world, home, model):
    return await KillSeries.open(world, home, model)


async def test_kills_in_a_decision_and_in_a_start_lose_and_repeat_nothing(series):
    await Deciding.undergo(series, Moment(8))
    await Starting.undergo(series, Moment(1, 0.6, whole_family=True))
    await series.audit(series.trials)
    await series.bot.stop()
    series.audit_files()
    assert series.found() == {}


async def test_an_undo_that_is_killed_on_its_scaffolding_is_finished(series):
    class OnScaffolding(Undoing):
        async def ask(self):
            await self.bot.do("undo", wait=False)
            await eventually(self.standing, lambda standing: [*standing.values()].count("dirt") >= 2)

    undoing = await OnScaffolding.undergo(series, Moment(1000))
    assert {*undoing.at_the_kill.values()} == {"dirt", "oak_planks"}
    assert (await undoing.standing(), series.found(), await series.world.hurts(NAME)) == ({}, {}, [])
    assert "shut down while taking back trial0x. I go on." in series.bot.journal("tell_operator")[-1]["text"]


async def test_each_check_can_fail(series):
    await commit_every_fault(series)
    assert series.found().keys() == CHECKS.keys()
    assert "format.json was written by a newer Crofter" in series.found()["restart"][0]
