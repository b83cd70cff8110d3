"""The loop of idle life: wait until nobody wants the bot, choose, submit to the gate, watch, and take note."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable

from crofter.abilities.projects.actions import unattended
from crofter.abilities.projects.records import Projects
from crofter.body.observation import Observation
from crofter.body.operations import PauseCommand
from crofter.core.errors import CrofterError
from crofter.core.tasks import Tasks, first_of
from crofter.core.values import IDLE, Call, Ended, Event, Json, Outcome, Position, Rank, Status
from crofter.kernel.gate import Gate
from crofter.kernel.job import Job
from crofter.kernel.places import OVERWORLD
from crofter.learning.evidence.blame import NOTHING_TO_DO
from crofter.learning.library import Library
from crofter.mind.idle import ladder
from crofter.mind.idle.attention import Attention
from crofter.mind.idle.choosing import NIGHT, PROJECT, RETURN, Choice, Chooser
from crofter.mind.idle.direction import GATHER, Director
from crofter.mind.idle.progress import LONGEST_REST, Progress
from crofter.mind.idle.stock import Stock, take_stock
from crofter.store.journal import Journal

LOOK_SECONDS = 2
NOTHING_TO_DO_SECONDS = 15
# Time for the chunks to come after a join or a death, and for a reflex to claim the body.
SETTLING_SECONDS = 3
FAILURES_WORTH_TELLING = 5
MOST_DAYS = 3
# It cannot go for a day without tools or food.
NEED_RESTS_SECONDS = 600
_CHORES = [each.name for each in ladder.LADDER if each.every]
_DUSK, _DAWN, _TALK = "dusk", "dawn", "talk"
_MISHAPS = ("disconnected", "not_connected", "world_changed", "sandbox_lost")
_NOT_ITS_FAULT = (*_MISHAPS, "busy", "still_busy", "paused", "operator_driving")
_TRAPPED = ("path_blocked", "no_progress", "rejected_by_server")

Study = Callable[[str | None], Awaitable[object]]


class IdleLife:
    def __init__(
        self,
        gate: Gate,
        library: Library,
        progress: Progress,
        director: Director | None,
        study: Study | None,
        journal: Journal,
    ) -> None:
        self.progress = progress
        self._gate = gate
        self._services = services = gate.services
        self._library = library
        self._director = director
        self._study = study
        self._journal = journal
        self._attention = Attention(services.settings.idle_after_seconds, services.clock.monotonic())
        self._chooser = Chooser(services, library, progress)
        self._stirred = asyncio.Event()
        self._tasks = Tasks()
        self._doing: Choice | None = None
        self._last_verified: Call | None = None
        self._settled_at = 0.0
        self._has_joined = False
        self._wandering_from: Position | None = None
        """Stands in for the base until there is one."""

    @property
    def mode(self) -> str:
        owner = self._services.jobs.owner
        return "idle" if self._is_free() and not (owner and owner.origin.rank is not Rank.IDLE) else "presence"

    def to_json(self) -> Json:
        return {"mode": self.mode, "pursuit": self._doing.name if self._doing else None}

    def follow(self, event: Event) -> None:
        """Listens to the body and the mind."""
        now = self._services.clock.monotonic()
        if event.kind == "engaged" or (event.kind == "spawned" and not self._has_joined):
            self._attention.wanted(now)
        if event.kind == "heard":
            self._attention.overheard(now)
        elif event.kind in ("spawned", "died", "respawned"):
            self._settled_at, self._has_joined = now + SETTLING_SECONDS, True
        elif event.kind != "engaged":
            return
        self._stirred.set()

    def follow_journal(self, event: Event) -> None:
        data, now = event.data, self._services.clock.monotonic()
        if event.kind == "project" and data["state"] in ("started", "resumed"):
            self._attention.project_given(now)
        elif (
            event.kind == "outcome" and data.get("rank", IDLE) != IDLE and (data["notable"] or data["action"] == "stop")
        ):
            self._attention.wanted(now)
            self._stirred.set()

    async def run(self) -> None:
        """Runs until it is cancelled."""
        self._services.get(Projects).close_unfinished()
        try:
            while True:
                try:
                    if not (self._may_begin() and await self._live()):
                        await self._next_stir(LOOK_SECONDS / 2)
                except Ended:
                    await self._next_stir(LOOK_SECONDS)
                except Exception:
                    # Months alone: one bad round must not be the end of it.
                    logging.getLogger(__name__).exception("Idle life failed")
                    await self._services.clock.sleep(600)
        finally:
            await self._tasks.cancel_all()

    def _is_free(self) -> bool:
        services, now = self._services, self._services.clock.monotonic()
        if not services.body.connected or services.jobs.controls.paused or services.jobs.controls.driver != "mind":
            return False
        has_project = any(project.state == "active" for project in services.get(Projects).open())
        return self._attention.may_idle(now) or (has_project and self._attention.may_work_on_projects(now))

    def _may_begin(self) -> bool:
        is_settled = self._services.clock.monotonic() >= self._settled_at
        return self._is_free() and is_settled and not self._services.jobs.owner and not self._journal.is_behind

    async def _next_stir(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with self._services.clock.timeout(seconds):
                await self._stirred.wait()
        self._stirred.clear()

    async def _live(self) -> bool:
        """One piece of work. False when there was none."""
        services, began = self._services, self._services.clock.monotonic()
        seen = await services.body.observe()
        with contextlib.suppress(CrofterError):
            await self._library.refresh()
        choice = await self._choose(seen)
        if not choice:
            await self._next_stir(NOTHING_TO_DO_SECONDS)
            return False
        if self._attention.is_listening(services.clock.monotonic()) and choice.name != NIGHT:
            return False
        outcome = await self._attempt(choice, began)
        if outcome.reason == _DAWN:
            await self._attempt(Choice(RETURN, Call("climb_out")), began)
        if outcome.status is Status.CANCELLED or outcome.reason in _NOT_ITS_FAULT or self._journal.is_behind:
            return False
        self._reckon(choice, outcome)
        if not outcome.verified and {outcome.reason, *outcome.evidence.get("setbacks", ())} & {*_TRAPPED}:
            await self._get_free(began)
        return True

    async def _choose(self, seen: Observation) -> Choice | None:
        chooser = self._chooser
        if not self._attention.may_idle(self._services.clock.monotonic()) or seen.dimension != OVERWORLD:
            return await chooser.pressing(seen)
        self._wandering_from = self._wandering_from or seen.position
        stock = await take_stock(self._services)
        self._take_note(stock)
        return chooser.night_shift(seen, stock) or await chooser.pressing(seen) or chooser.own_work(seen, stock)

    def _take_note(self, stock: Stock) -> None:
        for milestone in ladder.MILESTONES:
            if not milestone.next_call(stock) and self.progress.is_news(milestone.name):
                self._journal.note("milestone", name=milestone.name, text=f"I now have {milestone.aim}.")
        if self._director and self._director.take_turn():
            self._tasks.start(self._director.ask(stock))
            self._tasks.start(self._think_of_a_skill(None))

    async def _attempt(self, choice: Choice, since: float) -> Outcome:
        services = self._services
        if not self._may_begin() or self._attention.was_wanted_since(since):
            return Outcome(Status.CANCELLED, "stopped")
        centre = Position(*services.base.centre) if services.base.centre else self._wandering_from
        # Shelter and the way back begin wherever the bot was left.
        is_leashed = not choice.origin and choice.name not in (NIGHT, RETURN)
        start, reach = (centre, services.rules.base_radius) if is_leashed else (None, None)
        self._doing = choice
        try:
            job = await self._gate.submit(
                choice.call, choice.origin or unattended(services.body.name), start=start, reach=reach
            )
            try:
                async with job.pauses.deadline(services.clock, choice.longest):
                    outcome = await first_of(job.finished(), self._watch(job, choice, since))
            except TimeoutError:
                await job.cancel(services.body.name)
                outcome = Outcome(Status.FAILED, "timed_out", "it took too long")
        finally:
            self._doing = None
        if job.stopped_by == _DAWN:
            return Outcome(Status.CANCELLED, _DAWN)
        is_cut_short = job.stopped_by == _DUSK and choice.name in ladder.BY_NAME
        if is_cut_short and self.progress.outlasted_the_day(choice.name) >= MOST_DAYS:
            return Outcome(Status.FAILED, "timed_out", f"it took more than {MOST_DAYS} days")
        if job.stopped_by not in (None, _DUSK, _TALK, "bedtime", services.body.name):
            self._attention.wanted(services.clock.monotonic())
            self._wandering_from = None
        return outcome

    async def _watch(self, job: Job, choice: Choice, since: float) -> Outcome:
        """Holds the job while people talk, and ends it when they want the bot or its hours are over. Never shelter."""
        services = self._services
        while choice.name != NIGHT:
            if self._attention.was_wanted_since(since):
                self._wandering_from = None
                await job.cancel(_TALK)
            with contextlib.suppress(Ended):
                if (listens := self._attention.is_listening(services.clock.monotonic())) != (_TALK in job.pauses.by):
                    (job.pauses.hold if listens else job.pauses.release)(_TALK)
                    await services.body.ask(PauseCommand(paused=listens, by=_TALK))
                seen = await services.body.observe()
                if not job.pauses.by and await self._chooser.must_shelter(seen, on_night_shift=choice.is_night_shift):
                    await job.cancel(_DUSK)
                if not job.pauses.by and self._chooser.is_shift_over(choice, seen):
                    await job.cancel(_DAWN)
            await self._next_stir(LOOK_SECONDS)
        return await job.finished()

    def _reckon(self, choice: Choice, outcome: Outcome) -> None:
        progress, name = self.progress, choice.name
        is_milestone = any(each.name == name for each in ladder.MILESTONES)
        if progress.direction and progress.direction.focus == name and not is_milestone:
            progress.steer(None)
        if choice.origin or name == GATHER:
            progress.tried(PROJECT if choice.origin else GATHER)
            return
        # A milestone that asks for the same call again is no nearer, whatever the call reported.
        is_in_vain = choice.call == self._last_verified and is_milestone
        self._last_verified = choice.call if outcome.verified else None
        if (outcome.verified and not is_in_vain) or (NOTHING_TO_DO in outcome.detail and name in _CHORES):
            progress.succeeded(name)
            return
        why = "it came no nearer" if outcome.verified else outcome.detail
        longest = NEED_RESTS_SECONDS if name in ("tools", "food") else LONGEST_REST
        setback = progress.failed(name, why, ladder.way_of(choice.call), longest)
        self._journal.note("set_aside", name=name, failures=setback.failures, seconds=setback.rest, why=why)
        if outcome.reason == "unknown_action" and progress.is_news(f"lacks {choice.call.action}"):
            text = f"Idle life needs the skill {choice.call.action}; `crofter skills update` adds the shipped ones."
            self._journal.note("tell_operator", topic="idle", text=text)
        elif setback.failures == FAILURES_WORTH_TELLING and name in ladder.BY_NAME:
            aim = ladder.BY_NAME[name].aim
            if is_milestone and progress.is_news(f"failing {name}"):
                self._journal.note("tell_operator", topic="idle", text=f"I keep failing to get {aim}: {why}.")
            self._tasks.start(self._think_of_a_skill(aim))
        elif setback.failures == FAILURES_WORTH_TELLING and name == RETURN:
            text = f"I cannot get back to my base ({why}). Fetch me, or have me settle here: `crofter idle resettle`."
            self._journal.note("tell_operator", topic="idle", text=text)

    async def _think_of_a_skill(self, aim: str | None) -> None:
        if self._study:
            await self._study(aim)

    async def _get_free(self, since: float) -> None:
        """A way that is blocked may be the bot's own: it may stand in a pit, or a mine whose stairs are gone."""
        back = self._chooser.way_back(await self._services.body.observe())
        if not (back and (await self._attempt(back, since)).verified):
            await self._attempt(Choice(RETURN, Call("climb_out")), since)
            if back:
                await self._attempt(Choice(RETURN, Call("climb_home")), since)
