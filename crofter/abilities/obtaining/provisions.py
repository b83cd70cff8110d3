"""What it gets ready before going deep (spare wood, a sword, food, torches, pickaxes and armour), and which of its
valuables a plan for someone else may use: they are asked for at the start, or else done without."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field

from crofter.abilities.crafting.workstations import STATION_WITHIN, standing
from crofter.abilities.mining.excavation import Excavation
from crofter.abilities.obtaining.packing import in_store
from crofter.body.operations import KitQuery, WhereaboutsQuery
from crofter.game import traits
from crofter.game.item_data import ItemData
from crofter.game.planner import Holdings, Impossible, Step, plan
from crofter.game.recipes import Choice
from crofter.kernel.action import Context

# By whether the mine is to go as deep as gold.
SPARE_LOGS = {False: 4, True: 11}
TORCHES = {False: 8, True: 16}
SPARE_STONE = 2
"""For a sword."""
MEALS = 4
HUNGRY = 12
PICKAXE_USES = 40
# The raw iron and the logs that it must have for each; two logs stay for pickaxes.
_ARMOUR = {"shield": (1, 4), "iron_chestplate": (8, 4)}
MEAT = ("beef", "porkchop", "mutton", "chicken")


@dataclass(frozen=True)
class Want:
    items: Choice
    count: int
    legs: int = 12
    """How often it may walk on to look for something."""
    is_provision: bool = False
    afresh: bool = False
    """Whether only what the job has gathered may go into it."""
    set_aside: Mapping[str, int] = field(default_factory=dict)


class Provisions:
    def __init__(self, context: Context, item_data: ItemData, pursue: Callable[[Want], Awaitable[None]]) -> None:
        self._context = context
        self._item_data = item_data
        self._raw_iron = item_data.meanings("raw_iron")[0]
        self._pursue = pursue
        self._tried: dict[str, Counter[str]] = {}
        """What it carried after each thing that it did not get, which is not tried again from the same."""
        self._once: set[str] = set()

    async def stock_up(self, step: Step, steps: list[Step]) -> bool:
        """Whether it did anything before this step, so that the plan must be made anew."""
        seen = await self._context.body.observe()
        stock = Counter(seen.inventory)
        deep = [each.source for each in steps if each.source and each.source.is_deep]
        is_long = any(source.depth is not None and source.depth < 0 for source in deep)
        logs, food = self._item_data.meanings("logs"), self._item_data.meanings("food")
        is_starving = seen.food <= HUNGRY and not _count(stock, (*food, *MEAT))
        # A walk to a chest is no reason to go off hunting.
        if is_starving and await self._get_once("meal", MEAT, 2, legs=2 * any(bool(each.source) for each in steps)):
            return True
        # Without one it could not take its furnace along.
        lacks_pickaxe = step.verb == "smelt" and not any(item.endswith("_pickaxe") for item in stock)
        lacks_pickaxe = (
            lacks_pickaxe
            and "furnace" in stock
            and not await standing(self._context, "furnace", STATION_WITHIN["furnace"])
        )
        if lacks_pickaxe and await self._get_once("pickaxe", ("stone_pickaxe", "wooden_pickaxe"), 1, legs=0):
            return True
        if not deep:
            return False
        wood = _count(stock, logs) + _count(stock, self._item_data.meanings("planks")) // 4
        planned = sum(each.count for each in steps if each.source and each.source.way == "fell")
        wanted = SPARE_LOGS[is_long] + planned + (3 if "crafting_table" not in stock and not planned else 0)
        if wood < wanted and not (await self._context.body.ask(WhereaboutsQuery()))["underground"]:
            count = _count(stock, logs) + wanted - wood
            if await self._get_once("wood", logs, count, legs=2 if planned or "torch" not in stock else 0):
                return True
        if not step.source or not step.source.is_deep:
            return False
        has_iron_to_spare = not stock["iron_ingot"] and all(each.item != self._raw_iron for each in steps)
        return await self._equip(stock, is_long=is_long) or (has_iron_to_spare and await self._arm(stock, wood))

    async def replace_pickaxe(self) -> None:
        """When all that it has left are the uses that are kept for ore."""
        stock = Counter((await self._context.body.observe()).inventory)
        item = "stone_pickaxe" if stock["cobblestone"] >= 3 else "wooden_pickaxe"
        await self._get_once("spare pickaxe", (item,), stock[item] + 1, legs=2)

    async def _arm(self, stock: Counter[str], logs: int) -> bool:
        """Against the archers of the caves, from iron that it has come by."""
        for item, (iron, wood) in _ARMOUR.items():
            is_lacking = not any(name.endswith(item.removeprefix("iron")) for name in stock)
            can_make = stock[self._raw_iron] >= iron and logs >= wood
            if is_lacking and can_make and await self._get_once(item, (item,), 1, legs=0):
                return True
        return False

    async def _equip(self, stock: Counter[str], *, is_long: bool) -> bool:
        uses = (await self._context.body.ask(KitQuery()))["uses"]
        lasting = sum(left for tool, left in uses.items() if tool in ("stone_pickaxe", "diamond_pickaxe"))
        if lasting < PICKAXE_USES and await self._get("stone_pickaxe", stock["stone_pickaxe"] + 1 + is_long):
            return True
        if not any(item.endswith("_sword") for item in stock) and await self._get("stone_sword", 1):
            return True
        food = self._item_data.meanings("food")
        if is_long and _count(stock, food) < MEALS - 1 and await self._get_once("food", food, MEALS, legs=0):
            return True
        lumps = stock["coal"] + stock["charcoal"]
        return not stock["torch"] and await self._get("torch", min(4 * lumps, 32) or TORCHES[is_long])

    async def _get(self, item: str, count: int) -> bool:
        """In a mine it cannot go on without, so it will search for wood. Above, it makes do with what is in sight."""
        ingredients = await self._ingredients()
        if self._tried.get(item) == ingredients:
            return False
        is_below = (await self._context.body.ask(WhereaboutsQuery()))["underground"]
        legs = 2 if is_below and not item.endswith("_sword") else 0
        await self._pursue(Want((item,), count, legs, is_provision=True))
        if (await self._context.body.observe()).inventory.get(item, 0) < count:
            self._tried[item] = await self._ingredients()
        return True

    async def _ingredients(self) -> Counter[str]:
        stock = (await self._context.body.observe()).inventory
        return Counter(item for item in stock if item.endswith(("_log", "_planks", "stick", "coal", "cobblestone")))

    async def _get_once(self, what: str, items: Choice, count: int, *, legs: int) -> bool:
        if what in self._once:
            return False
        self._once.add(what)
        await self._pursue(Want(items, count, legs, is_provision=True))
        return True


def _count(stock: Counter[str], items: Choice) -> int:
    return sum(stock[item] for item in items)


async def usable(context: Context, want: Want, stock: Counter[str]) -> Counter[str]:
    """As much of the stock as a plan may count on."""
    return await context.spare(stock) | Counter({item: n for item, n in stock.items() if _is_kept(item, want)})


async def needed(context: Context, want: Want) -> Counter[str]:
    """The valuables that it would use up, if it has enough. When it must mine some, it mines them all."""
    plain, stored = (await context.body.observe()).plain, await in_store(Excavation(context), look=False)
    held = (plain + stored).items()
    valuables = Counter({item: n for item, n in held if traits.VALUABLE.fullmatch(item) and not _is_kept(item, want)})
    if want.afresh or not valuables:
        return Counter()
    holdings = Holdings(plain - Counter(want.set_aside), frozenset(plain), stored)
    try:
        planned = plan(await context.body.item_data(), want.items, want.count, holdings)
    except Impossible:
        return Counter()
    must_mine = any(traits.VALUABLE.fullmatch(source.item) for source in planned.sources)
    return Counter() if must_mine else planned.uses & valuables


def _is_kept(item: str, want: Want) -> bool:
    """What is wanted, and the tools for getting it, are still there afterwards."""
    return item in want.items or item.endswith("_pickaxe") or bool(traits.OUTLASTS_USE.fullmatch(item))
