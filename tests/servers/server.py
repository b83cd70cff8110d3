"""A server that others wrote, set up and asked only through the game's console commands.

async with GameServer.open(Minestom("26.2"), tmp_path) as server:
    await server.admit(home)
    await server.give(NAME, "iron_pickaxe[enchantments={efficiency:3}]")
    await home.do("dig", x=1, y=63, z=0)
    assert await server.is_block((1, 63, 0), "air")
"""

import asyncio
import contextlib
import itertools
import json
import math
import re
from collections import Counter, defaultdict

import nbtlib

from tests.body.servers import free_port
from tests.servers.guest import Guest
from tests.servers.terrain import copy_regions
from tests.support.home import NAME
from tests.support.scene import PATIENCE, eventually

_LOG_PREFIX = re.compile(r"^.*?INFO\]: ")
_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# A jar of the owner's makes its world on the first start.
_SECONDS_TO_START = 3 * PATIENCE


def _properties(port, ground):
    layers = {"bedrock": 1, "stone": ground + 60, "dirt": 3, "grass_block": 1}
    flat = {"biome": "plains", "layers": [{"block": block, "height": height} for block, height in layers.items()]}
    return {
        "server-ip": "127.0.0.1",
        "server-port": port,
        "online-mode": "false",
        "enforce-secure-profile": "false",
        "white-list": "false",
        "level-name": "world",
        "level-type": "flat",
        "generator-settings": json.dumps(flat),
        "generate-structures": "false",
        "difficulty": "peaceful",
        "spawn-protection": 0,
        "view-distance": 4,
    }


def _words(numbers):
    return " ".join(map(str, numbers))


def _totals(stacks):
    totals = Counter()
    for stack in stacks:
        totals[stack["id"].removeprefix("minecraft:")] += stack.get("count", 1)
    return totals


class GameServer:
    def __init__(self, kind, port, spawn, process):
        self.version, self.port, self.spawn = kind.version, port, spawn
        self.log = []
        self.faults = []
        """The lines of its log that fail the test."""
        self._fault = kind.fault
        self._process = process
        self._guests = []
        self._marks = itertools.count()
        self._asking = asyncio.Lock()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, kind, folder, terrain=None, spawn=(0, 64, 0)):
        """`terrain` is a world's folder. Beyond it the land is flat, with its grass just under `spawn`."""
        folder, port = folder / "server", free_port()
        folder.mkdir()
        command = await asyncio.to_thread(kind.prepare, folder)
        if terrain:
            copy_regions(terrain, folder / "world" / kind.regions)
        properties = _properties(port, ground=spawn[1] - 1)
        (folder / "server.properties").write_text("".join(f"{key}={value}\n" for key, value in properties.items()))
        pipe, merged = asyncio.subprocess.PIPE, asyncio.subprocess.STDOUT
        process = await asyncio.create_subprocess_exec(*command, cwd=folder, stdin=pipe, stdout=pipe, stderr=merged)
        server = cls(kind, port, spawn, process)
        try:
            await server._logs("Done (", within=_SECONDS_TO_START)
            await server.run(f"setworldspawn {_words(spawn)}", "Set the world spawn")
            await server.run("time set 1000", "Set ")
            yield server
        finally:
            await server._stop()
            print(server._fault_summary())
        server.check()

    def check(self):
        if self.faults:
            raise AssertionError(f"The server found faults:\n{self._fault_summary()}")

    def _fault_summary(self):
        """The first line of each kind, with their number, since one fault may come with every tick."""
        kinds = defaultdict(list)
        for line in self.faults:
            kinds[line.split("]: ", 1)[-1].split(": ")[0]].append(line)
        return "\n".join(f"{len(lines)} x {lines[0]}" for lines in kinds.values())

    # The console

    async def run(self, command, answer=""):
        """Returns what follows the pattern `answer` in the server's reply, and fails if it replied otherwise."""
        lines = await self._replies([command])
        found = next(filter(None, (re.match(f"(?:{answer})(.*)", line) for line in lines)), None)
        assert found, f"To `{command}` the server said {lines}"
        return found[1]

    async def _replies(self, commands):
        async with self._asking:
            start, mark = len(self.log), f"end-{next(self._marks)}"
            # Commands run in order, and the server repeats one that it does not know.
            self._process.stdin.write("".join(f"{line}\n" for line in [*commands, mark]).encode())
            end = await self._logs(f"{mark}<--[HERE]", start)
            return [_LOG_PREFIX.sub("", line) for line in self.log[start:end]]

    async def _logs(self, text, start=0, within=PATIENCE):
        def found():
            assert not self._reading.done(), "The server stopped:\n" + "\n".join(self.log[-30:])
            return next((index for index in range(start, len(self.log)) if text in self.log[index]), None)

        return await eventually(found, lambda index: index is not None, within=within, what=f"the server's {text!r}")

    async def _read(self):
        async for raw in self._process.stdout:
            self.log.append(line := _COLOURS.sub("", raw.decode(errors="replace")).rstrip())
            if self._fault.search(line):
                self.faults.append(line)

    async def _stop(self):
        try:
            for guest in self._guests:
                await guest.leave()
            if not self._reading.done():
                self._process.stdin.write(b"stop\n")
            await asyncio.wait([self._reading], timeout=PATIENCE)
        finally:
            if not self._reading.done():
                self._process.kill()
            await self._process.wait()

    # Setting a scene

    async def admit(self, home, **settings):
        """Starts the home's bot, and stands it on the spawn, which the game scatters newcomers around."""
        await home.start(MC_HOST="127.0.0.1", MC_PORT=self.port, **{"CHAT_RATE_LIMIT_PER_MIN": 60, **settings})
        await self.bring(home, self.spawn)
        return home

    async def bring(self, home, cell):
        """Teleports the bot, and waits until it knows."""
        await self.teleport(NAME, cell)
        await eventually(lambda: home.verb("status"), lambda status: math.dist(status["position"], cell) < 1)

    async def add_player(self, name, at):
        self._guests.append(guest := await Guest.join(name, self.port, self.version))
        await self.teleport(name, at)
        return guest

    async def teleport(self, player, to):
        await self.run(f"tp {player} {_words(to)}", "Teleported")

    async def give(self, player, item, count=1):
        await self.run(f"give {player} {item} {count}", "Gave")

    async def clear(self, player):
        await self.run(f"clear {player}", "Removed|No items")

    async def set_block(self, at, block):
        await self.run(f"setblock {_words(at)} {block}", "Changed the block")

    async def fill(self, low, high, block):
        await self.run(f"fill {_words(low)} {_words(high)} {block}", "Successfully filled|No blocks were filled")

    # The server's account

    async def players(self):
        return re.findall(r"\w+", await self.run("list", r"There are \d+ of a max of \d+ players online:"))

    async def find(self, cells, block):
        """Those of the cells that hold a block, such as `oak_log[axis=y]` or `#logs`."""
        cells = list(cells)
        lines = await self._replies([f"execute if block {_words(cell)} {block}" for cell in cells])
        passed = [line.startswith("Test passed") for line in lines if line.startswith("Test ")]
        assert len(passed) == len(cells), lines[:5]
        return set(itertools.compress(cells, passed))

    async def is_block(self, at, block):
        return bool(await self.find([at], block))

    async def data(self, player, path):
        text = await self.run(f"data get entity {player} {path}", f"{player} has the following entity data: ")
        return nbtlib.parse_nbt(text).unpack()

    async def position(self, player):
        return tuple(await self.data(player, "Pos"))

    async def distance(self, player, other):
        return math.dist(await self.position(player), await self.position(other))

    async def inventory(self, player):
        return _totals(await self.data(player, "Inventory"))

    async def container(self, at):
        text = await self.run(f"data get block {_words(at)} Items", ".* has the following block data: ")
        return _totals(nbtlib.parse_nbt(text).unpack())
