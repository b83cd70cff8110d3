"""The distance bound: a straight line from where the root job began, so that short hops cannot evade it."""

import math

from crofter.rails.intents import Refusal, Situation, Travel


def judge_travel(travel: Travel, situation: Situation) -> Refusal | None:
    distance = math.dist(travel.to, situation.start)
    if travel.homeward or distance <= situation.max_travel:
        return None
    return Refusal("too_far", f"that is {math.ceil(distance)} blocks away, and I go at most {situation.max_travel}")
