"""Jobs, and the one owner of the body."""

import asyncio
import contextlib
import secrets
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field, replace

from crofter.actions.accounting import Goods
from crofter.actions.focus import Heading
from crofter.actions.pauses import Pauses
from crofter.body.body import Body
from crofter.core.audience import Audience
from crofter.core.effects import WorldEffect
from crofter.core.errors import CrofterError
from crofter.core.listeners import Listeners
from crofter.core.values import IDLE, Call, Ended, Event, Json, Origin, Outcome, Position, Rank, Status
from crofter.store.controls import Controls, Driver
from crofter.store.open_jobs import Approved, OpenJobs

REMEMBERED = 100
MOST_CALLS = 2000
_OUTLIVE_A_STOP = ("stop", "say", "escalate", "keepout")
SHUTDOWN, CHANGE_OF_WORLD = "shutting down", "a change of world"
INTERRUPTED = Outcome(Status.UNKNOWN, "interrupted", "I was shut down in the middle of it")
PLAYER_AWAY = "player_away"
_NOT_NOW = ("busy", "still_busy", "paused", "operator_driving", "not_connected", "disconnected", "too_much_work")
NOT_HERE = ("unknown_player", "player_not_visible", "too_far", "keep_out")


def new_id() -> str:
    return secrets.token_hex(4)


@dataclass
class Ticket:
    """A job's place in the queue."""

    withdraw: Callable[[], None]
    """Ends the job while it has no task."""
    start: Position | None = None
    kept: Approved | None = None
    """What is on disk of an approved job."""
    setbacks: int = 0
    not_before: float = 0
    """By the monotonic clock."""
    reason: str = "busy"
    detail: str = "it waits for its turn"
    has_waited: bool = False


@dataclass(eq=False)
class Job:
    """A root call and everything nested in it."""

    call: Call
    origin: Origin
    began: str
    id: str = field(default_factory=new_id)
    start: Position | None = None
    reach: int | None = None
    """A distance bound that is tighter than the usual one."""
    most_calls: int = MOST_CALLS
    size: int = 0
    """Of its nested calls together, in characters."""
    steps: list[tuple[Call, Outcome]] = field(default_factory=list)
    """The nested calls that have ended."""
    goods: Goods = field(default_factory=Goods)
    effects: list[WorldEffect] = field(default_factory=list)
    """In the order of its work, until it ends and its outcome has them."""
    explored: list[Position] = field(default_factory=list)
    """Where it has looked, or has set out to."""
    heading: Heading | None = None
    told: set[str] = field(default_factory=set)
    """Those whose competing summons it has answered."""
    pauses: Pauses = field(default_factory=Pauses)
    approved: str | None = None
    """What the operator agreed to: the `would_have` of a doubt about this exact call. It lifts that doubt and no
    other, and never a refusal. In nested calls it covers only the valuables that it names."""
    escalation: str | None = None
    """The one whose approval it carries out."""
    asker: Origin | None = None
    """Who is to hear how it ended, when no turn or command waits to tell them."""
    is_told: bool = False
    """Whether telling of its end has been seen to."""
    ticket: Ticket | None = None
    retry: "Job | None" = None
    """The job that has taken its place in the queue."""
    admitted: bool = False
    """Whether the gate let it start."""
    outcome: Outcome | None = None
    stopped_by: str | None = None
    replaced_by: Origin | None = None
    task: asyncio.Task[None] | None = None
    decided: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once the gate has let it start, or it has ended."""
    _ended: asyncio.Event = field(default_factory=asyncio.Event)

    def max_travel(self, usual: int) -> int:
        return min(usual, self.reach or usual)

    @property
    def requester(self) -> Origin:
        """Who first asked. An approved job has the operator's rank, and only this one's right to the bot's things."""
        return self.asker or self.origin

    @property
    def gathered(self) -> Counter[str]:
        return self.goods.gathered

    def account_for(self, effects: Sequence[WorldEffect]) -> None:
        self.effects += effects
        self.goods.account_for(effects, self.requester)

    def end(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.effects.clear()
        self.steps = [(call, replace(step, evidence={})) for call, step in self.steps]
        self.decided.set()
        self._ended.set()

    def head(self, verb: str, heading: Heading) -> None:
        """One leg of a skill says nothing of how long the skill will take, so only the root call's is kept."""
        if verb == self.call.action:
            self.heading = heading

    @contextlib.asynccontextmanager
    async def at_work(self, body: Body) -> AsyncIterator[None]:
        """Waits out a pause, and then follows the reflexes that take the body from it."""

        def follow(event: Event) -> None:
            if event.kind == "taken_over":
                self.pauses.hold("reflex")
            elif event.kind == "handed_back":
                self.pauses.release("reflex")

        await self.pauses.over()
        try:
            with body.listeners.during(follow):
                yield
        finally:
            self.pauses.release("reflex")

    async def finished(self) -> Outcome:
        await self._ended.wait()
        assert self.outcome
        return self.outcome

    async def cancel(self, by: str) -> None:
        """Returns when it has settled."""
        if not self.outcome and not self.stopped_by:
            self.stopped_by = by
            if self.task:
                self.task.cancel()
            elif self.ticket:
                self.ticket.withdraw()
        await self.finished()

    @property
    def is_queued(self) -> bool:
        return bool(self.ticket) and not self.admitted and not self.outcome

    @property
    def needs_turn(self) -> bool:
        """Whether it is an approved request for which the model has yet to choose a call."""
        return bool(self.is_queued and self.ticket and self.ticket.kept and self.ticket.kept.needs_turn)

    @property
    def player(self) -> str | None:
        """Whom an approved job must meet."""
        return str(self.call.args["player"]) if self.escalation and self.call.args.get("player") else None

    def is_put_off_by(self, outcome: Outcome) -> bool:
        """Whether that only sends it back to the queue."""
        reasons = (*_NOT_NOW, *NOT_HERE) if self.player else _NOT_NOW
        return self.is_queued and not self.stopped_by and outcome.reason in reasons

    def wait(self, obstacle: Outcome) -> None:
        assert self.ticket
        is_away = obstacle.reason in NOT_HERE
        self.ticket.reason = PLAYER_AWAY if is_away else obstacle.reason
        self.ticket.detail = f"it waits until I meet {self.player}" if is_away else f"it waits, since {obstacle.detail}"
        self.ticket.has_waited, self.task, self.start = True, None, self.ticket.start
        self.decided.clear()

    def displaces(self, owner: "Job") -> bool:
        """A queued job takes the body only from idle life. An approval outranks players at the moment it is given."""
        if not self.ticket:
            return owner.yields_to(self.origin)
        is_fresh = bool(self.escalation) and not self.ticket.has_waited and not owner.ticket
        return owner.origin.surface == IDLE or (is_fresh and self.origin.rank > owner.origin.rank)

    def yields_to(self, origin: Origin) -> bool:
        if origin.rank != self.origin.rank:
            return origin.rank > self.origin.rank
        if IDLE in (origin.surface, self.origin.surface):
            # Idle life gives way even to the other work of its rank, such as fetching what a death scattered.
            return origin.surface != IDLE
        return origin.rank is Rank.OPERATOR or origin.is_from(self.origin.who, verified=self.origin.verified)

    def to_json(self) -> Json:
        running = {"status": "running", "reason": "started", "detail": "", "evidence": {}, "effects": []}
        if self.ticket and self.is_queued:
            running |= {"status": "queued", "reason": self.ticket.reason, "detail": self.ticket.detail}
        return {
            **(self.outcome.to_json() if self.outcome else running),
            "job": self.id,
            "call": str(self.call),
            "for": (self.asker or self.origin).who,
            "began": self.began,
            "paused_by": [] if self.outcome else sorted(self.pauses.by),
        }


class Jobs:
    def __init__(self, body: Body, controls: Controls, on_disk: OpenJobs, ended: deque[Job] | None = None) -> None:
        """`ended` is for a list of recent jobs that outlasts this one."""
        self.controls = controls
        self.on_disk = on_disk
        self.listeners = Listeners()
        """They hear `ended` and `paused`, each with its `job`."""
        self._is_leaving = False
        body.listeners.add(self._follow)
        self._body = body
        self._running: list[Job] = []
        self._ended = deque[Job](maxlen=REMEMBERED) if ended is None else ended
        self.owner: Job | None = None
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
        if self.owner is job:
            self.owner = None
        job.end(outcome)
        self.announce("ended", job)
        self.on_disk.close(job.id)

    async def take_body(self, job: Job) -> None:
        """Cancels the owner and waits for it to settle. Raises `Ended` when the body is not to be had."""
        await self.check_turn(job)
        while (owner := self.owner) and owner is not job:
            owner.replaced_by = None if owner.stopped_by else job.origin
            await owner.cancel("someone" if job.origin.audience.player else job.origin.who)
            await self.check_turn(job)
        self.owner = job

    async def check_turn(self, job: Job) -> None:
        """Raises `Ended` unless the job has the body, or could take it now."""
        owner, origin = self.owner, job.origin
        if owner is job:
            return
        self.check_controls(job)
        if owner and not job.displaces(owner):
            reason = "still_busy" if origin.label in owner.told and not job.ticket else "busy"
            if not job.ticket:
                owner.told.add(origin.label)
            raise Ended(Status.REFUSED, reason, f"I'm {await self.describe(owner, origin.audience)}", job=owner.id)
        # Or a player who kept replacing their own job would hold up an approved one for ever.
        is_next = (each.escalation and each.ticket and each.ticket.reason == "busy" for each in self.queued())
        if owner and origin.rank is Rank.SUMMONS and not job.ticket and any(is_next):
            raise Ended(Status.REFUSED, "busy", "I'm busy, and other work is waiting its turn", job=owner.id)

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
        """Cancels what yields to `origin`, and returns the chief of it. Raises `Ended` when the owner does not."""
        owner = self.owner
        if owner and not owner.yields_to(origin):
            asker = owner.origin.who if owner.origin.audience.admits(origin.audience) else "whoever asked"
            who = "my operator" if owner.origin.rank is Rank.OPERATOR else f"{asker} or my operator"
            raise Ended(Status.REFUSED, "busy", f"I'm busy, and only {who} can stop me", job=owner.id)
        # A job that is still being judged, or is drafting a skill, would take the body a moment later.
        others = (job for job in self._begun() if job is not owner and job.call.action not in _OUTLIVE_A_STOP)
        stopped = [job for job in (owner, *others) if job and job.yields_to(origin)]
        await asyncio.gather(*(job.cancel(origin.who) for job in stopped))
        return next(iter(stopped), None)

    async def describe(self, job: Job, listeners: Audience) -> str:
        """What the owner is doing, to follow "I'm"."""
        if not job.origin.audience.admits(listeners):
            return "busy with a private errand"
        asker = "my operator" if job.origin.is_off_game_operator else job.origin.who
        for_whom = "" if job.origin.rank is Rank.IDLE else f" for {asker}"
        if not job.heading:
            return f"busy with `{job.call.action}`{for_whom}"
        left = job.heading.seconds_left(await self._body.observe())
        return f"busy{for_whom}: {job.heading.words}, with about {left} second{'' if left == 1 else 's'} left"

    async def set_paused(self, paused: bool) -> None:
        """Holds the owner where it is, or lets it go on. Pausing returns once the body has let go."""
        was_paused = self.controls.paused
        self.controls.set(paused=paused)
        if owner := self.owner:
            (owner.pauses.hold if paused else owner.pauses.release)("operator")
            if paused and not was_paused:
                self.announce("paused", owner)
            # With the connection gone, there is nothing to hold.
            with contextlib.suppress(Ended):
                await self._body.ask("pause", paused=paused)

    async def set_driver(self, driver: Driver, by: str) -> None:
        self.controls.set(driver=driver)
        if driver == "operator" and self.owner and not self.owner.origin.is_off_game_operator:
            await self.owner.cancel(by)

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
