"""What the bot wants, in order: milestones and standing chores. Each looks at the stock and names its next call."""

from collections.abc import Callable
from dataclasses import dataclass

from crofter.core.values import Call
from crofter.game.gear import at_least
from crofter.game.names import formerly
from crofter.mind.idle.stock import Stock, total
from crofter.store.base import HOUSE

IRON = ("iron_ingot", "raw_iron", formerly("raw_iron"))
FOODS = ("bread", "cooked_*", "baked_potato", "carrot", "apple", "golden_carrot", "pumpkin_pie")
FEWEST_MEALS, MEALS = 3, 6
# What starter-base builds. The shell takes in the door, which is two blocks.
HOUSE_PARTS = {"shell": 75, "*_door": 2, "chest": 3, "furnace": 1, "crafting_table": 1, "*torch": 1}
FEWEST_CROPS, FULL_FIELD = 8, 20
# The bucket comes early, since the field waits for it.
INGOTS = {"pickaxe": 3, "bucket": 3, "sword": 2, "axe": 3, "shield": 1}
INGOTS_FOR_ARMOUR = {"chestplate": 8, "leggings": 7, "helmet": 5, "boots": 4}
# Beyond these, a chore would only fill the chests.
PLENTY = {"wheat": 192, "*_log": 128, "iron": 64, "coal": 64}
CLUTTER = 18
# For an axe, a sword, a furnace and a hoe, from one pit.
FIRST_STONE = 15
LONG_TRIP = 15 * 60


@dataclass(frozen=True)
class Pursuit:
    name: str
    aim: str
    """For people and the model."""
    next_call: Callable[[Stock], Call | None]
    """None when it is reached, or there is nothing to do."""
    every: float | None = None
    """The fewest seconds between two rounds of a chore. A milestone has none."""
    needs: str | None = None
    """What must be there first: a milestone, or `chest`."""
    longest: float | None = None
    """Seconds after which a round is given up, so that a luckless search does not leave the base untended."""


def _obtain(item: str, count: int = 1) -> Call:
    return Call("obtain", {"item": item, "count": count})


def _carries(stock: Stock, gear: str, tier: str) -> bool:
    better = [f"{material}_{gear}" for material in at_least(tier)]
    return total(stock.carried, *better, gear, f"water_{gear}") > 0


def _tools(stock: Stock) -> Call | None:
    missing = [tool for tool in ("pickaxe", "axe", "sword") if not _carries(stock, tool, "stone")]
    if missing == ["axe", "sword"] and stock.owned["cobblestone"] < FIRST_STONE:
        return _obtain("cobblestone", FIRST_STONE)
    return next((_obtain(f"stone_{tool}") for tool in missing), None)


def _food(stock: Stock) -> Call | None:
    if total(stock.carried, *FOODS) >= FEWEST_MEALS:
        return None
    loaves = stock.owned["bread"] + stock.owned["wheat"] // 3
    return _obtain("bread", min(loaves, 2 * MEALS)) if loaves >= FEWEST_MEALS else _obtain("food", MEALS)


def _shelter(stock: Stock) -> Call | None:
    stands = all(stock.on(HOUSE, part) >= count for part, count in HOUSE_PARTS.items())
    return None if stands else Call("starter-base", {"until": "torch"})


def _bed(stock: Stock) -> Call | None:
    return None if stock.on(HOUSE, "*_bed") else Call("starter-base")


def _farm(stock: Stock) -> Call | None:
    return None if stock.on("field", "wheat") >= FEWEST_CROPS else Call("farming-wheat")


def _storage(stock: Stock) -> Call | None:
    return None if stock.stored else Call("chest-organizer")


def _of_iron(ingots: dict[str, int]) -> Callable[[Stock], Call | None]:
    def next_call(stock: Stock) -> Call | None:
        missing = [gear for gear in ingots if not _carries(stock, gear, "iron")]
        if not missing:
            return None
        # All the ore in one trip, since the way down takes longer than the digging.
        is_short = total(stock.owned, *IRON) < ingots[missing[0]]
        if is_short and not stock.stored[first := _iron_name(missing[0])]:
            return _obtain("iron_ingot", sum(ingots[gear] for gear in missing)) if missing[1:] else _obtain(first)
        return _obtain(_iron_name(missing[0]))

    return next_call


def ore_trip(stock: Stock) -> Call | None:
    """For the iron that its tools still want, or else its armour. What it has ore for is not made in mining hours."""
    wanted, owned = 0, total(stock.owned, *IRON)
    for ingots in (INGOTS, INGOTS_FOR_ARMOUR):
        wanted += sum(count for gear, count in ingots.items() if not _carries(stock, gear, "iron"))
        if wanted > owned:
            return _obtain("iron_ingot", wanted)
    return None


def _iron_name(gear: str) -> str:
    return gear if gear in ("bucket", "shield") else f"iron_{gear}"


def _diamond(stock: Stock) -> Call | None:
    return None if _carries(stock, "pickaxe", "diamond") else _obtain("diamond_pickaxe")


def _field(stock: Stock) -> Call | None:
    can_water = not stock.on("field", "water") and total(stock.owned, "bucket", "water_bucket")
    can_sow = stock.on("field", "wheat") < FULL_FIELD and stock.owned["wheat_seeds"]
    can_reap = stock.on("field", "ripe") and stock.owned["wheat"] < PLENTY["wheat"]
    return Call("farming-wheat") if can_water or can_sow or can_reap else None


def _sorting(stock: Stock) -> Call | None:
    is_laden = sum(-(-count // 64) for count in stock.carried.values()) >= CLUTTER + sum(
        _carries(stock, piece, "iron") for piece in INGOTS_FOR_ARMOUR
    )
    return Call("chest-organizer") if is_laden else None


def _trees(stock: Stock) -> Call | None:
    is_growing = stock.on("grove", "*_sapling") >= 4
    return None if is_growing or total(stock.owned, "*_log") >= PLENTY["*_log"] else Call("tree-farming")


def _animals(stock: Stock) -> Call | None:
    return Call("animal-keeping") if stock.owned["wheat"] >= 2 or stock.owned["wheat_seeds"] >= 8 else None


def _mining(stock: Stock) -> Call | None:
    if total(stock.owned, *IRON) < PLENTY["iron"]:
        return Call("careful-cave-mining", {"item": "raw_iron"})
    return Call("careful-cave-mining", {"item": "coal"}) if stock.owned["coal"] < PLENTY["coal"] else None


# The two chores that keep the base going come before the long trips for armour and diamonds.
LADDER = (
    Pursuit("tools", "a stone pickaxe, axe and sword", _tools),
    Pursuit("food", "food for a few days", _food),
    Pursuit("shelter", "a lit house with a door, chests, a furnace and a table", _shelter),
    Pursuit("bed", "a bed in the house", _bed, needs="chest"),
    Pursuit("farm", "a field of wheat", _farm),
    Pursuit("storage", "sorted chests", _storage, needs="chest"),
    Pursuit("iron", "iron tools, a bucket and a shield", _of_iron(INGOTS), needs="tools"),
    Pursuit("field", "water, harvest and sow the field", _field, every=240, needs="farm"),
    Pursuit("sorting", "put things away", _sorting, every=300, needs="chest"),
    Pursuit("armour", "iron armour", _of_iron(INGOTS_FOR_ARMOUR), needs="iron", longest=LONG_TRIP),
    Pursuit("diamond", "a diamond pickaxe", _diamond, needs="iron", longest=LONG_TRIP),
    Pursuit("trees", "plant and fell the grove", _trees, every=900, needs="chest"),
    Pursuit("animals", "pen and breed animals", _animals, every=1200, needs="farm"),
    Pursuit("mining", "stock up on iron and coal", _mining, every=1800, needs="iron"),
    Pursuit("exploring", "walk the land around", lambda _: Call("cautious-exploring"), every=1800, needs="chest"),
)
BY_NAME = {pursuit.name: pursuit for pursuit in LADDER}
MILESTONES = tuple(pursuit for pursuit in LADDER if pursuit.every is None)
NECESSITIES = ("tools", "food", "shelter")
"""No direction comes before these."""


def _holds(stock: Stock, need: str) -> bool:
    # A house with a hole that cannot be fixed is still good for everything else.
    return bool(stock.on(HOUSE, need)) if need == "chest" else not BY_NAME[need].next_call(stock)


def way_of(call: Call) -> str:
    """What a setback is held against. How many it asked for makes no difference."""
    return str(Call(call.action, {key: value for key, value in call.args.items() if key != "count"}))


def wants(stock: Stock, focus: str | None = None) -> list[tuple[Pursuit, Call]]:
    """All that there is to do, the most pressing first."""
    ranked = sorted(LADDER, key=lambda each: (each.name not in NECESSITIES, each.name not in (*NECESSITIES, focus)))
    ready = (each for each in ranked if not each.needs or _holds(stock, each.needs))
    return [(each, call) for each in ready if (call := each.next_call(stock))]
