"""Looks at the place of a run that has just ended, so that its pictures can be drawn later."""

from collections.abc import Collection

from crofter.blueprints.shapes import bounds
from crofter.blueprints.states import State
from crofter.core.audience import Audience
from crofter.core.boxes import Box, Cell, cell_of, moved
from crofter.core.values import Ended
from crofter.game import traits
from crofter.kernel.services import Services
from crofter.kernel.survey import look_at
from crofter.learning.rehearsal.rewind import Rewind
from crofter.learning.run_pictures import Drawing
from crofter.rails.site import UNSEEN

REACH = 10
"""From the middle of the work to the farthest change that is shown."""
AROUND, BELOW, ABOVE = 4, 2, 2
_MOST_MIDDLES = 30


async def sketch(services: Services, rewind: Rewind, audience: Audience) -> Drawing | None:
    """None when the place is out of sight, or has in it what that audience may not see."""
    try:
        with rewind.following():
            seen = await services.body.observe()
        start, end = rewind.scene.start, cell_of(seen.position)
        work = _busiest(rewind.edited) or [end, *([start] if start in Box.around(end, REACH) else [])]
        core = bounds(work)
        box = Box(moved(core.low, (-AROUND, -BELOW, -AROUND)), moved(core.high, (AROUND, ABOVE, AROUND)))
        is_private = any(_overlap(box, site) for site in services.privacy.sites.hidden_from(audience))
        if is_private or seen.dimension != rewind.seen.dimension:
            return None
        with rewind.following():
            view, catalogue = await look_at(services, box), await services.body.catalogue()
    except Ended:
        return None
    if view.block(work[0]) is UNSEEN:
        return None
    earlier, edited = {cell: state for cell, state in rewind.blocks.items() if cell in box}, set(rewind.edited)

    def draw() -> list[bytes]:
        from crofter.sight.change_picture import Moment, pictures_of_change

        now = {cell: State.of(it.name, it.properties) for cell in box if (it := view.block(cell)) is not UNSEEN}
        before, after = (
            {cell: state for cell, state in blocks.items() if not traits.INVISIBLE.fullmatch(state.name)}
            for blocks in (now | earlier, now)
        )
        return pictures_of_change(box, Moment(before, start), Moment(after, end), edited, catalogue)

    return draw


def _busiest(cells: Collection[Cell]) -> list[Cell]:
    """As many as one picture can show."""
    ordered = sorted(cells)
    windows = (Box.around(middle, REACH) for middle in ordered[:: len(ordered) // _MOST_MIDDLES + 1])
    return max(([cell for cell in ordered if cell in window] for window in windows), key=len, default=[])


def _overlap(box: Box, other: Box) -> bool:
    return all(box.low[axis] <= other.high[axis] and other.low[axis] <= box.high[axis] for axis in range(3))
