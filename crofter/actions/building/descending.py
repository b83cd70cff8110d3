"""A build that was stopped may have left the bot on its scaffolding, from which the walker knows no way down."""

from crofter.actions.action import Context
from crofter.actions.building.plot import ground_for, is_in_sight
from crofter.actions.building.sitework import LEFT_STANDING, Sitework
from crofter.building.states import AIR
from crofter.core.boxes import Box, cell_of
from crofter.store.ledger import UNDO


async def climb_down(context: Context) -> None:
    """Before a job that moves: takes the scaffolding down on the way. A build or an undo finds its own way."""
    means, job = context.means, context.job
    if job.origin.surface == "reflex" or not (left := means.builds.get(LEFT_STANDING)).get("cells"):
        return
    seen, site = await context.body.observe(), Box.between(left["site"]["from"], left["site"]["to"])
    if seen.dimension != left["dimension"] or cell_of(seen.position) not in site.grown(8):
        return
    await context.work("settle")
    if job.call.action in ("build", "undo") or not await is_in_sight(means, site):
        return
    ground = await ground_for(means, site)
    cells = [cell for cell in map(cell_of, left["cells"]) if means.ledger.holdings.own.get(seen.dimension, cell)]
    if cells:
        # As part of an undo, it does not make the build this job's to take back.
        work = Sitework(context, UNDO + left["plan"].removeprefix(UNDO), ground, dict.fromkeys(cells, AIR), cells)
        work.site = site
        await work.run()
    # One try, or scaffolding that is out of reach would delay every job there.
    means.builds.note(LEFT_STANDING, cells=[])
