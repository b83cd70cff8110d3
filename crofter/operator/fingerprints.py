"""A short mark of exactly what the operator was shown, so that a late yes cannot land on something else.

An escalation's id is not enough, since each server counts from 1; nor is a skill's name, since its code may change.
"""

import hashlib
import json

from crofter.core.values import Json


def seal(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def seal_of_escalation(escalation: Json) -> str:
    return seal(*(escalation[key] for key in ("id", "ts", "requester", "would_have")))


def seal_of_skill(skill: Json) -> str:
    return seal(skill["name"], skill["revision"])


def seal_of_case(card: Json) -> str:
    """The skill's seal, and after a full stop a mark of the last failed run that was shown."""
    return seal_of_skill(card) + (f".{seal(card['last_failure'])[:8]}" if card["last_failure"] else "")
