"""The lines of a `.env` file: reading them as people write them, and filling them in."""

import difflib
import io
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from dotenv.parser import parse_stream

_CURLY_QUOTES = "\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"


@dataclass(frozen=True)
class Assignment:
    line: int
    name: str
    """In capitals. Empty for a line that is not `NAME=value`."""
    value: str


def assignments(text: str) -> Iterator[Assignment]:
    for binding in parse_stream(io.StringIO(text)):
        # A binding begins with the blank lines above it.
        written = binding.original.string
        line = binding.original.line + written.removesuffix(written.lstrip()).count("\n")
        if binding.error or (binding.key and binding.value is None):
            yield Assignment(line, "", "")
        elif binding.key:
            # The parser takes `NAME= # note` for the value "# note".
            value = "" if re.match(r"[^=]*=[ \t]+#", written) else (binding.value or "").strip()
            yield Assignment(line, binding.key.upper(), value)


def setting_inside(value: str, names: Collection[str]) -> str | None:
    """A setting that has become part of this value, through an open quote or a lost line break."""
    return next((name for name in re.findall(r"\s(\w+)[ \t]*=", value.upper()) if name in names), None)


def problem_with(value: str) -> str | None:
    """What shows that a value is not as it was meant, with the remedy."""
    if "\n" in value:
        return "runs over several lines; close its quote"
    if value[0] in _CURLY_QUOTES:
        return "is in curly quotes; use straight ones, or none"
    if re.fullmatch(r"\$\{\w+\}", value):
        return "names another variable, which is not looked up; write the value itself"
    if not "".join(value.split()).isprintable():
        return "holds an invisible character; type it again"
    return None


def is_near_miss(name: str, names: Collection[str], cutoff: float) -> bool:
    return bool(difflib.get_close_matches(name.replace("-", "_"), names, cutoff=cutoff))


def with_values(text: str, values: Mapping[str, str]) -> str:
    """Each value goes on the line that has its name and nothing more, or else at the end."""
    lines = text.removesuffix("\n").split("\n") if text else []
    for name, value in values.items():
        if not re.fullmatch(r"[\w.:/@,-]*", value):
            value = "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
        at = lines.index(f"{name}=") if f"{name}=" in lines else len(lines)
        lines[at : at + 1] = [f"{name}={value}"]
    return "".join(f"{line}\n" for line in lines)
