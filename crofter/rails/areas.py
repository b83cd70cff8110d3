"""Where the bot may go and change things: the distance limit, and the areas that are listed, learned or asked for.

No approval lifts an area; the operator removes it.
"""

import math
from collections.abc import Iterable

from crofter.core.boxes import Cell, cell_of, format_cell
from crofter.rails.intents import Refusal, Situation, Travel


def judge_travel(travel: Travel, situation: Situation) -> Refusal | None:
    """Measured in a straight line from where the root job began, so that short hops cannot evade it."""
    distance = math.dist(travel.to, situation.start)
    if travel.homeward or distance <= situation.max_travel:
        return None
    return Refusal("too_far", f"that is {math.ceil(distance)} blocks away, and I go at most {situation.max_travel}")


def judge_entry(travel: Travel, situation: Situation) -> Refusal | None:
    to = cell_of(travel.to)
    for area in situation.areas:
        if area.forbid == "entry" and to in area.box:
            return Refusal("keep_out", f"I stay away from {format_cell(to)}: {area.why_for(situation.origin.audience)}")
    return None


def judge_change(cells: Iterable[Cell], situation: Situation) -> Refusal | None:
    for cell in cells:
        for area in situation.areas:
            if cell in area.box:
                return Refusal(
                    "protected_area",
                    f"I change nothing at {format_cell(cell)}: {area.why_for(situation.origin.audience)}",
                )
    return None
