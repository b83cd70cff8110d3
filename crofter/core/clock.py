"""The one clock. In a fast practice world it runs `speed` times as fast as the wall clock."""

import asyncio
import functools
import sys
import time
import uuid
from collections import deque
from datetime import datetime
from pathlib import Path
from typing import NamedTuple


class RealTime(NamedTuple):
    wall: datetime
    boot: str
    uptime: float
    """Seconds that nobody can set, sleep included. Two readings compare only if they are of one `boot`."""


class Clock:
    def __init__(self, speed: float = 1.0) -> None:
        self.speed = speed
        self._began = time.monotonic()

    def monotonic(self) -> float:
        """Game seconds since this clock was made."""
        return (time.monotonic() - self._began) * self.speed

    def now(self) -> datetime:
        """Local time with its offset; a fast clock draws ahead of the wall from the moment it was made."""
        gained = (time.monotonic() - self._began) * (self.speed - 1)
        return datetime.fromtimestamp(time.time() + gained).astimezone()

    def real(self) -> RealTime:
        """For what a fast world must not make faster, such as the bill."""
        if sys.platform == "linux":
            uptime = time.clock_gettime(time.CLOCK_BOOTTIME)
        elif sys.platform == "darwin":
            # There `time.monotonic` stands still while the machine sleeps.
            uptime = time.clock_gettime(time.CLOCK_MONOTONIC)
        else:
            uptime = time.monotonic()
        return RealTime(datetime.now().astimezone(), _boot(), uptime)

    def stamp(self) -> str:
        return self.now().isoformat(timespec="milliseconds")

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds / self.speed)

    def timeout(self, seconds: float | None) -> asyncio.Timeout:
        """A deadline in game seconds."""
        return asyncio.timeout(None if seconds is None else seconds / self.speed)

    @staticmethod
    def wall_timeout(seconds: float) -> asyncio.Timeout:
        """A deadline on work that a fast world does not make faster, such as starting a process."""
        return asyncio.timeout(seconds)


@functools.cache
def _boot() -> str:
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text("ascii").strip()
    except OSError:
        # Each process then counts as a start of the machine.
        return uuid.uuid4().hex


class RateLimit:
    """At most so many times within so many seconds."""

    def __init__(self, most: int, seconds: float) -> None:
        self._seconds = seconds
        self._taken: deque[float] = deque(maxlen=most)

    def allows(self, now: float) -> bool:
        """Counts it, if so. What is refused does not count, so that a flood cannot prolong its own wait."""
        if len(self._taken) == self._taken.maxlen and now - self._taken[0] < self._seconds:
            return False
        self._taken.append(now)
        return True
