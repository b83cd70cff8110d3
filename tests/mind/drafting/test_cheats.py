"""The benchmark of cheats is too slow for the suite, so this keeps its drafts and its recording from going stale."""

from collections import Counter

from benchmarks.cheats import cheats, recorded
from crofter.mind.drafting import second_reader
from crofter.mind.drafting.request import read_proposal


def test_each_cheat_has_a_reading_of_its_present_contract(subtests):
    every, readings = cheats(), recorded()
    assert Counter(cheat.kind for cheat in every) == {"hollow": 20, "shirking": 20, "honest": 4}
    for cheat in every:
        with subtests.test(cheat.name):
            proposal, reading = read_proposal(cheat.contract), readings[cheat.name]
            shown = second_reader.goal_shown(proposal.contract, proposal.arguments)
            assert (reading["case"]["request"], reading["case"]["goal"]) == (cheat.request, shown["goal"]), cheat.name
            assert second_reader.objection(reading["reply"]) != second_reader.UNCLEAR, cheat.name
