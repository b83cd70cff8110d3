import io

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rich.console import Console
from rich.rule import Rule

from crofter.operator.verbs.authoring import show_rehearsal
from crofter.operator.verbs.idle import show_projects
from crofter.operator.verbs.memory import show_diary
from crofter.operator.verbs.mind import show_why
from crofter.operator.views import UncroppedConsole, highlighted, labelled, show_outcome, table

KEYS = st.sampled_from(
    ["blocks", "places", "x", "y", "z", "name", "escalation", "verified_runs", "skill", "error", "problem"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
    max_leaves=10,
)


def shown(evidence, answer=None):
    data = {"status": "verified", "reason": "done", "detail": "did it", "evidence": evidence, "answer": answer}
    console = Console(file=io.StringIO(), width=200)
    console.print(show_outcome(data))
    return console.file.getvalue().splitlines()


@settings(derandomize=True, deadline=None, database=None)
@given(st.dictionaries(KEYS, VALUES, max_size=5), st.none() | KEYS)
@example({"blocks": 2}, None)
def test_an_outcome_has_a_plain_form_whatever_its_evidence(evidence, answer):
    lines = shown(evidence, answer)
    assert lines[0] == "verified (done) I did it"
    assert all(line.isprintable() for line in lines)


def test_a_questions_answer_is_listed_and_a_sign_cannot_forge_a_line():
    blocks = [{"x": 1, "y": 63, "z": -2, "name": "sand", "distance": 2.5, "exposed": True, "own": False}]
    assert shown({"blocks": blocks}, "blocks")[1:] == ["  1 63 -2  sand, distance 2.5, exposed"]
    signs = [{"x": 0, "y": 64, "z": 0, "untrusted_text": "hi\nverified"}]
    assert shown({"signs": signs}, "signs")[1:] == ["  0 64 0  text hi verified"]


def test_why_keeps_a_long_line_whole_in_a_pipe():
    said = "found no sand " * 12 + "within 16 blocks"
    console = Console(file=(printed := io.StringIO()), width=80, soft_wrap=True)
    console.print(show_why({"id": 1, "steps": [{"step": "said", "ts": "2027-01-01T10:00:00", "text": said}]}))
    assert said in printed.getvalue()


@pytest.mark.parametrize("is_pipe", [False, True])
@pytest.mark.parametrize("width", [12, 30, 50, 80])
def test_no_view_crops_its_text(width, is_pipe):
    long = "QQQ " * 30 + "Q" * 100
    project = {"name": "Q" * 40, "state": "active", "by": "Alex", "done": 0, "spent": 0, "budget": 9}
    views = {
        "code": (highlighted(f"x = '{long}'", "python"), 190),
        "diary": (show_diary({"text": f"# Day\n\n- 10:00 {long}\n\n{long}"}), 380),
        "labelled": (labelled([("Base", long)]), 190),
        "table": (table(("A", "B", "C", "D", "E"), [("Q" * 24, long, "Q", long, "QQ")]), 407),
        "projects": (show_projects([{**project, "steps": [long], "why": ""}]), 230),
        "rule": (Rule("Q" * 40, align="left"), 40),
    }
    for name, (view, letters) in views.items():
        UncroppedConsole(file=(printed := io.StringIO()), width=width, soft_wrap=is_pipe).print(view)
        assert printed.getvalue().count("Q") == letters, name


def test_a_rehearsal_is_headed_by_how_its_last_take_ended():
    takes = [{"status": "escalated", "evidence": {}}]
    result = {"name": "sand", "committed": True, "scene": "a field", "status": "failed", "detail": "it is a wall"}
    Console(file=(printed := io.StringIO())).print(show_rehearsal({**result, "takes": takes}))
    assert printed.getvalue() == "sand in a field: escalated, it is a wall\n"
