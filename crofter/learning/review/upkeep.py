"""The work on skills that goes on beside play: review, repairs, and naming the broken."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable

from crofter.core.audience import OPERATOR
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.values import Outcome, Status
from crofter.learning.review import wording
from crofter.learning.review.desk import Desk

Revise = Callable[[str, str], Awaitable[Outcome]]
"""Drafts a skill anew, given its name and what is wrong with it."""

# With these nothing was drafted, and the request keeps.
_LATER = ("busy", "no_model", "model_unavailable", "cancelled", "stopped", "paused", "operator_driving")
SECONDS_AFTER_OUTAGE = 600
READ_AT_ONCE = 25


class Upkeep:
    def __init__(self, desk: Desk, revise: Revise, clock: Clock, poll_seconds: float) -> None:
        self._desk = desk
        self._library = desk.library
        self._revise = revise
        self._clock = clock
        self._poll_seconds = poll_seconds
        self._read: set[tuple[str, str]] = set()

    async def run(self) -> None:
        await asyncio.gather(*map(self._repeat, (self._desk.tend, self._redraft, self._name_the_broken)))

    async def _repeat(self, work: Callable[[], Awaitable[None]]) -> None:
        """Whenever the library changes, and at each poll."""
        changed, last_error = asyncio.Event(), ""
        with self._library.listeners.during(lambda _: changed.set()):
            while True:
                changed.clear()
                try:
                    await work()
                except Exception as error:
                    if str(error) != last_error and isinstance(error, CrofterError):
                        logging.getLogger(__name__).warning("%s", error)
                    elif str(error) != last_error:
                        logging.getLogger(__name__).exception("The upkeep of skills failed")
                    last_error = str(error)
                with contextlib.suppress(TimeoutError):
                    async with Clock.wall_timeout(self._poll_seconds):
                        await changed.wait()

    async def _name_the_broken(self) -> None:
        library, count = self._library, 0
        held = [library.versions(name) for name in library.names()]
        for skill in (each for versions in held for each in (versions.reviewed, versions.proposed) if each):
            if (skill.name, skill.revision) in self._read:
                continue
            self._read.add((skill.name, skill.revision))
            if skill.problem:
                text = f"The skill {skill.name[:70]} is skipped: {skill.problem}"
                library.journal.note("tell_operator", topic="skills", text=text, audience=library.audience(skill.name))
            # Parsing a large library takes seconds, which are spread so that play does not notice.
            if (count := count + 1) > READ_AT_ONCE:
                await Clock().sleep(0.03)

    async def _redraft(self) -> None:
        for name in self._library.names(OPERATOR):
            if self._library.standing.all("demoted", name) and name in self._library.names(OPERATOR):
                await self._repair(name)
        for tracked in self._desk.pulls.tracking.open() if self._desk.pulls else ():
            if tracked.asked and self._library.waiting(tracked.skill):
                await self._answer(tracked.skill, tracked.number, tracked.asked)

    async def _repair(self, name: str) -> None:
        """One attempt for each demotion, unless a newer version is on its way already."""
        library, entry = self._library, self._library.newest(name)
        if entry.status != "demoted" or library.standing.get("repaired", entry.skill):
            return
        runs = library.runs_for(entry.audience, entry.skill)
        faults = [f"- with {run.arguments}: {run.detail}" for run in runs if run.own_fault]
        if outcome := await self._attempt(name, "It keeps failing on the server:\n" + "\n".join(faults[-3:])):
            library.standing.set("repaired", entry.skill, outcome=outcome.reason)
            if not outcome.verified:
                text = f"No repair of {name} was found: {outcome.detail}. Mend it, roll it back or retire it."
                library.journal.note("tell_operator", topic="skills", text=text)

    async def _answer(self, name: str, number: int, asked: list[str]) -> None:
        pulls = self._desk.pulls
        outcome = await self._attempt(name, "Its reviewers ask for changes:\n" + "\n".join(f"- {ask}" for ask in asked))
        if not (outcome and pulls and pulls.forge):
            return
        # More may have been asked meanwhile.
        tracked = pulls.tracking.change(name)
        pulls.tracking.change(name, asked=tracked.asked[len(asked) :])
        await self._desk.sync()
        failure = f"I could not draft that:\n\n{wording.fenced(self._library.secrets.hide(outcome.detail))}"
        await pulls.forge.say(number, "I drafted it anew from these comments." if outcome.verified else failure)

    async def _attempt(self, name: str, why: str) -> Outcome | None:
        """None when it must be tried again later."""
        try:
            outcome = await self._revise(name, why)
        except Exception as error:
            # Were this tried again at each poll, the model would be paid each time.
            logging.getLogger(__name__).warning("Drafting %s anew failed", name, exc_info=True)
            return Outcome(Status.FAILED, "draft_failed", str(error).rstrip("."))
        if outcome.reason == "model_unavailable":
            await self._clock.sleep(SECONDS_AFTER_OUTAGE)
        return None if outcome.reason in _LATER else outcome
