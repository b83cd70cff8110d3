"""Whether the world that the bot has come into is one that it remembers.

No one sign will do. A reset may keep the seed, a server may hide the seed or make one up, and a crash or a restored
backup sets the age back. So what the server says is weighed with what the bot sees.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import IntEnum

from crofter.sight.worlds.evidence import LandMatch, WorkMatch
from crofter.store.worlds import Level, Sign, World

TICKS_A_SECOND = 20
# Between the server's telling its age and the bot's noting the time.
SLACK_SECONDS = 5
# A server saves every five minutes.
_MOST_LOST_IN_A_CRASH = 10 * 60 * TICKS_A_SECOND


@dataclass(frozen=True)
class Arrival:
    dimension: str
    level: Level
    left: int | None = None
    """The world that it was in a moment ago, on the same connection."""
    by_portal: bool = False
    """Whether a respawn packet brought it, and no login."""
    speed: float = 1

    def ticks_since(self, level: Level) -> float:
        """The most by which a world can have aged since then."""
        return max(0, (self.level.seen - level.seen).total_seconds()) * TICKS_A_SECOND * self.speed

    def went_back(self, level: Level) -> bool:
        return self.level.age is not None and level.age is not None and self.level.age < level.age

    def may_have_crashed(self, level: Level) -> bool:
        """It has lost so little that a new world would hardly be of that age by chance."""
        then = level.age or 0
        return then - (self.level.age or 0) <= min(_MOST_LOST_IN_A_CRASH, then / 10)

    def jumped_ahead(self, level: Level) -> bool:
        most = self.ticks_since(level) + SLACK_SECONDS * TICKS_A_SECOND * self.speed
        return self.level.age is not None and level.age is not None and self.level.age - level.age > most

    def may_be_newer_than(self, level: Level) -> bool:
        """Whether this world is young enough to have been made since."""
        return self.level.age is None or self.level.age <= self.ticks_since(level)


class Fit(IntEnum):
    """How well it fits; the best is first."""

    PORTAL = 0
    SEED = 1
    SIGHT = 2
    NOTHING_AGAINST = 3


@dataclass(frozen=True)
class Checks:
    """Each is asked only when what the server says leaves a doubt."""

    land: Callable[[], Awaitable[LandMatch]]
    work: Callable[[], Awaitable[WorkMatch]]
    least_age: Callable[[], Awaitable[int | None]]


async def compare(world: World, arrival: Arrival, look: Checks, *, is_present: bool) -> Fit | Sign:
    """How well they fit, or the sign by which they differ."""
    if world.closed:
        return "word"
    if level := world.levels.get(arrival.dimension):
        return await _with_level(world, level, arrival, look)
    if world.levels:
        return _in_new_dimension(world, arrival, is_present=is_present)
    return await _by_sight_alone(world, arrival, look, is_present=is_present)


async def _with_level(world: World, level: Level, arrival: Arrival, look: Checks) -> Fit | Sign:
    now, uses_age = arrival.level, world.trusts("age")
    if level.name and now.name and level.name != now.name and world.trusts("name"):
        return "name"
    has_seeds = bool(level.seed and now.seed) and world.trusts("seed")
    other_seed = has_seeds and level.seed != now.seed
    back, ahead = uses_age and arrival.went_back(level), uses_age and arrival.jumped_ahead(level)
    may_be_new = arrival.may_be_newer_than(level)
    # A roll-back takes a restart, and leaves most of a world's life. Nor does its age jump while the bot is in it.
    is_reset = back and ((may_be_new and not arrival.may_have_crashed(level)) or 2 * (now.age or 0) < (level.age or 0))
    if is_reset or ((back or ahead) and arrival.left == world.number):
        return "seed" if other_seed else "age"
    if has_seeds and not (other_seed or back or ahead or may_be_new):
        return Fit.SEED

    land = await look.land() if world.trusts("land") else "unknown"
    if land == "other":
        return "seed" if other_seed else "land"
    # No two seeds make the same hills. On level land, only an unbroken age speaks for a seed that is made up.
    is_unbroken = now.age is not None and level.age is not None and not (back or ahead)
    if other_seed and not (land == "same" or (land == "plain" and is_unbroken and world.seed_is == "untried")):
        return "seed"
    if not has_seeds and (back or ahead) and land == "unknown":
        return "age"
    # In a world that has gone on ageing, blocks that are gone were taken away.
    if may_be_new or ahead or other_seed:
        work = await look.work() if world.trusts("work") else "unknown"
        if work == "gone":
            return "seed" if other_seed else "work"
        # A player's things are saved with the world.
        came_empty = level.has_things and now.has_things is False and world.trusts("things")
        if came_empty and work == "unknown" and (may_be_new or ahead):
            return "seed" if other_seed else "things"
    if has_seeds and not other_seed:
        return Fit.SEED
    return Fit.NOTHING_AGAINST if land == "unknown" else Fit.SIGHT


def _in_new_dimension(world: World, arrival: Arrival, *, is_present: bool) -> Fit | Sign:
    """The Nether is of the world whose portal leads there. An Overworld that is already known comes first."""
    seeds = {level.seed for level in world.levels.values() if level.seed and world.trusts("seed")}
    has_seeds = bool(seeds and arrival.level.seed)
    if has_seeds and arrival.level.seed in seeds:
        is_its_own = is_present and (arrival.by_portal or arrival.left is None)
    elif is_present and (arrival.by_portal or not (has_seeds or arrival.left)):
        is_its_own = True
    else:
        return "seed" if has_seeds else "name"
    return Fit.PORTAL if is_its_own and arrival.dimension != "overworld" else Fit.NOTHING_AGAINST


async def _by_sight_alone(world: World, arrival: Arrival, look: Checks, *, is_present: bool) -> Fit | Sign:
    """For a memory that has no record of its world."""
    least_age = await look.least_age()
    if least_age and arrival.level.age is not None and 2 * arrival.level.age < least_age:
        return "age"
    if (land := await look.land()) == "other":
        return "land"
    if (work := await look.work()) == "gone":
        return "work"
    if work == "stands" or land == "same":
        return Fit.SIGHT
    return Fit.NOTHING_AGAINST if is_present else "work"
