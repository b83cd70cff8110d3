"""The skills that the bot has. Status is derived from git and the record of runs, and is stored nowhere."""

import asyncio
import json
import logging
from dataclasses import asdict, dataclass
from typing import Literal

from crofter.core.errors import CrofterError, did_you_mean
from crofter.core.home import Home
from crofter.core.secrets import Secrets
from crofter.core.values import Json
from crofter.learning import repository
from crofter.learning.runs import RUNS_TO_PROVE, Run, Runs
from crofter.learning.skill import EVIDENCE, Skill
from crofter.store.journal import Journal


@dataclass(frozen=True)
class Entry:
    """One version of a skill, with its standing."""

    skill: Skill
    reviewed: bool
    verified_runs: int
    proven: bool

    @property
    def status(self) -> Literal["candidate", "active"]:
        # Guidance has nothing to run, so review is all that it needs.
        is_guidance = not self.skill.program and not self.skill.problem
        return "active" if self.reviewed and (self.proven or is_guidance) else "candidate"

    @property
    def needs(self) -> list[str]:
        """What stands between a candidate and being active."""
        if self.skill.problem:
            return ["mending"]
        runs = RUNS_TO_PROVE - self.verified_runs
        needed = f"{runs} verified run{'s' * (runs > 1)}" if runs > 0 else "a verified run on this server"
        return [needed] * bool(self.skill.program and not self.proven) + ["review"] * (not self.reviewed)

    def to_json(self) -> Json:
        return {
            "name": self.skill.name,
            "status": self.status,
            "verified_runs": self.verified_runs,
            "reviewed": self.reviewed,
            "needs": self.needs,
            "description": self.skill.description,
            "usage": self.skill.usage,
            "digest": self.skill.digest,
            "branch": None if self.reviewed else repository.BRANCH_PREFIX + self.skill.name,
            "problem": self.skill.problem,
        }


class Library:
    def __init__(self, home: Home, runs: Runs, journal: Journal, secrets: Secrets) -> None:
        self.runs = runs
        self._home = home
        self._journal = journal
        self._secrets = secrets
        self._versions: dict[str, repository.Versions] = {}
        self._fingerprint = ""
        self._active: set[tuple[str, str]] | None = None
        self._git = asyncio.Lock()

    async def refresh(self) -> None:
        """Rereads git, if a branch has moved."""
        async with self._git:
            fingerprint = await asyncio.to_thread(repository.fingerprint, self._home)
            if fingerprint != self._fingerprint:
                self._versions = await asyncio.to_thread(repository.read_all, self._home)
                self._fingerprint = fingerprint
        self._tell_promotions()

    def entries(self) -> list[Entry]:
        """The newest version of each skill."""
        return [self.newest(name) for name in self._versions]

    def names(self) -> list[str]:
        return list(self._versions)

    def newest(self, name: str) -> Entry:
        if name not in self._versions:
            hint = did_you_mean(name, self._versions)
            raise CrofterError(f"No committed skill is called {name[:70]}{hint}; `crofter skills` lists them.")
        versions = self._versions[name]
        skill = versions.proposed or versions.reviewed
        assert skill
        return self._entry(skill, reviewed=not versions.proposed)

    def serving(self, name: str) -> Entry:
        """The version that players get: the reviewed one, where there is one."""
        reviewed = self._versions[name].reviewed
        return self._entry(reviewed, reviewed=True) if reviewed else self.newest(name)

    async def propose(self, skill: Skill, subject: str) -> str:
        """Commits a checked draft on its branch, and returns the commit."""
        commit = await self._commit(skill, {**skill.files, EVIDENCE: self._evidence(skill)}, subject)
        self._journal.note("drafted", skill=skill.name, digest=skill.digest, commit=commit)
        return commit

    async def record(self, skill: Skill, run: Run) -> None:
        self.runs.add(run)
        try:
            await self.refresh()
            proposed = versions.proposed if (versions := self._versions.get(skill.name)) else None
            if proposed and proposed.digest == skill.digest:
                await self._commit(skill, {EVIDENCE: self._evidence(skill)}, f"Record a run of {skill.name}")
        except CrofterError as error:
            # The branch holds only a copy for reviewers, and the next run brings it up to date.
            logging.getLogger(__name__).warning("%s", error)

    async def approve(self, name: str, by: str) -> None:
        entry = self.newest(name)
        if entry.reviewed:
            return
        async with self._git:
            await asyncio.to_thread(repository.merge, self._home, name)
        self._journal.note("skill_approved", skill=name, digest=entry.skill.digest, by=by)
        await self.refresh()

    async def _commit(self, skill: Skill, files: dict[str, str], subject: str) -> str:
        files, subject = self._secrets.hide_within([files, subject])
        async with self._git:
            commit = await asyncio.to_thread(repository.commit, self._home, skill.name, files, subject)
        await self.refresh()
        return commit

    def _evidence(self, skill: Skill) -> str:
        return "".join(json.dumps(asdict(run)) + "\n" for run in self.runs.of(skill))

    def _entry(self, skill: Skill, *, reviewed: bool) -> Entry:
        return Entry(skill, reviewed, len(self.runs.verified(skill)), self.runs.prove(skill))

    def _tell_promotions(self) -> None:
        serving = (self.serving(name) for name in self._versions)
        active = {(entry.skill.name, entry.skill.digest) for entry in serving if entry.status == "active"}
        if self._active is not None:
            for name, digest in sorted(active - self._active):
                self._journal.note("promoted", skill=name, digest=digest)
        self._active = active
