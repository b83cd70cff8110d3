"""Small loopback servers for what the practice world does not do, and a bot without its command line around it."""

import asyncio
import contextlib
import os
import socket
from pathlib import Path

import psutil

from crofter.assembly import assemble
from crofter.body.profiles import current_settings
from crofter.core.child import Child
from crofter.core.home import Home
from crofter.core.node import node_binary, node_environment
from crofter.core.settings import load_settings
from crofter.core.tasks import Tasks
from tests.support.scene import PATIENCE, eventually

PASSWORD = "turnip-Field7"


class NodeServer:
    """A server in Node. Any other attribute is one of its operations."""

    def __init__(self):
        self.got = []
        self._used = {}

    def __getattr__(self, op):
        return lambda **fields: asyncio.wait_for(self.child.request(op, **fields), 2 * PATIENCE)

    def all(self, name):
        return [packet for packet in self.got if packet.get("name") == name]

    async def gets(self, name):
        """The next packet of this name, after the one that was last waited for."""
        index = self._used[name] = self._used.get(name, -1) + 1
        await eventually(lambda: self.got, lambda _: len(self.all(name)) > index, what=f"the packet {name}")
        return self.all(name)[index]

    async def behave(self, **changes):
        await self.set(changes=changes)


@contextlib.asynccontextmanager
async def puppet(script, packages, version):
    server = NodeServer()
    command = [node_binary(), Path(__file__).with_name(script)]
    server.child = await Child.start("server", command, node_environment(packages), server.got.append)
    try:
        server.port = await server.start(version=version)
        yield server
    finally:
        await server.child.stop()


def stage(version="1.21.11"):
    return puppet("stage.js", "bridge", version)


@contextlib.asynccontextmanager
async def listening(handle):
    """A plain TCP server; yields its port."""
    writers = []

    async def accept(reader, writer):
        writers.append(writer)
        with contextlib.suppress(OSError, asyncio.CancelledError):
            await handle(reader, writer)

    server = await asyncio.start_server(accept, "127.0.0.1", 0)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        for writer in writers:
            writer.close()


class Relay:
    """Passes bytes on, and can drop them one way or both without closing anything."""

    def __init__(self, port):
        self.port = port
        self.drops = set()

    async def __call__(self, reader, writer):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.port)
        await asyncio.gather(self._pass(reader, to_server, "up"), self._pass(from_server, writer, "down"))

    async def _pass(self, reader, writer, way):
        with contextlib.closing(writer):
            while chunk := await reader.read(65536):
                if way not in self.drops:
                    writer.write(chunk)


class InProcessBot:
    """The real bot and its real bridge, run in the test's own process, which is quicker and lets deadlines be cut."""

    def __init__(self, folder, port, **settings):
        self.home = Home(folder)
        environment = {"MC_HOST": "127.0.0.1", "MC_PORT": str(port), "CHAT_RATE_LIMIT_PER_MIN": "60", **settings}
        self.settings = current_settings(self.home, load_settings(Path(os.devnull), environment)[0])
        self.bot = assemble(self.home, self.settings)
        self.presence, self.body = self.bot.presence, self.bot.gate.services.body
        self.events = []
        self.bot.journal.listeners.add(self.events.append)
        self._used = {}
        self._tasks = Tasks()

    async def __aenter__(self):
        self._tasks.start(self.presence.stay(self.settings.address))
        return self

    async def __aexit__(self, *_):
        await self._tasks.cancel_all()

    def all(self, kind):
        return [event.data for event in self.events if event.kind == kind]

    async def notes(self, kind):
        """The journal's next record of this kind, after the one that was last waited for."""
        index = self._used[kind] = self._used.get(kind, -1) + 1
        await eventually(lambda: self.events, lambda _: len(self.all(kind)) > index, what=kind)
        return self.all(kind)[index]

    def state_files(self):
        return "".join(path.read_text(errors="replace") for path in self.home.state.rglob("*") if path.is_file())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def bridge_processes(parent=None):
    """The bridge child of a process, and its Node."""
    child = next(each for each in psutil.Process(parent).children() if "child.py" in " ".join(each.cmdline()))
    return child, child.children()[0]
