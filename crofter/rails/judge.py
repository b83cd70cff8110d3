"""Passes each intent to its rail."""

from collections.abc import Iterable
from dataclasses import replace
from typing import assert_never

from crofter.rails.animals import judge_kill, judge_tend
from crofter.rails.areas import judge_entry, judge_travel
from crofter.rails.belongings import judge_lie_down, judge_open, judge_take
from crofter.rails.builds import judge_break, judge_put
from crofter.rails.intents import (
    Break,
    Doubt,
    HandOver,
    Intent,
    Kill,
    LeaveBehind,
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
    UseUp,
)
from crofter.rails.losses import judge_loss, losses_in

_ALSO = "; and "


def judge(intents: Iterable[Intent], situation: Situation) -> Objection | None:
    """None allows the call. A refusal outranks a doubt, since no approval would lift it."""
    intents = list(intents)
    objections = [objection for intent in intents if (objection := _judge_one(intent, situation))]
    if refusal := next((each for each in objections if isinstance(each, Refusal)), None):
        return refusal
    doubts = [each for each in objections if isinstance(each, Doubt)]
    losses = [doubt for loss in losses_in(intents) if (doubt := judge_loss(loss, situation))]

    def is_lifted(doubt: Doubt) -> bool:
        return f"{_ALSO}{doubt.would_have}{_ALSO}" in f"{_ALSO}{situation.approved or ''}{_ALSO}"

    waiting = [each for each in doubts if not is_lifted(each)][:1] + [each for each in losses if not is_lifted(each)]
    if not waiting:
        return None
    # With what was approved already, or two doubts about one call would be asked in turn for ever.
    shown = dict.fromkeys(each.would_have for each in (*filter(is_lifted, doubts + losses), *waiting))
    return replace(waiting[0], would_have=_ALSO.join(shown))


def _judge_one(intent: Intent, situation: Situation) -> Objection | None:
    match intent:
        case Travel():
            return judge_travel(intent, situation) or judge_entry(intent, situation)
        case Break():
            return judge_break(intent, situation)
        case Put():
            return judge_put(intent, situation)
        case HandOver() | ThrowAway() | LeaveBehind() | UseUp():
            # Losses are judged together, with those that other intents bring about.
            return None
        case Open():
            return judge_open(intent, situation)
        case Take():
            return judge_take(intent, situation)
        case LieDown():
            return judge_lie_down(intent)
        case Kill():
            return judge_kill(intent, situation)
        case Tend():
            return judge_tend(intent, situation)
        case _:
            assert_never(intent)
