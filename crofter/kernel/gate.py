"""The gate: the only way to the body. Every call is checked, judged, recorded, run and recorded again."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial

from crofter.core.audience import OPERATOR
from crofter.core.effects import Gained, WorldEffect, summed
from crofter.core.errors import CrofterError
from crofter.core.values import IDLE, MISCALLS, Call, Effect, Ended, Json, Origin, Outcome, Position, Rank, Status
from crofter.kernel import sizes
from crofter.kernel.action import Action, Context
from crofter.kernel.coordinates import anchor
from crofter.kernel.job import SHUTDOWN, Job
from crofter.kernel.permits import watch_areas
from crofter.kernel.privacy import private_spot
from crofter.kernel.queue import JobQueue
from crofter.kernel.registry import Registry
from crofter.kernel.services import Services
from crofter.kernel.workload import Workload
from crofter.rails.intents import Doubt, Intent, Objection, Refusal, Situation, Travel
from crofter.rails.judge import judge
from crofter.rails.losses import judge_loss, losses_in


@dataclass(frozen=True)
class Hooks:
    """Where an ability joins in the calls of others. The ability that was set up last is asked first."""

    before_moving: Callable[[Context], Awaitable[None]] | None = None
    """Runs once, when a job that moves has taken the body."""
    before_call: Callable[[Context, Action], Awaitable[None]] | None = None
    """Runs before each call, nested ones too, and within its deadline."""
    when_blocked: Callable[[Context, Call, Action, list[Intent]], Awaitable[bool]] | None = None
    """Runs when a call has found no way and done nothing. If it says that it has helped, the call runs again."""


class Gate:
    def __init__(self, registry: Registry, services: Services, hooks: Sequence[Hooks]) -> None:
        self.registry = registry
        self.services = services
        self._hooks = hooks[::-1]
        self._journal = services.journal
        self._workload = Workload()
        self.queue = JobQueue(services, registry, lambda job: self._start(job, job.call), self._withdraw)

    async def submit(
        self,
        call: Call,
        origin: Origin,
        *,
        start: Position | None = None,
        reach: int | None = None,
        asker: Origin | None = None,
    ) -> Job:
        """Returns as soon as the job has started or been turned away. One that must wait goes to `queue` instead.

        `start` is where the distance bound counts from, when an earlier job of the same request has fixed that, and
        `reach` can only tighten the bound. `asker` is told how it ends, if the caller will not stay for that.
        """
        job = Job(sizes.recordable(call), origin, self.services.clock.stamp(), start=start, reach=reach, asker=asker)
        self.services.jobs.add(job)
        self._start(job, call)
        await job.decided.wait()
        return job

    def _start(self, job: Job, call: Call) -> asyncio.Task[None]:
        def end_unless_ended(task: asyncio.Task[None]) -> None:
            if job.task is task and not job.outcome:
                self.services.jobs.end(job, _stopped(job))

        job.outlives_a_stop = self._declared(job.call).outlives_a_stop
        job.task = asyncio.create_task(self._run_root(job, call, job.approved))
        # A task that is cancelled before its first step never runs its own handlers.
        job.task.add_done_callback(end_unless_ended)
        return job.task

    def _declared(self, call: Call) -> type[Action]:
        """A skill has the defaults."""
        return self.registry.get(call.action) or Action

    def _withdraw(self, job: Job) -> None:
        self._journal.note("outcome", **_record(job, job.call, is_root=True), **_stopped(job).to_json(), notable=False)
        self.services.jobs.end(job, _stopped(job))

    def blocker(self, action: type[Action]) -> Outcome | None:
        if action.needs_world and not self.services.body.connected:
            return Outcome(Status.FAILED, "not_connected", "I am not on the server")
        return action.blocker(self.services)

    async def _run_root(self, job: Job, call: Call, approved: str | None) -> None:
        try:
            outcome = await self._pass(job, call, None, approved)
        except asyncio.CancelledError:
            outcome = _stopped(job)
        outcome = self.services.privacy.told(job, outcome, only_travels=self._declared(job.call).only_travels)
        self._workload.leave(job)
        if job.is_put_off_by(outcome):
            job.wait(outcome)
        else:
            self.services.jobs.end(job, outcome)

    async def _run_nested(self, job: Job, by_skill: bool, call: Call, allowed: frozenset[Effect]) -> Outcome:
        if len(job.steps) >= job.most_calls:
            return Outcome(Status.REFUSED, "action_budget", f"one job may make at most {job.most_calls} calls")
        if job.size > sizes.LARGEST_JOB:
            detail = f"the calls of one job may have {sizes.LARGEST_JOB:,} characters in all"
            return Outcome(Status.REFUSED, "action_budget", detail)
        job.size += sizes.size_of(recorded := sizes.recordable(call))
        outcome = await self._pass(job, call, allowed, approved=None, by_skill=by_skill)
        job.steps.append((recorded, sizes.abridged(outcome, sizes.EVIDENCE_IN_MEMORY)))
        return outcome

    async def _pass(
        self, job: Job, call: Call, allowed: frozenset[Effect] | None, approved: str | None, *, by_skill: bool = False
    ) -> Outcome:
        """`allowed` is None for the root call, and else the effects that its caller may have."""
        is_root = allowed is None
        record = _record(job, call, is_root=is_root)
        outcome, started, effects_before = None, False, len(job.effects)
        try:
            sizes.check_size(call)
            if is_root:
                await self._make_room(job, call)
                await self.services.privacy.look()
            call = await anchor(call, self.registry, self.services, job.origin)
            record.update(asdict(call))
            judging, asking = partial(self._judge, job, call, approved), partial(self._objection, job, approved)
            noting = partial(self._note, job)
            is_skill = not self.registry.get(call.action)
            nesting, situation = partial(self._run_nested, job, is_skill), partial(self._situation, job, approved)
            context = Context(
                self.services, self.registry, job, nesting, judging, asking, situation, noting, allowed=allowed
            )
            action, intents = await self._admit(context, call, allowed)
            if is_root and job.ticket and action.needs_body():
                # It may yet be sent back to the queue, and then nothing must say that it began.
                await self.services.jobs.take_body(job)
            self._commit(job, record, is_approved=bool(approved))
            if is_root and action.needs_body():
                await self.services.jobs.take_body(job)
                self._workload.leave(job)
            started = action.needs_body()
            job.admitted = True
            job.decided.set()
            if is_root and Effect.MOVE in action.own_effects():
                await self._prepare_to_move(context, action)
            done_before = len(job.effects)
            ran = await self._perform(context, action, intents)
            # A skill is never run twice, and the steps of an action are that action's to see to.
            may_repeat = (is_root or by_skill) and not is_skill and _is_blocked(ran, job.effects[done_before:])
            if may_repeat and await self._unblock(context, call, action, intents):
                ran = await self._perform(context, *await self._admit(context, call, allowed))
            outcome = ran
        except Ended as ended:
            outcome = ended.outcome
        except TimeoutError:
            outcome = Outcome(Status.FAILED, "timed_out", "it took too long")
        except CrofterError as error:
            logging.getLogger(__name__).warning("%s", error)
            outcome = Outcome(Status.FAILED, "needs_operator", "my operator must mend something", {"error": str(error)})
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", call.action)
            outcome = Outcome(Status.UNKNOWN, "internal_error", f"I hit a bug ({type(error).__name__})")
        finally:
            # The connection may end between two steps, and work that has begun may have been done.
            if started and outcome and outcome.reason == "not_connected":
                outcome = Outcome(Status.UNKNOWN, "disconnected", "I lost the connection", outcome.evidence)
            outcome = replace(outcome or _stopped(job), effects=summed(job.effects[effects_before:]))
            if not (is_root and job.is_put_off_by(outcome)):
                self._close(job, record, outcome, notable=is_root and started)
        return outcome

    async def _prepare_to_move(self, context: Context, action: Action) -> None:
        await self.services.privacy.set_out(context.job, only_travels=action.only_travels)
        for hooks in self._hooks:
            if hooks.before_moving:
                await hooks.before_moving(context)

    async def _perform(self, context: Context, action: Action, intents: list[Intent]) -> Outcome:
        try:
            async with context.deadline(action.deadline):
                for hooks in self._hooks:
                    if hooks.before_call:
                        await hooks.before_call(context, action)
                trips = [intent for intent in intents if isinstance(intent, Travel)]
                return await (watch_areas(context, trips, action.run(context)) if trips else action.run(context))
        except Ended as ended:
            return ended.outcome

    async def _unblock(self, context: Context, call: Call, action: Action, intents: list[Intent]) -> bool:
        for hooks in self._hooks:
            if hooks.when_blocked and await hooks.when_blocked(context, call, action, intents):
                return True
        return False

    def _note(self, job: Job, kind: str, /, **fields: object) -> None:
        self._journal.note(kind, **{"job": job.id, "audience": job.origin.audience, **self._secrecy(job), **fields})

    def _secrecy(self, job: Job) -> Json:
        """The journal has the true coordinates, so work at another's private spot is for the operator alone."""
        is_known = self.services.privacy.audience.admits(job.origin.audience)
        return {} if is_known else {"audience": OPERATOR, "at_private_spot": True}

    def _close(self, job: Job, record: Json, outcome: Outcome, *, notable: bool) -> None:
        record.update(self._secrecy(job))
        is_root = record["root"]
        # With the connection, word of the last throw may have been lost.
        if is_root and outcome.reason != "disconnected":
            job.goods.settle(self.services.owed, job.requester)
        kept = sizes.abridged(outcome, sizes.EVIDENCE_OF_A_JOB if is_root else sizes.EVIDENCE_OF_A_STEP)
        self._journal.note("outcome", **record, **kept.to_json(), notable=notable, rank=job.origin.rank.name.lower())
        if is_root:
            self._journal.sync()

    def _commit(self, job: Job, record: Json, *, is_approved: bool) -> None:
        record.update(self._secrecy(job))
        on_disk, more = self.services.jobs.on_disk, {"origin": job.origin.to_json(), "approved": is_approved}
        if record["root"]:
            on_disk.begin(job.id)
            more |= {"asker": job.asker.to_json(), "escalation": job.escalation} if job.asker else {}
        self._journal.commit("call", **record, **more)
        on_disk.spend(job.id)

    async def _try_rails(self, context: Context, call: Call) -> None:
        await self._make_room(context.job, call)
        call = await anchor(call, self.registry, self.services, context.job.origin)
        await self._admit(replace(context, judge=partial(self._judge, context.job, call, None)), call, context.allowed)

    async def _make_room(self, job: Job, call: Call) -> None:
        action = self._declared(call)
        if not action.is_urgent:
            await self._workload.enter(job, heavy=action.is_heavy)

    async def _admit(
        self, context: Context, call: Call, allowed: frozenset[Effect] | None
    ) -> tuple[Action, list[Intent]]:
        """The action that the call names and what it means to do, or `Ended` with the reason that it may not run."""
        job = context.job
        action = await self.registry.resolve(call, job.origin)
        if allowed is not None and (excess := action.own_effects() - allowed):
            detail = f"{call.action} needs effects that the contract lacks: {', '.join(sorted(excess))}"
            raise Ended(Status.REFUSED, "effect_not_allowed", detail)
        if blocker := self.blocker(type(action)):
            raise Ended(blocker.status, blocker.reason, blocker.detail)
        if allowed is None:
            await self._keep_spot_private(job, action)
        if proposal := action.proposal():
            # If the rails doubt it, theirs is the escalation, since it says exactly what approving allows.
            try:
                await self._try_rails(context, proposal)
            except Ended as ended:
                if ended.outcome.status is Status.ESCALATED or ended.outcome.reason in MISCALLS:
                    raise
        if not action.needs_world:
            return action, []
        intents = await action.intents(context)
        await context.judge(intents)
        return action, intents

    async def _keep_spot_private(self, job: Job, action: Action) -> None:
        """Even answers of yes and no would narrow a spot down, so it gives none."""
        privacy = self.services.privacy
        if action.looks_around() and job.origin.rank is not Rank.IDLE and not job.escalation:
            await privacy.refuse_unless_known_to(job.origin.audience)
        # What comes from the queue, such as a draft's trial, was judged by this when it was asked for.
        elif action.chooses_a_point() and not job.ticket and await privacy.is_kept_from(job.origin):
            if action.needs_body():
                await self.services.jobs.check_turn(job)
            raise private_spot()

    async def _situation(self, job: Job, approved: str | None) -> Situation:
        services, seen = self.services, await self.services.body.observe()
        job.start = job.start or seen.position
        areas = tuple(area for area in services.areas.all() if area.dimension == seen.dimension)
        bound = job.max_travel(services.settings.max_travel_blocks)
        things = (services.owed.to(job.requester), job.goods.released, seen.inventory, seen.special, services.body.name)
        return Situation(
            job.origin, services.rules, job.start, bound, job.gathered, areas, approved, *things, job.asker
        )

    async def _objection(self, job: Job, approved: str | None, intents: Iterable[Intent]) -> Objection | None:
        return judge(intents, await self._situation(job, approved))

    async def _judge(self, job: Job, call: Call, approved: str | None, intents: Iterable[Intent]) -> None:
        intents, situation = list(intents), await self._situation(job, approved)
        match judge(intents, situation):
            case None:
                # A loss that is in doubt and has passed was approved, and that holds for the steps that carry it out.
                losses = losses_in(intents)
                job.goods.release([loss for loss in losses if judge_loss(loss, situation)])
                job.goods.draw(losses, self.services.owed, job.requester)
            case Refusal(reason, detail):
                raise Ended(Status.REFUSED, reason, detail)
            case Doubt(reason, _, detail, _) if job.origin.surface == IDLE:
                # Nobody asked for it, so it is not worth the operator's time.
                raise Ended(Status.REFUSED, reason, detail)
            case Doubt() if "x" in call.args and call.action != job.call.action and self._secrecy(job):
                # Approved, this step would lead back to the spot later, and report its coordinates to the asker.
                raise private_spot()
            case Doubt(reason, classification, detail, would_have):
                held = self.services.escalations.raise_one(job.requester, classification, detail, would_have, call)
                raise Ended(Status.ESCALATED, reason, detail, escalation=held.id)


def _record(job: Job, call: Call, *, is_root: bool) -> Json:
    about = {"job": job.id, "root": is_root, "who": job.requester.who, "audience": job.origin.audience}
    return {**about, **asdict(sizes.recordable(call))}


def _is_blocked(outcome: Outcome, effects: list[WorldEffect]) -> bool:
    return outcome.reason == "path_blocked" and all(isinstance(effect, Gained) for effect in effects)


def _stopped(job: Job) -> Outcome:
    detail = "I was shut down" if job.stopped_by == SHUTDOWN else f"{job.stopped_by or 'something'} stopped me"
    return Outcome(Status.CANCELLED, "stopped", detail, effects=summed(job.effects))
