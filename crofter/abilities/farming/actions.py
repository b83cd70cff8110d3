"""Tilling, sowing and harvesting. What it tills and sows goes in the ledger, and is then its own."""

from collections.abc import Sequence
from functools import partial

from crofter.abilities.items.free_slots import with_room
from crofter.body.operations import DigWork, Work
from crofter.core.boxes import DOWN, UP, Cell, format_cell, moved
from crofter.core.values import Effect, Ended, Outcome, Position, Status
from crofter.game import traits
from crofter.game.farming import CROPS, RIPE_AT
from crofter.kernel.action import Action, Context
from crofter.kernel.arguments import Coordinate, GameName
from crofter.kernel.permits import site_of_exposed, touch
from crofter.rails.intents import Break, Intent, Put, Travel, UseUp
from crofter.rails.site import Site

_FARMING = frozenset({Effect.MOVE, Effect.FARM})


class FarmWork(Work):
    """A click on top of the ground, with a hoe or with seed."""

    item: str
    ground: Cell
    becomes: str
    hoes: Sequence[str] | None = None


async def _crop_cell(context: Context, at: Cell) -> tuple[Cell, Site]:
    """Farmland stands for what grows on it."""
    site = await site_of_exposed(context, at)
    return moved(at, UP) if site.block(at).name == "farmland" else at, site


def _check_clear(site: Site, cell: Cell) -> None:
    if not traits.AIR.fullmatch(name := site.block(cell).name):
        raise Ended(Status.FAILED, "occupied", f"there is {name} at {format_cell(cell)}")


class Till(Action):
    """Turn the grass or dirt at x y z into farmland, with a carried hoe."""

    verb = "till"
    effects = _FARMING

    x: Coordinate
    y: Coordinate
    z: Coordinate

    def _tilling(self, site: Site) -> Put:
        at = (self.x, self.y, self.z)
        if not traits.TILLABLE.fullmatch(name := site.block(at).name):
            raise Ended(Status.FAILED, "not_tillable", f"the {name} at {format_cell(at)} cannot be tilled")
        _check_clear(site, moved(at, UP))
        return Put(at, "farmland", site)

    async def intents(self, context: Context) -> list[Intent]:
        at = (self.x, self.y, self.z)
        return [Travel(Position(*at)), self._tilling(await site_of_exposed(context, at))]

    async def run(self, context: Context) -> Outcome:
        at, stock = (self.x, self.y, self.z), (await context.body.observe()).inventory
        hoes = [hoe for hoe in (await context.body.item_data()).meanings("hoe") if hoe in stock]
        if not hoes:
            raise Ended(Status.FAILED, "missing_tool", "I have no hoe")
        return await touch(context, FarmWork(item=hoes[0], hoes=hoes, ground=at, becomes="farmland"), at, self._tilling)


class Sow(Action):
    """Sow carried seeds, carrots or potatoes on the farmland at x y z."""

    verb = "sow"
    effects = _FARMING
    uses_items = True

    item: GameName
    x: Coordinate
    y: Coordinate
    z: Coordinate

    async def _seed(self, context: Context) -> str:
        item = (await context.body.item_data()).meanings(self.item)[0]
        if seed := next((seed for seed in (item, f"{item}_seeds") if seed in CROPS), None):
            return seed
        raise Ended(Status.FAILED, "not_a_seed", f"{item} does not grow on farmland")

    @staticmethod
    def _sowing(cell: Cell, seed: str, site: Site) -> Put:
        if site.block(moved(cell, DOWN)).name != "farmland":
            raise Ended(Status.FAILED, "not_farmland", f"there is no farmland at {format_cell(cell)}; till it first")
        _check_clear(site, cell)
        return Put(cell, CROPS[seed], site)

    async def intents(self, context: Context) -> list[Intent]:
        cell, site = await _crop_cell(context, (self.x, self.y, self.z))
        seed = await self._seed(context)
        return [Travel(Position(*cell)), self._sowing(cell, seed, site), UseUp(seed, 1, "to sow it")]

    async def run(self, context: Context) -> Outcome:
        (cell, site), seed = await _crop_cell(context, (self.x, self.y, self.z)), await self._seed(context)
        # Dry farmland may have gone back to dirt since it was judged.
        self._sowing(cell, seed, site)
        work = FarmWork(item=seed, ground=moved(cell, DOWN), becomes=CROPS[seed])
        with context.body.reserves.holding({seed: 1}):
            return await touch(context, work, cell, partial(self._sowing, cell, seed))


class Harvest(Action):
    """Harvest a ripe crop of its own at x y z, and pick up the yield. It does not sow again."""

    verb = "harvest"
    effects = _FARMING
    returns = "{before, picked_up}: the name of the crop, and a dict of counts by item"

    x: Coordinate
    y: Coordinate
    z: Coordinate

    @staticmethod
    def _harvesting(cell: Cell, site: Site) -> Break:
        crop = site.block(cell)
        if crop.name not in RIPE_AT:
            raise Ended(Status.FAILED, "not_a_crop", f"there is {crop.name} at {format_cell(cell)}, not a crop")
        if (age := int(str(crop.properties["age"]))) < RIPE_AT[crop.name]:
            raise Ended(Status.FAILED, "not_ripe", f"that {crop.name} is at stage {age} of {RIPE_AT[crop.name]}")
        return Break(cell, site)

    async def intents(self, context: Context) -> list[Intent]:
        cell, site = await _crop_cell(context, (self.x, self.y, self.z))
        return [Travel(Position(*cell)), self._harvesting(cell, site)]

    async def run(self, context: Context) -> Outcome:
        cell, _ = await _crop_cell(context, (self.x, self.y, self.z))
        harvesting = partial(self._harvesting, cell)
        dug = await with_room(context, partial(touch, context, DigWork(position=cell), cell, harvesting))
        if not dug.verified:
            return dug
        return Outcome(Status.VERIFIED, "harvested", dug.detail.replace("dug", "harvested", 1), dug.evidence)
