"""Practice worlds that people use: the one that a bot with no server lives in, and one run alone."""

import asyncio
import socket
from collections.abc import Callable
from pathlib import Path

from crofter.core.address import DEFAULT_PORT
from crofter.core.errors import CrofterError
from crofter.core.signals import until_signalled
from crofter.core.tasks import first_of
from crofter.practice.world import PracticeWorld, WorldOptions


async def host_practice_world(save_dir: Path, port: int | None, speed: float) -> PracticeWorld:
    """On the given port; with none, on the game's usual port if that is free, and else on any."""
    chosen = port or (DEFAULT_PORT if _is_free(DEFAULT_PORT) else 0)
    try:
        return await PracticeWorld.start(WorldOptions(port=chosen, save_dir=save_dir, speed=speed))
    except CrofterError:
        if port or not chosen or _is_free(chosen):
            raise
    # Another home that started at the same moment has taken it since.
    return await PracticeWorld.start(WorldOptions(port=0, save_dir=save_dir, speed=speed))


async def serve_alone(options: WorldOptions, tell: Callable[[str], object]) -> None:
    signalled = asyncio.create_task(until_signalled())
    async with await PracticeWorld.start(options) as world:
        tell(f"The practice world is ready on {world.host}:{world.port} (Minecraft 1.21.4); Ctrl-C stops it.")
        await first_of(signalled, until_failed(world))


async def until_failed(world: PracticeWorld) -> None:
    await world.exited.wait()
    raise CrofterError("The practice world stopped by itself; start it again, and it resumes from its last save.")


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
