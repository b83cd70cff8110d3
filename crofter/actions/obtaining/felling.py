"""Felling a whole tree and planting the next."""

from collections import Counter

from crofter.actions.action import Action, Context, Coordinate
from crofter.actions.obtaining.fieldwork import EARTHWORK, Fieldwork, raise_unless_verified
from crofter.actions.touching import site_at
from crofter.core.almanac import spoken_counts
from crofter.core.boxes import DOWN, Box, Cell, moved, spoken
from crofter.core.values import Ended, Outcome, Position, Status
from crofter.rails.intents import Break, Intent, Travel
from crofter.rails.site import Site
from crofter.rails.trees import is_log, joined_logs
from crofter.store.workings import Mark

SOIL = ("dirt", "grass_block", "podzol", "coarse_dirt", "rooted_dirt", "moss_block", "mud", "mycelium")
_WIDEST_CROWN = 8


class Fell(Action):
    """Fell the whole tree that has a log at x y z, pick up its logs, and plant a sapling in its place."""

    verb = "fell"
    effects = EARTHWORK
    deadline = 900

    x: Coordinate
    y: Coordinate
    z: Coordinate

    async def intents(self, context: Context) -> list[Intent]:
        at = (self.x, self.y, self.z)
        site = await site_at(context, at)
        if not is_log(site, at) or site.is_own(at):
            raise Ended(Status.FAILED, "not_a_tree", f"there is {site.block(at).name} at {spoken(at)}, not a tree")
        return [Travel(Position(*at)), Break(at, site)]

    async def run(self, context: Context) -> Outcome:
        at, before = (self.x, self.y, self.z), Counter((await context.body.observe()).inventory)
        name = (await site_at(context, at)).block(at).name
        outcome = await fell(Fieldwork(context, spares_own=False), at)
        raise_unless_verified(outcome)
        gained = dict(Counter((await context.body.observe()).inventory) - before)
        evidence = {**outcome.evidence, "gained": gained}
        if left := outcome.evidence["left"]:
            return Outcome(Status.FAILED, "out_of_range", f"{left} {name} of that tree are beyond my reach", evidence)
        planted = ", and planted another" if outcome.evidence["replanted"] else ""
        return Outcome(Status.VERIFIED, "felled", f"felled a tree for {spoken_counts(gained)}{planted}", evidence)


async def fell(field: Fieldwork, at: Cell) -> Outcome:
    context = field.context
    workings, site = context.means.workings, await site_at(context, at)
    name, logs = site.block(at).name, _logs(site, at)
    sapling = "mangrove_propagule" if name == "mangrove_log" else name.replace("_log", "_sapling")
    stumps = [log for log in sorted(logs) if site.block(moved(log, DOWN)).name in SOIL]
    for stump in stumps:
        workings.mark(site.dimension, stump, Mark("stump", sapling))
    near = workings.chores(site.dimension, Box.column(at[0], at[2], _WIDEST_CROWN))
    pillar = [cell for cell, mark in near.items() if mark.kind == "scaffold" and site.is_own(cell)]
    stumps = [cell for cell, mark in near.items() if mark == Mark("stump", sapling) and _is_under(cell, logs)]
    outcome = await field.work("fell", logs=sorted(logs), name=name, stumps=stumps, sapling=sapling, pillar=pillar)
    planted = [cell for cell in stumps if context.means.ledger.holdings.own.get(site.dimension, cell) == sapling]
    for cell in planted:
        workings.mark(site.dimension, cell, None)
    return Outcome(outcome.status, outcome.reason, outcome.detail, {**outcome.evidence, "replanted": len(planted)})


def _logs(site: Site, at: Cell) -> frozenset[Cell]:
    """What is left of a tree that it began may hang in pieces."""
    logs = joined_logs(site, at)
    if not site.is_being_felled(at):
        return logs
    near = Box.column(at[0], at[2], _WIDEST_CROWN // 2)
    return logs | {cell for cell in site.felling if cell in near and site.is_being_felled(cell)}


def _is_under(stump: Cell, logs: frozenset[Cell]) -> bool:
    return any((x, z) == (stump[0], stump[2]) and y >= stump[1] for x, y, z in logs)
