"""Taking coordinates out of what is shown."""

import re
from typing import Any

ELSEWHERE = "a private spot"
_NUMBER = r"-?\d+(?:\.\d+)?"
_POINT = re.compile(rf"(?<![\w-])(?:{_NUMBER},? {_NUMBER},? {_NUMBER}|x={_NUMBER}(?: y={_NUMBER})? z={_NUMBER})")
# Distances from three known points are as good as coordinates.
_DISTANCE = re.compile(r"\b(is|ended) \d+ blocks (?=away|from)")


def veiled(value: Any) -> Any:
    """Text or JSON data without its coordinates and distances."""
    if isinstance(value, str):
        return _DISTANCE.sub(r"\1 some distance ", _POINT.sub(ELSEWHERE, value))
    if isinstance(value, dict):
        return {key: veiled(each) for key, each in value.items() if key not in ("x", "y", "z", "distance")}
    if isinstance(value, list | tuple):
        is_point = len(value) == 3 and all(isinstance(axis, int | float) for axis in value)
        return ELSEWHERE if is_point else [veiled(each) for each in value]
    return value
