"""Routines are the work that the bot takes up by itself. One scheduler ranks them, and passes the winner to the gate.

A routine only answers "given the world, what would you do now?". It never takes the body or cancels a job.
An ability lists its routines in its `__init__.py`, and the life loop (`mind/life.py`) decides when they are asked.
"""

import asyncio
import logging
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import ClassVar

from crofter.core.tasks import Tasks
from crofter.core.values import Call, Ended, Event, Origin, Outcome, Position, Rank, Status
from crofter.kernel.gate import Gate
from crofter.kernel.job import Job
from crofter.kernel.services import Services

RETRY_SECONDS = 2
RETRY_AFTER_A_BUG_SECONDS = 600
# The next routine waits so long for one that is choosing or being judged, which for a build may take a model call.
PATIENCE_WALL_SECONDS = 3
_TIMED_OUT = Outcome(Status.FAILED, "timed_out", "it took too long")


class Priority(IntEnum):
    """The order in which routines are asked. The first that proposes something gets the body."""

    BELONGINGS = auto()
    """What a death scattered lasts only for minutes."""
    TRAPPED = auto()
    """It has dug itself free and stands in a pit."""
    TRESPASSING = auto()
    """It stands on land that is closed to it."""
    UNFINISHED_WORK = auto()
    """What a crash cut short."""
    COURTESY = auto()
    """Other players are waiting for the bot, as at bedtime."""
    HOUSEKEEPING = auto()
    """What a stopped job left lying about."""
    IDLE_LIFE = auto()
    """Its own tools, house and farm, once nobody has wanted it for a while."""


@dataclass(frozen=True)
class Proposal:
    """A call that a routine would make now. It passes the gate like any other."""

    call: Call
    origin: Origin
    displaces: Callable[[Job], bool] = lambda holder: False
    """Whether it may take the body from that job. If not, the routine is asked again when the job is over."""
    yields_to_chat: bool = False
    """Whether it is held while people talk, and ended when they address the bot."""
    time_limit: float | None = None
    """In game seconds; pauses do not count."""
    start: Position | None = None
    reach: int | None = None
    asker: Origin | None = None
    """These three are as in `Gate.submit`."""


@dataclass
class RoutineWork:
    """A proposal that has become a job."""

    proposal: Proposal
    job: Job
    proposed_at: float
    interrupted_by: str | None = None
    """Set when the life loop ended it, and nobody else did."""

    async def interrupt(self, by: str) -> None:
        if not (self.job.outcome or self.job.stopped_by):
            self.interrupted_by = by
        await self.job.cancel(by)


class Routine:
    """Set `priority` and write `propose`. A routine is asked once on joining, and after that when it calls `wake`."""

    priority: ClassVar[Priority]
    asked_while_busy: ClassVar[bool] = False
    """Whether it is asked while a job has the body. It must be, to displace one."""

    def __init__(self, services: Services) -> None:
        self.services = services
        self.due_at = 0.0
        """When it is to be asked next, by `Clock.monotonic`."""
        self.blocked_by: Job | None = None
        """The job that its last proposal could not displace."""
        services.body.listeners.add(self.on_body_event)
        services.journal.listeners.add(self.on_journal_event)

    def wake(self, after: float = 0) -> None:
        """The scheduler will ask it within so many game seconds, or later if the bot is offline or busy then."""
        self.due_at, self.blocked_by = min(self.due_at, self.services.clock.monotonic() + after), None
        self.services.wakeup.set()

    async def propose(self) -> Proposal | None:
        """What it would do now. It may look at the world, but not wait, since the other routines are asked after it."""
        raise NotImplementedError

    async def reason_to_stop(self, work: RoutineWork) -> str | None:
        """Asked in place of `propose` while its job runs. An answer ends the job."""
        return None

    def on_end(self, work: RoutineWork, outcome: Outcome) -> None:
        """Its job has ended, or the gate has turned it away."""

    def on_body_event(self, event: Event) -> None:
        """Hears what the body senses."""

    def on_journal_event(self, event: Event) -> None:
        """Hears each record of the journal."""


class Scheduler:
    """The life loop's `routine` branch."""

    def __init__(self, gate: Gate, services: Services, routines: Iterable[Routine]) -> None:
        self.routines = sorted(routines, key=lambda routine: routine.priority)
        self.running: dict[Routine, RoutineWork] = {}
        self._gate = gate
        self._body, self._jobs, self._clock = services.body, services.jobs, services.clock
        self._wakeup = services.wakeup
        self._being_asked: set[Routine] = set()
        self._tasks = Tasks()
        # A routine that is due may be waiting for the body, or for the connection.
        services.jobs.listeners.add(lambda _: services.wakeup.set())
        services.body.listeners.add(lambda event: services.wakeup.set() if event.kind == "spawned" else None)

    def due_at(self) -> float:
        return min(map(self._due_at, self.routines), default=math.inf)

    async def ask_routines(self) -> None:
        """Asks each routine that is due, in order of priority. It waits a little for the gate, and for no job."""
        for routine in self.routines:
            if self._due_at(routine) > self._clock.monotonic():
                continue
            routine.due_at, routine.blocked_by = math.inf, None
            self._being_asked.add(routine)
            await asyncio.wait([self._tasks.start(self._ask_or_retry(routine))], timeout=PATIENCE_WALL_SECONDS)

    async def close(self) -> None:
        await self._tasks.cancel_all()

    def _due_at(self, routine: Routine) -> float:
        holder = self._jobs.body_holder
        is_blocked = holder and (holder is routine.blocked_by or not routine.asked_while_busy)
        may_ask = self._body.connected and (routine in self.running or not is_blocked)
        return routine.due_at if may_ask and routine not in self._being_asked else math.inf

    async def _ask_or_retry(self, routine: Routine) -> None:
        try:
            await self._ask(routine)
        except Ended:
            routine.wake(after=RETRY_SECONDS)
        except Exception:
            # The bot is alone for months, so one bad round must not be a routine's last.
            logging.getLogger(__name__).exception("The routine %s failed", type(routine).__name__)
            routine.wake(after=RETRY_AFTER_A_BUG_SECONDS)
        finally:
            self._being_asked.remove(routine)
            self._wakeup.set()

    async def _ask(self, routine: Routine) -> None:
        now = self._clock.monotonic()
        if work := self.running.get(routine):
            if reason := await routine.reason_to_stop(work):
                await work.interrupt(reason)
            return
        if not (proposal := await routine.propose()):
            return
        if (holder := self._jobs.body_holder) and not proposal.displaces(holder):
            routine.due_at, routine.blocked_by = now, holder
            return
        # Work in a person's name takes the body at the gate, by their rank. The bot's own has no rank to do that.
        if holder and proposal.origin.rank is Rank.IDLE:
            displaced = next((work for work in self.running.values() if work.job is holder), None)
            await (displaced.interrupt if displaced else holder.cancel)(proposal.origin.surface)
        job = await self._gate.submit(
            proposal.call, proposal.origin, start=proposal.start, reach=proposal.reach, asker=proposal.asker
        )
        self.running[routine] = work = RoutineWork(proposal, job, now)
        self._tasks.start(self._report_end(routine, work))

    async def _report_end(self, routine: Routine, work: RoutineWork) -> None:
        try:
            async with work.job.pauses.deadline(self._clock, work.proposal.time_limit):
                outcome = await work.job.finished()
        except TimeoutError:
            await work.interrupt(self._body.name)
            outcome = _TIMED_OUT
        del self.running[routine]
        routine.on_end(work, outcome)
