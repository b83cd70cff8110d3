"""Who said what. A speaker is verified only when the packet named their UUID; display text proves nothing."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from crofter.core.chat_formats import ChatRules, fill

Manner = Literal["chat", "whisper", "emote", "sent", "announcement"]

MOST_TAGS = 6

_ARROWS = ("->", "→", "➡", "➜")
_WHISPERS = (
    "({name} {arrow} {to}) {text}",
    "[{name} {arrow} {to}] {text}",
    "[{name}] {arrow} [{to}] {text}",
    "[{name} {arrow} {to}]: {text}",
    "{name} {arrow} {to}: {text}",
)
# Of two that fit equally, the earlier wins.
_FORMATS: tuple[tuple[Manner, str], ...] = (
    ("sent", "You whisper to {name}: {text}"),
    ("sent", "To {name}: {text}"),
    ("whisper", "{name} whispers to you: {text}"),
    ("whisper", "{name} whispers: {text}"),
    ("whisper", "From {name}: {text}"),
    ("chat", "<{name}> {text}"),
    *(("chat", f"{{name}}{mark} {{text}}") for mark in (":", "»", "›", " >>", " >", " ➤", " ▶", " ⇒")),
)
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


@dataclass(frozen=True)
class Line:
    """A chat line from the bridge, with what its packet says of it."""

    text: str
    """As it is shown."""
    sender: str | None = None
    """The player whose UUID the packet carries."""
    manner: Manner | None = None
    """Set when the packet says that it is speech."""
    shown: str | None = None
    body: str | None = None
    """The sender's display name and the words, where the packet has them apart."""
    key: str | None = None
    """The game's translation key."""
    online: Online = field(default_factory=dict)
    action_bar: bool = False
    uuid: str = ""
    """The sender's."""


@dataclass(frozen=True)
class Heard:
    speaker: str
    text: str
    verified: bool = False
    private: bool = False
    emote: bool = False
    uuid: str = ""
    """Of a verified speaker."""


@dataclass(frozen=True)
class Notice:
    text: str
    suspect: bool = False
    """It may be a player's line in a format that we do not know, so it must not be obeyed as the server's."""
    action_bar: bool = False


class Hearing:
    def __init__(self, rules: ChatRules) -> None:
        self._rules = rules

    def understand(self, line: Line, own_name: str) -> Heard | Notice:
        """The bot's own lines come back as `Heard` from `own_name`."""
        if line.action_bar:
            return Notice(line.text, action_bar=True)
        online = {own_name: own_name, **line.online}
        if line.sender and line.manner and line.body is not None:
            return _spoken(line.manner, line.sender, line.body, own_name, verified=True)
        if line.sender and (heard := self._from_sender(line, line.sender, online, own_name)):
            return heard
        if any(fill(notice, line.text) for notice in self._rules.notices):
            return Notice(line.text)
        if guess := self._guess(line, online, own_name):
            return guess
        others = {name: shown for name, shown in online.items() if name != own_name}
        return Notice(line.text, suspect=bool(line.sender or line.shown) or names_a_player(line.text, others))

    def _from_sender(self, line: Line, sender: str, online: Online, own_name: str) -> Heard | None:
        """Before 1.19 a plugin's line has a UUID, but its words must be cut from the display text."""
        guess = self._read(line.text, online, own_name)
        # A label that names another player is part of what the sender said.
        if guess and (guess.speaker == sender or guess.speaker not in online):
            return replace(guess, speaker=sender, verified=True)
        return Heard(sender, line.text, verified=True) if line.manner else None

    def _guess(self, line: Line, online: Online, own_name: str) -> Heard | None:
        if line.manner == "announcement":
            # The console and command blocks announce too, under any name.
            return Heard(line.shown, line.body) if line.shown and line.shown in online and line.body else None
        if line.manner and line.shown and line.body is not None:
            # Plugins put their whole format where the words belong, and leave out the UUID.
            inner = self._read(line.body, online, own_name)
            name = find_name(line.shown, online)
            if inner and line.manner == "chat" and inner.speaker == name:
                return inner
            is_console = line.shown in ("Server", "Rcon", "@")
            return None if is_console else _spoken(line.manner, name or line.shown[:32], line.body, own_name)
        # The game's own messages, such as deaths and an operator's command feedback. A plugin's key is its format.
        if line.key and "%" not in line.key:
            return None
        return self._read(line.text, online, own_name)

    def _read(self, text: str, online: Online, own_name: str) -> Heard | None:
        for manner, templates in (("whisper", self._rules.whispers), ("chat", self._rules.formats)):
            for template in templates:
                if (filled := fill(template, text)) and filled.name and filled.text:
                    name = find_name(filled.name, online) or filled.name[:32]
                    return Heard(name, filled.text, private=manner == "whisper")
        # The label that ends first is the server's; a later one is something that the player typed.
        return min(_readings(text, online, own_name), key=lambda reading: reading[0], default=(0, None))[1]


def _readings(text: str, online: Online, own_name: str) -> Iterator[tuple[int, Heard]]:
    """Each way in which a common format fits, with the place where the words begin."""
    if (emote := fill("* {name} {text}", text)) and emote.name in online:
        yield emote.text_at, Heard(emote.name, emote.text, emote=True)
    formats = [*_arrow_formats(text, own_name), *_FORMATS]
    start = 0
    for _ in range(MOST_TAGS + 1):
        for manner, template in formats:
            filled = fill(template, text[start:])
            name = filled and filled.text and find_name(filled.name, online, tags=text[:start])
            # No player can open a line with a slash, but "Login: /login PASSWORD" does.
            if filled and name and (name in online or not filled.text.startswith("/")):
                yield start + filled.text_at, _spoken(manner, name, filled.text, own_name)
        if not (tag := TAG.match(text, start)):
            return
        start = tag.end()


def _arrow_formats(text: str, own_name: str) -> Iterator[tuple[Manner, str]]:
    for arrow in (arrow for arrow in _ARROWS if arrow in text):
        for shape in _WHISPERS:
            for us in ("me", "you", own_name):
                yield "sent", shape.format(name=us, arrow=arrow, to="{name}", text="{text}")
                yield "whisper", shape.format(name="{name}", arrow=arrow, to=us, text="{text}")


def _spoken(manner: Manner, speaker: str, text: str, own_name: str, *, verified: bool = False) -> Heard:
    speaker = own_name if manner == "sent" else speaker
    return Heard(speaker, text, verified, private=manner in ("whisper", "sent"), emote=manner == "emote")


def find_name(label: str, online: Online, tags: str = "") -> str | None:
    """A guess at the name in a label such as `[VIP] Alex, the Bold`; None when it is more like a notice's heading.

    `tags` are those that stood before it.
    """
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
