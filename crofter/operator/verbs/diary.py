"""Verbs for the diary."""

import datetime

from crofter.core.values import Json
from crofter.operator.errand import Errand, verb


@verb(live=False, reads=True)
async def diary(errand: Errand, /, date: datetime.date | None = None) -> Json:
    day = date or errand.bot.gate.means.clock.now().date()
    return {"date": str(day), "text": await errand.bot.diary.read(day)}
