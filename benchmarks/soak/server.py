"""A practice world that can be restarted, behind a line that can die, with one account over all its lives."""

import asyncio
import contextlib
from collections import defaultdict
from dataclasses import dataclass, field

from crofter.practice.options import WorldOptions
from crofter.practice.truth import Change, Doing, Hurt, Opening
from tests.support.scene import Scene


@dataclass
class Account:
    """What the server saw, oldest first."""

    changes: list[Change] = field(default_factory=list)
    hurts: list[Hurt] = field(default_factory=list)
    openings: list[Opening] = field(default_factory=list)
    doings: defaultdict[str, list[Doing]] = field(default_factory=lambda: defaultdict(list))
    said: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    skipped_ticks: int = 0


class Server:
    world: Scene
    port: int
    """Where the bot connects, whichever world is behind it."""

    def __init__(self, options: WorldOptions, player: str) -> None:
        self.account = Account()
        self.is_up = False
        self.in_use = asyncio.Lock()
        """Held by a restart, and by whoever would be cut off by one."""
        self._options = options
        self._player = player
        self._lines: list[set[str]] = []

    async def __aenter__(self) -> "Server":
        await self.start()
        self._listener = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._listener.close()
        await self.world.stop()

    async def start(self) -> None:
        self.world = await Scene.start(self._options)
        await self.world.doings()
        self.is_up = True

    async def stop(self) -> None:
        self.is_up = False
        world, account = self.world, self.account
        if self._player in await world.players():
            await world.kick(self._player, {"translate": "multiplayer.disconnect.server_shutdown"})
        await self.catch_up()
        account.changes += await world.changes()
        account.hurts += await world.hurts()
        account.openings += world.openings
        account.said += [line.text for line in await world.chat_log(self._player)]
        account.faults += world.faults
        account.skipped_ticks += (await world.status()).skipped_ticks
        await world.stop()

    async def catch_up(self) -> None:
        for doing in await self.world.doings():
            self.account.doings[doing.player].append(doing)

    def deaden(self, *ways: str) -> None:
        """The open connections pass nothing more `up` or `down`, not even that the other end has closed."""
        for dead in self._lines:
            dead.update(ways)

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError):
            if self.is_up:
                from_world, to_world = await asyncio.open_connection("127.0.0.1", self.world.port)
                self._lines.append(dead := set[str]())
                with contextlib.closing(to_world):
                    await asyncio.gather(_pass(reader, to_world, "up", dead), _pass(from_world, writer, "down", dead))


async def _pass(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, way: str, dead: set[str]) -> None:
    with contextlib.suppress(OSError):
        while chunk := await reader.read(65536):
            if way not in dead and not writer.is_closing():
                writer.write(chunk)
    if not dead:
        writer.close()
