"""The bot's own valuables in a plan for someone else: asked for at the start, or else done without."""

from collections import Counter

from crofter.abilities.mining.excavation import Excavation
from crofter.abilities.obtaining.packing import in_store
from crofter.abilities.obtaining.provisions import Want
from crofter.game import traits
from crofter.game.planning import Holdings, Impossible, plan
from crofter.kernel.action import Context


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
        planned = plan(await context.body.almanac(), want.items, want.count, holdings)
    except Impossible:
        return Counter()
    must_mine = any(traits.VALUABLE.fullmatch(source.item) for source in planned.sources)
    return Counter() if must_mine else planned.uses & valuables


def _is_kept(item: str, want: Want) -> bool:
    """What is wanted, and the tools for getting it, are still there afterwards."""
    return item in want.items or item.endswith("_pickaxe") or bool(traits.OUTLASTS_USE.fullmatch(item))
