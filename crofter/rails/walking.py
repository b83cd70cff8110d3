"""Whether someone could walk away from where they are, without digging or building."""

from collections.abc import Callable, Iterator

from crofter.core.boxes import DOWN, SIDEWAYS, UP, Cell, moved
from crofter.game import traits
from crofter.rails.site import UNSEEN, Block

AWAY = 6
"""Whoever can get so many blocks from where they stand is not shut in."""
Blocks = Callable[[Cell], Block]


def is_shut_in(block: Blocks, feet: Cell) -> bool:
    start = _landing(block, feet)
    reached, edge = {start}, [start]
    while edge:
        cell = edge.pop()
        if block(cell) is UNSEEN or max(abs(cell[0] - feet[0]), abs(cell[2] - feet[2])) >= AWAY:
            return False
        onward = {_landing(block, step) for step in _steps(block, cell)} - reached
        reached |= onward
        edge += onward
    return True


def _steps(block: Blocks, cell: Cell) -> Iterator[Cell]:
    above, below = moved(cell, UP), moved(cell, DOWN)
    may_rise = _fits(block, above)
    if may_rise and _holds(block(cell)):
        yield above
    if _fits(block, below):
        yield below
    for side in SIDEWAYS:
        if _fits(block, beside := moved(cell, side)):
            yield beside
        # A fence is too high to jump.
        elif may_rise and _fits(block, moved(beside, UP)) and not traits.FENCE.fullmatch(block(beside).name):
            yield moved(beside, UP)


def _landing(block: Blocks, cell: Cell) -> Cell:
    while is_open(below := block(moved(cell, DOWN))) and not (_holds(block(cell)) or _holds(below)):
        if block(cell := moved(cell, DOWN)) is UNSEEN:
            break
    return cell


def _fits(block: Blocks, feet: Cell) -> bool:
    return is_open(block(feet)) and is_open(block(moved(feet, UP)))


def is_open(block: Block) -> bool:
    return not block.solid or bool(traits.STOPS_NO_WALKER.fullmatch(block.name))


def _holds(block: Block) -> bool:
    return block.liquid == "water" or bool(traits.HOLDS_A_CLIMBER.fullmatch(block.name))
