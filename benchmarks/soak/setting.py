"""The bot of a soak, and everything that it talks to."""

import asyncio
import contextlib
import random
import subprocess
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import homesteads
from benchmarks.soak.server import Server
from crofter.core.boxes import Cell
from crofter.core.clock import Clock
from crofter.practice.options import WorldOptions
from tests.learning.review.gitea import Gitea, Repository
from tests.operator.telegram_server import BotApi
from tests.support.home import NAME, BotHome
from tests.support.model import ScriptedModel

OWNERS_CHAT = 11


@dataclass
class Acknowledged:
    """What somebody was told is kept. All of it must be there at the end."""

    notes: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)


@dataclass
class Setting:
    server: Server
    home: BotHome
    model: ScriptedModel
    telegram: BotApi
    gitea: Gitea
    forge: Repository
    homesteads: list[homesteads.Homestead]
    clock: Clock
    dice: random.Random
    acknowledged: Acknowledged = field(default_factory=Acknowledged)
    others_blocks: set[Cell] = field(default_factory=set)
    is_disk_full: bool = False

    @property
    def state(self) -> Path:
        return self.home.root / "state" / f"127.0.0.1_{self.server.port}"

    def log(self, text: str) -> None:
        minutes = int(self.clock.monotonic() // 60)
        print(f"{minutes // 60}:{minutes % 60:02} {text}", flush=True)


@contextlib.asynccontextmanager
async def set_up(folder: Path, seed: int, speed: float, idle_after: float) -> AsyncIterator[Setting]:
    """Generated terrain at normal difficulty, with monsters, and a bot that has just joined it with nothing."""
    home = BotHome(folder).found(skills=True)
    options = WorldOptions(seed=seed, speed=speed, save_dir=folder / "world")
    async with contextlib.AsyncExitStack() as stack:
        gitea = stack.enter_context(Gitea(subprocess.DEVNULL))
        server = await stack.enter_async_context(Server(options, NAME))
        model = await stack.enter_async_context(ScriptedModel())
        telegram = await stack.enter_async_context(BotApi({OWNERS_CHAT}))
        forge, others = gitea.repository("skills"), await homesteads.homesteads_of(server.world)
        for homestead in others:
            await homesteads.build(server.world, homestead)
        home.use_world(server.world)
        home.use_model(model)
        stack.push_async_callback(lambda: asyncio.shield(home.stop()))
        doors = {**telegram.settings(OWNERS_CHAT), **forge.settings}
        await home.start(MC_PORT=server.port, IDLE_AFTER_SECONDS=idle_after, **doors)
        await server.world.set_time(0)
        yield Setting(server, home, model, telegram, gitea, forge, others, Clock(speed), random.Random(seed))
