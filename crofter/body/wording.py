"""Turns any text into lines that a server accepts, none of which is a command."""

import re
import unicodedata

from crofter.core.secrets import Secrets

LONGEST_LINE = 256
MOST_PIECES = 4
# Set before a piece that would begin with a slash.
_DEFUSED = "> "


def units(text: str) -> int:
    """Length as Java counts it, in UTF-16 code units."""
    return len(text.encode("utf-16-le")) // 2


def clean(text: str) -> str:
    """One line, without what servers kick for: the section sign, DEL and control characters."""
    spaced = re.sub(r"§[0-9a-fk-or]?", "", " ".join(text.split()), flags=re.IGNORECASE)
    return " ".join("".join(letter for letter in spaced if not unicodedata.category(letter).startswith("C")).split())


def pieces(text: str, secrets: Secrets, room: int = LONGEST_LINE) -> list[str]:
    # Hidden twice: cleaning can both break a secret up and put one together.
    rest = secrets.hide(clean(secrets.hide(text)))
    found: list[str] = []
    while rest and len(found) < MOST_PIECES:
        if rest.startswith("/"):
            rest = _DEFUSED + rest
        cut = min(len(rest), room)
        while units(rest[:cut]) > room:
            cut -= 1
        if cut < len(rest) and (space := rest.rfind(" ", cut // 2, cut + 1)) > 0:
            cut = space
        found.append(rest[:cut].rstrip())
        rest = rest[cut:].lstrip()
    return found
