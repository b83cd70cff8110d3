"""Goes back, unasked, to what a stopped job has left, and gets the bot out of a pit or a mine that it was left in."""

import math

from crofter.abilities.blocks.leftovers import Leftovers, Mark
from crofter.abilities.mining.tidying import TIDIES_WITHIN
from crofter.body.operations import WhereaboutsQuery
from crofter.core.boxes import Box, Cell, cell_of
from crofter.core.values import IDLE, Call, Event, Origin, Outcome, Rank, Status
from crofter.kernel.scheduler import Priority, Proposal, Routine, RoutineWork
from crofter.kernel.services import Services

QUIET_SECONDS = 45
# Whoever is this near may have told it to stand there.
COMPANY = 8


class Tidier(Routine):
    priority = Priority.HOUSEKEEPING

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._quiet_since = services.clock.monotonic()
        self._was_blocked = False
        self._dimension = ""
        self._marks: dict[Cell, Mark] = {}
        """What it last set out to put right, in that dimension."""
        self._given_up: set[Cell] = set()

    def on_journal_event(self, event: Event) -> None:
        if not (event.kind == "joined" or (event.kind == "outcome" and event.data.get("notable"))):
            return
        self._quiet_since = self.services.clock.monotonic()
        if event.data.get("action") != "tidy_up":
            self._was_blocked = event.data.get("reason") in ("path_blocked", "no_progress")
            self.wake(after=QUIET_SECONDS)

    async def propose(self) -> Proposal | None:
        body, leftovers = self.services.body, self.services.get(Leftovers)
        if (left := self._quiet_since + QUIET_SECONDS - self.services.clock.monotonic()) > 0:
            self.wake(after=left)
            return None
        seen = await body.observe()
        marks = leftovers.chores(seen.dimension, Box.around(cell_of(seen.position), TIDIES_WITHIN))
        chores = set(marks) - self._given_up
        if not chores and not self._was_blocked and not leftovers.mines:
            return None
        where = await body.ask(WhereaboutsQuery())
        is_stranded = where["trapped"] if self._was_blocked else False
        is_below = where["underground"] and leftovers.mine_around(seen.position)
        if not (chores or is_stranded or is_below):
            return None
        has_company = any(at and math.dist(at, seen.position) <= COMPANY for at in seen.players.values())
        if not is_stranded and (has_company or not seen.is_day):
            self.wake(after=QUIET_SECONDS)
            return None
        self._dimension, self._marks = seen.dimension, marks
        return Proposal(Call("tidy_up"), Origin(IDLE, body.name, Rank.IDLE))

    def on_end(self, work: RoutineWork, outcome: Outcome) -> None:
        if outcome.status in (Status.VERIFIED, Status.FAILED):
            leftovers = self.services.get(Leftovers)
            self._given_up = {at for at, mark in self._marks.items() if leftovers.at(self._dimension, at) == mark}
