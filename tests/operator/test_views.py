import io

from hypothesis import example, given, settings
from hypothesis import strategies as st
from rich.console import Console

from crofter.operator.verbs.mind import show_why
from crofter.operator.views import show_outcome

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
