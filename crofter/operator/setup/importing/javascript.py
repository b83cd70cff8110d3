"""Reads an object literal of JavaScript as data. Nothing is run."""

import re
from collections.abc import Iterator
from typing import Any

import json5

from crofter.core.errors import UsageError

_PIECE = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|(["'`])(?:\\.|(?!\1)[^\\])*+\1?|[^"'`/{}\[\](),]+|.""", re.DOTALL)
_ENTRY = re.compile(r"""["']?([\w$-]+)["']?\s*:(.*)""", re.DOTALL)
# A value that the environment may override counts as what is written after that.
_OVERRIDE = re.compile(r"\A\s*(?:process\.env\.\w+|\(\s*process\.env\.\w+\s*&&\s*JSON\.parse\([\w.]+\)\s*\))\s*\|\|")


def read_object(text: str) -> tuple[dict[str, Any], list[str]]:
    """Of the object whose `{` begins the text: the plain values, and the keys of those that it computes."""
    plain, computed = {}, []
    for entry in filter(None, map(str.strip, _entries(text))):
        if not (parts := _ENTRY.fullmatch(entry)):
            computed.append(entry[:40])
            continue
        try:
            plain[parts[1]] = json5.loads(_OVERRIDE.sub("", parts[2]))
        except ValueError:
            computed.append(parts[1])
    return plain, computed


def _entries(text: str) -> Iterator[str]:
    depth, entry = 0, ""
    for piece in (match[0] for match in _PIECE.finditer(text, 1)):
        depth += (piece in ("{", "[", "(")) - (piece in ("}", "]", ")"))
        if depth < 0:
            yield entry
            return
        if piece == "," and not depth:
            yield entry
            entry = ""
        elif not piece.startswith(("//", "/*")):
            entry += piece
    raise UsageError("its settings have no closing brace")
