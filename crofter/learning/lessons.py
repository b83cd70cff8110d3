"""Each request to learn, kept until its requester has heard how it ended. The last line with an id counts."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from crofter.core.clock import Clock
from crofter.core.secrets import Secrets
from crofter.core.values import Origin
from crofter.store import lines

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
        self._path = path
        self._clock = clock
        self._secrets = secrets

    def all(self) -> list[Lesson]:
        return list(self._latest.values())

    def begin(self, lesson_id: str, request: str, origin: Origin) -> None:
        self._write(Lesson(lesson_id, self._clock.stamp(), origin.who, origin.surface, self._secrets.hide(request)))

    def note(self, lesson_id: str, ending: str | None = None, *, told: bool = False) -> None:
        lesson = self._latest[lesson_id]
        self._write(replace(lesson, ending=self._secrets.hide(ending) if ending else lesson.ending, told=told))

    def _write(self, lesson: Lesson) -> None:
        lines.append(self._path, asdict(lesson))
        self._latest[lesson.id] = lesson

    @cached_property
    def _latest(self) -> dict[str, Lesson]:
        fields = Lesson.__dataclass_fields__.keys()
        whole = (record for record in lines.read(self._path) if record.keys() >= fields)
        latest = {record["id"]: Lesson(**{key: record[key] for key in fields}) for record in whole}
        return dict(list(latest.items())[-REMEMBERED:])
