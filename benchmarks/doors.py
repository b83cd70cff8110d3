"""How soon an escalation is in Telegram, and how soon SIGTERM stops the bot.

.venv/bin/python -m benchmarks.doors [--escalations N] [--stops N]

An escalation is timed from the player's line to its arrival at a local Bot API server; a message that has just gone to
the same chat would add up to a second, or three in a group. Stops are timed in mid-walk with a long poll open and a
model that hangs, while starting, and with the bridge frozen.
"""

import argparse
import asyncio
import time
from statistics import median

import psutil

from benchmarks.figures import Figure, report
from benchmarks.processes import Usage, new_home
from crofter.practice.world import PracticeWorld, WorldOptions
from tests.operator.telegram_server import BotApi
from tests.support.home import BotHome
from tests.support.model import ScriptedModel
from tests.support.scene import eventually

LONGEST_PUSH_SECONDS = 1
LONGEST_STOP_SECONDS = 5
OWNER = 11


def worst_of(measure: str, seconds: list[float], target: float) -> Figure:
    value = f"{median(seconds):.3f} s (worst {max(seconds):.3f})"
    return Figure(measure, value, f"<= {target} s", max(seconds) <= target)


async def escalations(world: PracticeWorld, count: int) -> list[Figure]:
    """From a player's line in the game to the message at the Bot API server, in a chat that has been quiet for 1 s."""
    seconds = []
    async with BotApi({OWNER}) as api, new_home(world) as home:
        await home.start(**api.settings(OWNER))
        player = await world.add_player("Alex")
        await home.sees("Alex")
        for number in range(1, count + 1):
            await asyncio.sleep(1.5)
            began = time.monotonic()
            await player.say(f"!escalate reason=request{number}")
            seconds.append((await api.reads(OWNER, f"Escalation {number}:")).at - began)
            await home.verb("decide", id=str(number), decision="denied")
        usage = Usage.of(home.process.pid)
    memory = f"{usage.own_mb:.0f} + {usage.children_mb:.0f}"
    return [
        worst_of("Escalation, game to Telegram", seconds, LONGEST_PUSH_SECONDS),
        Figure("Memory with Telegram on (MB, own + Node)", memory),
    ]


async def stopping(home: BotHome) -> float:
    """Until the bot and all that it started are gone. It must end with status 0."""
    family = psutil.Process(home.process.pid).children(recursive=True)
    began = time.monotonic()
    await home.stop()
    await eventually(lambda: not any(each.is_running() and each.status() != "zombie" for each in family))
    assert home.process.returncode == 0, home.output
    return time.monotonic() - began


async def stops(world: PracticeWorld, count: int) -> list[Figure]:
    """In mid-walk, with a long poll open, an answer pending from a model that hangs, and a command waiting for it."""
    figures = []
    for where, server in (("on a server", world), ("with its own world", None)):
        busy, early = [], []
        async with BotApi({OWNER}) as api, ScriptedModel() as model, new_home(server) as home:
            home.use_model(model)
            model.delay = 600
            for _ in range(count):
                await home.start(**api.settings(OWNER))
                x, _y, z = (await home.verb("status"))["position"]
                await home.do("goto", wait=False, x=int(x) + 100, z=int(z))
                asked = len(model.requests)
                api.write(OWNER, "What are you up to?")
                await eventually(lambda asked=asked: len(model.requests) > asked)
                busy.append(await stopping(home))
                await home.launch()
                await eventually((home.root / "state/control.json").exists)
                early.append(await stopping(home))
        figures.append(worst_of(f"SIGTERM while busy, {where}", busy, LONGEST_STOP_SECONDS))
        figures.append(worst_of(f"SIGTERM while starting, {where}", early, LONGEST_STOP_SECONDS))
    return figures


async def stop_frozen(world: PracticeWorld) -> Figure:
    async with new_home(world) as home:
        await home.start()
        await home.do("goto", wait=False, x=-100, z=0)
        await asyncio.sleep(1)
        for child in psutil.Process(home.process.pid).children(recursive=True):
            child.suspend()
        return worst_of("SIGTERM with the body frozen", [await stopping(home)], LONGEST_STOP_SECONDS)


async def measure(escalation_count: int, stop_count: int) -> list[Figure]:
    figures = []
    async with await PracticeWorld.start(WorldOptions(flat=True, spawn_mobs=False)) as world:
        figures += await escalations(world, escalation_count) if escalation_count else []
        figures += [*await stops(world, stop_count), await stop_frozen(world)] if stop_count else []
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--escalations", type=int, default=20)
    parser.add_argument("--stops", type=int, default=3)
    options = parser.parse_args()
    figures = asyncio.run(measure(options.escalations, options.stops))
    report(figures)


if __name__ == "__main__":
    main()
