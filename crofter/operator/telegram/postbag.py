"""The letters that wait for Telegram, kept on disk until it has them."""

import asyncio
import contextlib
import logging
import secrets
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from crofter.core.values import Json
from crofter.operator.telegram.splitting import LONGEST_CAPTION, length, split
from crofter.store import lines

MOST_WAITING = 200
"""For each chat. Beyond it the oldest goes, and one with buttons last of all."""


@dataclass(frozen=True)
class Letter:
    text: str
    buttons: list[list[str]] = field(default_factory=list)
    """Each a label and its callback data."""
    tappable: list[str] = field(default_factory=list)
    """The commands and links in the text that are ours. Telegram makes a link of no other."""
    png: str | None = None
    """In base64."""
    urgent: bool = False
    """Whether someone waits for it, so that it passes the rest."""
    chat: int = 0
    id: str = ""

    def parts(self) -> list["Letter"]:
        """Each fits one message. The picture comes first and the buttons last."""
        if self.png and length(self.text) <= LONGEST_CAPTION:
            return [self]
        bare = replace(self, buttons=[], png=None)
        *earlier, last = split(self.text) or ["(nothing)"]
        picture = [replace(bare, text="", png=self.png)] if self.png else []
        return [*picture, *(replace(bare, text=text) for text in earlier), replace(self, text=last, png=None)]


class Postbag:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "postbag.jsonl"
        self._waiting: dict[str, Letter] = {}
        self._lines = 0
        self.news: defaultdict[int, asyncio.Event] = defaultdict(asyncio.Event)
        """For each chat, set when there is reason to try it now."""
        for record in lines.read(self._path):
            if record.get("done"):
                self._waiting.pop(str(record.get("id")), None)
            elif record.keys() >= Letter.__dataclass_fields__.keys():
                self._waiting[record["id"]] = Letter(**{key: record[key] for key in Letter.__dataclass_fields__})

    def post(self, chat: int, letter: Letter) -> None:
        for part in letter.parts():
            addressed = replace(part, chat=chat, id=secrets.token_hex(6))
            self._waiting[addressed.id] = addressed
            self._record(asdict(addressed))
        while len(theirs := self._for(chat)) > MOST_WAITING:
            self.done(min(theirs, key=lambda each: bool(each.buttons)))
        self.news[chat].set()

    def next_for(self, chat: int) -> Letter | None:
        return min(self._for(chat), key=lambda each: not each.urgent, default=None)

    def done(self, letter: Letter) -> None:
        self._waiting.pop(letter.id, None)
        self._record({"id": letter.id, "done": True})

    def keep_only(self, chats: tuple[int, ...]) -> None:
        """A chat that is no longer listed gets nothing more."""
        self._waiting = {key: letter for key, letter in self._waiting.items() if letter.chat in chats}
        self._compact()

    def _for(self, chat: int) -> list[Letter]:
        return [letter for letter in self._waiting.values() if letter.chat == chat]

    def _record(self, record: Json) -> None:
        self._lines += 1
        if not self._waiting or self._lines > 2 * len(self._waiting) + MOST_WAITING:
            self._compact()
        else:
            with _despite_a_full_disk():
                lines.append(self._path, record)

    def _compact(self) -> None:
        self._lines = len(self._waiting)
        with _despite_a_full_disk():
            lines.rewrite(self._path, map(asdict, self._waiting.values()))


@contextlib.contextmanager
def _despite_a_full_disk() -> Iterator[None]:
    """That is when the owner most needs to hear from the bot, so letters then wait in memory."""
    try:
        yield
    except lines.CannotWrite as error:
        logging.getLogger(__name__).warning("%s", error)
