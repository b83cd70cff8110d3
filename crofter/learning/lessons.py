"""Each request to learn, kept until its requester has heard how it ended. The last line with an id counts."""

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
    told: bool = False


class Lessons:
    def __init__(self, path: Path, clock: Clock, secrets: Secrets) -> None:
        self.table = Table(path, Lesson, itemgetter("id"))
        self._clock = clock
        self._secrets = secrets

    def all(self) -> list[Lesson]:
        return list(self.table.values())[-REMEMBERED:]

    def begin(self, lesson_id: str, request: str, origin: Origin) -> None:
        self.table.put(Lesson(lesson_id, self._clock.stamp(), origin.who, origin.surface, self._secrets.hide(request)))

    def note(self, lesson_id: str, ending: str | None = None, *, told: bool = False) -> None:
        lesson = self.table[lesson_id]
        self.table.put(replace(lesson, ending=self._secrets.hide(ending) if ending else lesson.ending, told=told))
