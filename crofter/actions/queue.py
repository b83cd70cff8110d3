"""The one queue of jobs that must wait: for the body, a pause, the connection, or the player whom they are for.

Jobs start in the order in which they came, and one that cannot start holds up none behind it. Each passes the gate
only when it starts. Approved jobs are on disk until then; a job that has begun is not run again, except for a gift
whose friend went away before anything was thrown.
"""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import replace

from crofter.actions.action import Means
from crofter.actions.jobs import NOT_HERE, Job, Ticket, new_id
from crofter.actions.registry import Registry
from crofter.actions.sizes import recordable
from crofter.core.effects import Dropped, HandedOver
from crofter.core.tasks import first_of
from crofter.core.values import Call, Effect, Ended, Event, Origin, Outcome, Position, Status
from crofter.store.escalations import Escalation
from crofter.store.open_jobs import Approved

LOOK_EVERY_SECONDS = 1


class JobQueue:
    def __init__(
        self,
        means: Means,
        registry: Registry,
        start: Callable[[Job], asyncio.Task[None]],
        withdraw: Callable[[Job], None],
    ) -> None:
        """`start` has the gate try a job, and `withdraw` ends one that is cancelled while it waits."""
        self._means, self._jobs, self._registry = means, means.jobs, registry
        self._start, self._withdraw = start, withdraw
        self._stirred = asyncio.Event()
        self._one_round = asyncio.Lock()
        means.jobs.listeners.add(self._follow)

    def add(self, call: Call, origin: Origin) -> Job:
        """For a job that someone stays to wait for. It is not kept through a restart."""
        return self._enter(Job(call, origin, self._means.clock.stamp()))

    def keep(self, call: Call, origin: Origin, escalation: Escalation, would_have: str | None = None) -> Approved:
        """Writes an approved job down, for `take_up`. Raises `CannotWrite`."""
        origin, asker = replace(origin, words=""), replace(escalation.origin, words="")
        kept = Approved(new_id(), self._means.clock.stamp(), recordable(call), origin, asker, escalation.id, would_have)
        self._jobs.on_disk.approved.put(kept)
        return kept

    def take_up(self, kept: Approved, start: Position | None = None) -> Job:
        job = Job(kept.call, kept.origin, kept.ts, kept.job, start)
        job.approved, job.escalation, job.asker = kept.would_have, kept.escalation, kept.asker
        return self._enter(job)

    def restore(self) -> None:
        """At the start, once what had begun is closed."""
        for escalation in self._means.escalations.undecided():
            self._jobs.on_disk.drop_approval(escalation.id)
        known = {job.id for job in self._jobs.all()}
        for kept in list(self._jobs.on_disk.approved.values()):
            if kept.job not in known:
                self.take_up(kept).wait(Outcome(Status.FAILED, "not_connected", "I am not on the server"))

    async def run(self) -> None:
        """Until it is cancelled."""
        while True:
            self._stirred.clear()
            await self.advance()
            with contextlib.suppress(TimeoutError):
                async with self._means.clock.timeout(LOOK_EVERY_SECONDS if self._jobs.queued() else None):
                    await self._stirred.wait()

    async def advance(self) -> None:
        """Starts whatever can start. Afterwards each job that is left says what it waits for."""
        async with self._one_round:
            for job in self._jobs.queued():
                obstacle = None if job.task else await self._obstacle(job)
                if job.task or job.outcome:
                    continue
                if obstacle:
                    job.wait(obstacle)
                    continue
                await first_of(job.decided.wait(), asyncio.wait([self._start(job)]))

    async def see_through(self, job: Job) -> Job:
        """Until it has ended, or must wait for anything but the approved jobs ahead of it. Returns it, or its retry."""
        await self.advance()
        while job.ticket and not job.outcome:
            owner = self._jobs.owner
            if job.task:
                await asyncio.wait([job.task])
            elif job.ticket.reason == "busy" and owner and owner.escalation:
                await owner.finished()
                await self.advance()
            else:
                break
        return job.retry or job

    def _follow(self, event: Event) -> None:
        self._stirred.set()
        job: Job = event.data["job"]
        if job.outcome and job.escalation and job.asker and self._missed_its_friend(job, job.outcome):
            kept = Approved(new_id(), job.began, job.call, job.origin, job.asker, job.escalation, job.approved)
            self._jobs.on_disk.approved.note(kept)
            job.retry, job.is_told = self.take_up(kept), True
            job.retry.wait(job.outcome)

    def _missed_its_friend(self, job: Job, outcome: Outcome) -> bool:
        action = self._registry.get(job.call.action)
        is_gift = action and Effect.GIVE in action.effects and job.player
        has_thrown = any(isinstance(each, HandedOver | Dropped) for each in outcome.effects)
        return bool(is_gift) and outcome.reason in NOT_HERE and not has_thrown

    def _enter(self, job: Job) -> Job:
        job.ticket = Ticket(lambda: self._withdraw(job), job.start)
        self._jobs.add(job)
        self._stirred.set()
        return job

    async def _obstacle(self, job: Job) -> Outcome | None:
        action = self._registry.get(job.call.action)
        try:
            seen = await self._means.body.observe()
            if job.player and seen.find_player(job.player)[0] != job.player and job.requester.is_exactly(job.player):
                raise Ended(Status.FAILED, "unknown_player", f"{job.player} is not online")
            self._jobs.check_controls(job)
            if not action or action.effects - {Effect.CHAT}:
                await self._jobs.check_turn(job)
        except Ended as ended:
            return ended.outcome
        return None
