"""The one way out for chat and commands, at one rate."""

import asyncio
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from crofter.body.wording import LONGEST_LINE, pieces
from crofter.core.clock import Clock
from crofter.core.secrets import Secrets

STALE_AFTER_SECONDS = 60
MOST_WAITING = 60
# Vanilla forgives one line a second and kicks at ten unforgiven; we stay under half of that.
BURST, BURST_SECONDS = 4, 4


@dataclass(frozen=True)
class Letter:
    text: str
    line: str
    """What goes on the wire: the text itself, or the text behind `/msg NAME`."""
    queued_at: float
    sent: asyncio.Future[bool]
    """True once it has left, False when it was dropped as stale."""


class Outbox:
    def __init__(self, clock: Clock, secrets: Secrets, per_minute: int) -> None:
        self._clock = clock
        self._secrets = secrets
        self._limits = ((per_minute, 60), (BURST, BURST_SECONDS))
        self._waiting: deque[Letter] = deque()
        self._sent_at: deque[float] = deque(maxlen=max(per_minute, BURST))
        self._has_mail = asyncio.Event()

    def say(self, text: str, to: str | None = None) -> list[Letter]:
        """Queues text for everyone, or as a whisper. A name that could carry an argument gets nothing."""
        if to is not None and not re.fullmatch(r"[.*]?\w{1,16}", to, re.ASCII):
            return []
        prefix = f"/msg {to} " if to else ""
        loop = asyncio.get_running_loop()
        letters = [
            Letter(piece, prefix + piece, self._clock.monotonic(), loop.create_future())
            for piece in pieces(text, self._secrets, LONGEST_LINE - len(prefix))
        ]
        self._waiting.extend(letters)
        while len(self._waiting) > MOST_WAITING:
            _settle(self._waiting.popleft(), sent=False)
        self._has_mail.set()
        return letters

    async def deliver(self, send: Callable[[Letter], None]) -> None:
        """Sends what waits until it is cancelled. Run it only while the bot can speak."""
        while True:
            if not self._waiting:
                self._has_mail.clear()
                await self._has_mail.wait()
            elif (pause := self._pause()) > 0:
                await self._clock.sleep(pause)
            else:
                letter = self._waiting.popleft()
                fresh = self._clock.monotonic() - letter.queued_at <= STALE_AFTER_SECONDS
                if fresh and not letter.sent.cancelled():
                    self._sent_at.append(self._clock.monotonic())
                    send(letter)
                _settle(letter, sent=fresh)

    def _pause(self) -> float:
        free_at = [self._sent_at[-count] + seconds for count, seconds in self._limits if len(self._sent_at) >= count]
        return max(free_at, default=0) - self._clock.monotonic()


def _settle(letter: Letter, *, sent: bool) -> None:
    if not letter.sent.done():
        letter.sent.set_result(sent)
