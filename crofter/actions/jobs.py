"""Jobs, and the one owner of the body."""

import asyncio
import secrets
from collections import Counter, deque
from dataclasses import dataclass, field

from crofter.core.errors import CrofterError
from crofter.core.values import Call, Ended, Json, Origin, Outcome, Position, Rank, Status

REMEMBERED = 100


@dataclass(eq=False)
class Job:
    """A root call and everything nested in it."""

    call: Call
    origin: Origin
    began: str
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    start: Position | None = None
    steps: list[tuple[Call, Outcome]] = field(default_factory=list)
    """The nested calls that have ended."""
    gathered: Counter[str] = field(default_factory=Counter)
    outcome: Outcome | None = None
    stopped_by: str | None = None
    task: asyncio.Task[None] | None = None
    decided: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once the gate has let it start, or it has ended."""
    _ended: asyncio.Event = field(default_factory=asyncio.Event)

    def end(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.decided.set()
        self._ended.set()

    async def finished(self) -> Outcome:
        await self._ended.wait()
        assert self.outcome
        return self.outcome

    async def cancel(self, by: str) -> None:
        """Returns when it has settled."""
        if self.task and not self.outcome and not self.stopped_by:
            self.stopped_by = by
            self.task.cancel()
        await self.finished()

    def yields_to(self, origin: Origin) -> bool:
        if origin.rank != self.origin.rank:
            return origin.rank > self.origin.rank
        is_requester = origin.who == self.origin.who and (origin.verified or not self.origin.verified)
        return origin.rank is Rank.OPERATOR or is_requester

    def to_json(self) -> Json:
        running = {"status": "running", "reason": "started", "detail": "", "evidence": {}}
        return {
            **(self.outcome.to_json() if self.outcome else running),
            "job": self.id,
            "call": str(self.call),
            "for": self.origin.who,
            "began": self.began,
        }


class Jobs:
    def __init__(self) -> None:
        self._running: list[Job] = []
        self._ended: deque[Job] = deque(maxlen=REMEMBERED)
        self.owner: Job | None = None
        """The job that has the body."""

    def all(self) -> list[Job]:
        return [*self._ended, *self._running]

    def get(self, job_id: str) -> Job:
        for job in self.all():
            if job.id == job_id:
                return job
        raise CrofterError(f"There is no recent job {job_id}; `crofter jobs` lists them.")

    def add(self, job: Job) -> None:
        self._running.append(job)

    def end(self, job: Job, outcome: Outcome) -> None:
        self._running.remove(job)
        self._ended.append(job)
        if self.owner is job:
            self.owner = None
        job.end(outcome)

    async def take_body(self, job: Job) -> None:
        await self.free_body(job.origin)
        self.owner = job

    async def free_body(self, origin: Origin) -> Job | None:
        """Cancels the owner and returns it. Raises `Ended` when it does not yield to `origin`."""
        stopped = None
        while owner := self.owner:
            if not owner.yields_to(origin):
                doing = f"`{owner.call.action}` for {owner.origin.who}"
                raise Ended(Status.REFUSED, "busy", f"I'm busy with {doing}", job=owner.id)
            await owner.cancel(origin.who)
            stopped = owner
        return stopped

    async def cancel_all(self, by: str) -> None:
        await asyncio.gather(*(job.cancel(by) for job in self._running))
