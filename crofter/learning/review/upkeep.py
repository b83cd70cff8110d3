"""The work on skills that goes on beside play: publishing, repairs, and reporting broken ones."""

import asyncio
import contextlib
import hashlib
import json
import logging
from collections.abc import Awaitable, Callable
from importlib.metadata import version

from crofter.core.audience import OPERATOR
from crofter.core.clock import Clock
from crofter.core.home import Home
from crofter.core.values import Outcome, Status
from crofter.kernel.services import Services
from crofter.learning.files.skill import Skill
from crofter.learning.library import Library
from crofter.learning.review.pacing import paced, repeat
from crofter.learning.review.queue import ReviewQueue
from crofter.store import disk

Revise = Callable[[str, str], Awaitable[Outcome]]
"""Redrafts a skill, given its name and what is wrong with it."""

MODEL_DOWN = "model_unavailable"
LATER = ("busy", "no_model", MODEL_DOWN, "cancelled", "stopped", "paused", "operator_driving")
"""With these nothing was drafted, and the request can be tried again later."""
SECONDS_AFTER_OUTAGE = 600
READ_AT_ONCE, SECONDS_FOR_THE_START = 25, 20


class Upkeep:
    def __init__(self, library: Library, review_queue: ReviewQueue, revise: Revise, services: Services) -> None:
        self._review_queue = review_queue
        self._library = library
        self._revise = revise
        self._clock = services.clock
        self._journal = services.journal
        self._poll_seconds = services.settings.skills_poll_seconds
        self._checked = Home(services.folders.home).skill_state / "checked.cache.json"
        self._valid: set[str] | None = None
        """The versions that this release has read without fault, also before a restart."""
        self._named: set[str] = set()

    async def run(self) -> None:
        loops = (self._review_queue.poll, self._repair_demoted, self._report_broken)
        await asyncio.gather(*(repeat(each, self._library.listeners, self._poll_seconds) for each in loops))

    async def _report_broken(self) -> None:
        """Each once at every start."""
        library, valid, read = self._library, set[str](), 0
        if not (names := library.names()):
            return
        is_start = self._valid is None
        known = await asyncio.to_thread(self._recall) if self._valid is None else self._valid
        async for skill in paced(skill for name in names for skill in self._held(name)):
            if (key := _key(skill)) in self._named:
                continue
            if key not in known and (read := read + 1) == READ_AT_ONCE and is_start:
                await Clock().sleep(SECONDS_FOR_THE_START)
            if key in known or not skill.problem:
                valid.add(key)
                continue
            self._named.add(key)
            text = f"The skill {skill.name[:70]} is skipped: {skill.problem}"
            self._journal.note("tell_operator", topic="skills", text=text, audience=library.audience(skill.name))
        self._valid = valid
        if valid != known:
            await asyncio.to_thread(self._remember, valid)

    def _held(self, name: str) -> list[Skill]:
        """None of one that has gone meanwhile."""
        versions = self._library.versions(name) if name in self._library else None
        return [each for each in (versions.reviewed, versions.proposed) if each] if versions else []

    def _recall(self) -> set[str]:
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            saved = json.loads(self._checked.read_bytes())
            # Another release may read skills by other rules.
            if saved["release"] == version("crofter"):
                return set(saved["sound"])
        return set()

    def _remember(self, valid: set[str]) -> None:
        saved = {"v": disk.FORMAT, "release": version("crofter"), "sound": sorted(valid)}
        with contextlib.suppress(OSError):
            disk.replace(self._checked, json.dumps(saved).encode(), sync=False)

    async def _repair_demoted(self) -> None:
        async for name in paced(self._library.names(OPERATOR)):
            if self._library.marks.all("demoted", name) and name in self._library:
                await self._repair(name)

    async def _repair(self, name: str) -> None:
        """One attempt for each demotion, unless a newer version is on its way already."""
        library, entry = self._library, self._library.newest(name)
        if entry.status != "demoted" or library.marks.get("repaired", entry.skill):
            return
        runs = library.runs_for(entry.audience, entry.skill)
        faults = [f"- with {run.arguments}: {run.detail}" for run in runs if run.own_fault]
        why = "It keeps failing on the server:\n" + "\n".join(faults[-3:])
        if (outcome := await attempt(self._revise, name, why)).reason == MODEL_DOWN:
            await self._clock.sleep(SECONDS_AFTER_OUTAGE)
        if outcome.reason not in LATER:
            library.marks.set("repaired", entry.skill, outcome=outcome.reason)
            if not outcome.verified:
                text = f"No repair of {name} was found: {outcome.detail}. Fix it, roll it back or retire it."
                self._journal.note("tell_operator", topic="skills", text=text)


async def attempt(revise: Revise, name: str, why: str) -> Outcome:
    """Never raises."""
    try:
        return await revise(name, why)
    except Exception:
        # Were this tried again at each poll, the model would be paid each time.
        logging.getLogger(__name__).warning("Redrafting %s failed", name, exc_info=True)
        return Outcome(Status.FAILED, "draft_failed", "drafting broke off, and the bot's log says why")


def _key(skill: Skill) -> str:
    """A private skill's name must not outlast `memory forget` in a cache."""
    return hashlib.sha256(f"{skill.name} {skill.revision}".encode(errors="replace")).hexdigest()[:16]
