"""What others dropped stays theirs."""

from crofter.core.boxes import spoken
from crofter.rails.handiwork import Handiwork
from crofter.rails.intents import Doubt, Situation, Take


def judge_take(take: Take, situation: Situation) -> Doubt | None:
    origin, handiwork = situation.origin, Handiwork(take.site)
    if take.dropper:
        if origin.verified and origin.is_named(take.dropper):
            return None
        detail = f"that {take.item} may be {take.dropper}'s"
    elif nearest := handiwork.near([take.at], situation.rules.build_margin):
        detail = f"that {take.item} lies by someone's {handiwork.at(nearest)}"
    else:
        return None
    return Doubt("someones_items", "ambiguous", detail, f"picked up the items at {spoken(take.at)}, although {detail}")
