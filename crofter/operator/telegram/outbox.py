"""The messages that wait for Telegram, split to fit it and kept on disk until it has them."""

import asyncio
import contextlib
import re
import secrets
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise
from operator import itemgetter
from pathlib import Path

from crofter.store.disk import CannotWrite
from crofter.store.table import Table

MOST_WAITING = 200
"""For each chat. Beyond it plain texts are joined. When none can be, a push goes, then answers, and buttons last."""
LONGEST_TEXT = 4096
LONGEST_CAPTION = 1024
# Even in plain text, Telegram makes links of commands, mentions and whatever looks like an address.
_LINKLIKE = re.compile(r"(?<!\w)/\w|@\w|://|[^\W_]\.[^\W\d_]{2}|\d\.\d+\.\d+\.\d")


@dataclass(frozen=True)
class Message:
    text: str
    buttons: list[list[str]] = field(default_factory=list)
    """Each a label and its callback data."""
    tappable: list[str] = field(default_factory=list)
    """The commands and links in the text that are ours. Telegram makes a link of no other."""
    png: str | None = None
    """In base64."""
    urgent: bool = False
    """Whether someone waits for it, so that it passes the rest."""
    topic: int | None = None
    """The forum topic in which it answers."""
    chat: int = 0
    id: str = ""

    def parts(self) -> list["Message"]:
        """Each fits one message. The picture comes first and the buttons last."""
        if self.png and length(self.text) <= LONGEST_CAPTION:
            return [self]
        bare = replace(self, buttons=[], png=None)
        *earlier, last = split(self.text) or ["(nothing)"]
        picture = [replace(bare, text="", png=self.png)] if self.png else []
        return [*picture, *(replace(bare, text=text) for text in earlier), replace(self, text=last, png=None)]


class TelegramOutbox:
    def __init__(self, folder: Path) -> None:
        # Letters wait in memory while the disk is full, which is when the owner most needs to hear from the bot.
        self.table = Table(
            folder / "postbag.jsonl",
            Message,
            itemgetter("id"),
            gone=lambda line: line.get("done"),
            most_stale=MOST_WAITING,
        )
        self.news: defaultdict[int, asyncio.Event] = defaultdict(asyncio.Event)
        """For each chat, set when there is reason to try it now."""

    def post(self, chat: int, message: Message) -> bool:
        """Returns whether an older one had to go."""
        for part in message.parts():
            self.table.note(replace(part, chat=chat, id=secrets.token_hex(6)))
        has_lost = False
        while len(theirs := self._for(chat)) > MOST_WAITING:
            if not self._join_two(theirs):
                self.done(min(theirs, key=lambda each: (bool(each.buttons), each.urgent)))
                has_lost = True
        self.news[chat].set()
        return has_lost

    def next_for(self, chat: int) -> Message | None:
        return min(self._for(chat), key=lambda each: not each.urgent, default=None)

    def done(self, message: Message) -> None:
        self.table.note({"id": message.id, "done": True})
        if not self.table:
            self._compact()

    def keep_only(self, chats: tuple[int, ...]) -> None:
        """A chat that is no longer listed gets nothing more."""
        for message in [each for each in self.table.values() if each.chat not in chats]:
            self.done(message)
        self._compact()

    def _join_two(self, messages: list[Message]) -> bool:
        """The oldest two in a row that fit one message. The next to go is left alone, as it may be under way."""
        plain = [each for each in messages if not each.buttons and not each.png]
        for urgent in (False, True):
            for first, second in pairwise([each for each in plain if each.urgent == urgent][1:]):
                text = f"{first.text}\n\n{second.text}"
                if first.topic == second.topic and length(text) <= LONGEST_TEXT:
                    self.table.note(replace(first, text=text, tappable=sorted({*first.tappable, *second.tappable})))
                    self.done(second)
                    return True
        return False

    def _for(self, chat: int) -> list[Message]:
        return [message for message in self.table.values() if message.chat == chat]

    def _compact(self) -> None:
        with contextlib.suppress(CannotWrite):
            self.table.compact()


def length(text: str) -> int:
    """In UTF-16 units."""
    return len(text.encode("utf-16-le", "replace")) // 2


def split(text: str) -> list[str]:
    """Pieces that each fit a message, cut at a line's end where there is one, else at a space."""
    pieces = []
    while text := text.strip():
        end = min(len(text), LONGEST_TEXT)
        while (excess := length(text[:end]) - LONGEST_TEXT) > 0:
            end -= (excess + 1) // 2
        if end < len(text):
            end = next((cut for mark in "\n " if (cut := text.rfind(mark, end // 2, end)) > 0), end)
        pieces.append(text[:end].rstrip())
        text = text[end:]
    return pieces


def inert_spans(text: str, tappable: list[str]) -> list[tuple[int, int]]:
    """The offset and length of each part to send as code, which Telegram never makes a link of."""
    spans = [
        (length(text[: word.start()]), length(word[0]))
        for word in re.finditer(r"\S+", text)
        if _LINKLIKE.search(word[0]) and word[0].rstrip(".,;:") not in tappable
    ]
    # Telegram accepts only a hundred in one message.
    return spans if len(spans) <= 100 else [(0, length(text))]
