"""Changes a SKILL.md in place, so that whatever its owner wrote there stays."""

import re
from dataclasses import dataclass, replace
from typing import Self

from crofter.core.errors import UsageError
from crofter.core.text import escape_markdown
from crofter.learning.files.skill import GUIDE, Skill, guide_text

LONGEST_NOTES = 2000
_FRONT = re.compile(r"\A.*?^---[ \t]*$\n?|\Z", re.DOTALL | re.MULTILINE)
_DESCRIPTION = re.compile(r"^description[ \t]*:.*(?:\n+[ \t].*)*", re.MULTILINE)
_REQUEST = re.compile(r"^## Request\n\n(.+) asked:\n\n> (.*)", re.MULTILINE)


@dataclass(frozen=True)
class Guide:
    """The file in five parts, which give it back whole."""

    front: str
    """The front matter, and the title if notes follow it."""
    notes: str
    """The paragraph in which the bot said how the code works. A guide that a person wrote has none."""
    before: str
    request: str
    """The section that quotes who asked for the skill, if anyone did."""
    after: str

    @classmethod
    def of(cls, skill: Skill) -> Self:
        text = skill.files.get(GUIDE, "").replace("\r\n", "\n")
        end = found.end() if (found := _FRONT.search(text[1:])) else 0
        front, body = text[: end + 1], text[end + 1 :]
        if not (asked := [*_REQUEST.finditer(body)]):
            return cls(front, "", body, "", "")
        (start, stop), notes = asked[-1].span(), re.match(rf"(\n# {re.escape(skill.name)}\n\n)([^#\n].*)(?=\n\n)", body)
        if not notes:
            return cls(front, "", body[:start], body[start:stop], body[stop:])
        return cls(front + notes[1], notes[2], body[notes.end() : start], body[start:stop], body[stop:])

    def __str__(self) -> str:
        return self.front + self.notes + self.before + self.request + self.after

    @property
    def asked(self) -> tuple[str, str] | None:
        """Who asked for the skill, and their words."""
        found = _REQUEST.match(self.request)
        return (plain(found[1]), plain(found[2])) if found else None

    @property
    def other_text(self) -> str:
        return (self.before + self.after).strip()

    def described(self, description: str) -> Self:
        (line,) = _DESCRIPTION.findall(guide_text("any", description, ""))
        return replace(self, front=_DESCRIPTION.sub(lambda _: line, self.front, count=1))

    def noted(self, notes: str) -> Self:
        return replace(self, notes=escape_markdown(notes)[:LONGEST_NOTES]) if self.notes else self

    def requested(self, section: str) -> Self:
        if self.request:
            return replace(self, request=section)
        return replace(self, before=self.before.rstrip() + "\n\n", request=section, after="\n")

    def edited(self, old: str, new: str) -> Self:
        """Replaces a piece of the other text with a model's words. With no `old`, they are added to it."""
        kept = set(old.splitlines())
        new = "\n".join(line if line in kept else _as_text(line) for line in new.split("\n"))
        if not old:
            parted = "\n\n" if self.request else "\n"
            return replace(self, before=f"{self.before.rstrip()}\n\n{new.strip()}{parted}")
        if (count := self.before.count(old) + self.after.count(old)) != 1:
            raise UsageError(f"{GUIDE}: its other text has {old[:80]!r} {count} times; quote a piece that it has once.")
        return replace(self, before=self.before.replace(old, new), after=self.after.replace(old, new))


def plain(markdown: str) -> str:
    """Undoes `escape_markdown`."""
    return re.sub(r"\\(.)", r"\1", markdown)


def _as_text(line: str) -> str:
    """It may be a heading, but not the one that would pass for the request."""
    start = re.match(r"#{2,4} (?!\s*Request)|\s*", line)
    assert start
    words = line[start.end() :]
    return start[0] + escape_markdown(words) + " " * words.endswith(" ")
