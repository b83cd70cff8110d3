"""Recognises the words of one player, to erase them: in their own records, and wherever others repeated them."""

import re
from collections.abc import Iterator
from functools import cached_property

from pydantic import BaseModel

from crofter.core.audience import Audience
from crofter.core.boxes import Box, Cell, cell_of
from crofter.core.terms import split_words
from crofter.core.values import Json

RUN = 4
"""So many words in a row are a quotation."""
LEAST_LETTERS = 6
"""Fewer words than that are one only if they were private, and are at least so long."""
_PERSON = ("speaker", "who", "requester", "by", "player")
_FREE_TEXT = ("text", "words", "request", "description", "name", "about", "question", "steps", "shape")
_SEARCHES = ("find_blocks", "own_blocks")
"""Their `name` is the game's word for a block."""
_ANY_DAY = ""


class Traces(BaseModel):
    name: str
    jobs: set[str] = set()
    skills: set[str] = set()
    """Those that are private to them."""
    builds: set[tuple[str, str, Cell, Cell]] = set()
    """The key, the name and the corners of each that they asked for."""
    phrases: dict[str, set[str]] = {}
    """Each with the days on which it counts. An everyday word must not cost the record of other days."""

    def owns(self, record: Json) -> bool:
        people = [record.get(key) for key in _PERSON]
        people += [each.get("who") for key in ("origin", "asker") if isinstance(each := record.get(key), dict)]
        return (
            any(map(self.is_called, [*people, Audience(record.get("audience")).player]))
            or str(record.get("job")) in self.jobs
            or str(record.get("skill")) in self.skills
        )

    def is_called(self, name: object) -> bool:
        return isinstance(name, str) and name.removesuffix(" (unverified)").lower() == self.name.lower()

    def learn_from(self, record: Json, day: str = _ANY_DAY) -> None:
        """Takes a record that they own. A line of the journal comes with its day."""
        is_private = bool(record.get("private") or Audience(record.get("audience")).player)
        is_private |= "whisper" in (record.get("surface"), record.get("origin", {}).get("surface"))
        args = record.get("args") or {}
        if record.get("kind") == "call":
            self.jobs.add(str(record.get("job")))
        if {"key", "name", "box"} <= record.keys():
            box = record["box"]
            self.builds.add((record["key"], record["name"], cell_of(box["from"]), cell_of(box["to"])))
        if record.get("kind") != "said" and record.get("action") not in _SEARCHES:
            # Outside a call's arguments, `would_have` is the rails' wording, and the same for everyone.
            for text in (args.get("would_have"), *(each.get(key) for each in (record, args) for key in _FREE_TEXT)):
                self.add(text, day, short_too=is_private)
        if is_private and "x" in args:
            self.phrases[" ".join(_words(f"{args['x']} {args.get('y') or ''} {args.get('z')}"))] = {_ANY_DAY}

    def add(self, text: object, day: str = _ANY_DAY, *, short_too: bool = True) -> None:
        if isinstance(text, str) and text.startswith("!"):
            # A command's verb and the names of its arguments are everyone's.
            for value in re.split(r"^!\S*|\w+=", text):
                self._add_words(_words(value), day, short_too=False)
        elif isinstance(text, str):
            self._add_words(_words(text), day, short_too=short_too)

    def _add_words(self, words: list[str], day: str, *, short_too: bool) -> None:
        if len(words) >= RUN:
            for start in range(len(words) - RUN + 1):
                self.phrases.setdefault(" ".join(words[start : start + RUN]), set()).add(day)
        elif short_too and len("".join(words)) >= LEAST_LETTERS:
            self.phrases.setdefault(" ".join(words), set()).add(day)

    def is_quoted_in(self, value: object, day: str | None = None) -> bool:
        """In a text, or anywhere in JSON data. `day` is that of the record, where it has one."""
        for words in map(_words, _texts(value)):
            for start in range(len(words)):
                for end in range(start + 1, min(start + RUN, len(words)) + 1):
                    days = self.phrases.get(" ".join(words[start:end]))
                    if days and (day is None or not days.isdisjoint((day, _ANY_DAY))):
                        return True
        return False

    def build_at(self, name: object, at: Cell) -> str | None:
        """The key of their build of that name there. Others may have built one of the same name."""
        return next((key for key, its, *corners in self.builds if its == name and at in Box(*corners)), None)

    def is_named_in(self, value: object) -> bool:
        return any(self._name.search(text.replace("\\_", "_")) for text in _texts(value))

    def shows_in(self, value: object, day: str | None = None) -> bool:
        """For what the bot or the operator wrote, which may tell what they said in other words."""
        return self.is_named_in(value) or self.is_quoted_in(value, day)

    @cached_property
    def _name(self) -> re.Pattern[str]:
        return re.compile(rf"(?<!\w){re.escape(self.name)}(?!\w)", re.IGNORECASE)


def _words(text: str) -> list[str]:
    """The same whether it was escaped for JSON, for Markdown or not at all."""
    plain = re.sub(r"\\u([0-9a-f]{4})", lambda escape: chr(int(escape[1], 16)), text)
    return split_words(plain)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts([each for key, each in value.items() if key not in ("ts", "kind", "audience")])
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _texts(each)
