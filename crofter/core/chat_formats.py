"""Chat formats such as `{name} says {text}`, and their part of `rules.yaml`.

A format is no regular expression. Each blank ends at the first place where the fixed text after it appears, and nothing
is tried twice, so no format and no line can stall the parser.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Annotated

from pydantic import AfterValidator, Field

from crofter.core.documents import Strict

_BLANK = re.compile(r"\{(\w*)\}")
_BLANKS = ("name", "text", "any")


@dataclass(frozen=True)
class Filled:
    name: str
    text: str
    text_at: int


@cache
def _parts(template: str) -> tuple[list[re.Pattern[str]], list[str]]:
    """The fixed texts, and the blanks between them."""
    parts = _BLANK.split(" ".join(template.split()))
    fixed = [re.escape(part) for part in parts[::2]]
    fixed[-1] += r"\Z"
    return [re.compile(part, re.IGNORECASE) for part in fixed], parts[1::2]


def fill(template: str, line: str) -> Filled | None:
    """What stands in the blanks, when the whole line has this format."""
    fixed, blanks = _parts(template)
    if not (found := fixed[0].match(line)):
        return None
    spans = {}
    for blank, following in zip(blanks, fixed[1:], strict=True):
        start = found.end()
        if not (found := following.search(line, start)):
            return None
        spans[blank] = slice(start, found.start())
    name, text = (spans.get(blank, slice(0, 0)) for blank in ("name", "text"))
    return Filled(line[name].strip(), line[text].strip(), text.start)


def _check_blanks(template: str) -> str:
    if unknown := [blank for blank in _BLANK.findall(template) if blank not in _BLANKS]:
        raise ValueError(f"{{{unknown[0]}}} is not a blank; use {{name}}, {{text}} and {{any}}")
    if not all(_BLANK.split(template)[2:-1:2]):
        raise ValueError("two blanks need some fixed text between them, if only a space")
    return template


def _check_speech(template: str) -> str:
    if template.count("{name}") != 1 or template.count("{text}") != 1:
        raise ValueError("a format has {name} once and {text} once, as in '{name} says {text}'")
    return template


Format = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_check_blanks)]
SpeechFormat = Annotated[Format, AfterValidator(_check_speech)]


class ChatRules(Strict):
    formats: tuple[SpeechFormat, ...] = ()
    whispers: tuple[SpeechFormat, ...] = ()
    notices: tuple[Format, ...] = ()
    """Lines that look like speech and are not."""
