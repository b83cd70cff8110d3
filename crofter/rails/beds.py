"""The bot sleeps in its own bed, and only where beds do not explode."""

from crofter.core.boxes import spoken
from crofter.rails.intents import Doubt, LieDown, Objection, Refusal


def judge_lie_down(target: LieDown) -> Objection | None:
    if target.site.dimension != "overworld":
        return Refusal("harmful", "a bed would explode here")
    if target.site.is_own(target.at):
        return None
    return Doubt("someones_bed", "off_policy", "that bed is not mine", f"slept in the bed at {spoken(target.at)}")
