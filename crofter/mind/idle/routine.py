"""Idle life, the last of the routines: when nobody wants the bot, it chooses its own work and notes how that went."""

import contextlib
import math

from crofter.abilities.projects.actions import unattended
from crofter.abilities.projects.records import Projects
from crofter.core.errors import CrofterError
from crofter.core.values import Call, Event, Json, Outcome, Position, Rank, Status
from crofter.kernel.places import OVERWORLD
from crofter.kernel.scheduler import Priority, Proposal, Routine, RoutineWork
from crofter.kernel.services import Services
from crofter.learning.evidence.blame import NOTHING_TO_DO
from crofter.learning.library import Library
from crofter.mind.attention import TALK, Attention
from crofter.mind.idle import ladder
from crofter.mind.idle.choosing import NIGHT, PROJECT, RETURN, Choice, Chooser
from crofter.mind.idle.progress import LONGEST_REST, Progress
from crofter.mind.idle.stock import take_stock
from crofter.mind.idle.study import GATHER, Study

LOOK_SECONDS = 2
PAUSE_SECONDS = 1
NOTHING_TO_DO_SECONDS = 15
# Time for the chunks to come after a join or a death, and for a reflex to claim the body.
SETTLING_SECONDS = 3
FAILURES_WORTH_TELLING = 5
MOST_DAYS = 3
# It cannot go for a day without tools or food.
NEED_RESTS_SECONDS = 600
_CHORES = [each.name for each in ladder.LADDER if each.every]
_DUSK, _DAWN = "dusk", "dawn"
_MISHAPS = ("disconnected", "not_connected", "world_changed", "sandbox_lost")
_NOT_ITS_FAULT = (*_MISHAPS, "busy", "still_busy", "paused", "operator_driving")
_TRAPPED = ("path_blocked", "no_progress", "rejected_by_server")
_CLIMB_OUT, _CLIMB_HOME = Choice(RETURN, Call("climb_out")), Choice(RETURN, Call("climb_home"))


class IdleLife(Routine):
    priority = Priority.IDLE_LIFE

    def __init__(
        self, services: Services, library: Library, progress: Progress, attention: Attention, study: Study
    ) -> None:
        super().__init__(services)
        self.progress = progress
        self._clock, self._journal = services.clock, services.journal
        self._library = library
        self._attention = attention
        self._study = study
        self._chooser = Chooser(services, library, progress)
        self._doing: Choice | None = None
        self._chosen_at = self._settled_at = 0.0
        self._is_stuck = False
        self._follow_ups: list[Choice] = []
        """What comes before a new choice, unless somebody wants the bot first."""
        self._is_follow_up = False
        self._last_verified: Call | None = None
        self._wandering_from: Position | None = None
        """Stands in for the base until there is one."""

    def to_json(self) -> Json:
        holder, is_free = self.services.jobs.body_holder, self._free_from() <= self._clock.monotonic()
        mode = "idle" if is_free and not (holder and holder.origin.rank is not Rank.IDLE) else "presence"
        return {"mode": mode, "pursuit": self._doing.name if self._doing else None}

    def on_body_event(self, event: Event) -> None:
        if event.kind in ("spawned", "died", "respawned"):
            self._settled_at = self._clock.monotonic() + SETTLING_SECONDS
            self.wake(after=SETTLING_SECONDS)

    def on_journal_event(self, event: Event) -> None:
        if event.kind in ("controls", "project") or (event.kind == "outcome" and event.data.get("notable")):
            self.wake(after=PAUSE_SECONDS)

    async def propose(self) -> Proposal | None:
        services = self.services
        if self._must_wait():
            self._is_stuck, self._follow_ups = False, []
            return None
        choice = await self._follow_up()
        self._is_follow_up = bool(choice)
        if not (choice := choice or await self._choose()):
            self.wake(after=NOTHING_TO_DO_SECONDS)
            return None
        is_talked_over = self._attention.is_listening() and choice.name != NIGHT and not self._is_follow_up
        # Choosing takes a while, in which somebody may have come to want the bot.
        if (
            is_talked_over
            or self._must_wait()
            or self._attention.wanted_at > self._chosen_at
            or services.jobs.body_holder
        ):
            self.wake(after=PAUSE_SECONDS)
            return None
        self._doing = choice
        self.wake()
        centre = Position(*services.base.centre) if services.base.centre else self._wandering_from
        # Shelter and the way back begin wherever the bot was left.
        is_bounded = not choice.origin and choice.name not in (NIGHT, RETURN)
        return Proposal(
            choice.call,
            choice.origin or unattended(services.body.name),
            yields_to_chat=choice.name != NIGHT,
            time_limit=choice.longest,
            start=centre if is_bounded else None,
            reach=services.rules.base_radius if is_bounded else None,
        )

    async def reason_to_stop(self, work: RoutineWork) -> str | None:
        """Dusk ends work in the open, and dawn may end a night shift."""
        if not (choice := self._doing) or choice.name == NIGHT:
            return None
        self.wake(after=LOOK_SECONDS)
        if work.job.pauses.by:
            return None
        seen = await self.services.body.observe()
        if await self._chooser.must_shelter(seen, on_night_shift=choice.is_night_shift):
            return _DUSK
        return _DAWN if self._chooser.is_shift_over(choice, seen) else None

    def on_end(self, work: RoutineWork, outcome: Outcome) -> None:
        assert self._doing
        choice, self._doing, why = self._doing, None, work.interrupted_by
        is_taken_over = not why and work.job.stopped_by not in (None, self.services.body.name)
        if is_taken_over:
            self._attention.note_wanted()
        if is_taken_over or why == TALK:
            self._wandering_from = None
        is_cut_short = why == _DUSK and choice.name in ladder.BY_NAME
        if is_cut_short and self.progress.outlasted_the_day(choice.name) >= MOST_DAYS:
            outcome = Outcome(Status.FAILED, "timed_out", f"it took more than {MOST_DAYS} days")
        is_void = outcome.status is Status.CANCELLED or outcome.reason in _NOT_ITS_FAULT or self._journal.is_behind
        self.wake(after=PAUSE_SECONDS if is_void else 0)
        if why == _DAWN:
            self._follow_ups = [_CLIMB_OUT]
        elif is_void or (self._is_follow_up and outcome.verified and choice is not _CLIMB_OUT):
            self._follow_ups = []
        elif not self._is_follow_up:
            self._note_result(choice, outcome)
            reasons = {outcome.reason, *outcome.evidence.get("setbacks", ())}
            self._is_stuck = not outcome.verified and not reasons.isdisjoint(_TRAPPED)

    def _free_from(self) -> float:
        """When people will have left it alone for long enough."""
        services, controls = self.services, self.services.jobs.controls
        if not services.body.connected or controls.paused or controls.driver != "mind":
            return math.inf
        has_project = any(project.state == "active" for project in services.get(Projects).open())
        return self._attention.projects_from() if has_project else self._attention.idle_from()

    def _must_wait(self) -> bool:
        """If so, it has itself woken for when that is over."""
        left = max(self._free_from(), self._settled_at) - self._clock.monotonic()
        if left <= 0 and not self._journal.is_behind:
            return False
        self.wake(after=left if left > 0 else PAUSE_SECONDS)
        return True

    async def _follow_up(self) -> Choice | None:
        """A way that is blocked may be the bot's own: it may stand in a pit, or a mine whose stairs are gone."""
        if self._is_stuck:
            back, self._is_stuck = self._chooser.way_back(await self.services.body.observe()), False
            self._follow_ups = [back, _CLIMB_OUT, _CLIMB_HOME] if back else [_CLIMB_OUT]
        if self._attention.wanted_at > self._chosen_at:
            self._follow_ups = []
        return self._follow_ups.pop(0) if self._follow_ups else None

    async def _choose(self) -> Choice | None:
        chooser, self._chosen_at = self._chooser, self._clock.monotonic()
        seen = await self.services.body.observe()
        with contextlib.suppress(CrofterError):
            await self._library.refresh()
        if self._clock.monotonic() < self._attention.idle_from() or seen.dimension != OVERWORLD:
            return await chooser.pressing(seen)
        self._wandering_from = self._wandering_from or seen.position
        stock = await take_stock(self.services)
        for milestone in ladder.MILESTONES:
            if not milestone.next_call(stock) and self.progress.is_first_time(milestone.name):
                self._journal.note("milestone", name=milestone.name, text=f"I now have {milestone.aim}.")
        self._study.note_stock(stock)
        return chooser.night_shift(seen, stock) or await chooser.pressing(seen) or chooser.own_work(seen, stock)

    def _note_result(self, choice: Choice, outcome: Outcome) -> None:
        progress, name = self.progress, choice.name
        is_milestone = any(each.name == name for each in ladder.MILESTONES)
        if progress.direction and progress.direction.focus == name and not is_milestone:
            progress.set_direction(None)
        if choice.origin or name == GATHER:
            progress.tried(PROJECT if choice.origin else GATHER)
            return
        # A milestone that asks for the same call again is no nearer, whatever the call reported.
        is_in_vain = choice.call == self._last_verified and is_milestone
        self._last_verified = choice.call if outcome.verified else None
        if (outcome.verified and not is_in_vain) or (NOTHING_TO_DO in outcome.detail and name in _CHORES):
            progress.succeeded(name)
            return
        why = "it made no progress" if outcome.verified else outcome.detail
        longest = NEED_RESTS_SECONDS if name in ("tools", "food") else LONGEST_REST
        setback = progress.failed(name, why, ladder.way_of(choice.call), longest)
        self._journal.note("set_aside", name=name, failures=setback.failures, seconds=setback.rest, why=why)
        if outcome.reason == "unknown_action" and progress.is_first_time(f"lacks {choice.call.action}"):
            text = f"Idle life needs the skill {choice.call.action}; `crofter skills update` adds the shipped ones."
            self._journal.note("tell_operator", topic="idle", text=text)
        elif setback.failures == FAILURES_WORTH_TELLING and name in ladder.BY_NAME:
            aim = ladder.BY_NAME[name].aim
            if is_milestone and progress.is_first_time(f"failing {name}"):
                self._journal.note("tell_operator", topic="idle", text=f"I keep failing to get {aim}: {why}.")
            self._study.wish_for(aim)
        elif setback.failures == FAILURES_WORTH_TELLING and name == RETURN:
            text = f"I cannot get back to my base ({why}). Fetch me, or have me settle here: `crofter idle resettle`."
            self._journal.note("tell_operator", topic="idle", text=text)
