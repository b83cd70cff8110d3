"""The running and recent jobs, and which of them has the body."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable
from datetime import date

from crofter.body.body import Body
from crofter.body.operations import PauseCommand
from crofter.core.audience import Audience
from crofter.core.errors import CrofterError
from crofter.core.listeners import Listeners
from crofter.core.values import Call, Ended, Event, Json, Origin, Outcome, Rank, Status
from crofter.kernel.job import INTERRUPTED, Job
from crofter.store.controls import Controls, Driver
from crofter.store.journal import Journal
from crofter.store.open_jobs import OpenJobs

REMEMBERED = 100


class Jobs:
    def __init__(self, body: Body, controls: Controls, on_disk: OpenJobs, ended: deque[Job] | None = None) -> None:
        """`ended` is for a list of recent jobs that outlasts this one."""
        self.controls = controls
        self.on_disk = on_disk
        self.listeners = Listeners()
        """They hear `ended`, `paused` and `needs_turn`, each with its `job`."""
        self._is_leaving = False
        body.listeners.add(self._follow)
        self._body = body
        self._running: list[Job] = []
        self._ended = deque[Job](maxlen=REMEMBERED) if ended is None else ended
        self.body_holder: Job | None = None
        """The job that has the body."""

    def all(self) -> list[Job]:
        return [*self._ended, *self._running]

    def queued(self) -> list[Job]:
        return [job for job in self._running if job.is_queued]

    def announce(self, kind: str, job: Job) -> None:
        self.listeners.tell(Event(kind, {"job": job}))

    def _follow(self, event: Event) -> None:
        self._is_leaving &= event.kind != "spawned"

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
        if self.body_holder is job:
            self.body_holder = None
        job.end(outcome)
        self.announce("ended", job)
        self.on_disk.close(job.id)

    async def take_body(self, job: Job) -> None:
        """Cancels the holder and waits for it to settle. Raises `Ended` when the body is not to be had."""
        await self.check_turn(job)
        while (holder := self.body_holder) and holder is not job:
            holder.replaced_by = None if holder.stopped_by else job.origin
            await holder.cancel("someone" if job.origin.audience.player else job.origin.who)
            await self.check_turn(job)
        self.body_holder = job

    async def check_turn(self, job: Job) -> None:
        """Raises `Ended` unless the job has the body, or could take it now."""
        holder, origin = self.body_holder, job.origin
        if holder is job:
            return
        self.check_controls(job)
        if holder and not job.displaces(holder):
            reason = "still_busy" if origin.label in holder.told and not job.ticket else "busy"
            if not job.ticket:
                holder.told.add(origin.label)
            raise Ended(Status.REFUSED, reason, f"I'm {await self.describe(holder, origin.audience)}", job=holder.id)
        # Or a player who kept replacing their own job would hold up an approved one for ever.
        is_next = (each.escalation and each.ticket and each.ticket.reason == "busy" for each in self.queued())
        if holder and origin.rank is Rank.SUMMONS and not job.ticket and any(is_next):
            raise Ended(Status.REFUSED, "busy", "I'm busy, and other work is waiting its turn", job=holder.id)

    def check_controls(self, job: Job) -> None:
        origin = job.origin
        if self._is_leaving and job.ticket:
            raise Ended(Status.FAILED, "not_connected", "I am leaving the server")
        if self.controls.paused:
            remedy = "; `crofter resume` ends that" if origin.is_off_game_operator else ""
            raise Ended(Status.REFUSED, "paused", f"my operator has paused me{remedy}")
        if self.controls.driver == "operator" and not origin.is_off_game_operator:
            raise Ended(Status.REFUSED, "operator_driving", "my operator is driving me just now")

    async def stop(self, origin: Origin) -> Job | None:
        """Cancels what yields to `origin`, and returns the chief of it. Raises `Ended` when the holder does not."""
        holder = self.body_holder
        if holder and not holder.yields_to(origin):
            asker = holder.origin.who if holder.origin.audience.admits(origin.audience) else "whoever asked"
            who = "my operator" if holder.origin.rank is Rank.OPERATOR else f"{asker} or my operator"
            raise Ended(Status.REFUSED, "busy", f"I'm busy, and only {who} can stop me", job=holder.id)
        # A job that is still being judged, or is drafting a skill, would take the body a moment later.
        others = (job for job in self._begun() if job is not holder and not job.outlives_a_stop)
        stopped = [job for job in (holder, *others) if job and job.yields_to(origin)]
        await asyncio.gather(*(job.cancel(origin.who) for job in stopped))
        return next(iter(stopped), None)

    async def describe(self, job: Job, listeners: Audience) -> str:
        """What the holder is doing, to follow "I'm"."""
        if not job.origin.audience.admits(listeners):
            return "busy with a private job"
        asker = "my operator" if job.origin.is_off_game_operator else job.origin.who
        for_whom = "" if job.origin.rank is Rank.IDLE else f" for {asker}"
        if not job.heading:
            return f"busy with `{job.call.action}`{for_whom}"
        left = job.heading.seconds_left(await self._body.observe())
        return f"busy{for_whom}: {job.heading.words}, with about {left} second{'' if left == 1 else 's'} left"

    async def set_paused(self, paused: bool) -> None:
        """Holds the holder where it is, or lets it go on. Pausing returns once the body has let go."""
        was_paused = self.controls.paused
        self.controls.set(paused=paused)
        if holder := self.body_holder:
            (holder.pauses.hold if paused else holder.pauses.release)("operator")
            if paused and not was_paused:
                self.announce("paused", holder)
            # With the connection gone, there is nothing to hold.
            with contextlib.suppress(Ended):
                await self._body.ask(PauseCommand(paused=paused))

    async def set_driver(self, driver: Driver, by: str) -> None:
        self.controls.set(driver=driver)
        if driver == "operator" and self.body_holder and not self.body_holder.origin.is_off_game_operator:
            await self.body_holder.cancel(by)

    async def forget(self, is_theirs: Callable[[Job], bool]) -> None:
        await asyncio.gather(*(job.cancel("my operator") for job in self.all() if is_theirs(job)))
        for job in list(filter(is_theirs, self._ended)):
            self._ended.remove(job)

    async def cancel_all(self, by: str) -> None:
        """Before leaving the server. Approved jobs that have not begun wait for the next join."""
        self._is_leaving = True
        await asyncio.gather(*(job.cancel(by) for job in self._begun()))

    def _begun(self) -> list[Job]:
        return [job for job in self._running if not (job.escalation and job.is_queued)]


def close_unfinished(journal: Journal, jobs: Jobs, today: date) -> None:
    for record in _unfinished(journal, jobs, today):
        call = {key: record[key] for key in ("job", "root", "who", "action", "args", "audience") if key in record}
        origin = Origin.from_json(record["origin"])
        job = Job(Call(record["action"], record["args"]), origin, record["ts"], record["job"])
        job.admitted, job.asker = True, Origin.from_json(record["asker"]) if record.get("asker") else None
        job.escalation = record.get("escalation")
        job.end(INTERRUPTED)
        # Whoever asked is told first: after another crash, to hear it twice is better than never.
        jobs.announce("ended", job)
        journal.note("outcome", **call, **INTERRUPTED.to_json(), notable=True)
        jobs.on_disk.close(job.id)
    journal.sync()
    for job_id in list(jobs.on_disk.begun):
        jobs.on_disk.forget_begun(job_id)


def _unfinished(journal: Journal, jobs: Jobs, today: date) -> list[Json]:
    """The clock may have jumped either way, so neither the last days nor the order of the days can be relied on."""
    begun, days = jobs.on_disk.begun, journal.days()
    is_listed = begun.path.exists()
    if is_listed and not begun:
        return []
    likely = {*days[-2:], *[day for day in days if day <= today][-2:], *(each.day for each in begun.values())}
    records = [record for day in sorted(likely) for record in journal.having(day, root=True)]
    ended = {record["job"] for record in records if record.get("kind") == "outcome"}
    calls = (record for record in records if record.get("kind") == "call" and record["job"] not in ended)
    return [record for record in calls if record["job"] in begun or not is_listed]
