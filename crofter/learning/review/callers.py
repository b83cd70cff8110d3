"""When a skill changes or goes, those that call it are checked and rehearsed again."""

import asyncio
import logging

from crofter.core.audience import OPERATOR, Audience
from crofter.core.errors import CrofterError
from crofter.core.values import Event, Origin, Rank, Status
from crofter.kernel.registry import Registry
from crofter.kernel.services import Services
from crofter.learning.evidence.recording import record_rehearsal
from crofter.learning.files.code import bind, named_skills
from crofter.learning.files.skill import CODE, Skill
from crofter.learning.library import Library
from crofter.learning.rehearsal.runner import RehearsalRunner
from crofter.learning.running.check import find_problem


class CallerChecks:
    def __init__(self, library: Library, registry: Registry, services: Services) -> None:
        self._library = library
        self._registry = registry
        self._services = services

    async def run(self) -> None:
        changed = asyncio.Event()

        def follow(_: Event) -> None:
            changed.set()

        with self._library.listeners.during(follow):
            while True:
                changed.clear()
                try:
                    await self.check_all()
                except Exception:
                    logging.getLogger(__name__).exception("Checking the skills that call others failed")
                await changed.wait()

    async def check_all(self) -> None:
        """One at a time. What a restart cuts short is taken up again."""
        library = self._library
        for name in library.names(OPERATOR):
            on_main = library.versions(name).reviewed if name in library else None
            if not (on_main and named_skills(on_main.files.get(CODE, ""))):
                continue
            if (entry := library.reviewed(name)) and not entry.retired:
                await self._check(entry.skill)
            await asyncio.sleep(0)

    async def _check(self, skill: Skill) -> None:
        library, called = self._library, self._called_by(skill)
        now = {name: each.digest for name, each in called.items()}
        before = (library.marks.get("rechecked", skill) or {}).get("calls")
        if now == before:
            return
        trouble = ""
        # What it was written against is not known, so a change is counted from when it is first seen.
        if before is not None:
            names = sorted(name for name in {*now, *before} if now.get(name) != before.get(name))
            if problem := await find_problem(skill, self._registry, called):
                trouble = f"it does not fit the change to {', '.join(names)}: {problem}"
            elif failure := await self._rehearse(skill, called, before):
                trouble = f"it fails in rehearsal since {', '.join(names)} changed: {failure}"
        library.marks.note("rechecked", skill.name, skill.digest, calls=now, trouble=trouble)
        if trouble:
            text = f"The skill {skill.name} needs a look: {trouble.rstrip('.')}."
            self._services.journal.note(
                "tell_operator", topic="skills", text=text, audience=library.audience(skill.name)
            )

    def _called_by(self, skill: Skill) -> dict[str, Skill]:
        """At any depth, in the reviewed versions. Those may not serve yet, so trouble shows before players meet it."""
        library, found = self._library, dict[str, Skill]()
        callers = [skill]
        for caller in callers:
            for name in named_skills(caller.files.get(CODE, "")) - found.keys():
                entry = library.reviewed(name) if name in library else None
                if entry and not entry.retired and entry.audience.admits(library.audience(skill.name)):
                    found[name] = entry.skill
                    callers.append(entry.skill)
        return found

    async def _rehearse(self, skill: Skill, called: dict[str, Skill], before: dict[str, str]) -> str | None:
        """With the arguments of its last verified run. Returns how it failed, if it works with the earlier helpers."""
        assert skill.program
        library, audience = self._library, self._library.audience(skill.name)
        worked = [run for run in library.runs.of(skill) if run.status == "verified"]
        known = [run.arguments for run in worked if Audience(run.audience).admits(audience)]
        origin = Origin("review", "The operator", Rank.OPERATOR, inherited=audience)
        try:
            arguments = bind(skill.program.parameters, known[-1] if known else {})
            runner = await RehearsalRunner.around_the_bot(self._services, origin)
            rehearsal = await runner.rehearse(skill, arguments, called, seed=0)
            has_failed = rehearsal.status in (Status.FAILED, Status.REFUSED)
            # Else the scene lacks what it needs, which says nothing of the change.
            if has_failed and not (await runner.rehearse(skill, arguments, await self._as_of(before), seed=0)).verified:
                return None
        except CrofterError as error:
            logging.getLogger(__name__).warning("%s could not be rehearsed again: %s", skill.name, error)
            return None
        await record_rehearsal(library, self._services.clock, skill, arguments, rehearsal, audience)
        return rehearsal.detail if has_failed else None

    async def _as_of(self, digests: dict[str, str]) -> dict[str, Skill]:
        library, found = self._library, {}
        for name, digest in digests.items():
            if mark := library.marks.find("merged", name, digest):
                found[name] = await library.read_version(name, [*mark["heads"].values()][-1])
        return found
