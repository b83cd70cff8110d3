"""What is ahead of the bot's eyes, as facts. It needs neither the renderer nor ownership of the body."""

import math
from typing import Literal, Self

from pydantic import model_validator

from crofter.abilities.looking.actions import untrusted_signs
from crofter.body.body import Body
from crofter.body.operations import CameraAim, ViewQuery
from crofter.core.documents import Strict
from crofter.core.values import Outcome, Status
from crofter.kernel.action import Action, Context
from crofter.kernel.arguments import Coordinate, PlayerName

Direction = Literal["north", "east", "south", "west", "up", "down"]

_YAWS = {"north": 0, "west": math.pi / 2, "south": math.pi, "east": -math.pi / 2}
_UNDER = {"sky": "under open sky", "cave": "in a cave", "roof": "under a roof", "trees": "under trees"}


class Aim(Strict):
    """Where to look: at what a player shows, at a block, in a direction, or else wherever the head is turned."""

    player: PlayerName | None = None
    direction: Direction | None = None
    x: Coordinate | None = None
    y: Coordinate | None = None
    z: Coordinate | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        axes = sum(axis is not None for axis in (self.x, self.y, self.z))
        if axes not in (0, 3) or bool(self.player) + bool(self.direction) + bool(axes) > 1:
            raise ValueError("give a player, a direction, or all of x, y and z, and only one of those")
        return self

    async def for_bridge(self, body: Body) -> CameraAim:
        if self.player:
            return {"player": (await body.observe()).find_player(self.player)[0]}
        if self.direction in ("up", "down"):
            return {"pitch": math.pi / 2 if self.direction == "up" else -math.pi / 2}
        if self.direction:
            return {"yaw": _YAWS[self.direction], "pitch": 0}
        return {} if self.x is None or self.y is None or self.z is None else {"at": (self.x, self.y, self.z)}


class View(Action, Aim):
    """What is in its line of sight, as {facing, under, biome, is_day, centre, blocks, entities, drops, signs}. It looks
    ahead, in a direction, at x y z, or at what a player shows it. `under` is sky, trees, roof, cave or water."""

    verb = "view"
    intents = Action.touches_nothing
    answers_with = ("view", "dict[str, Any]")

    async def run(self, context: Context) -> Outcome:
        seen = await context.body.ask(ViewQuery(aim=await self.for_bridge(context.body)))
        # The mind may be given only the start of a long answer, so the longest part goes last.
        blocks, rest = seen["blocks"], {key: value for key, value in seen.items() if key != "blocks"}
        view = {**rest, "signs": untrusted_signs(seen["signs"]), "blocks": blocks}
        names = dict.fromkeys(each["name"] for each in (*seen["entities"][:4], *blocks[:5]))
        where = f"{seen['facing']}, {_UNDER.get(seen['under'], 'under water')}"
        return Outcome(Status.VERIFIED, "looked", f"see {', '.join(names) or 'nothing'} ({where})", {"view": view})
