"""Anyone can close the land that they stand on to the bot. It holds at once, until the operator says no."""

import contextlib
from collections.abc import Mapping, Sequence

from pydantic import Field

from crofter.body.body import Body
from crofter.body.observation import Observation
from crofter.body.operations import Command
from crofter.core.audience import EVERYONE, OPERATOR
from crofter.core.boxes import Box, BoxJson, Cell, cell_of
from crofter.core.values import Call, Effect, Ended, Event, Outcome, Status
from crofter.kernel.action import Action, Context
from crofter.kernel.arguments import Coordinate
from crofter.kernel.places import HOME, known_places
from crofter.rails.intents import Refusal
from crofter.rails.keepouts import judge_keepout
from crofter.store.areas import Area, Areas

WIDEST = 64


class KeepOutCommand(Command):
    closed: Mapping[str, Sequence[BoxJson]]
    """By dimension."""


class Keepout(Action):
    """Keep out of the land around the one who asks, or around x and z, and change nothing there."""

    verb = "keepout"
    outlives_a_stop = True
    is_urgent = True
    intents = Action.step_by_step
    in_skills = False

    x: Coordinate | None = None
    y: Coordinate | None = Field(None, description="Ignored: the area covers every height")
    z: Coordinate | None = None
    radius: int = Field(16, ge=1, le=WIDEST)

    def chooses_a_point(self) -> bool:
        # It is only ever the ground that the speaker stands on.
        return False

    async def run(self, context: Context) -> Outcome:
        services, origin, seen = context.services, context.job.origin, await context.body.observe()
        if self.x is not None and self.z is not None:
            box = Box.column(self.x, self.z, self.radius)
        elif origin.in_game and self.x is None and self.z is None:
            # One who is out of sight is refused below.
            box = Box.column(*cell_of(seen.players.get(origin.who) or seen.position)[::2], self.radius)
        else:
            raise Ended(Status.REFUSED, "bad_arguments", "give x and z")
        if not origin.is_off_game_operator:
            box = _as_allowed(context, box, seen)
        why, asked = f"{'a player' if origin.audience.player else origin.who} asked me to keep out", None
        if origin.in_game:
            asked = services.escalations.raise_one(origin, "ambiguous", why, f"kept out of {box}", for_area=True).id
        audience = EVERYONE if origin.audience == EVERYONE else OPERATOR
        area = services.areas.mark(Area(box, seen.dimension, "entry", "asked", why, asked, audience=audience))
        if (here := cell_of(seen.position)) in box:
            await _leave(context, here, box)
        if asked:
            return Outcome(Status.ESCALATED, "kept_out", str(box), {"area": area.id, "escalation": asked})
        return Outcome(Status.VERIFIED, "kept_out", f"will keep out of {box}", {"area": area.id})


def _as_allowed(context: Context, box: Box, seen: Observation) -> Box:
    """Raises `Ended` when a player may close none of it."""
    services, speaker = context.services, seen.players.get(context.job.origin.who)
    home, grounds = known_places(services, seen, EVERYONE).get(HOME), services.base.grounds(seen.dimension)
    homes = [*([Box.between(home, home)] if home else []), *([grounds] if grounds else [])]
    closed = [area.box for area in services.areas.all() if area.forbid == "entry" and area.dimension == seen.dimension]
    allowed = judge_keepout(box, cell_of(speaker) if speaker else None, homes, closed, cell_of(seen.position))
    if isinstance(allowed, Refusal):
        raise Ended(Status.REFUSED, allowed.reason, allowed.detail)
    return allowed


def keep_body_out(body: Body, areas: Areas) -> None:
    """Sends the closed areas at each join and each change, since they bind reflexes and running work too."""

    def send(event: Event) -> None:
        if body.connection and event.kind in ("spawned", "area_marked", "area_lifted"):
            body.connection.send(KeepOutCommand(closed=areas.closed()))

    body.listeners.add(send)
    areas.listeners.add(send)


def ways_out(here: Cell, box: Box) -> list[tuple[int, int]]:
    """The x and z just beyond each side, the nearest first."""
    (x, _, z), (west, _, north), (east, _, south) = here, box.low, box.high
    beyond = [(west - 2, z), (east + 2, z), (x, north - 2), (x, south + 2)]
    return sorted(beyond, key=lambda way: abs(way[0] - x) + abs(way[1] - z))


async def _leave(context: Context, here: Cell, box: Box) -> None:
    """By the nearest side that can be reached. A job that will not yield is held to the area as it goes."""
    with contextlib.suppress(Ended):
        await context.services.jobs.take_body(context.job)
        for out_x, out_z in ways_out(here, box):
            if (await context.call(Call("goto", {"x": out_x, "z": out_z}), frozenset({Effect.MOVE}))).verified:
                return
