"""Whether the bot arrives on a server that others wrote: trips among ice spikes and snow layers, each after a teleport.

.venv/bin/python -m benchmarks.outside_travel [--trips N] [--seed N] [--pause SECONDS] [--worlds DIR]

The server is Minestom. The seeded trips are 25 to 150 blocks long, to goals that a flood over the terrain can reach.
One counts when the bot says that it has arrived and the server has it within 2 blocks. The rules for packets in
tests/README.md apply throughout.
"""

import argparse
import asyncio
import math
import sys
import tempfile
from pathlib import Path

import pytest

from benchmarks.figures import Figure, report
from benchmarks.walkers import NEAR, Crofter, Land, Trip, draw_trips
from crofter.practice.scripted import standing_at
from tests.servers.launch import servers_to_run
from tests.servers.server import GameServer
from tests.support.home import NAME, BotHome

ICE_SPIKES = (848, 528, 991, 607)


async def arrives(server: GameServer, bot: Crofter, trip: Trip, pause: float) -> bool:
    await server.teleport(NAME, trip.start)
    await asyncio.sleep(pause)
    claimed, words = await bot.goto(trip.goal)
    position = await server.position(NAME)
    arrived = claimed and math.dist(position, standing_at(trip.goal)) <= NEAR
    print(f"  {trip}: {'arrived' if arrived else f'{words}; the server has it at {position}'}", file=sys.stderr)
    return arrived


async def measure(count: int, seed: int, pause: float, snow: Path) -> list[Figure]:
    drawn = draw_trips(Land("ice spikes", ICE_SPIKES, source=snow), 4 * count, seed)
    # Each trip is drawn from the end of the last, so some are left out to make the teleports long.
    trips = [trip for trip in drawn if trip.reachable][::2][:count]
    kind = servers_to_run()[0]
    with tempfile.TemporaryDirectory() as folder:
        home = BotHome(Path(folder)).found()
        async with GameServer.open(kind, Path(folder), snow, trips[-1].goal) as server:
            try:
                bot = Crofter(await server.admit(home))
                made = sum([await arrives(server, bot, trip, pause) for trip in trips])
            finally:
                await home.stop()
            print(*server.faults[:10], sep="\n", file=sys.stderr)
            faults = len(server.faults)
            server.faults.clear()
    return [
        Figure(f"Goals reached at {kind.version}", f"{made} of {len(trips)}", "all", made == len(trips)),
        Figure("Faults in the server's log", str(faults), "0", not faults),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trips", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pause", type=float, default=3, help="seconds from the teleport to the order")
    shared = Path(__file__).resolve().parents[2] / "shared" / "worlds"
    parser.add_argument("--worlds", type=Path, default=shared, help="holds the real world `snow`")
    arguments = parser.parse_args()
    if arguments.trips < 1:
        parser.error("--trips is at least 1")
    if not (snow := arguments.worlds / "snow").is_dir():
        parser.error(f"the real world `snow` is not in {arguments.worlds}; name its folder with --worlds")
    try:
        report(asyncio.run(measure(arguments.trips, arguments.seed, arguments.pause, snow)))
    except (pytest.skip.Exception, pytest.fail.Exception) as lack:
        parser.error(str(lack))


if __name__ == "__main__":
    main()
