"""What goes wrong in a soak. Each fault lasts for so many game seconds, if it has a length, and is then fixed."""

import asyncio
import contextlib
import resource
import signal
from collections.abc import Awaitable, Callable

import psutil

from benchmarks.processes import family_of
from benchmarks.soak.setting import Setting
from tests.body.servers import bridge_processes
from tests.support.home import NAME

Fault = Callable[[Setting, float], Awaitable[None]]


async def kick(setting: Setting, _: float) -> None:
    await setting.server.world.kick(NAME, setting.dice.choice(["Kicked by an operator", "Flying is not enabled"]))


async def server_restart(setting: Setting, seconds: float) -> None:
    async with setting.server.in_use:
        await setting.server.stop()
        await setting.clock.sleep(seconds / 4)
        await setting.server.start()


async def half_dead_line(setting: Setting, _: float) -> None:
    setting.server.deaden(*setting.dice.choice([["up"], ["down"], ["up", "down"]]))


async def killed_bridge(setting: Setting, _: float) -> None:
    setting.dice.choice(bridge_processes(setting.home.process.pid)).kill()


async def frozen_bridge(setting: Setting, _: float) -> None:
    setting.dice.choice(bridge_processes(setting.home.process.pid)).suspend()


async def killed_sandbox(setting: Setting, _: float) -> None:
    await _signal_sandbox(setting, signal.SIGKILL)


async def frozen_sandbox(setting: Setting, _: float) -> None:
    await _signal_sandbox(setting, signal.SIGSTOP)


async def provider_outage(setting: Setting, seconds: float) -> None:
    setting.model.outage = setting.dice.choice([429, 500, 503])
    await setting.clock.sleep(seconds)
    setting.model.outage = None


async def provider_hang(setting: Setting, seconds: float) -> None:
    setting.model.answering.clear()
    await setting.clock.sleep(seconds)
    setting.model.answering.set()


async def telegram_outage(setting: Setting, seconds: float) -> None:
    setting.telegram.set_down(True)
    await setting.clock.sleep(seconds)
    setting.telegram.set_down(False)


async def forge_outage(setting: Setting, seconds: float) -> None:
    setting.gitea.stop()
    await setting.clock.sleep(seconds)
    await asyncio.to_thread(setting.gitea.start)


async def full_disk(setting: Setting, seconds: float) -> None:
    """Filling a real disk needs root. A limit on the size of files fails the same writes, the first in mid-line."""
    journal = max((setting.state / "journal").glob("????-??-??.jsonl"))
    setting.is_disk_full = True
    for limit, share in ((journal.stat().st_size + 20, 0.2), (0, 0.8), (resource.RLIM_INFINITY, 0)):
        for process in family_of(setting.home.process.pid):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.rlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        await setting.clock.sleep(seconds * share)
    setting.is_disk_full = False


async def _signal_sandbox(setting: Setting, number: int) -> None:
    """That of the next skill that runs."""
    while True:
        with contextlib.suppress(psutil.NoSuchProcess):
            for child in psutil.Process(setting.home.process.pid).children():
                if "monty" in child.name() and child.status() != psutil.STATUS_ZOMBIE:
                    child.send_signal(number)
                    return
        await setting.clock.sleep(1)


CUTS: tuple[Fault, ...] = (kick, server_restart, half_dead_line, killed_bridge, frozen_bridge)
"""These end the connection, and with it the bridge."""
OUTAGES: tuple[Fault, ...] = (provider_outage, provider_hang, telegram_outage, forge_outage, full_disk)
MISHAPS: tuple[Fault, ...] = (killed_sandbox, frozen_sandbox)
