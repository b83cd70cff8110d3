"""Verbs for pictures: the map, and the view through the bot's eyes."""

import asyncio
import base64
from typing import Annotated

from pydantic import Field

from crofter.abilities.looking.view import Aim, Direction
from crofter.core.errors import CrofterError, UsageError
from crofter.core.values import Ended, Json
from crofter.operator.verb import VerbCall, verb
from crofter.sight.atlas import FARTHEST

_WORLD_EDGE = 30_000_000
Axis = Annotated[int, Field(ge=-_WORLD_EDGE, le=_WORLD_EDGE)]
Radius = Annotated[int, Field(ge=8, le=FARTHEST)]


@verb(live=False, reads=True)
async def map(
    verb_call: VerbCall,
    /,
    x: Axis | None = None,
    z: Axis | None = None,
    radius: Radius | None = None,
    dimension: str = "",
) -> Json:
    """A picture from above of what it has explored."""
    if (x is None) != (z is None):
        raise UsageError("Give both x and z for the map's centre, or neither.")
    centre = None if x is None or z is None else (x, z)
    return (await verb_call.bot.chart.draw(centre, radius, dimension)).to_json()


@verb(live=True, reads=True)
async def bearings(verb_call: VerbCall, /) -> Json:
    """What the map marks, and which tiles it has."""
    return await verb_call.bot.chart.bearings()


@verb(live=False, reads=True)
async def map_tile(verb_call: VerbCall, /, dimension: str, x: Axis, z: Axis) -> Json:
    """One tile of the map, at a pixel a block."""
    from crofter.sight.drawing import tile_png

    if not (png := await asyncio.to_thread(tile_png, verb_call.bot.chart.atlas, dimension, (x, z))):
        raise CrofterError(f"It has not explored the tile {x} {z}.")
    return {"png": base64.b64encode(png).decode()}


@verb(live=True)
async def look(
    verb_call: VerbCall,
    /,
    player: str | None = None,
    direction: Direction | None = None,
    x: Axis | None = None,
    y: Axis | None = None,
    z: Axis | None = None,
) -> Json:
    """A picture through its eyes: ahead, in a direction, at x y z, or at what a player shows it."""
    aim = Aim(player=player, direction=direction, x=x, y=y, z=z)
    try:
        return (await verb_call.bot.camera.look(await aim.for_bridge(verb_call.bot.gate.services.body))).to_json()
    except Ended as ended:
        raise CrofterError(f"It cannot look: {ended.outcome.detail}.") from None
