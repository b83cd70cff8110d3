"""Which land a player may close to the bot: where they stand, short of the bot's home and its way there."""

from collections.abc import Iterable, Sequence
from itertools import product

from crofter.core.boxes import Box, Cell, cell_of
from crofter.rails.intents import Refusal

# Room to arrive in and to walk through.
HOME_MARGIN = 2
_PATH_MARGIN = 1
_ACROSS = (0, 2)


def judge_keepout(
    box: Box, speaker: Cell | None, homes: Sequence[Box], closed: Sequence[Box], bot: Cell
) -> Box | Refusal:
    """As much of the box as may be closed. `speaker` is None when they are out of sight."""
    if speaker is None or speaker not in box:
        return Refusal("not_there", "stand on that land, where I can see you, and ask again; or ask my operator")
    for home in homes:
        if not (trimmed := _short_of(box, home.grown(HOME_MARGIN), speaker)):
            return Refusal("my_home", "this is my home, and only my operator can close it to me")
        box = trimmed
    for cell, margin in (*((_middle(home), _PATH_MARGIN) for home in homes), (bot, 0)):
        # Out of an area that it stands in, it may walk.
        walls = [each.grown(margin) for each in closed if cell not in each.grown(margin)]
        is_wall = cell not in box.grown(margin)
        if is_wall and _is_walled_in(cell, [*walls, box.grown(margin)]) and not _is_walled_in(cell, walls):
            return Refusal("my_home", "that would wall me or my home in, which only my operator can decide")
    return box


def _short_of(box: Box, home: Box, speaker: Cell) -> Box | None:
    """Cut off along the side of the home that the speaker is furthest from. None when they stand in it."""
    if any(box.high[axis] < home.low[axis] or box.low[axis] > home.high[axis] for axis in _ACROSS):
        return box
    axis = max(_ACROSS, key=lambda axis: max(home.low[axis] - speaker[axis], speaker[axis] - home.high[axis]))
    low, high = list(box.low), list(box.high)
    if speaker[axis] > home.high[axis]:
        low[axis] = home.high[axis] + 1
    elif speaker[axis] < home.low[axis]:
        high[axis] = home.low[axis] - 1
    else:
        return None
    return Box(cell_of(low), cell_of(high))


def _middle(box: Box) -> Cell:
    return cell_of([(low + high) / 2 for low, high in zip(box.low, box.high, strict=True)])


def _is_walled_in(cell: Cell, boxes: Iterable[Box]) -> bool:
    """Seen from above, on a grid that has a line only where a box has an edge."""
    walls = [box for box in boxes if box.low[1] <= cell[1] <= box.high[1]]
    xs, zs = (
        {edge: index for index, edge in enumerate(sorted({cell[axis], *_edges(walls, axis)}))} for axis in _ACROSS
    )
    barred = {
        square
        for box in walls
        for square in product(range(xs[box.low[0]], xs[box.high[0] + 1]), range(zs[box.low[2]], zs[box.high[2] + 1]))
    }
    waiting = [(xs[cell[0]], zs[cell[2]])]
    while waiting:
        x, z = waiting.pop()
        if not (0 <= x < len(xs) and 0 <= z < len(zs)):
            return False
        fresh = {(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)} - barred
        barred |= fresh
        waiting += fresh
    return True


def _edges(boxes: Iterable[Box], axis: int) -> set[int]:
    return {edge for box in boxes for edge in (box.low[axis], box.high[axis] + 1)}
