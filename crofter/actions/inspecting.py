"""Questions that chores ask: about single blocks, the bot's own things, animals and how it fares."""

import fnmatch
import math
from collections import Counter
from typing import Self

from pydantic import Field, model_validator

from crofter.actions.action import Action, Context, Coordinate, GameName
from crofter.actions.animals import WIDEST_SEARCH
from crofter.actions.survey import View, look_at
from crofter.actions.touching import out_of_sight, site_at
from crofter.core.boxes import UP, Box, Cell, cell_of, moved, spoken
from crofter.core.plural import counted
from crofter.core.values import Json, Outcome, Position, Status
from crofter.game import nature, traits
from crofter.game.almanac import spoken_counts
from crofter.game.husbandry import RIPE_AT
from crofter.rails.animals import GAME
from crofter.rails.intents import Animal, Tend
from crofter.rails.site import UNSEEN

MOST_CELLS = 256
MOST_LISTED = 64
MOST_ANIMALS = 16
SKY_WITHIN = 48
# No roof or tree is as thick as this.
EARTH = 3


async def _blocks(context: Context, box: Box) -> list[Json]:
    view = await look_at(context.means, box)
    unseen = [] if context.means.settings.see_hidden_ore else await context.body.ask("hidden", cells=list(box))
    hidden = set(map(cell_of, unseen))
    own = context.means.ledger.holdings.own.within((await context.body.observe()).dimension, box)
    return [_described(view, cell, own.get(cell), is_hidden=cell in hidden) for cell in box]


def _described(view: View, cell: Cell, placed: str | None, *, is_hidden: bool) -> Json:
    if (block := view.block(cell)) is UNSEEN:
        raise out_of_sight()
    name = block.name
    # Servers ban X-ray, so what it cannot see passes for rock.
    if is_hidden and not placed:
        name = "deepslate" if name.startswith("deepslate") else "stone"
    ripe = name in RIPE_AT and int(str(block.properties["age"])) >= RIPE_AT[name]
    told = {"name": name, "solid": block.solid, "own": nature.same_block(placed, name), "ripe": ripe}
    return {**dict(zip("xyz", cell, strict=True)), **told}


class BlockAt(Action):
    """The block at x y z, as {x, y, z, name, solid, own, ripe}."""

    verb = "block_at"
    intents = Action.touches_nothing
    answers_with = ("block", "dict[str, Any]")

    x: Coordinate
    y: Coordinate
    z: Coordinate

    async def run(self, context: Context) -> Outcome:
        at = (self.x, self.y, self.z)
        [block] = await _blocks(context, Box(at, at))
        return Outcome(Status.VERIFIED, "looked", f"see {block['name']} at {spoken(at)}", {"block": block})


class BlocksIn(Action):
    """The blocks of a box, air left out, each as block_at gives it. x y z is the lowest corner."""

    verb = "blocks_in"
    intents = Action.touches_nothing
    answers_with = ("blocks", "list[dict[str, Any]]")

    x: Coordinate
    y: Coordinate
    z: Coordinate
    width: int = Field(1, ge=1)
    height: int = Field(1, ge=1)
    depth: int = Field(1, ge=1)

    @model_validator(mode="after")
    def _is_small(self) -> Self:
        if self.width * self.height * self.depth > MOST_CELLS:
            raise ValueError(f"the box may hold at most {MOST_CELLS} blocks")
        return self

    async def run(self, context: Context) -> Outcome:
        low = (self.x, self.y, self.z)
        box = Box(low, moved(low, (self.width - 1, self.height - 1, self.depth - 1)))
        blocks = [block for block in await _blocks(context, box) if not traits.AIR.fullmatch(block["name"])]
        detail = f"see {counted(len(blocks), 'block')} at {spoken(low)}"
        return Outcome(Status.VERIFIED, "looked", detail, {"blocks": blocks})


class OwnBlocks(Action):
    """The blocks of a name or a pattern (chest, *_bed) that the bot placed, nearest first, as
    {x, y, z, name, distance}."""

    verb = "own_blocks"
    intents = Action.touches_nothing
    answers_with = ("blocks", "list[dict[str, Any]]")

    name: GameName
    radius: int = Field(64, ge=1, le=512)

    async def run(self, context: Context) -> Outcome:
        seen = await context.body.observe()
        own = context.means.ledger.holdings.own.within(seen.dimension, Box.around(cell_of(seen.position), self.radius))
        # A skill needs its bed and its chest wherever they came from.
        hidden = context.means.memory.sites.hidden_from(context.job.origin.audience) if context.allowed is None else []
        own = {at: name for at, name in own.items() if not any(at in box for box in hidden)}
        found = sorted(
            (math.dist(at, seen.position), at) for at, name in own.items() if fnmatch.fnmatch(name, self.name)
        )
        blocks = [
            {**dict(zip("xyz", at, strict=True)), "name": own[at], "distance": round(distance, 1)}
            for distance, at in found[:MOST_LISTED]
        ]
        detail = f"have {len(found) or 'no'} {self.name} within {self.radius} blocks"
        return Outcome(Status.VERIFIED, "looked", detail, {"blocks": blocks})


class Stores(Action):
    """How many of each item the chests of its base held when it last looked."""

    verb = "stores"
    intents = Action.touches_nothing
    answers_with = ("items", "dict[str, int]")
    is_same_anywhere = True

    async def run(self, context: Context) -> Outcome:
        dimension = (await context.body.observe()).dimension
        chests, grounds = context.means.chests.contents(dimension), context.means.base.grounds(dimension)
        items = sum((Counter(held) for at, held in chests.items() if grounds and at in grounds), Counter[str]())
        return Outcome(Status.VERIFIED, "looked", f"last had {spoken_counts(items)} in store", {"items": dict(items)})


class Animals(Action):
    """The nearest farm animals, as {kind, x, y, z, baby, free}; one that is not `free` may be someone's."""

    verb = "animals"
    intents = Action.touches_nothing
    answers_with = ("animals", "list[dict[str, Any]]")

    radius: int = Field(48, ge=1, le=WIDEST_SEARCH)

    async def run(self, context: Context) -> Outcome:
        here = (await context.body.observe()).position
        seen = [each for kind in GAME for each in await context.body.ask("animals", kind=kind, radius=self.radius)]
        animals = []
        for each in sorted(seen, key=lambda each: math.dist(each["position"], here))[:MOST_ANIMALS]:
            animal = Animal(**{**each, "position": Position(*each["position"])})
            at = cell_of(animal.position)
            free = not await context.objection([Tend("food", animal, await site_at(context, at))])
            animals.append(
                {"kind": animal.kind, **dict(zip("xyz", at, strict=True)), "baby": animal.baby, "free": free}
            )
        return Outcome(Status.VERIFIED, "looked", f"see {len(seen) or 'no'} farm animals", {"animals": animals})


class Condition(Action):
    """How the bot fares, as {health, food, time, is_day, underground}. `time` is in ticks: dusk falls at 12,000."""

    verb = "condition"
    intents = Action.touches_nothing
    answers_with = ("condition", "dict[str, Any]")

    async def run(self, context: Context) -> Outcome:
        seen, feet = await context.body.observe(), cell_of((await context.body.observe()).position)
        underground = is_underground(await look_at(context.means, sky_above(feet)), feet)
        told = {"health": seen.health, "food": seen.food, "time": seen.time_of_day, "is_day": seen.is_day}
        detail = f"have {seen.health:.0f} health and {seen.food:.0f} food"
        return Outcome(Status.VERIFIED, "looked", detail, {"condition": {**told, "underground": underground}})


def sky_above(feet: Cell) -> Box:
    return Box(moved(feet, UP, 2), moved(feet, UP, SKY_WITHIN))


def is_underground(view: View, feet: Cell) -> bool:
    cover = (view.block(cell) for cell in sky_above(feet))
    return sum(each.solid and not each.name.endswith(("_leaves", "_log")) for each in cover) >= EARTH
