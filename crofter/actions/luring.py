"""Leading animals somewhere by holding their food."""

from functools import partial

from pydantic import Field

from crofter.actions.action import Action, Context, Coordinate, GameName
from crofter.actions.animals import WIDEST_SEARCH, Herd, kind_of
from crofter.core.errors import did_you_mean
from crofter.core.values import Effect, Ended, Outcome, Position, Status
from crofter.game.husbandry import BREEDING_FOODS
from crofter.rails.intents import Intent, Tend, Travel


class Lure(Action):
    """Lead the nearest `count` grown, wild animals of a kind to x y z, by holding a food of theirs that it carries."""

    verb = "lure"
    effects = frozenset({Effect.MOVE, Effect.FARM})
    deadline = 400

    animal: GameName
    x: Coordinate
    y: Coordinate
    z: Coordinate
    count: int = Field(2, ge=1, le=4)

    async def _food(self, context: Context) -> str:
        if (kind := kind_of(self.animal)) not in BREEDING_FOODS:
            raise Ended(Status.FAILED, "unknown_animal", f"I keep no {kind}{did_you_mean(kind, BREEDING_FOODS)}")
        foods, stock = BREEDING_FOODS[kind], (await context.body.observe()).inventory
        if food := next((food for food in foods if food in stock), None):
            return food
        raise Ended(Status.FAILED, "missing_item", f"I have no {' or '.join(foods)}")

    async def _chosen(self, context: Context) -> dict[int, list[Intent]]:
        tending = partial(Tend, await self._food(context))
        herd, chosen = Herd(context, kind_of(self.animal), WIDEST_SEARCH, tending, lambda each: not each.baby), {}
        for _ in range(self.count):
            animal, deeds = await herd.choose()
            herd.tried.add(animal.id)
            chosen[animal.id] = deeds[1:]
        return chosen

    async def intents(self, context: Context) -> list[Intent]:
        deeds = (await self._chosen(context)).values()
        return [Travel(Position(self.x, self.y, self.z)), *(deed for each in deeds for deed in each)]

    async def run(self, context: Context) -> Outcome:
        chosen = await self._chosen(context)
        await context.judge(deed for each in chosen.values() for deed in each)
        with context.body.reserves.holding({(food := await self._food(context)): 1}):
            return await context.work("lure", ids=list(chosen), item=food, to=(self.x, self.y, self.z))
