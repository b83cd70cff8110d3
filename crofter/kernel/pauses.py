"""What holds a job up, and deadlines that stand still meanwhile."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from crofter.core.clock import Clock


class Pauses:
    def __init__(self) -> None:
        self.by: set[str] = set()
        """Any of "operator", "reflex" and "talk"."""
        self._going = asyncio.Event()
        self._going.set()
        self._deadlines: dict[asyncio.Timeout, float] = {}
        """Each with the wall seconds that it had left when it last stood still."""

    def hold(self, by: str) -> None:
        if not self.by:
            self._going.clear()
            for timeout in self._deadlines:
                self._freeze(timeout)
        self.by.add(by)

    def release(self, by: str) -> None:
        if self.by == {by}:
            self._going.set()
            for timeout, left in self._deadlines.items():
                if not timeout.expired():
                    timeout.reschedule(asyncio.get_running_loop().time() + left)
        self.by.discard(by)

    async def over(self) -> None:
        while self.by:
            await self._going.wait()

    @asynccontextmanager
    async def deadline(self, clock: Clock, seconds: float | None) -> AsyncIterator[None]:
        """Raises `TimeoutError` after so many game seconds of not being paused."""
        async with clock.timeout(seconds) as timeout:
            if seconds is not None:
                self._deadlines[timeout] = 0
                if self.by:
                    self._freeze(timeout)
            try:
                yield
            finally:
                self._deadlines.pop(timeout, None)

    def _freeze(self, timeout: asyncio.Timeout) -> None:
        if (when := timeout.when()) is not None and not timeout.expired():
            self._deadlines[timeout] = when - asyncio.get_running_loop().time()
            timeout.reschedule(None)
