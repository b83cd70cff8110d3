"""When the bot learns, and what becomes of a draft: it is committed for review, tried if safe, and told of."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace

from pydantic import Field

from crofter.core.audience import EVERYONE, OPERATOR, Audience
from crofter.core.errors import UsageError
from crofter.core.values import IDLE, Call, Ended, Json, Origin, Outcome, Rank, Status
from crofter.kernel.action import Action, Context
from crofter.kernel.gate import Gate
from crofter.kernel.job import Job
from crofter.kernel.services import Services
from crofter.learning.choice import Caller, must_wait
from crofter.learning.drafting.lessons import Lessons
from crofter.learning.drafting.repeated_work import repeated_work
from crofter.learning.evidence.recording import record_rehearsal
from crofter.learning.files.differences import differences
from crofter.learning.library import Library
from crofter.learning.rehearsal.runner import RehearsalRunner
from crofter.mind.drafting.request import (
    CANNOT_LEARN,
    NO_WAY,
    NOTHING_CHANGED,
    UNCHECKABLE,
    Draft,
    DraftRequest,
    Revision,
)
from crofter.mind.model.client import ModelUnavailable
from crofter.mind.notifier import Notifier
from crofter.mind.thinking import Thinking

TRIAL_WAITS_SECONDS = 1800
LONGEST_REQUEST, LONGEST_REASON = 1000, 4000


class Learner:
    def __init__(
        self, services: Services, gate: Gate, thinking: Thinking | None, library: Library, lessons: Lessons
    ) -> None:
        self._thinking = thinking
        self._library = library
        self._gate = gate
        self._services = services
        self._lessons = lessons
        self._drafting = asyncio.Lock()

    def blocker(self) -> Outcome | None:
        if not self._thinking:
            return Outcome(Status.FAILED, "no_model", "I need a model to learn; `skills keep` works without one")
        if self._drafting.locked():
            return Outcome(Status.REFUSED, "busy", "I'm still learning something else")
        return None

    async def learn(self, request: str, job: Job) -> Outcome:
        """Verified once the draft is committed; the detail and the evidence say how its first run went."""
        if job.origin.surface == IDLE:
            self._lessons.begin(job.id, request, job.origin)
        return await self._learn(request, job)

    async def study(self, goal: str | None = None) -> Job | None:
        """In idle time: starts a draft for the goal, or else for work that keeps coming up, if it may."""
        services, own = self._services, [lesson for lesson in self._lessons.all() if lesson.surface == IDLE]
        today = sum(lesson.ts[:10] == services.clock.stamp()[:10] for lesson in own)
        if self.blocker() or not services.body.connected or today >= services.settings.idle_drafts_per_day:
            return None
        wishes = [goal] if goal else await asyncio.to_thread(lambda: repeated_work(self._library.journal.recent()))
        tried = {lesson.request for lesson in own}
        wish = next((wish[:LONGEST_REQUEST] for wish in wishes if wish[:LONGEST_REQUEST] not in tried), None)
        origin = Origin(IDLE, services.body.name, Rank.IDLE)
        return await self._gate.submit(Call(Learn.verb, {"request": wish}), origin) if wish else None

    async def revise(self, name: str, why: str, asked: bool = False) -> Outcome:
        """A new version, which is not run on the server. It is safe to cancel.

        A repair keeps the contract. When a reviewer or the owner has `asked`, that and the arguments may change too,
        or only the words. The evidence has `changed`, from the files, and the model's `summary` and `not_done`.
        """
        if blocker := self.blocker():
            return blocker
        try:
            async with self._one_draft():
                return await self._revise(name, why[:LONGEST_REASON], asked)
        except Ended as ended:
            return ended.outcome

    async def _revise(self, name: str, why: str, asked: bool) -> Outcome:
        library = self._library
        skill, audience, standing = library.newest(name).skill, library.audience(name), self._standing(name)
        if skill.problem:
            raise Ended(Status.FAILED, CANNOT_LEARN, f"{name} must be fixed first: {skill.problem.rstrip('.')}")
        if not (skill.program or asked):
            raise Ended(Status.FAILED, CANNOT_LEARN, f"{name} has no contract to write code for")
        # A rehearsal's arguments may have been varied into ones that make no sense.
        runs = [run for run in library.runs.of(skill) if Audience(run.audience).admits(audience)]
        runs = [run for run in runs if not run.rehearsal] or runs[:1]
        revision = Revision(skill, why, asked, runs[-1].arguments if runs else {})
        origin = Origin("review", "The operator", Rank.OPERATOR, inherited=audience)
        try:
            draft = await self._draft(f"Revise {name} ({skill.description}) because: {why}", origin, revision)
        except UsageError as error:
            raise Ended(Status.FAILED, CANNOT_LEARN, f"I have no arguments to rehearse {name} with: {error}") from None
        except Ended as ended:
            if ended.outcome.reason not in (NOTHING_CHANGED, CANNOT_LEARN, UNCHECKABLE):
                raise
            left = ended.outcome.detail
            evidence: Json = {"skill": name, "changed": [], "summary": "", "not_done": left}
            return Outcome(Status.FAILED, NOTHING_CHANGED, f"I changed nothing in {name}: {left}", evidence)
        await self._record_takes(draft, audience)
        await library.refresh()
        if self._standing(name) != standing:
            raise Ended(Status.REFUSED, "superseded", f"{name} was merged, closed or replaced while I revised it")
        evidence = await self._commit(draft, f"Revise the skill {name}", audience)
        told = {"changed": differences(skill, draft.skill), "summary": draft.summary, "not_done": draft.not_done}
        detail = _waits(f"drafted a new version of {name}", name, can_try=skill.has_code)
        return Outcome(Status.VERIFIED, "drafted", detail, evidence | library.secrets.hide_within(told))

    def _standing(self, name: str) -> tuple[str, bool, bool] | None:
        """It differs once the newest version has been merged, turned down, replaced or removed."""
        if name not in self._library.names(OPERATOR):
            return None
        entry = self._library.newest(name)
        return entry.skill.revision, entry.reviewed, entry.retired

    def hand_over_untold(self, notifier: Notifier) -> None:
        """An earlier release kept here what a requester had yet to hear."""
        for lesson in self._lessons.untold():
            asker = Origin(lesson.surface, lesson.who, Rank.IDLE if lesson.surface == IDLE else Rank.OPERATOR)
            key = "learning.ended" if lesson.ending else "learning.cut_short"
            notifier.say(asker, key, request=lesson.request[:80], ending=lesson.ending)
            self._lessons.note_told(lesson)

    async def _learn(self, request: str, job: Job) -> Outcome:
        async with self._one_draft():
            draft = await self._draft(request, job.origin)
            name, audience = draft.skill.name, job.origin.shown_to
            evidence: Json = {"skill": name}
            if draft.is_new:
                await self._record_takes(draft, audience)
                evidence = await self._commit(draft, f"Draft the skill {name}", audience)
        called, can_try = self._library.serving(name), job.origin.is_off_game_operator
        if draft.is_new and called.reviewed:
            # It was the model that chose to rewrite a reviewed skill, so nobody has asked for this version by name.
            detail = _waits(f"drafted a new version of {name}", name, can_try=can_try)
            return Outcome(Status.VERIFIED, "drafted", detail, evidence)
        reason, detail = (
            ("drafted", f"drafted the skill {name}") if draft.is_new else ("known", f"already had the skill {name}")
        )
        # Whoever asks for a new skill asks for its first run too. A known one was the model's choice.
        origin = replace(job.origin, named=name if draft.is_new else "")
        is_models_choice = Caller.of(origin, name) is Caller.MODEL
        if not called.reviewed and (job.origin.rank is Rank.IDLE or must_wait(called) or is_models_choice):
            return Outcome(Status.VERIFIED, reason, _waits(detail, name, can_try=can_try), evidence)
        if job.origin.rank is Rank.IDLE:
            return Outcome(Status.VERIFIED, reason, detail, evidence)
        trial = self._gate.queue.add(Call(name, draft.arguments), origin)
        # Its end is told as a part of this job's.
        trial.is_told = True
        try:
            with contextlib.suppress(TimeoutError):
                async with self._services.clock.timeout(TRIAL_WAITS_SECONDS):
                    await trial.finished()
            if trial.is_queued:
                return Outcome(Status.VERIFIED, reason, f"{detail}, but have had no chance to try it", evidence)
            tried = await trial.finished()
        finally:
            await trial.cancel(job.origin.who)
        how = "and it worked" if tried.verified else f"but it is not proven: {tried.detail}"
        return Outcome(Status.VERIFIED, reason, f"{detail}, {how}", {**evidence, "trial": trial.to_json()})

    @contextlib.asynccontextmanager
    async def _one_draft(self) -> AsyncIterator[None]:
        async with self._drafting:
            # A home that is no repository fails here, before anything is paid for.
            await self._library.refresh()
            try:
                yield
            except ModelUnavailable as error:
                raise Ended(Status.FAILED, "model_unavailable", "I can't think just now", error=str(error)) from None

    async def _draft(self, request: str, origin: Origin, revision: Revision | None = None) -> Draft:
        assert self._thinking
        drafter = await self._thinking.drafter()
        runner = await RehearsalRunner.around_the_bot(self._services, origin)
        draft_request = DraftRequest(request, origin, self._library, runner, revision)
        try:
            return await drafter.draft(draft_request)
        except Ended as ended:
            reason, why = ended.outcome.reason, ended.outcome.detail
            if reason not in (UNCHECKABLE, CANNOT_LEARN) or origin.surface == IDLE:
                raise
            # Why it gave up is in the model's own words.
            if not (await self._thinking.checker.check(why, {}, [request], who=draft_request.payer)).passed:
                why = NO_WAY
            if reason != UNCHECKABLE or not origin.in_game:
                raise Ended(Status.FAILED, reason, why) from None
            detail = f"only a person could judge that: {why}"
            asker = replace(origin, words=origin.words or request)
            held = self._services.escalations.escalate(asker, "ambiguous", detail, "learned a skill for it")
            raise Ended(Status.ESCALATED, UNCHECKABLE, detail, escalation=held.id) from None

    async def _record_takes(self, draft: Draft, audience: Audience) -> None:
        for take in draft.takes:
            await record_rehearsal(
                self._library, self._services.clock, draft.skill, take.arguments, take.outcome, audience
            )

    async def _commit(self, draft: Draft, subject: str, audience: Audience) -> Json:
        name, proposing = draft.skill.name, asyncio.ensure_future(self._library.propose(draft.skill, subject, audience))
        try:
            commit = await asyncio.shield(proposing)
        except asyncio.CancelledError:
            # Cut short, git would go on without its lock, or the draft would be committed at some later time.
            await asyncio.gather(asyncio.shield(proposing), return_exceptions=True)
            raise
        takes = [f"{take.outcome.status}: {take.outcome.detail}" for take in draft.takes]
        return {
            "skill": name,
            "branch": f"skill/{name}" if audience == EVERYONE else None,
            "commit": commit,
            "attempts": draft.attempts,
            "rehearsals": takes,
        }


def _waits(done: str, name: str, *, can_try: bool) -> str:
    return f"{done}, which waits for review" + f"; `skills try {name}` runs it" * can_try


class Learn(Action):
    """Write a new skill for a harmless request that no action or skill covers, and try it."""

    verb = "learn"
    intents = Action.step_by_step
    needs_world = False
    deadline = None
    is_tool = True
    in_skills = False
    announces_start = True
    may_retry = False
    published_argument = "request"

    request: str = Field(min_length=1, max_length=LONGEST_REQUEST)

    @classmethod
    def blocker(cls, services: Services) -> Outcome | None:
        return services.get(Learner).blocker()

    def chooses_a_point(self) -> bool:
        # It ends by running a skill.
        return True

    async def run(self, context: Context) -> Outcome:
        return await context.services.get(Learner).learn(self.request, context.job)
