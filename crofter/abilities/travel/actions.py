"""Going somewhere. Walking changes no block; where the bot is shut in, the gate has it get out first."""

import math
from dataclasses import replace
from typing import ClassVar, Self

from pydantic import Field, PrivateAttr, model_validator

from crofter.abilities.blocks.leftovers import Leftovers
from crofter.abilities.mining.escape import A_LEVEL
from crofter.body.operations import GotoWork, WhereaboutsQuery, Work
from crofter.core.boxes import Cell, cell_of
from crofter.core.coordinates import looks_like_point, parse_point
from crofter.core.values import Effect, Json, Outcome, Position
from crofter.kernel.action import Action, Context
from crofter.kernel.arguments import Coordinate, PlayerName
from crofter.kernel.job import Heading
from crofter.kernel.places import HOME, PlaceName, find_place, known_places, place_name
from crofter.rails.intents import Intent, Travel

LONGEST_FOLLOW_SECONDS = 1800
SHORTEST_TRIP_DEADLINE = 900
# In blocks.
_A_FLIGHT, _WIDEST_MINE = 24, 160


async def _locate(context: Context, player: str) -> tuple[str, Position]:
    # Whoever it has left out of sight must hear that it is busy, and not be asked for coordinates.
    await context.services.jobs.check_turn(context.job)
    return (await context.body.observe()).find_player(player)


class GotoPlayerWork(Work):
    player: str


class Goto(Action):
    """Walk to coordinates (y may be left out), to a player, or to a named place such as home or spawn."""

    verb = "goto"
    bare_argument = "place"
    effects = frozenset({Effect.MOVE})
    deadline = None
    is_tool = True
    is_summons = True
    only_travels = True

    x: Coordinate | None = None
    y: Coordinate | None = None
    z: Coordinate | None = None
    player: PlayerName | None = None
    place: PlaceName | None = None
    _target: GotoWork | GotoPlayerWork = PrivateAttr()
    _heading: Heading = PrivateAttr()
    _blocks: float = PrivateAttr()

    @model_validator(mode="after")
    def _has_one_destination(self) -> Self:
        to_point = (self.x, self.y, self.z) != (None, None, None)
        if [to_point, bool(self.player), bool(self.place)].count(True) != 1 or (to_point and None in (self.x, self.z)):
            raise ValueError("give either x and z, a player, or a place")
        return self

    @classmethod
    def rewrite(cls, args: Json) -> Json:
        # A model may hand over what a player typed, whole.
        if isinstance(typed := args.get("place"), str) and looks_like_point(typed):
            return {key: value for key, value in args.items() if key != "place"} | parse_point(typed)
        return args

    def chooses_a_point(self) -> bool:
        # It comes when called, from a private spot too.
        return False

    async def intents(self, context: Context) -> list[Intent]:
        seen, player, listeners = await context.body.observe(), self.player, context.job.origin.audience
        if self.place and self.place not in (HOME, *known_places(context.services.places, seen, listeners)):
            player = next((name for name in seen.players if place_name(name) == self.place), None)
        if player:
            words, to = await _locate(context, player)
            self._target = GotoPlayerWork(player=words)
        elif self.place:
            to = find_place(self.place, context.services.places, seen, listeners)
            words, (x, y, z) = self.place, cell_of(to)
            self._target = GotoWork(x=x, y=y, z=z)
        else:
            assert self.x is not None
            assert self.z is not None
            to = Position(self.x, seen.position.y if self.y is None else self.y, self.z)
            self._target = GotoWork(x=self.x, y=self.y, z=self.z)
            words = " ".join(str(axis) for axis in (self.x, self.y, self.z) if axis is not None)
        self._heading = Heading("on my way home" if self.place == HOME else f"on my way to {words}", to)
        self._blocks = math.dist(seen.position, to)
        return [Travel(to, homeward=self.place == HOME)]

    async def run(self, context: Context) -> Outcome:
        context.job.set_heading(self.verb, self._heading)
        # A second a block, since home may be any distance away.
        async with context.deadline(max(SHORTEST_TRIP_DEADLINE, self._blocks)):
            context = replace(context, bounded=self.place != HOME)
            outcome = await context.work(self._target)
            if outcome.reason != "path_blocked" or not (way := await self._way_out_of_its_mine(context)):
                return outcome
            for x, y, z in way:
                if (leg := await context.work(GotoWork(x=x, y=y, z=z))).reason not in ("arrived", "path_blocked"):
                    return leg
            if leg.reason == "path_blocked" and (await context.body.ask(WhereaboutsQuery()))["underground"]:
                return leg
            return await context.work(self._target)

    async def _way_out_of_its_mine(self, context: Context) -> list[Cell]:
        """The search cannot find stairs that begin beyond the loaded chunks, when the goal itself is in sight."""
        here, to = (await context.body.observe()).position, self._heading.to
        assert to is not None
        has_height = isinstance(self._target, GotoPlayerWork) or self._target.y is not None
        mine = context.services.get(Leftovers).mine_around(here, _WIDEST_MINE)
        if not mine or min(mine.mouth[1], to.y if has_height else math.inf) <= here.y + A_LEVEL:
            return []
        if not (await context.body.ask(WhereaboutsQuery()))["underground"]:
            return []
        *stairs, mouth = mine.way_up(here.y + A_LEVEL)
        # From the mouth, a player may be out of sight.
        return [*stairs[::_A_FLIGHT], mouth, *([cell_of(to)] if isinstance(self._target, GotoPlayerWork) else [])]


class FollowWork(Work):
    player: str
    seconds: int


class GuardWork(FollowWork):
    pass


class Follow(Action):
    """Stay with a player until stopped, or for some seconds."""

    verb = "follow"
    bare_argument = "player"
    effects = frozenset({Effect.MOVE})
    deadline = LONGEST_FOLLOW_SECONDS + 120
    is_tool = True
    is_summons = True
    doing: ClassVar[str] = "following"
    work: ClassVar[type[FollowWork]] = FollowWork

    player: PlayerName
    seconds: int = Field(600, ge=1, le=LONGEST_FOLLOW_SECONDS)

    async def intents(self, context: Context) -> list[Intent]:
        return [Travel((await _locate(context, self.player))[1])]

    async def run(self, context: Context) -> Outcome:
        player, _ = (await context.body.observe()).find_player(self.player)
        context.job.set_heading(self.verb, Heading(f"{self.doing} {player}", seconds=self.seconds))
        return await context.work(self.work(player=player, seconds=self.seconds))


class Guard(Follow):
    """Stay with a player and fight the hostile mobs near them, until stopped or for some seconds."""

    verb = "guard"
    doing = "guarding"
    work = GuardWork
