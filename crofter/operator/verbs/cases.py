"""Verbs for looking into a library of any size: a few skills at a time, the case for one, and a run's pictures."""

import base64
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from crofter.core.audience import OPERATOR
from crofter.core.errors import CrofterError
from crofter.core.values import Json
from crofter.learning import decisions
from crofter.operator.cases import case_card
from crofter.operator.verb import VerbCall, verb
from crofter.operator.waiting import demotions


@verb(live=False, reads=True)
async def find_skills(verb_call: VerbCall, /, text: str = "", count: Annotated[int, Field(ge=1, le=200)] = 50) -> Json:
    """The first `skills` whose names hold the text, and their `total`. The demoted come first, then those that wait."""
    library = verb_call.bot.library
    await library.refresh()
    ranked = dict.fromkeys([*demotions(library), *library.waiting_names(), *library.names(OPERATOR)])
    names = containing(text, ranked)
    return {"skills": [verb_call.bot.review_queue.describe(name) for name in names[:count]], "total": len(names)}


def containing(text: str, names: Iterable[str]) -> list[str]:
    wanted = "-".join(text.lower().split())
    return [name for name in names if wanted in name]


@verb(live=False, reads=True)
async def skill_case(verb_call: VerbCall, /, name: str) -> Json:
    """What an approval of the newest version rests on: its `brief`, its `diff`, and a `png` of before and after."""
    await verb_call.bot.library.refresh()
    card = case_card(verb_call.bot, name, OPERATOR, verb_call.actor.screen)
    return {**card, "diff": decisions.diff(verb_call.bot.library, name)}


@verb(live=False, reads=True)
async def run_picture(verb_call: VerbCall, /, name: str) -> Json:
    """One of the `pictures` that a run names, as `png`."""
    if not (png := verb_call.bot.library.runs.picture(name)):
        raise CrofterError(f"The picture {name[:70]} is not kept; old ones make room for new.")
    return {"png": base64.b64encode(png).decode()}
