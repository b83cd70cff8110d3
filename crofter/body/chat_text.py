"""Turns any text into lines that a server accepts, none of which is a command."""

import re
import unicodedata

from crofter.core.secrets import Secrets

LONGEST_LINE = 256
MOST_PIECES = 4
# Set before a piece that would begin with a slash.
_DEFUSED = "> "
_CUT_SHORT = "…"
# Controls, invisible marks, half characters, and the private glyphs that resource packs draw ranks with.
_UNFIT = ("Cc", "Cf", "Cs", "Co")
# Emoji and Persian need these two invisible marks.
_JOINERS = "\u200c\u200d"


def units(text: str) -> int:
    """Length as Java counts it, in UTF-16 code units."""
    return len(text.encode("utf-16-le")) // 2


def clean(text: str) -> str:
    """One line, without what servers kick for: the section sign, DEL and control characters."""
    spaced = re.sub(r"§[0-9a-fk-orx]?", "", " ".join(text.split()), flags=re.IGNORECASE)
    fit = (letter for letter in spaced if letter in _JOINERS or unicodedata.category(letter) not in _UNFIT)
    return " ".join("".join(fit).split())


def safe(text: str, secrets: Secrets) -> str:
    # Hidden twice: cleaning can both break a secret up and put one together.
    return secrets.hide(clean(secrets.hide(text)))


def pieces(text: str, secrets: Secrets, room: int = LONGEST_LINE) -> list[str]:
    rest = safe(text, secrets)
    found: list[str] = []
    while rest and len(found) < MOST_PIECES:
        if rest.startswith("/"):
            rest = _DEFUSED + rest
        ending = _CUT_SHORT if len(found) == MOST_PIECES - 1 and units(rest) > room else ""
        cut = min(len(rest), room)
        while units(rest[:cut] + ending) > room:
            cut -= 1
        if cut < len(rest) and (space := rest.rfind(" ", cut // 2, cut + 1)) > 0:
            cut = space
        found.append(rest[:cut].rstrip() + ending)
        rest = rest[cut:].lstrip()
    return found
