"""What the bot has set out to learn by itself, so that it tries nothing twice. The last line with an id counts."""

from dataclasses import dataclass, replace
from operator import itemgetter
from pathlib import Path

from crofter.core.clock import Clock
from crofter.core.secrets import Secrets
from crofter.core.values import Origin
from crofter.store.table import Table

REMEMBERED = 200


@dataclass(frozen=True)
class Lesson:
    id: str
    ts: str
    who: str
    surface: str
    request: str
    ending: str | None = None
    """How it went, or how far it got, to follow "I"."""
    told: bool = True


class Lessons:
    def __init__(self, path: Path, clock: Clock, secrets: Secrets) -> None:
        self.table = Table(path, Lesson, itemgetter("id"))
        self._clock = clock
        self._secrets = secrets

    def all(self) -> list[Lesson]:
        return list(self.table.values())[-REMEMBERED:]

    def begin(self, lesson_id: str, request: str, origin: Origin) -> None:
        self.table.put(Lesson(lesson_id, self._clock.stamp(), origin.who, origin.surface, self._secrets.hide(request)))

    def untold(self) -> list[Lesson]:
        return [lesson for lesson in self.all() if not lesson.told]

    def note_told(self, lesson: Lesson) -> None:
        self.table.note(replace(lesson, told=True))
