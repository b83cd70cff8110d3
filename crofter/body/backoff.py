"""How long to wait before joining again: at most three reconnects in ten minutes, whatever restarts come between."""

from pathlib import Path

from pydantic import BaseModel, Field

from crofter.core.clock import Clock
from crofter.store import json_file

WINDOW_SECONDS = 600
# The first leaves a server the time to clear the old session. The fourth is a whole window, which keeps the bound.
PAUSES = (3, 10, 30, WINDOW_SECONDS, 900, 1800)
LONGEST_WAIT_SECONDS = 24 * 3600


class _Record(BaseModel, allow_inf_nan=False):
    streak: int = Field(0, ge=0)
    """Reconnects since the last whole window that had none."""
    due: float = 0
    """When the latest of them was, or will be, in seconds since 1970."""
    pause: float = 0
    """How long the wait for it is, and 0 once it has been made."""


class Backoff:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._path = path
        self._clock = clock
        self._record = json_file.read(path, _Record)

    def remaining(self) -> float:
        """Seconds until the next attempt. A clock that was set back cannot stretch them."""
        return max(0, min(self._record.due - self._now(), self._record.pause))

    def fail(self, asked_to_wait: float = 0) -> float:
        """Schedules the next attempt, and returns the seconds until it."""
        streak = self._record.streak if self._now() - self._record.due < WINDOW_SECONDS else 0
        pause = max(PAUSES[min(streak, len(PAUSES) - 1)], min(asked_to_wait, LONGEST_WAIT_SECONDS))
        self._keep(_Record(streak=streak + 1, due=self._now() + pause, pause=pause))
        return pause

    def attempt(self) -> None:
        """The scheduled attempt is made now, whether it was due or the operator asked for it early."""
        if self._record.pause:
            self._keep(_Record(streak=self._record.streak, due=self._now()))

    def _now(self) -> float:
        return self._clock.now().timestamp()

    def _keep(self, record: _Record) -> None:
        self._record = record
        json_file.write(self._path, record)
