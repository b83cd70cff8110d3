"""Taking coordinates out of what is shown."""

import re

ELSEWHERE = "a private spot"
_NUMBER = r"-?\d+(?:\.\d+)?"
_POINT = re.compile(rf"(?<![\w-])(?:{_NUMBER},? {_NUMBER},? {_NUMBER}|x={_NUMBER}(?: y={_NUMBER})? z={_NUMBER})")
# Distances from three known points are as good as coordinates.
_DISTANCE = re.compile(r"\b(is|ended) \d+ blocks (?=away|from)")


def veiled(text: str) -> str:
    """Without its coordinates and distances."""
    return _DISTANCE.sub(r"\1 some distance ", _POINT.sub(ELSEWHERE, text))
