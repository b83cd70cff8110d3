"""Reads coordinates as people type and paste them, and hides them in text that others will see."""

import math
import re

from crofter.core.errors import UsageError
from crofter.core.values import Position

AXES = ("x", "y", "z")
WORLD_EDGE = 30_000_000

_HOW = "write coordinates as x y z, such as 100 64 -200, or as x z"
_DIGITS = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_NOT_FINITE = r"[-+]?(?:nan|inf|infinity|∞)"
_MINUS_SIGNS = dict.fromkeys(map(ord, "\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{HYPHEN}"), "-")
# What F3+C and F3+I copy, and a teleport as people pass it round.
_COMMAND = re.compile(
    r"/?(?:execute in (?:minecraft:)?(?P<dimension>\S+) run )?(?:(?:tp|teleport)(?: [@a-z_]\w*)?|setblock) "
    r"(?P<point>\S+ \S+ \S+)(?: .*)?"
)
# The debug screen's lines. `Block:` ends with the place within the chunk, in brackets.
_CAPTION = re.compile(r"(?:xyz|(?:targeted |looking at )?block|pos(?:ition)?|coord(?:inate)?s?)\b ?[:=]? ?")
_WITHIN_CHUNK = re.compile(r"(?<=\d) \[\d+ \d+ \d+\]$")
_LABEL = re.compile(r"(?<![a-z])([xyz]) ?[:=]? ?(?=[^a-z :=]|nan|inf)")
_OPENING = re.compile(rf"(?:[xyz] ?[:=]? ?)?(?:[~^]|[-+]?\.?\d|{_NOT_FINITE}(?![a-z]))")
PRIVATE_SPOT = "a private spot"
_DECIMAL = r"-?\d+(?:\.\d+)?"
_PRINTED_POINT = re.compile(
    rf"(?<![\w-])(?:{_DECIMAL},? {_DECIMAL},? {_DECIMAL}|x={_DECIMAL}(?: y={_DECIMAL})? z={_DECIMAL})"
)
# Distances from three known points are as good as coordinates.
_DISTANCE = re.compile(r"\b(is|ended) \d+ blocks (?=away|from)")


def looks_like_point(text: str) -> bool:
    """Whether it was meant as coordinates, good or bad."""
    return bool(_OPENING.match(_unwrap(text)[0]))


def parse_point(text: str) -> dict[str, str]:
    """Arguments for an action: `x`, `z`, and `y` and `dimension` if given. Raises `UsageError` for anything else."""
    point, dimension = _unwrap(text)
    before, *labelled = _LABEL.split(point)
    if labelled and not before:
        axes, values = labelled[::2], [_with_point(value.strip(" ,;/")) for value in labelled[1::2]]
    else:
        values = _split(point)
        axes = list(AXES) if len(values) == len(AXES) else ["x", "z"]
    if len(values) != len(axes) or sorted(axes) not in (list(AXES), ["x", "z"]):
        raise UsageError(f"I can't read that as a place; {_HOW}.")
    for axis, value in zip(axes, values, strict=True):
        try:
            read_axis(value, 0)
        except ValueError as error:
            raise UsageError(f"{axis} {error}; {_HOW}.") from None
    return {**dict(sorted(zip(axes, values, strict=True))), **({"dimension": dimension} if dimension else {})}


def read_axis(value: object, here: float | None = None) -> int:
    """The block that a coordinate lies in; `~` counts from `here`. Raises `ValueError` with a clause."""
    if isinstance(value, str):
        text = value.translate(_MINUS_SIGNS).strip(" ,;").lower()
        if text.startswith("^"):
            raise ValueError("should not use ^, though ~ works")
        offset = here if text.startswith("~") else None
        text = text if offset is None else text[1:] or "0"
        value = float(text) + (offset or 0) if re.fullmatch(_DIGITS, text) else math.nan
    if isinstance(value, bool) or not isinstance(value, int | float) or not -math.inf < value < math.inf:
        raise ValueError("should be a finite number")
    if abs(value) > WORLD_EDGE:
        raise ValueError(f"should be within the world, which ends at {WORLD_EDGE:,}")
    return math.floor(value)


def is_relative(value: object) -> bool:
    return isinstance(value, str) and value.lstrip().startswith("~")


def absolute(args: dict[str, object], here: Position) -> dict[str, object]:
    """The arguments with each `~` worked out. Raises `UsageError`."""
    worked_out = dict(args)
    for axis, own in zip(AXES, here, strict=True):
        if is_relative(args.get(axis)):
            try:
                worked_out[axis] = read_axis(args[axis], own)
            except ValueError as error:
                raise UsageError(f"{axis} {error}.") from None
    return worked_out


def _unwrap(text: str) -> tuple[str, str | None]:
    """The bare numbers, and the dimension if one is named."""
    text = " ".join(text[:300].translate(_MINUS_SIGNS).lower().split())
    if command := _COMMAND.fullmatch(text):
        return command["point"], command["dimension"]
    if caption := _CAPTION.match(text):
        text = _WITHIN_CHUNK.sub("", text[caption.end() :])
    return text.lstrip(" :([{<\"'`").rstrip(" .!?)]}>\"'`"), None


def _split(point: str) -> list[str]:
    """A comma parts two numbers, unless it can only be a decimal comma or mark thousands."""
    pieces = re.split(r"[ ,;/]+", point)
    if len(pieces) <= len(AXES) and not re.search(r"\d,0\d", point):
        return pieces
    words = [word.strip(",") for word in re.split(r"[ ;/]+", point) if word != ","]
    return [word.replace(",", ".") if "/" in point else _with_point(word) for word in words]


def _with_point(number: str) -> str:
    marks_thousands = re.fullmatch(r"~?[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", number)
    return number.replace(",", "" if marks_thousands else ".")


def hide_coordinates(text: str) -> str:
    """Without its coordinates and distances."""
    return _DISTANCE.sub(r"\1 some distance ", _PRINTED_POINT.sub(PRIVATE_SPOT, text))
