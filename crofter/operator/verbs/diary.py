"""Verbs for the diary."""

import datetime

from crofter.core.values import Json
from crofter.operator.verb import VerbCall, verb


@verb(live=False, reads=True)
async def diary(verb_call: VerbCall, /, date: datetime.date | None = None) -> Json:
    day = date or verb_call.bot.gate.services.clock.now().date()
    return {"date": str(day), "text": await verb_call.bot.diary.read(day)}
