"""Arguments as people type them: `key=value`, in chat and on the command line."""

import re
from collections.abc import Iterable

from crofter.core.errors import UsageError

_KEY = re.compile(r"(?:^|\s)([A-Za-z_]\w*)=")
_QUOTED = re.compile(r"""(["'])(.*?)\1(?=\s|$)""", re.DOTALL)


def parse_pairs(words: Iterable[str]) -> dict[str, str]:
    """Values stay text; whoever takes them knows their types."""
    pairs: dict[str, str] = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not key or not equals:
            raise UsageError(f"{word[:40]!r} is not an argument; write key=value.")
        if key in pairs:
            raise UsageError(f"{key} is given twice; give it once.")
        pairs[key] = value
    return pairs


def split_pairs(line: str) -> list[str]:
    """Cuts a typed line into `key=value` words. A value runs to the next key, or to its closing quote."""
    words = []
    rest = line.strip()
    while key := _KEY.match(rest):
        rest = rest[key.end() :]
        if quoted := _QUOTED.match(rest):
            value, end = quoted[2], quoted.end()
        else:
            end = following.start() if (following := _KEY.search(rest, 1)) else len(rest)
            value = rest[:end].strip()
        words.append(f"{key[1]}={value}")
        rest = rest[end:].lstrip()
    return [*words, rest.split()[0].partition("=")[0]] if rest else words
