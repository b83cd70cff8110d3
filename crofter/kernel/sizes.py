"""How large a call may be, and how much of its result is kept."""

import json
from dataclasses import replace
from itertools import accumulate, takewhile
from typing import Any

from crofter.core.values import Call, Ended, Outcome, Status

# All in characters.
LARGEST_CALL = 16_000
LARGEST_JOB = 1_000_000
"""For all the calls of one job together."""
LONGEST_DETAIL = 2000
EVIDENCE_OF_A_JOB, EVIDENCE_OF_A_STEP, EVIDENCE_IN_MEMORY = 32_000, 1000, 8000
"""For each value: in the journal of a root call and of a nested one, and of a nested one while its job runs."""
TOO_LARGE = "call_too_large"


def size_of(call: Call) -> int:
    return len(call.action) + _size(call.args)


def check_size(call: Call) -> None:
    if (size := size_of(call)) > LARGEST_CALL:
        raise Ended(Status.REFUSED, TOO_LARGE, f"that call has {size:,} characters, and one may have {LARGEST_CALL:,}")


def recordable(call: Call) -> Call:
    """Of one that is too large, only the name."""
    return call if size_of(call) <= LARGEST_CALL else Call(call.action[:40])


def abridged(outcome: Outcome, longest: int) -> Outcome:
    """Each value of the evidence keeps its type and its beginning."""
    evidence = {key: _beginning(value, longest) for key, value in outcome.evidence.items()}
    return replace(outcome, detail=outcome.detail[:LONGEST_DETAIL], evidence=evidence)


def _beginning(value: Any, longest: int) -> Any:
    if isinstance(value, str):
        return value[:longest]
    if not isinstance(value, list | dict):
        return value
    parts = list(value.items()) if isinstance(value, dict) else value
    fitting = sum(1 for _ in takewhile(lambda size: size <= longest, accumulate(map(_size, parts))))
    return dict(parts[:fitting]) if isinstance(value, dict) else parts[:fitting]


def _size(value: object) -> int:
    if isinstance(value, str):
        return len(value)
    if isinstance(value, dict):
        return sum(len(str(key)) + _size(each) + 4 for key, each in value.items())
    try:
        return len(json.dumps(value, default=str))
    except ValueError:
        # Python refuses to print a number of thousands of digits.
        return LARGEST_CALL + 1
