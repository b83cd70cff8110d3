"""The record of runs: whose fault a failure was, what the tallies come to, and their checkpoint."""

import io
import json
from dataclasses import asdict, replace

import pytest
from PIL import Image

from crofter.blueprints.block_data import BlockData
from crofter.blueprints.states import State
from crofter.core.boxes import Box
from crofter.core.values import Call, Outcome, Status
from crofter.learning.evidence.blame import is_in_doubt, is_own_fault
from crofter.learning.evidence.runs import Run, Runs, Tally
from crofter.learning.files.skill import Skill
from crofter.sight.change_picture import Moment, pictures_of_change
from tests.support import drafts
from tests.support.cases import cases

FILES = {"skill.py": drafts.SAND_CODE, "contract.yaml": drafts.SAND_CONTRACT}
SKILL = Skill.read("sand", {"SKILL.md": "---\nname: sand\ndescription: Digs sand.\n---\n", **FILES})
SUCCESS = Run("", "sand", SKILL.digest, "old.example.org", "job", {}, "verified", "goal_met", "")
FAILURE = replace(SUCCESS, status="failed", reason="goal_not_met")


def failed(reason, detail=""):
    return Outcome(Status.FAILED, reason, detail)


def search(found, sought=1):
    evidence = {"blocks": [{"x": 1}] * found, "found": found, "sought": sought}
    return Call("find_blocks", {"name": "sand", "count": sought}), Outcome(Status.VERIFIED, "searched", "", evidence)


@cases(
    "reason, steps, own",
    {
        "did nothing": ("goal_not_met", [], True),
        "found it and left it": ("goal_not_met", [search(1)], True),
        "found nothing": ("goal_not_met", [search(0)], False),
        "lacked a tool": ("goal_not_met", [(Call("dig"), failed("missing_tool")), search(1)], False),
        "raised later": ("skill_error", [(Call("dig"), failed("missing_tool")), search(1)], True),
        "raised for a missing item": ("skill_error", [(Call("sow"), failed("missing_item"))], False),
        "dug air": ("skill_error", [(Call("dig"), failed("nothing_there"))], True),
        "callee demoted": ("skill_error", [(Call("other-skill"), failed("demoted"))], False),
        "exceeded its effects": ("effect_not_allowed", [search(0)], True),
        "died": ("died", [], False),
        "disconnected": ("disconnected", [], False),
        "stopped": ("stopped", [], False),
    },
)
def test_only_its_own_faults_count_against_a_skill(reason, steps, own):
    assert is_own_fault(failed(reason), steps) is own


def test_a_caller_cannot_demote_a_skill_by_asking_for_too_much():
    short = [search(1, sought=50)]
    refused = [(Call("craft", {"item": "stick", "count": 10**9}), failed("bad_arguments"))]
    sheep = [(Call("animals"), Outcome(Status.VERIFIED, "looked", "", {"animals": [{"kind": "sheep"}]}))]
    assert [is_own_fault(failed("goal_not_met"), short, chosen) for chosen in ([50], [1], [])] == [False, True, True]
    assert [is_own_fault(failed("skill_error"), refused, chosen) for chosen in ([10**9], [])] == [False, True]
    assert [is_own_fault(failed("goal_not_met"), sheep, chosen) for chosen in ([5], [1])] == [False, True]


EMPTY_CHEST = (Call("list_chest"), Outcome(Status.VERIFIED, "listed", "", {"items": {}}))


@cases(
    "outcome, steps, alone, player_in_sight, disturbed",
    {
        "found enough": (failed("goal_not_met"), [search(1)], False, True, True),
        "found too few": (failed("goal_not_met"), [search(1, sought=3)], True, True, True),
        "empty chest": (failed("goal_not_met"), [EMPTY_CHEST], True, True, True),
        "timed out": (failed("timed_out"), [], True, True, True),
        "raised": (failed("skill_error", "ZeroDivisionError: division by zero"), [EMPTY_CHEST], False, False, True),
        "nothing to do": (
            failed("skill_error", "RuntimeError: nothing_to_do: it is day"),
            [search(0)],
            False,
            False,
            False,
        ),
        "too many calls": (failed("action_budget"), [], False, False, True),
        "exceeded its effects": (failed("effect_not_allowed"), [search(0)], False, False, False),
        "died": (failed("died"), [], False, False, False),
    },
)
def test_which_failures_are_rehearsed(outcome, steps, alone, player_in_sight, disturbed):
    cases = ((False, False), (True, False), (False, True))
    found = [is_in_doubt(outcome, steps, (), player_in_sight=seen, disturbed=changed) for seen, changed in cases]
    assert found == [alone, player_in_sight, disturbed]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "runs.jsonl"


def write(path, *runs):
    path.write_text("".join(f"{json.dumps(asdict(run))}\n" for run in runs))


def doubted(id):
    return replace(FAILURE, id=id, blame="in doubt")


def verdict(id, own_fault=True):
    return replace(FAILURE, status="verdict", verdict_on=id, own_fault=own_fault, blame="rehearsed")


def test_a_late_verdict_counts_only_in_the_row_of_its_failure(path):
    write(path, doubted("a"), SUCCESS, *map(doubted, "bcde"), verdict("a"), verdict("b"), verdict("c", False))
    runs = Runs(path, "practice")
    runs.add(verdict("d"))
    tally = runs.tally(SKILL)
    assert (tally.uses, tally.faults, tally.failures_in_a_row, tally.demoted) == (6, 3, 4, False)
    assert [run.own_fault for run in runs.of(SKILL)] == [True, False, True, False, True, False]
    assert [run.blame for run in runs.of(SKILL)[-2:]] == ["rehearsed", "in doubt"]
    assert runs.containing("job", "job") == runs.of(SKILL)
    assert [run.blame for run in runs.containing("id", "d")] == ["rehearsed"]
    runs.add(verdict("e"))
    assert runs.tally(SKILL).demoted


def test_being_stopped_or_having_nothing_to_do_is_no_failure(path):
    idle = replace(FAILURE, detail="sand stopped at line 3: RuntimeError: nothing_to_do: it is day")
    others = (idle, replace(FAILURE, status="cancelled"), replace(FAILURE, rehearsal=True))
    write(path, FAILURE, SUCCESS, FAILURE, *others, replace(FAILURE, reason="died"))
    assert Runs(path, "practice").tally(SKILL).failures_in_a_row == 2


def test_a_tally_says_where_its_runs_were_earned_whatever_an_old_checkpoint_holds(path):
    rehearsal, here = replace(SUCCESS, server="practice", rehearsal=True), replace(SUCCESS, server="new.example.org")
    write(path, rehearsal, *[SUCCESS] * 3, here, replace(here, status="failed"))
    old = {"uses": 5, "successes": 4, "rehearsed": 1, "on_a_server": True}
    at = {"offset": path.stat().st_size, "ending": path.read_bytes()[-400:].hex()}
    saved = {"v": 1, **at, "tallies": {"sand": {SKILL.digest: old}}}
    path.with_suffix(".checkpoint.json").write_text(json.dumps(saved))
    runs = Runs(path, "new.example.org")
    assert (runs.tally(SKILL).servers, runs.is_proven(SKILL)) == ({"old.example.org": 3, "new.example.org": 1}, True)


def test_a_start_reads_only_the_runs_since_the_checkpoint_and_the_tallies_that_it_needs(path, monkeypatch):
    write(path, *[SUCCESS] * 500, *(replace(SUCCESS, skill=f"other-{number}") for number in range(500)))
    path.write_text(path.read_text() + '{"torn')
    Runs(path, "practice").add(SUCCESS)
    counted, made, make = [], [], Tally.__init__
    monkeypatch.setattr(Tally, "count", lambda *arguments: counted.append(arguments))
    monkeypatch.setattr(Tally, "__init__", lambda tally, **saved: made.append(saved) or make(tally, **saved))
    runs = Runs(path, "practice")
    assert (len(counted), runs.tally(SKILL).uses, runs.of(SKILL), sum(map(bool, made))) == (1, 500, [SUCCESS] * 10, 1)
    monkeypatch.undo()

    # The tallies that were never parsed outlast the next checkpoint.
    path.write_text(path.read_text() + f"{json.dumps(asdict(SUCCESS))}\n" * 500)
    Runs(path, "practice")
    assert [Runs(path, "practice").uses(name) for name in ("sand", "other-7")] == [1001, 1]
    checkpoint = path.with_suffix(".checkpoint.json")
    checkpoint.write_text(checkpoint.read_text().replace("uses", "usez"))
    assert Runs(path, "practice").uses("sand") == 1001
    write(path, SUCCESS, SUCCESS)
    assert Runs(path, "practice").uses("sand") == 2


def test_only_the_newest_pictures_are_kept(path, monkeypatch):
    monkeypatch.setattr("crofter.learning.evidence.runs.MOST_PICTURES", 4)
    runs = Runs(path, "practice")
    names = [runs.pictures.keep(str(number), lambda: (b"before", b"after")) for number in range(5)]
    assert [runs.picture(name) for name in names[-1]] == [b"before", b"after"]
    assert len(list(path.with_name("pictures").iterdir())) == 4


def test_a_picture_shows_a_change_that_is_deep_in_the_rock():
    nothing = dict.fromkeys(("intangible", "needs_pickaxe", "items"), ())
    block_data = BlockData({**nothing, "properties": {}, "cubes": ["stone", "lapis_block"], "data_version": 0})
    box, at = Box.around((0, 0, 0), 4), (0, 0, 0)
    rock = {cell: State("stone") for cell in box if cell != at}
    moments = (Moment({**rock, at: State("lapis_block")}, (9, 9, 9)), Moment(rock, (9, 9, 9)))
    blue = [
        sum(count for count, (red, _, blue) in Image.open(io.BytesIO(png)).getcolors(10**6) if blue > red + 100)
        for png in pictures_of_change(box, *moments, [at], block_data)
    ]
    assert (blue[0] > 150, blue[1]) == (True, 0)
