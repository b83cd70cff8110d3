"""Areas that are listed, learned or asked for. No approval lifts one; the operator removes the area."""

from collections.abc import Iterable

from crofter.core.boxes import Cell, cell_of, spoken
from crofter.rails.intents import Refusal, Situation, Travel


def judge_entry(travel: Travel, situation: Situation) -> Refusal | None:
    to = cell_of(travel.to)
    for area in situation.areas:
        if area.forbid == "entry" and to in area.box:
            return Refusal("keep_out", f"I stay away from {spoken(to)}: {area.why_for(situation.origin.audience)}")
    return None


def judge_change(cells: Iterable[Cell], situation: Situation) -> Refusal | None:
    for cell in cells:
        for area in situation.areas:
            if cell in area.box:
                return Refusal(
                    "protected_area", f"I change nothing at {spoken(cell)}: {area.why_for(situation.origin.audience)}"
                )
    return None
