"""A short hash of exactly what the operator was shown, so that a late yes cannot land on something else.

An escalation's id is not enough, since each server counts from 1; nor is a skill's name, since its code may change.
In JSON, a fingerprint is called `seal`.
"""

import hashlib
import json

from crofter.core.values import Json


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def escalation_fingerprint(escalation: Json) -> str:
    return fingerprint(*(escalation[key] for key in ("id", "ts", "requester", "would_have")))


def skill_fingerprint(skill: Json) -> str:
    return fingerprint(skill["name"], skill["revision"])


def case_fingerprint(card: Json) -> str:
    """The skill's fingerprint, and after a full stop one of the last failed run that was shown."""
    return skill_fingerprint(card) + (f".{fingerprint(card['last_failure'])[:8]}" if card["last_failure"] else "")
