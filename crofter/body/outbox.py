"""The one way out for chat and commands, at one rate."""

import asyncio
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from crofter.body.chat_text import LONGEST_LINE, clean, pieces, units
from crofter.core.audience import EVERYONE, Audience
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.secrets import HIDDEN, Secrets

STALE_AFTER_SECONDS = 60
MOST_WAITING = 60
# Vanilla forgives one line a second and kicks at ten unforgiven; we stay under half of that.
BURST, BURST_SECONDS = 4, 4
# A login gate kicks after 30 s, so a connection's first commands do not wait for the minute. They count towards it.
OPENING_COMMANDS = 3
ECHO_SECONDS = 10

COMMANDS = frozenset({"msg", "login", "register", "reg", "captcha"})
"""All that the bot may ever send after a slash. None needs OP."""

_PLAYER_NAME = re.compile(r"[.*~]?\w{1,32}", re.ASCII)


class NotACommand(CrofterError):
    """The message never holds an argument, since that may be a password."""


@dataclass(frozen=True, repr=False)
class OutgoingLine:
    text: str
    """What may be shown and recorded. A command's arguments are left out."""
    line: str
    """What goes on the wire. It may hold a password."""
    queued_at: float
    sent: asyncio.Future[bool]
    """True once it has left, False when it was dropped."""
    to: str | None = None
    """Whom it is whispered to."""
    is_command: bool = False


class Outbox:
    def __init__(self, clock: Clock, secrets: Secrets, per_minute: int) -> None:
        self._clock = clock
        self._secrets = secrets
        self._per_minute = per_minute
        self._chat: deque[OutgoingLine] = deque()
        self._commands: deque[OutgoingLine] = deque()
        self._chat_held = False
        self._sent_at: deque[float] = deque(maxlen=max(per_minute, BURST))
        self._unechoed: deque[tuple[float, str]] = deque(maxlen=MOST_WAITING)
        self._changed = asyncio.Event()

    def say(self, text: str, audience: Audience) -> list[OutgoingLine]:
        """Queues text for everyone, or as a whisper for one player.

        What is the operator's alone is not said in the game, and a name that could carry an argument gets nothing.
        """
        to = audience.player
        if audience != EVERYONE and not (to and _PLAYER_NAME.fullmatch(to)):
            return []
        prefix = f"/msg {to} " if to else ""
        return [
            self._queue(self._chat, piece, prefix + piece, to)
            for piece in pieces(text, self._secrets, LONGEST_LINE - len(prefix))
        ]

    def command(self, name: str, *args: str) -> OutgoingLine:
        """Queues one of `COMMANDS` ahead of all chat. Only code calls this, never with a model's or a player's text.

        Each argument is one word and goes out exactly as it is, so a password arrives whole. What cannot raises.
        """
        if name not in COMMANDS:
            raise NotACommand(f"The bot sends only these commands: {', '.join(sorted(COMMANDS))}.")
        line = " ".join([f"/{name}", *args])
        if line != clean(line) or line.split()[1:] != list(args) or units(line) > LONGEST_LINE:
            raise NotACommand(
                f"/{name} cannot carry an argument that is empty or very long, or has a space, a section sign or a "
                "control character; if it is MC_AUTHME_PASSWORD, choose another."
            )
        if name == "msg" and self._secrets.hide(line) != line:
            raise NotACommand("/msg cannot carry a secret.")
        return self._queue(self._commands, " ".join([f"/{name}", *(HIDDEN for _ in args)]), line)

    def take_echo(self, text: str) -> bool:
        """Whether the bot has just said exactly this. Each line comes back only once."""
        for sent_at, said in self._unechoed:
            if said == text and self._clock.monotonic() - sent_at <= ECHO_SECONDS:
                self._unechoed.remove((sent_at, said))
                return True
        return False

    def hold_chat(self, held: bool) -> None:
        """While chat is held, as before a login, only commands leave."""
        self._chat_held = held
        self._changed.set()

    async def deliver(self, send: Callable[[OutgoingLine], None]) -> None:
        """Sends what waits over one connection, until it is cancelled. Commands never carry over to the next."""
        commands_sent = 0
        try:
            while True:
                self._changed.clear()
                queue = self._commands if self._commands or self._chat_held else self._chat
                pause = self._pause(opening=queue is self._commands and commands_sent < OPENING_COMMANDS)
                if not queue or pause > 0:
                    await self._wait_for_change(pause if queue else None)
                    continue
                outgoing = queue.popleft()
                fresh = self._clock.monotonic() - outgoing.queued_at <= STALE_AFTER_SECONDS
                if fresh and not outgoing.sent.cancelled():
                    self._sent_at.append(self._clock.monotonic())
                    self._unechoed.append((self._clock.monotonic(), outgoing.text))
                    commands_sent += outgoing.is_command
                    send(outgoing)
                _resolve(outgoing, sent=fresh)
        finally:
            while self._commands:
                _resolve(self._commands.popleft(), sent=False)

    def _queue(self, queue: deque[OutgoingLine], text: str, line: str, to: str | None = None) -> OutgoingLine:
        sent = asyncio.get_running_loop().create_future()
        queue.append(outgoing := OutgoingLine(text, line, self._clock.monotonic(), sent, to, queue is self._commands))
        if len(queue) > MOST_WAITING:
            _resolve(queue.popleft(), sent=False)
        self._changed.set()
        return outgoing

    def _pause(self, *, opening: bool) -> float:
        limits = [(BURST, BURST_SECONDS)] if opening else [(BURST, BURST_SECONDS), (self._per_minute, 60)]
        free_at = [self._sent_at[-count] + seconds for count, seconds in limits if len(self._sent_at) >= count]
        return max(free_at, default=0) - self._clock.monotonic()

    async def _wait_for_change(self, seconds: float | None) -> None:
        try:
            async with self._clock.timeout(seconds):
                await self._changed.wait()
        except TimeoutError:
            return


def _resolve(outgoing: OutgoingLine, *, sent: bool) -> None:
    if not outgoing.sent.done():
        outgoing.sent.set_result(sent)
