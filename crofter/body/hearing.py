"""Who said what. A speaker is verified only when the packet named their UUID; display text proves nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from crofter.body.speakers import TAG, Online, find_name, names_a_player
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
