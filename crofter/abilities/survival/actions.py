"""Looking after the body: eating, equipping, digging free, and going back for its things."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NotRequired, TypedDict

from pydantic import PrivateAttr

from crofter.body.operations import Point, Query, Work
from crofter.core.boxes import Cell, cell_of
from crofter.core.values import Effect, Ended, Outcome, Position, Status
from crofter.game import traits
from crofter.kernel.action import Action, Context
from crofter.kernel.arguments import GameName
from crofter.kernel.job import Heading
from crofter.kernel.permits import out_of_sight, touch
from crofter.kernel.survey import survey
from crofter.rails.intents import Break, Intent, Travel, UseUp
from crofter.rails.site import Site

ITEMS_LAST_SECONDS = 300


class EatWork(Work):
    item: str | None
    spared: Sequence[str]


class Eat(Action):
    """Eat a carried food; with none named, the best."""

    verb = "eat"
    bare_argument = "item"
    effects = frozenset({Effect.USE})

    item: GameName | None = None

    async def intents(self, context: Context) -> list[Intent]:
        if self.item:
            await context.body.check_name("item", self.item)
        return [UseUp(self.item, 1, "to eat it")] if self.item else []

    async def run(self, context: Context) -> Outcome:
        seen = await context.body.observe()
        spared = set() if context.may_use_valuables else seen.inventory.keys() - await context.spare(seen.plain)
        return await context.work(EatWork(item=self.item, spared=sorted(spared)))


class StuckIn(TypedDict):
    at: list[int]
    is_first_choice: bool


class StuckInQuery(Query[StuckIn | None]):
    """The block that a reflex wants dug, if there is one."""


class DigOutWork(Work):
    serves_reflexes = True

    position: Cell


class DigOut(Action):
    """Dig a block that holds the bot in. A reflex calls this by itself."""

    verb = "dig_out"
    effects = frozenset({Effect.DIG})
    deadline = 60
    is_urgent = True
    in_skills = False

    _at: Cell = PrivateAttr()

    def needs_body(self) -> bool:
        # The reflex has it, and the job that it paused must not be cancelled.
        return False

    async def intents(self, context: Context) -> list[Intent]:
        if not (stuck_in := await context.body.ask(StuckInQuery())):
            raise Ended(Status.FAILED, "not_stuck", "I am not stuck")
        self._at = cell_of(stuck_in["at"])
        if not (site := await survey(context.services, self._at)):
            raise out_of_sight()
        intent = freeing(self._at, site)
        if not stuck_in["is_first_choice"] and (objection := await context.objection([intent])):
            raise Ended(Status.REFUSED, objection.reason, objection.detail)
        return [intent]

    async def run(self, context: Context) -> Outcome:
        return await touch(context, DigOutWork(position=self._at), self._at, partial(freeing, self._at))


def freeing(at: Cell, site: Site) -> Break:
    """What has buried it is no part of a wall or a ledge nearby, and a doubt about that would suffocate it."""
    name = site.block(at).name
    is_loose = traits.FALLING.fullmatch(name) or name == "powder_snow"
    return Break(at, replace(site, checks_shapes=not is_loose), frees=True)


class Remains(TypedDict):
    position: Point
    dimension: str
    lost: dict[str, int]
    killer: NotRequired[str]
    peril: NotRequired[str]
    """Why it must not go back, as a clause."""


class RemainsQuery(Query[Remains | None]):
    """The last death, while its drops can still be there."""


class FetchThingsWork(Work):
    pass


class FetchThings(Action):
    """Go back for what the bot dropped when it last died, if that is safe. It does this by itself."""

    verb = "fetch_things"
    effects = frozenset({Effect.MOVE})
    deadline = ITEMS_LAST_SECONDS
    in_skills = False

    _at: Position = PrivateAttr()

    async def intents(self, context: Context) -> list[Intent]:
        remains = await context.body.ask(RemainsQuery())
        if not remains or not remains["lost"]:
            raise Ended(Status.FAILED, "nothing_lost", "I have lost nothing that could still be there")
        if remains["dimension"] != (await context.body.observe()).dimension:
            raise Ended(Status.FAILED, "other_dimension", f"they lie in {remains['dimension']}")
        if peril := remains.get("peril"):
            raise Ended(Status.FAILED, "unsafe", peril)
        self._at = Position(**remains["position"])
        return [Travel(self._at)]

    async def run(self, context: Context) -> Outcome:
        context.job.set_heading(self.verb, Heading(f"on my way to my things at {self._at}", self._at))
        return await context.work(FetchThingsWork())
