"""Where candidates wait: publishes them, tells the operator of each, and merges those that are approved."""

import asyncio
import re
import time
from collections.abc import Collection
from dataclasses import dataclass

from crofter.core.audience import EVERYONE, OPERATOR, Audience
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.listeners import Listeners
from crofter.core.secrets import Secrets
from crofter.core.values import Effect, Event, Json
from crofter.kernel.registry import Registry
from crofter.kernel.services import Services
from crofter.learning import decisions
from crofter.learning.choice import RISKY, Entry
from crofter.learning.library import Library
from crofter.learning.review.address import find_address
from crofter.learning.review.forge import Comment
from crofter.learning.review.pacing import paced
from crofter.learning.review.pulls import Pulls
from crofter.learning.review.tracking import Tracked, Tracking
from crofter.learning.running.check import find_problem

COMMAND_WALL_SECONDS = 15
AUTO_MERGE = "SKILLS_AUTO_MERGE"
FORGE_MERGES_A_PASS = 3
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 30, 6 * 3600


@dataclass(frozen=True)
class _Refusal:
    why: str
    at: float
    wait: float


class ReviewQueue:
    def __init__(self, library: Library, registry: Registry, services: Services) -> None:
        self._library = library
        self.pulls: Pulls | None = None
        self.synced = Listeners()
        """Told after each pass of the running bot's."""
        self._registry = registry
        self._settings = services.settings
        self._home = Home(services.folders.home)
        self._journal = services.journal
        self._secrets = services.get(Secrets)
        self._busy = asyncio.Lock()
        self._errors: dict[str, str] = {}
        """What holds each kind of work up."""
        self._refusals: dict[str, _Refusal] = {}
        """By revision, of the drafts that could not merge by themselves."""

    async def sync(self) -> None:
        """Commits pending drafts and syncs with the forge. An error is told to the operator once, and not raised."""
        async with self._busy:
            for kind, work in (("drafts", self._library.commit_pending), ("forge", self._sync_forge)):
                try:
                    await work()
                    self._note_error(kind, None)
                except CrofterError as error:
                    self._note_error(kind, str(error))

    async def catch_up(self) -> None:
        """For a command, which must answer from the home's own git even while the forge is silent."""
        await self._library.refresh()
        try:
            async with Clock.wall_timeout(COMMAND_WALL_SECONDS):
                await self.sync()
        except TimeoutError:
            self._note_error("forge", "The forge is slow to answer.")

    def describe(self, name: str, readers: Audience = OPERATOR) -> Json:
        data, tracked = self._library.describe(name, readers), self._tracked(name)
        held_up = list(self._errors.values()) if self._library.waiting(name) else []
        return {**data, "url": tracked.url if tracked else None, "warnings": [*data["warnings"], *held_up]}

    @property
    def tracking(self) -> Tracking | None:
        """None until the remote has been found."""
        return self.pulls.tracking if self.pulls else None

    async def comments(self, name: str) -> list[Comment]:
        """On the skill's pull request, which must be open."""
        assert self.pulls and self.pulls.threads
        return await self.pulls.threads.read(name)

    async def check_draft(self, name: str) -> None:
        """One that was committed by hand may have a fault that only a check of its types finds."""
        if not (draft := self._library.waiting(name)) or draft.skill.problem:
            return
        if (fault := await find_problem(draft.skill, self._registry)) != draft.fault:
            self._library.marks.note("faulty", name, draft.skill.digest, fault=fault)

    async def approve(self, name: str, by: str, version: str | None = None) -> None:
        """Where there are pull requests, only on the forge, so that its rules apply; else in the home."""
        async with self._busy:
            entry = self._library.newest(name)
            decisions.check_unchanged(entry, version)
            if problem := await find_problem(entry.skill, self._registry):
                raise CrofterError(f"{name} is broken, so it was not merged: {problem}")
            pulls = None if entry.reviewed or entry.audience != EVERYONE else await self._find_pulls()
            if pulls and pulls.forge:
                try:
                    await pulls.merge(entry)
                except CrofterError as error:
                    raise CrofterError(f"{name} was not merged: {self._secrets.hide(str(error))}") from None
            else:
                await decisions.merge(self._library, entry)
            await decisions.note_approval(self._library, entry, by)

    async def poll(self) -> None:
        """One pass of the running bot's."""
        await self._library.refresh()
        await self.sync()
        self.synced.tell(Event("synced"))
        ready = []
        async for name in paced(self._library.waiting_names(OPERATOR)):
            if draft := self._library.waiting(name):
                self._announce(draft)
                ready += [draft] * self._merges_by_itself(draft)
        await self._merge_by_itself(ready)

    async def _merge_by_itself(self, drafts: list[Entry]) -> None:
        """A forge's rules may hold many back for long, so each is tried less and less often."""
        self._refusals = {key: self._refusals[key] for each in drafts if (key := each.skill.revision) in self._refusals}
        waiting = {key for key, each in self._refusals.items() if time.monotonic() < each.at + each.wait}
        due = [draft for draft in drafts if draft.skill.revision not in waiting]
        threads = self.pulls.threads if self.pulls else None
        for draft in due[:FORGE_MERGES_A_PASS] if threads else due:
            name, before = draft.skill.name, self._refusals.pop(draft.skill.revision, None)
            try:
                # A poll reads only some of the threads, and this one may hold an objection.
                if threads and (tracked := self._tracked(name)) and tracked.state == "open" and tracked.number:
                    await threads.read(name)
                if self._merges_by_itself(draft):
                    await self.approve(name, AUTO_MERGE, draft.skill.revision)
            except CrofterError as error:
                wait = min(2 * before.wait, LAST_RETRY_SECONDS) if before else FIRST_RETRY_SECONDS
                why = f"{name} could not merge by itself: {error}"
                self._refusals[draft.skill.revision] = _Refusal(why, time.monotonic(), wait if threads else 0)
        self._note_error("merging", min((each.why for each in self._refusals.values()), default=None))

    async def _sync_forge(self) -> None:
        if pulls := await self._find_pulls():
            await pulls.sync()

    async def _find_pulls(self) -> Pulls | None:
        if self._settings.skills_remote and not self.pulls:
            address = await asyncio.to_thread(find_address, self._home, self._settings)
            self._secrets.add(address.token)
            self.pulls = Pulls(self._library, self._home, self._journal, address, self._settings.skills_reviewers)
        return self.pulls

    def _tracked(self, name: str) -> Tracked | None:
        return self.pulls.tracking.get(name) if self.pulls else None

    def _announce(self, draft: Entry) -> None:
        skill, tracked = draft.skill, self._tracked(draft.skill.name)
        if self._library.marks.get("announced", skill) or skill.problem:
            return
        self._library.marks.note("announced", skill.name, skill.revision)
        self._journal.note(
            "candidate",
            **dict.fromkeys(("name", "skill"), skill.name),
            audience=draft.audience,
            digest=skill.digest,
            revision=skill.revision,
            description=skill.description,
            effects=sorted(_effects(draft)),
            evidence=draft.evidence,
            url=tracked.url if tracked and tracked.state == "open" else None,
        )

    def _merges_by_itself(self, draft: Entry) -> bool:
        if not (self._settings.skills_auto_merge and draft.proven and draft.usable and draft.skill.program):
            return False
        # With the forge out of reach, a reviewer's objection may have gone unseen.
        tracked = self._tracked(draft.skill.name)
        if "forge" in self._errors or (tracked and tracked.state == "open" and (tracked.heard or tracked.edit)):
            return False
        # Asking in other words makes a new draft, and one may be built on the very change that the owner undid.
        if self._library.was_refused(draft.skill.name):
            return False
        # The owner has replaced this very code, or would want to know what it does to its callers.
        if self._library.was_on_main(draft.skill) or self._library.breaks(draft.skill):
            return False
        effects, replaced = set(_effects(draft)), self._library.reviewed(draft.skill.name)
        if replaced and (replaced.retired or effects - set(_effects(replaced))):
            return False
        # New words on old code are proven by nothing.
        return not effects & RISKY and not (replaced and replaced.skill.digest == draft.skill.digest)

    def _note_error(self, kind: str, problem: str | None) -> None:
        before = self._errors.pop(kind, None)
        if problem:
            self._errors[kind] = problem = self._secrets.hide(problem)
        if _gist(problem) != _gist(before) and (problem or kind == "forge"):
            text = f"{problem} Nothing is lost; the bot tries again." if problem else "The forge is in step again."
            self._journal.note("tell_operator", topic="skills", text=text, audience=EVERYONE)


def _effects(entry: Entry) -> Collection[Effect]:
    return entry.skill.program.contract.effects if entry.skill.program else ()


def _gist(problem: str | None) -> str:
    """Without the times and commits that differ at each try."""
    return re.sub(r"\w*\d\w*", "", problem or "")[:60]
