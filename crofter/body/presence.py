"""Keeps the bot on its server: joins, watches the connection, and joins again."""

import asyncio
from dataclasses import dataclass

from crofter.body.body import Body
from crofter.body.connection import Connection
from crofter.body.outbox import Letter
from crofter.core.clock import Clock
from crofter.core.settings import Settings
from crofter.core.tasks import Tasks, first_of
from crofter.core.values import Ended, Event
from crofter.store.journal import Journal

JOIN_WALL_SECONDS = 45
HEARTBEAT_WALL_SECONDS = 2
FROZEN_WALL_SECONDS = 20
RETRY_SECONDS = (3, 15, 60, 300)


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


class Presence:
    def __init__(self, body: Body, settings: Settings, journal: Journal, clock: Clock) -> None:
        self.problem: str | None = None
        """Why the bot is not on the server, as a sentence with the remedy."""
        self._body = body
        self._settings = settings
        self._journal = journal
        self._clock = clock
        self._failures = 0

    async def stay(self, address: Address) -> None:
        """Runs until it is cancelled."""
        while True:
            self.problem = await self._visit(address)
            pause = RETRY_SECONDS[min(self._failures, len(RETRY_SECONDS) - 1)]
            self._failures += 1
            self._journal.note("disconnected", problem=self.problem, retry_in=pause)
            await self._clock.sleep(pause)

    async def _visit(self, address: Address) -> str:
        """One connection from start to end; returns why it ended."""
        spawned = asyncio.get_running_loop().create_future()

        def on_event(event: Event) -> None:
            if event.kind == "spawned" and not spawned.done():
                self._body.name = event.data["name"]
                self._body.connection = connection
                spawned.set_result(event.data["version"])
            self._body.sense(event)

        def send(letter: Letter) -> None:
            connection.send("chat", line=letter.line)
            self._journal.note("said", text=letter.text, private=letter.line != letter.text)

        connection = await Connection.open(self._clock, on_event)
        tasks = Tasks()
        try:
            connection.send(
                "connect",
                host=address.host,
                port=address.port,
                username=self._settings.mc_username,
                version=None if self._settings.mc_version == "auto" else self._settings.mc_version,
                speed=self._clock.speed,
            )
            first = asyncio.FIRST_COMPLETED
            await asyncio.wait([spawned, connection.ended], timeout=JOIN_WALL_SECONDS, return_when=first)
            if not spawned.done():
                cause = _cause(connection.ended.result()) if connection.ended.done() else "no answer"
                return f"Cannot join {address} ({cause}); check that the server is up, and MC_HOST and MC_PORT."
            self.problem, self._failures = None, 0
            self._journal.note("joined", name=self._body.name, version=spawned.result())
            tasks.start(self._body.outbox.deliver(send))
            await first_of(self._watch(connection), asyncio.shield(connection.ended))
            cause = _cause(connection.ended.result()) if connection.ended.done() else "the bridge froze"
            return f"Lost the connection to {address} ({cause})."
        finally:
            self._body.connection = None
            await tasks.cancel_all()
            await connection.close()

    async def _watch(self, connection: Connection) -> None:
        """Returns when the bridge no longer answers."""
        try:
            while True:
                async with Clock.wall_timeout(FROZEN_WALL_SECONDS):
                    await connection.ask("heartbeat")
                await asyncio.sleep(HEARTBEAT_WALL_SECONDS)
        except (TimeoutError, Ended):
            return


def _cause(event: Event) -> str:
    if event.kind == "ended":
        return str(event.data["reason"])
    return f"the bridge exited: {event.data['output'][-300:] or event.data['status']}"
