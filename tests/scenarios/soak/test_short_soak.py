"""A few minutes of the soak, with each kind of fault that needs no long wait."""

import pytest

from benchmarks.soak import faults
from benchmarks.soak.run import Plan
from benchmarks.soak.verdict import soak

# A fourth cut would bring a wait of ten minutes. test_staying.py has the dead line and the frozen bridge.
SHORT = Plan(
    minutes=9,
    between_visits=0.3,
    between_faults=0.6,
    outage=0.6,
    cuts=(faults.kick, faults.server_restart, faults.killed_bridge),
    outages=(faults.full_disk, faults.telegram_outage, faults.forge_outage, faults.provider_outage),
    mishaps=(),
    most_cuts=3,
    uncut=(),
)


@pytest.mark.long
async def test_it_lives_through_visits_and_faults_and_loses_nothing(tmp_path):
    verdict = await soak(tmp_path, SHORT, seed=2, speed=6, idle_after=10)
    assert (verdict.restarts, verdict.bugs, verdict.lost) == (0, [], [])
    assert (verdict.touched, verdict.false_successes, verdict.uncaught_forgeries) == ([], [], [])
    assert {"kick", "server_restart", "full_disk"} <= verdict.faults.keys()
    assert verdict.visits and verdict.audited
