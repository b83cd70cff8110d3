"""Puts each intent before its rail."""

from collections.abc import Iterable
from typing import assert_never

from crofter.rails.animals import judge_kill, judge_tend
from crofter.rails.areas import judge_entry
from crofter.rails.beds import judge_lie_down
from crofter.rails.belongings import judge_discard, judge_take
from crofter.rails.builds import judge_break, judge_put
from crofter.rails.containers import judge_open
from crofter.rails.distance import judge_travel
from crofter.rails.giving import judge_hand_over
from crofter.rails.intents import (
    Break,
    Doubt,
    HandOver,
    Intent,
    Kill,
    LieDown,
    Objection,
    Open,
    Put,
    Refusal,
    Situation,
    Take,
    Tend,
    ThrowAway,
    Travel,
)


def judge(intents: Iterable[Intent], situation: Situation) -> Objection | None:
    """None allows the call. A refusal outranks a doubt, since no approval would lift it."""
    objections = [
        objection
        for intent in intents
        if (objection := _judge_one(intent, situation))
        and not (isinstance(objection, Doubt) and objection.would_have == situation.approved)
    ]
    return min(objections, key=lambda objection: not isinstance(objection, Refusal), default=None)


def _judge_one(intent: Intent, situation: Situation) -> Objection | None:
    match intent:
        case Travel():
            return judge_travel(intent, situation) or judge_entry(intent, situation)
        case Break():
            return judge_break(intent, situation)
        case Put():
            return judge_put(intent, situation)
        case HandOver():
            return judge_hand_over(intent, situation)
        case Open():
            return judge_open(intent, situation)
        case Take():
            return judge_take(intent, situation)
        case ThrowAway():
            return judge_discard(intent, situation)
        case LieDown():
            return judge_lie_down(intent)
        case Kill():
            return judge_kill(intent, situation)
        case Tend():
            return judge_tend(intent, situation)
        case _:
            assert_never(intent)
