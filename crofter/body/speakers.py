"""Finds the name in a label such as `[VIP] Alex, the Bold`. This is display text, so it is only ever a guess."""

import re
from collections.abc import Mapping

Online = Mapping[str, str]
"""Each player's name, and how the player list shows it."""

LONGEST_LABEL = 100
TAG = re.compile(r"(?:\[[^\[\]]{0,48}\]|\([^()]{0,48}\)|\{[^{}]{0,48}\}|【[^【】]{0,48}】) ?")
# Floodgate puts a dot or a star before a Bedrock player's name, and Essentials a tilde before a nickname.
_NAME = re.compile(r"[.*~]?\w{2,32}", re.ASCII)
_WORD = re.compile(r"[.*~]?\w[\w'+#-]*")
_RELAY = re.compile(r"discord|telegram|\birc\b|matrix|slack|\bweb\b", re.IGNORECASE)
# A label with one of these has run over into what somebody said, or ends inside a tag.
_RUN_OVER = re.compile(r"[:<>»›/\[\](){}]")
_TITLE_OPENINGS = ("the", "of")
_NOT_NAMES = re.compile(
    r"alert|announcement|authme|balance|broadcast|captcha|console|discord|error|example|help|hint|info|login|mail|me|"
    r"note|notice|online|please|reason|register|reminder|rules|server|store|system|tip|usage|vote|warning|website|"
    r"welcome|you",
    re.IGNORECASE,
)


def find_name(label: str, online: Online, tags: str = "") -> str | None:
    """None when the label is more like a notice's heading. `tags` are those that stood before it."""
    bare = " ".join(TAG.sub(" ", label[:LONGEST_LABEL]).split())
    if len(label) > LONGEST_LABEL or _RUN_OVER.search(bare):
        return None
    if _RELAY.search(tags + "".join(TAG.findall(label))):
        return bare[:32] or None
    words = _WORD.findall(bare)
    if not words or (_NOT_NAMES.fullmatch(words[0]) and bare not in online):
        return None
    for at, word in enumerate(words[:3]):
        if (name := _player_shown_as(word, online)) and _is_title(words[:at]) and _is_title(words[at + 1 :]):
            return name
    # Someone who is not on the player list: a nickname, or a player on another server behind the proxy.
    name, *title = _WORD.findall(bare.rpartition("|")[2]) or [""]
    has_title = bool(title) and title[0].lower() in _TITLE_OPENINGS and _is_title(title)
    return name if _NAME.fullmatch(name) and not name.isdigit() and (has_title or not title) else None


def names_a_player(text: str, online: Online) -> bool:
    """Whether it opens as a player's line would, in whatever format."""
    opening = _WORD.findall(TAG.sub(" ", text[:LONGEST_LABEL]))[:3] + _WORD.findall(text[:LONGEST_LABEL])[:2]
    return any(_player_shown_as(word, online) and not _NOT_NAMES.fullmatch(word) for word in opening)


def _player_shown_as(word: str, online: Online) -> str | None:
    if word in online:
        return word
    nicknamed = [
        name for name, shown in online.items() if word in shown and _WORD.findall(TAG.sub("", shown)) == [word]
    ]
    return nicknamed[0] if len(nicknamed) == 1 else None


def _is_title(words: list[str]) -> bool:
    """`the Bold` or `Senior Builder`, and not `was banned for`."""
    return len(words) <= 4 and (
        all(not word.islower() or word in _TITLE_OPENINGS for word in words) or words[0] in _TITLE_OPENINGS
    )
