"""What idle life keeps over a restart: what it has told of, what it has set aside, and where it is headed."""

from collections import Counter
from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, BaseModel

from crofter.core.clock import Clock
from crofter.core.values import Json
from crofter.store import json_file

FIRST_REST, LONGEST_REST = 60, 24 * 3600


class Setback(BaseModel):
    failures: int
    why: str
    call: str = ""
    longest: float = LONGEST_REST

    @property
    def rest(self) -> float:
        return float(min(FIRST_REST * 2 ** min(self.failures - 1, 20), self.longest))


class Direction(BaseModel):
    focus: str
    why: str = ""
    item: str | None = None
    count: int = 1


class _Kept(BaseModel):
    told: list[str] = []
    setbacks: dict[str, Setback] = {}
    last: dict[str, AwareDatetime] = {}
    """When each thing was last tried."""
    direction: Direction | None = None


class Progress:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._path = path
        self._clock = clock
        self._kept = json_file.read(path, _Kept)
        self._dusks = Counter[str]()

    @property
    def direction(self) -> Direction | None:
        return self._kept.direction

    def set_direction(self, direction: Direction | None) -> None:
        self._kept.direction = direction
        self._save()

    def is_first_time(self, matter: str) -> bool:
        """True only the first time that it is asked."""
        if matter in self._kept.told:
            return False
        self._kept.told.append(matter)
        self._save()
        return True

    def since(self, name: str) -> float:
        """Seconds since it was last tried."""
        if name not in self._kept.last:
            return float("inf")
        # A clock that was set back, or a fast world's after a restart, must not put that in the future.
        now: datetime = self._clock.now()
        self._kept.last[name] = min(self._kept.last[name], now)
        return (now - self._kept.last[name]).total_seconds()

    def tried(self, name: str) -> None:
        self._kept.last[name] = self._clock.now()
        self._dusks.pop(name, None)
        self._save()

    def succeeded(self, name: str) -> None:
        self._kept.setbacks.pop(name, None)
        self.tried(name)

    def failed(self, name: str, why: str, call: str = "", longest: float = LONGEST_REST) -> Setback:
        """Sets it aside, for twice as long as the last time."""
        earlier = self._kept.setbacks.get(name)
        failures = earlier.failures + 1 if earlier else 1
        self._kept.setbacks[name] = setback = Setback(failures=failures, why=why, call=call, longest=longest)
        self.tried(name)
        return setback

    def outlasted_the_day(self, name: str) -> int:
        """Counts the dusks that have cut it short since it last came to an end."""
        self._dusks[name] += 1
        return self._dusks[name]

    def has_failed(self, name: str) -> bool:
        return name in self._kept.setbacks

    def rest_left(self, name: str, call: str | None = None) -> float:
        """Another `call` than the one that failed need not wait: that there is no game says nothing against bread."""
        setback = self._kept.setbacks.get(name)
        if setback and call and call != setback.call:
            return 0
        return max(0, setback.rest - self.since(name)) if setback else 0

    def clear_setbacks(self) -> None:
        self._kept.setbacks.clear()
        self._save()

    def set_aside(self) -> list[Json]:
        return [
            {"name": name, **setback.model_dump(), "seconds_left": round(left)}
            for name, setback in self._kept.setbacks.items()
            if (left := self.rest_left(name))
        ]

    def _save(self) -> None:
        json_file.write(self._path, self._kept)
