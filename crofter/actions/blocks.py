"""Finding, digging and placing blocks."""

from typing import Annotated

from pydantic import AfterValidator, Field, PrivateAttr

from crofter.actions.action import Action, Context, Coordinate, GameName
from crofter.core.values import Effect, Ended, Outcome, Position, Status
from crofter.rails.intents import Break, Intent, Put, Travel

WIDEST_SEARCH = 64
MOST_FOUND = 256
_NOTHING_TO_DIG = ("air", "cave_air", "void_air", "water", "lava")


class FindBlocks(Action):
    """List the nearest blocks of a kind as {x, y, z, name, distance, exposed}, exposed ones first."""

    verb = "find_blocks"
    answers_with = ("blocks", "list[dict[str, Any]]")

    name: GameName
    radius: Annotated[int, Field(ge=1), AfterValidator(lambda radius: min(radius, WIDEST_SEARCH))] = 16
    count: Annotated[int, Field(ge=1), AfterValidator(lambda count: min(count, MOST_FOUND))] = 8

    async def run(self, context: Context) -> Outcome:
        await context.body.check_name("block", self.name)
        blocks = await context.body.ask("find_blocks", **self.model_dump())
        detail = f"found {len(blocks) or 'no'} {self.name} within {self.radius} blocks"
        if blocks:
            detail += ", the first at {x} {y} {z}".format(**blocks[0])
        return Outcome(Status.VERIFIED, "searched", detail, {"blocks": blocks})


class Dig(Action):
    """Walk into reach of an exposed block, dig it with the best tool, and pick up the drop."""

    verb = "dig"
    effects = frozenset({Effect.MOVE, Effect.DIG})

    x: Coordinate
    y: Coordinate
    z: Coordinate
    _judged_block: str | None = PrivateAttr(None)

    async def intents(self, context: Context) -> list[Intent]:
        at = Position(self.x, self.y, self.z)
        block = await context.body.ask("block_at", **self.model_dump())
        if block is None:
            return [Travel(at)]
        self._judged_block = block["name"]
        if block["name"] in _NOTHING_TO_DIG:
            raise Ended(Status.FAILED, "nothing_there", f"there is only {block['name']} at {at}")
        own = context.means.ledger.is_own(block["dimension"], at, block["name"])
        return [Travel(at), Break(at, block["name"], own)]

    async def run(self, context: Context) -> Outcome:
        if self._judged_block is None:
            raise Ended(Status.FAILED, "out_of_range", "I cannot see that far; send me closer first")
        return await context.work("dig", **self.model_dump(), expected=self._judged_block)


class Place(Action):
    """Walk into reach of an empty space that touches a solid block, and place a carried block there."""

    verb = "place"
    effects = frozenset({Effect.MOVE, Effect.PLACE})

    item: GameName
    x: Coordinate
    y: Coordinate
    z: Coordinate

    async def intents(self, context: Context) -> list[Intent]:
        await context.body.check_name("block", self.item)
        at = Position(self.x, self.y, self.z)
        return [Travel(at), Put(at, self.item)]

    async def run(self, context: Context) -> Outcome:
        return await context.work("place", **self.model_dump())
