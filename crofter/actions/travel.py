"""Going somewhere. Travel changes no block."""

from typing import Self

from pydantic import Field, model_validator

from crofter.actions.action import Action, Context, Coordinate, PlayerName
from crofter.core.values import Effect, Outcome, Position
from crofter.rails.intents import Intent, Travel

LONGEST_FOLLOW_SECONDS = 1800


class Goto(Action):
    """Walk to coordinates (y may be left out) or to a player. Never digs."""

    verb = "goto"
    effects = frozenset({Effect.MOVE})
    deadline = 900
    is_tool = True

    x: Coordinate | None = None
    y: Coordinate | None = None
    z: Coordinate | None = None
    player: PlayerName | None = None

    @model_validator(mode="after")
    def _has_one_destination(self) -> Self:
        to_point = self.x is not None and self.z is not None and not self.player
        to_player = self.player and self.x is None and self.y is None and self.z is None
        if not (to_point or to_player):
            raise ValueError("give either x and z, or a player")
        return self

    async def intents(self, context: Context) -> list[Intent]:
        seen = await context.body.observe()
        if self.x is None or self.z is None:
            return [Travel(seen.find_player(self.player or "")[1])]
        return [Travel(Position(self.x, seen.position.y if self.y is None else self.y, self.z))]

    async def run(self, context: Context) -> Outcome:
        if self.player:
            return await context.work("goto", player=(await context.body.observe()).find_player(self.player)[0])
        return await context.work("goto", x=self.x, y=self.y, z=self.z)


class Follow(Action):
    """Stay with a player until stopped, or for some seconds."""

    verb = "follow"
    effects = frozenset({Effect.MOVE})
    deadline = LONGEST_FOLLOW_SECONDS + 120
    is_tool = True

    player: PlayerName
    seconds: int = Field(600, ge=1, le=LONGEST_FOLLOW_SECONDS)

    async def intents(self, context: Context) -> list[Intent]:
        return [Travel((await context.body.observe()).find_player(self.player)[1])]

    async def run(self, context: Context) -> Outcome:
        player, _ = (await context.body.observe()).find_player(self.player)
        return await context.work("follow", player=player, seconds=self.seconds)
