"""People come first: whether they want the bot just now, and how its own work gives way to them."""

import contextlib
import math

from crofter.abilities.control.actions import Stop
from crofter.body.operations import PauseCommand
from crofter.core.values import IDLE, Ended, Event
from crofter.kernel.scheduler import RoutineWork, Scheduler
from crofter.kernel.services import Services

TALK = "talk"
TALK_PAUSE = 15
# Talk that never lets up holds the work for this long, and is then ignored for as long.
LONGEST_TALK = 60
PROJECTS_AFTER = 60
# The answer to "start a project" is no reason to keep that project waiting.
ANSWER_WITHIN, PROJECT_BEGINS_AFTER = 10, 2


class Attention:
    """When people last wanted the bot, and until when they talk. Times are game seconds of `Clock.monotonic`."""

    def __init__(self, services: Services) -> None:
        self._clock, self._wakeup = services.clock, services.wakeup
        self._idle_after = math.inf if (after := services.settings.idle_after_seconds) is None else after
        self.wanted_at = self._clock.monotonic()
        self.talk_ends_at = self._talk_began = self._ignored_until = self._project_at = -math.inf
        self._has_joined = False
        services.body.listeners.add(self._on_body_event)
        services.journal.listeners.add(self._on_journal_event)

    def note_wanted(self) -> None:
        """Someone addressed the bot, was answered by it, or had it do something."""
        self.wanted_at = self._clock.monotonic()
        self._wakeup.set()

    def is_listening(self) -> bool:
        return self._clock.monotonic() < self.talk_ends_at

    def idle_from(self) -> float:
        return self.wanted_at + self._idle_after

    def projects_from(self) -> float:
        is_just_given = self.wanted_at - self._project_at <= ANSWER_WITHIN
        return min(self.idle_from(), self.wanted_at + (PROJECT_BEGINS_AFTER if is_just_given else PROJECTS_AFTER))

    def _on_body_event(self, event: Event) -> None:
        now = self._clock.monotonic()
        if event.kind == "spawned" and not self._has_joined:
            self._has_joined = True
            self.note_wanted()
        elif event.kind == "heard" and now >= self._ignored_until:
            if now >= self.talk_ends_at:
                self._talk_began = now
            self.talk_ends_at = min(now + TALK_PAUSE, self._talk_began + LONGEST_TALK)
            if self.talk_ends_at < now + TALK_PAUSE:
                self._ignored_until = self.talk_ends_at + LONGEST_TALK

    def _on_journal_event(self, event: Event) -> None:
        data = event.data
        is_asked_for = event.kind == "outcome" and data.get("rank", IDLE) != IDLE
        if is_asked_for and (data["notable"] or data["action"] == Stop.verb):
            self.note_wanted()
        elif event.kind == "project" and data["state"] in ("started", "resumed"):
            self._project_at = self._clock.monotonic()


class Attending:
    """The life loop's `presence` branch."""

    def __init__(self, attention: Attention, scheduler: Scheduler, services: Services) -> None:
        self._attention = attention
        self._scheduler = scheduler
        self._body, self._jobs, self._wakeup = services.body, services.jobs, services.wakeup
        self._speaker: str | None = None
        services.body.listeners.add(self._on_body_event)

    def due_at(self) -> float:
        return 0 if self._speaker else min(map(self._due_at, self._yielding_work()), default=math.inf)

    async def attend(self) -> None:
        if self._speaker and not self._jobs.body_holder:
            self._body.face(self._speaker)
        self._speaker = None
        for work in self._yielding_work():
            pauses = work.job.pauses
            if self._attention.wanted_at > work.proposed_at:
                await work.interrupt(TALK)
            elif (is_listening := self._attention.is_listening()) != (TALK in pauses.by):
                (pauses.hold if is_listening else pauses.release)(TALK)
                # With the connection gone, there is nothing to hold.
                with contextlib.suppress(Ended):
                    await self._body.ask(PauseCommand(paused=is_listening, by=TALK))

    def _due_at(self, work: RoutineWork) -> float:
        if self._attention.wanted_at > work.proposed_at:
            return 0
        if TALK in work.job.pauses.by:
            return self._attention.talk_ends_at
        return 0 if self._attention.is_listening() else math.inf

    def _yielding_work(self) -> list[RoutineWork]:
        return [
            work for work in self._scheduler.running.values() if work.proposal.yields_to_chat and not work.job.outcome
        ]

    def _on_body_event(self, event: Event) -> None:
        if event.kind == "heard":
            self._speaker = event.data["speaker"]
            self._wakeup.set()
