"""Sends the bot somewhere, and judges the trip by the server's account."""

import math

from crofter.practice.scripted import standing_at
from crofter.practice.truth import Block
from tests.support.home import NAME
from tests.support.scene import eventually


def block(name, **properties):
    return Block(name=name, properties=properties)


def door(name, at, facing, **properties):
    x, y, z = at
    halves = {"lower": y, "upper": y + 1}
    return {(x, height, z): block(name, facing=facing, half=half, **properties) for half, height in halves.items()}


class Trips:
    def __init__(self, world, bot):
        self.world = world
        self.bot = bot
        self.track = []
        """Where the bot was during the last trip."""

    async def start_at(self, place):
        """Also waits until the bot has been told of the scene."""
        await self.world.syncs(NAME)
        await self.world.teleport(NAME, place)
        await self.world.set_vitals(NAME, health=20, food=20, saturation=20)

    async def corridor(self, z, length, width=1, height=6):
        """Walls in the strip from x 0 to `length`, which is `width` wide from `z`."""
        await self.world.teleport(NAME, (-5, 64, z))
        await self.world.fill((-1, 64, z - 1), (length + 1, 63 + height, z + width), "stone")
        await self.world.fill((0, 64, z), (length, 63 + height, z + width - 1), "air")

    async def send(self, point=None, **args):
        await self.world.track(NAME)
        outcome = await self.bot.do("goto", **(dict(zip("xyz", point, strict=True)) if point else args))
        self.track = [step.position for step in await self.world.track(NAME)]
        return outcome

    async def arrives(self, point, *, at=None):
        outcome = await self.send(point)
        assert outcome["status"] == "verified", (outcome, self.track[-1])
        assert math.dist(self.track[-1], standing_at(at or point)) < 1.7

    async def fails(self, point=None, reason="path_blocked", **args):
        outcome = await self.send(point, **args)
        assert outcome["reason"] == reason, (outcome, self.track[-1])
        return outcome["detail"]

    async def under_way(self, point):
        """Starts a trip, and returns its job once the bot has gone a few blocks."""
        start = await self.world.position(NAME)
        job = (await self.bot.do("goto", wait=False, **dict(zip("xyz", point, strict=True))))["job"]
        await eventually(lambda: self.world.distance(NAME, start), lambda blocks: blocks > 3)
        return job

    async def end_of(self, job):
        return await eventually(lambda: self.bot.verb("jobs", id=job), lambda job: job["status"] != "running")

    async def did_no_harm(self):
        hurts = await self.world.hurts(NAME)
        assert not hurts, hurts
        assert not [change for change in await self.world.changes(by=NAME) if change.before != change.after]
        assert not self.world.refusals, self.world.refusals
        assert not self.world.kicks
