"""Goes back, unasked, to what a stopped job has left, and gets the bot out of a pit or a mine that it was left in."""

import asyncio
import contextlib
import math

from crofter.abilities.blocks.leftovers import Leftovers
from crofter.abilities.mining.tidying import TIDIES_WITHIN
from crofter.body.operations import WhereaboutsQuery
from crofter.core.boxes import Box, Cell, cell_of
from crofter.core.values import IDLE, Call, Ended, Event, Origin, Rank
from crofter.kernel.gate import Gate

QUIET_SECONDS = 45
# Whoever is this near may have told it to stand there.
COMPANY = 8


class Tidier:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._services = gate.services
        self._stirred = asyncio.Event()
        self._was_blocked = False
        self._given_up: set[Cell] = set()

    def follow(self, event: Event) -> None:
        """Listens to the journal."""
        is_end = event.kind == "outcome" and event.data.get("notable") and event.data["action"] != "tidy_up"
        if is_end or event.kind == "joined":
            self._was_blocked = event.data.get("reason") in ("path_blocked", "no_progress")
            self._stirred.set()

    async def run(self) -> None:
        while True:
            await self._stirred.wait()
            self._stirred.clear()
            await self._services.clock.sleep(QUIET_SECONDS)
            if not self._stirred.is_set() and not self._services.jobs.owner:
                with contextlib.suppress(Ended):
                    await self._tidy()

    async def _tidy(self) -> None:
        body, leftovers = self._services.body, self._services.get(Leftovers)
        seen = await body.observe()
        marks = leftovers.chores(seen.dimension, Box.around(cell_of(seen.position), TIDIES_WITHIN))
        chores = set(marks) - self._given_up
        if not chores and not self._was_blocked and not leftovers.mines:
            return
        where = await body.ask(WhereaboutsQuery())
        is_stranded = where["trapped"] if self._was_blocked else False
        is_below = where["underground"] and leftovers.mine_around(seen.position)
        if not (chores or is_stranded or is_below):
            return
        has_company = any(at and math.dist(at, seen.position) <= COMPANY for at in seen.players.values())
        if not is_stranded and (has_company or not seen.is_day):
            self._stirred.set()
            return
        job = await self._gate.submit(Call("tidy_up"), Origin(IDLE, body.name, Rank.IDLE))
        if (await job.finished()).status.value in ("verified", "failed"):
            self._given_up = {at for at in marks if leftovers.at(seen.dimension, at) == marks[at]}
