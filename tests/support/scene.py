"""The practice world as tests see it: `PracticeWorld`, with ways to wait for what should happen.

@pytest.mark.world(speed=8)
async def test_a_whisper_reaches_one_player(world):
    alex, sam = await world.add_player("Alex"), await world.add_player("Sam", at=(3, 64, 0))
    await alex.say("/msg Sam psst")
    await sam.hears("psst", sender="Alex")
"""

import asyncio
import inspect
import math
import os
import re
import shutil
import time

import psutil
import pytest

from crofter.practice.scripted import ScriptedPlayer, standing_at
from crofter.practice.world import PracticeWorld, WorldOptions

# Wall seconds. Generous, because only a failing test waits this long.
PATIENCE = 60
SCENE_OPTIONS = {"flat": True, "speed": 4.0, "view_distance": 4, "spawn_mobs": False, "daylight_cycle": False}
_SECONDS_TO_CATCH_UP = 5
# A second of sprinting.
_BLOCKS_TO_HALT = 5.6
_ANYTHING = object()


async def eventually(look, expected=_ANYTHING, *, within=PATIENCE, what=None, longest_pause=0.2):
    """Call `look` (plain or async) until it gives `expected`, and return that.

    `expected` is a value or a predicate; without it, anything true will do.
    """
    began = time.monotonic()
    while True:
        seen = look()
        if inspect.isawaitable(seen):
            seen = await seen
        if seen if expected is _ANYTHING else expected(seen) if callable(expected) else seen == expected:
            return seen
        if (waited := time.monotonic() - began) > within:
            wanted = what or ("the condition" if expected is _ANYTHING or callable(expected) else repr(expected))
            raise AssertionError(f"Waited {within} s for {wanted}; last saw {seen!r}")
        # Asking the bot 30 times a second would take a sixth of a core from what is waited for.
        await asyncio.sleep(min(0.03 + waited / 15, longest_pause))


def need_program(name):
    """The path of a program that a test needs."""
    return shutil.which(name) or lacks(name)


def lacks(program):
    """Skips the test, or in CI fails it."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"{program} is not installed, and CI must run this test")
    pytest.skip(f"{program} is not installed")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Listener:
    """For a player that has a `name`, and keeps its lines in `heard`."""

    _lines_used = 0

    async def _next_line(self, fits, text, within):
        lines = await eventually(
            lambda: list(self.heard)[self._lines_used :],
            lambda lines: any(map(fits, lines)),
            within=within,
            what=f"{self.name} to hear {text!r}",
        )
        line = next(filter(fits, lines))
        self._lines_used += lines.index(line) + 1
        return line


class Actor(ScriptedPlayer, Listener):
    async def hears(self, text="", *, sender=None, kind=None, within=PATIENCE):
        """Wait for a line after the one that was last waited for. `text` is part of it, in any case, or a pattern."""
        pattern = text if isinstance(text, re.Pattern) else re.compile(re.escape(text), re.IGNORECASE)

        def fits(line):
            return pattern.search(line.text) and sender in (None, line.sender) and kind in (None, line.kind)

        return await self._next_line(fits, text, within)


class Scene(PracticeWorld):
    warm = None
    """Set by conftest.py; see tests/support/warm/starts.py."""

    @classmethod
    async def open(cls, **options):
        """Flat unless told otherwise, with grass at y 63, a still sun and no mobs of its own."""
        flat = {"flat": False} if options.get("source") else {}
        return await cls.start(WorldOptions(**{**SCENE_OPTIONS, **flat, **options}))

    def _command(self):
        # A failure to save is told by the status of the world's own process.
        is_warm = self.warm and not self.options.save_dir
        return self.warm.world_command(self.options.speed) if is_warm else super()._command()

    async def catches_up(self, player):
        """Waits until the player's client has read all that the scene has sent it, if it is there and answers."""
        if not self.exited.is_set():
            await self.control("catch_up", player=player, ticks=20 * self.options.speed * _SECONDS_TO_CATCH_UP)

    async def syncs(self, player):
        """Also waits for the changes of this tick, which the world sends at its end, after the first ping."""
        await self.catches_up(player)
        await self.catches_up(player)

    def _new_player(self, name):
        return Actor(name, self.control)

    async def __aexit__(self, *raised):
        await self.stop()
        assert not self.faults, f"The practice world's own code failed:\n{self.faults[0]}"
        assert not self.impossible_clicks, f"No real client does this: {self.impossible_clicks[0]}"

    async def sees_join(self, player, *, within=PATIENCE):
        await eventually(self.players, lambda names: player in names, within=within, what=f"{player} to join")

    async def sees_leave(self, player, *, within=PATIENCE):
        await eventually(self.players, lambda names: player not in names, within=within, what=f"{player} to leave")

    async def sees_block(self, at, name, *, within=PATIENCE):
        await eventually(lambda: self.block(at), name, within=within, what=f"{name} at {at}")

    async def sees_arrive(self, player, place, *, radius=1.5, within=PATIENCE):
        await eventually(
            lambda: self.position(player),
            lambda position: math.dist(position, standing_at(place)) <= radius,
            within=within,
            what=f"{player} to reach {place}",
        )

    async def sees_halt(self, player):
        """Waits until the player has come to rest, and returns where."""
        places = []

        async def is_still():
            await self.syncs(player)
            places.append(await self.position(player))
            return places[-3:] == [places[-1]] * 3

        await eventually(is_still, what=f"{player} to stand still")
        assert math.dist(places[0], places[-1]) < _BLOCKS_TO_HALT, f"{player} went on from {places[0]} to {places[-1]}"
        return places[-1]

    async def sees_carry(self, player, item, count=1, *, within=PATIENCE):
        await eventually(
            lambda: self.inventory(player),
            lambda inventory: inventory[item] >= count,
            within=within,
            what=f"{player} to carry {count} {item}",
        )

    async def distance(self, player, place):
        """From a player to a place, or to another player."""
        there = await self.position(place) if isinstance(place, str) else standing_at(place)
        return math.dist(await self.position(player), there)
