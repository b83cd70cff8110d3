"""How fast the practice world starts and runs, and whether its memory levels off.

.venv/bin/python -m benchmarks.practice_world [--blocks N] [--seed N]

It has one stock Mineflayer bot, on generated land with mobs. On the long walk, the bot is healed after each leg and
lifted out of dead ends.
"""

import argparse
import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import mean, median

from benchmarks.figures import Figure, report
from benchmarks.processes import cpu_seconds
from crofter.core.child import Child
from crofter.core.node import ensure_packages, node_binary, node_environment
from crofter.practice.truth import Point
from crofter.practice.world import PracticeWorld, WorldOptions

NAME = "Traveller"
SPEED = 8
TICKS_A_SECOND = 20
STARTS = 5
LEG_BLOCKS = 25
# Clear of powers of two: at a wall there, rounding lets stock Mineflayer step in, and lag decides how it is set back.
JOB_START = (132, 80)
JOB_BLOCKS = 100
SLOWEST_SPEED = SPEED * 0.98
MOST_GROWTH = 0.1


@asynccontextmanager
async def world_with_traveller(options: WorldOptions) -> AsyncIterator[tuple[PracticeWorld, Child]]:
    async with await PracticeWorld.start(options) as world:
        command = [node_binary(), Path(__file__).with_name("traveller.js")]
        bot = await Child.start("traveller", command, node_environment("bridge", options.speed), lambda _: None)
        try:
            await bot.request("join", port=world.port)
            yield world, bot
        finally:
            await bot.stop()
        if world.faults:
            raise SystemExit(f"The world's own code failed: {world.faults[0]}")


async def lift(world: PracticeWorld, bot: Child, to: Point) -> None:
    """Onto firm ground: in water, the bot would sink for as long as our requests take."""
    beneath = (math.floor(to[0]), math.floor(to[1]) - 1, math.floor(to[2]))
    if await world.block(beneath) in ("air", "water", "lava"):
        await world.set_block(beneath, "dirt")
    await world.teleport(NAME, to)
    await bot.request("stand")


async def start_up(seed: int) -> list[Figure]:
    walls, cpus = [], []
    for _ in range(STARTS):
        began = time.monotonic()
        async with await PracticeWorld.start(WorldOptions(seed=seed)) as world:
            walls.append(time.monotonic() - began)
            cpus.append(cpu_seconds(world.pid))
    return [
        Figure(f"Ready, slowest of {STARTS} starts", f"{max(walls):.2f} s", "3 s or less", max(walls) <= 3),
        Figure("  CPU time of a start, median", f"{median(cpus):.2f} s"),
    ]


async def walk_and_work(seed: int, speed: float) -> dict[str, object]:
    """The server's account of a run across country and some digging. Mobs are off: they go by the server's luck."""
    async with world_with_traveller(WorldOptions(seed=seed, speed=speed, spawn_mobs=False)) as (world, bot):
        x, z = JOB_START
        top = max(y for _, y, _ in await world.find_blocks((x, 0, z), (x, 200, z)))
        await lift(world, bot, (x, top + 1, z))
        while (left := x + JOB_BLOCKS - (arrival := await world.position(NAME))[0]) > 0:
            leg = await bot.request("run", blocks=left)
            await (lift(world, bot, tuple(leg["lift"])) if leg["lift"] else bot.request("stand"))
        # In the middle of a block, so that it falls into the hole with what it digs.
        await lift(world, bot, (math.floor(arrival[0]), arrival[1], math.floor(arrival[2])))
        await bot.request("digDown", blocks=3)
        player = await world.player(NAME)
        return {
            "arrival": [round(part, 2) for part in arrival],
            "health": player.health,
            "food": player.food,
            "inventory": dict(await world.inventory(NAME)),
            "dug": [change.position for change in await world.changes(NAME) if change.after == "air"],
            "refusals": dict(Counter(refusal.reason for refusal in world.refusals)),
        }


async def same_outcomes(seed: int) -> list[Figure]:
    slow, fast = await walk_and_work(seed, 1), await walk_and_work(seed, SPEED)
    differing = [key for key in slow if slow[key] != fast[key]]
    alike = f"{len(slow) - len(differing)} of {len(slow)} alike"
    return [
        Figure(f"Outcomes of a job at 1x and {SPEED}x", alike, "all alike", not differing),
        *(Figure(f"  {key}", f"{slow[key]}" + (f" but {fast[key]}" if key in differing else "")) for key in slow),
    ]


async def journey(seed: int, blocks: int) -> list[Figure]:
    """Day, night and mobs are on. The bot only runs, so it is healed after each leg, and lifted out of dead ends."""
    async with world_with_traveller(WorldOptions(seed=seed, speed=SPEED)) as (world, bot):
        first_leg = await bot.request("run", blocks=0)
        before, began = await world.status(), time.monotonic()
        cpu_before = {pid: cpu_seconds(pid) for pid in (world.pid, bot.pid)}
        memory: list[list[int]] = [[] for _ in range(5)]
        lifts, reached, leg = 0, await world.position(NAME), first_leg
        start_x = reached[0]
        while (travelled := reached[0] - start_x) < blocks:
            memory[max(0, int(5 * travelled / blocks))].append((await world.status()).memory)
            leg = await bot.request("run", blocks=LEG_BLOCKS)
            await world.set_vitals(NAME, health=20, food=20)
            position = await world.position(NAME)
            died = position[0] < reached[0] - LEG_BLOCKS
            if died or leg["lift"]:
                position = (reached[0] + LEG_BLOCKS, reached[1] + 20, reached[2]) if died else tuple(leg["lift"])
                await lift(world, bot, position)
                lifts += 1
            reached = position
        after, seconds = await world.status(), time.monotonic() - began
        world_cpu, bot_cpu = (cpu_seconds(pid) - used for pid, used in cpu_before.items())

    game_seconds = (after.age - before.age) / TICKS_A_SECOND
    world_speed = game_seconds / seconds
    bot_speed = (leg["ticks"] - first_leg["ticks"]) / TICKS_A_SECOND / seconds
    skipped = after.skipped_ticks - before.skipped_ticks
    fifths = [mean(samples) / 2**20 for samples in memory]
    growth = fifths[-1] / fifths[2] - 1
    return [
        Figure("Speed of the world", f"{world_speed:.2f}x", f"{SPEED}x, within 2%", world_speed >= SLOWEST_SPEED),
        Figure("Speed of the bot's physics", f"{bot_speed:.2f}x", f"{SPEED}x, within 2%", bot_speed >= SLOWEST_SPEED),
        Figure("Ticks that the world gave up", str(skipped), "0", skipped == 0),
        Figure(f"  Cores that the world needs at {SPEED}x", f"{world_cpu / game_seconds * SPEED:.2f}"),
        Figure(f"  Cores that the bot needs at {SPEED}x", f"{bot_cpu / bot_speed / seconds * SPEED:.2f}"),
        Figure("  Travelled", f"{travelled:.0f} blocks in {seconds:.0f} s, with {lifts} lifts"),
        Figure("Memory, last fifth against the middle", f"{growth:+.1%}", "+10% or less", growth <= MOST_GROWTH),
        Figure("  By fifth of the way", " ".join(f"{size:.0f}" for size in fifths) + " MB"),
        Figure("  Chunks and entities at the end", f"{after.chunks} and {after.entities}"),
    ]


async def measure(seed: int, blocks: int) -> list[Figure]:
    return [*await start_up(seed), *await same_outcomes(seed), *await journey(seed, blocks)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--blocks", type=int, default=5000, help="the length of the journey, 500 or more")
    arguments = parser.parse_args()
    if arguments.blocks < 500:
        parser.error("--blocks is 500 or more")
    for project in ("practice", "bridge"):
        ensure_packages(project)
    report(asyncio.run(measure(arguments.seed, arguments.blocks)))
