"""Where candidates wait: publishes them, tells the operator of each, and merges those that are approved."""

import asyncio
import re
from collections.abc import Collection

from crofter.actions.registry import Registry
from crofter.core.audience import EVERYONE, OPERATOR
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.settings import Settings
from crofter.core.values import Effect, Json
from crofter.learning import decisions
from crofter.learning.check import find_problem
from crofter.learning.entry import Entry
from crofter.learning.library import Library
from crofter.learning.review.address import find_address
from crofter.learning.review.pulls import Pulls
from crofter.learning.review.tracking import Tracked
from crofter.learning.running import RISKY

COMMAND_WALL_SECONDS = 15
AUTO_MERGE = "SKILLS_AUTO_MERGE"


class Desk:
    def __init__(self, library: Library, registry: Registry, settings: Settings) -> None:
        self.library = library
        self.pulls: Pulls | None = None
        self._registry = registry
        self._settings = settings
        self._busy = asyncio.Lock()
        self._troubles: dict[str, str] = {}
        """What holds each kind of work up."""

    async def sync(self) -> None:
        """Commits what was held up, and meets the forge. Trouble is told to the operator, once, and not raised."""
        async with self._busy:
            for kind, work in (("drafts", self.library.send_unsent), ("forge", self._meet_forge)):
                try:
                    await work()
                    self._note_trouble(kind, None)
                except CrofterError as error:
                    self._note_trouble(kind, str(error))

    async def catch_up(self) -> None:
        """For a command, which must answer from the home's own git even while the forge is silent."""
        await self.library.refresh()
        try:
            async with Clock.wall_timeout(COMMAND_WALL_SECONDS):
                await self.sync()
        except TimeoutError:
            self._note_trouble("forge", "The forge is slow to answer.")

    def describe(self, name: str) -> Json:
        data, tracked = self.library.describe(name), self._tracked(name)
        held_up = list(self._troubles.values()) if self.library.waiting(name) else []
        return {**data, "url": tracked.url if tracked else None, "warnings": [*data["warnings"], *held_up]}

    async def approve(self, name: str, by: str, version: str | None = None) -> None:
        """On the forge where a pull request is open, so that its rules apply; else in the home."""
        async with self._busy:
            entry = self.library.newest(name)
            decisions.check_unchanged(entry, version)
            if problem := await find_problem(entry.skill, self._registry):
                raise CrofterError(f"{name} is broken, so it was not merged: {problem}")
            pulls = None if entry.reviewed or "forge" in self._troubles else self.pulls
            if not (pulls and await pulls.merge(entry)):
                await decisions.merge(self.library, entry)
            await decisions.note_approval(self.library, entry, by)

    async def tend(self) -> None:
        """One pass of the running bot's."""
        await self.library.refresh()
        await self.sync()
        refusal = None
        for name in self.library.names(OPERATOR):
            if draft := self.library.waiting(name):
                self._announce(draft)
                try:
                    if self._merges_by_itself(draft):
                        await self.approve(name, AUTO_MERGE, draft.skill.revision)
                except CrofterError as error:
                    refusal = refusal or f"{name} could not merge by itself: {error}"
        self._note_trouble("merging", refusal)

    async def _meet_forge(self) -> None:
        if self._settings.skills_remote and not self.pulls:
            address = await asyncio.to_thread(find_address, self.library.home, self._settings)
            self.library.secrets.add(address.token)
            self.pulls = Pulls(self.library, address, self._settings.skills_reviewers)
        if self.pulls:
            await self.pulls.sync()

    def _tracked(self, name: str) -> Tracked | None:
        return self.pulls.tracking.get(name) if self.pulls else None

    def _announce(self, draft: Entry) -> None:
        skill, tracked = draft.skill, self._tracked(draft.skill.name)
        if self.library.standing.get("announced", skill) or skill.problem:
            return
        self.library.standing.set("announced", skill)
        self.library.journal.note(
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
        # With the forge out of reach, a reviewer may have objected unheard.
        tracked = self._tracked(draft.skill.name)
        if "forge" in self._troubles or (tracked and tracked.state == "open" and tracked.heard):
            return False
        # Asking in other words makes a new draft, and the same code would bring its runs along.
        if self.library.standing.all("rejected", draft.skill.name):
            return False
        effects, replaced = set(_effects(draft)), self.library.reviewed(draft.skill.name)
        if replaced and (replaced.retired or effects - set(_effects(replaced))):
            return False
        # New words on old code are proven by nothing.
        return not effects & RISKY and not (replaced and replaced.skill.digest == draft.skill.digest)

    def _note_trouble(self, kind: str, trouble: str | None) -> None:
        before = self._troubles.pop(kind, None)
        if trouble:
            self._troubles[kind] = trouble = self.library.secrets.hide(trouble)
        if _gist(trouble) != _gist(before) and (trouble or kind == "forge"):
            text = f"{trouble} Nothing is lost; the bot tries again." if trouble else "The forge is in step again."
            self.library.journal.note("tell_operator", topic="skills", text=text, audience=EVERYONE)


def _effects(entry: Entry) -> Collection[Effect]:
    return entry.skill.program.contract.effects if entry.skill.program else ()


def _gist(trouble: str | None) -> str:
    """Without the times and commits that differ at each try."""
    return re.sub(r"\w*\d\w*", "", trouble or "")[:60]
