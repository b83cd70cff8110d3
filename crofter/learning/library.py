"""Keeps the catalog in step with git, commits drafts and records runs."""

import asyncio
import json
import logging
from itertools import islice, takewhile

from crofter.core.audience import EVERYONE, OPERATOR, Audience
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.listeners import Listeners
from crofter.core.secrets import Secrets
from crofter.core.values import Event
from crofter.learning.catalog import Catalog
from crofter.learning.choice import Change, Entry, not_undone
from crofter.learning.evidence.runs import FAULTS_TO_DEMOTE, Run, Runs
from crofter.learning.files.skill import EVIDENCE, Skill
from crofter.learning.marks import Marks
from crofter.learning.outside_git import PendingCommits, PrivateSkills
from crofter.learning.search import Index
from crofter.learning.versions import repository
from crofter.learning.versions.folders import Folder
from crofter.learning.versions.reader import Reader, Versions
from crofter.store import disk
from crofter.store.journal import Journal

__all__ = ["Entry", "Library"]

MOST_EVIDENCE_COMMITS = 6
NOTED_AT_ONCE = 50
"""After that many skills it yields to the event loop, so that chat is not held up."""


class Library(Catalog):
    def __init__(self, home: Home, runs: Runs, journal: Journal, secrets: Secrets, clock: Clock | None = None) -> None:
        clock = clock or Clock()
        super().__init__(Marks(home.skill_state / "standing.jsonl", clock), runs, clock)
        self.home = home
        self.journal = journal
        self.listeners = Listeners()
        """Told whenever a version or its status may have changed."""
        self.reader = Reader(home)
        self.git = asyncio.Lock()
        """Held for each use of the home's repository."""
        self.secrets = secrets
        self._pending = PendingCommits(home.skill_state / "unsent")
        self._private = PrivateSkills(home.skill_state / "private")
        self._committing = asyncio.Lock()
        self._index = Index(())
        self._fingerprint = ""

    async def refresh(self, *, force: bool = False) -> None:
        """Rereads git, if a branch has moved."""
        async with self.git:
            self.runs.catch_up()
            fingerprint = await asyncio.to_thread(lambda: self.reader.fingerprint() + self._private.fingerprint())
            if fingerprint == self._fingerprint and not force:
                return
            before = self._versions
            versions, audiences, earlier, index = await asyncio.to_thread(self._read)
            self._index.close()
            self._replace_all(versions, audiences, earlier)
            self._index, self._fingerprint = index, fingerprint
            for number, name in enumerate(sorted(versions.keys() | before.keys()), 1):
                if force or versions.get(name) != before.get(name):
                    self._note_changes(name)
                if number % NOTED_AT_ONCE == 0:
                    await asyncio.sleep(0)
        self.listeners.tell(Event("changed"))

    def before_draft(self, name: str, revision: str) -> set[str]:
        """The commits that brought that version to the main branch before it was drafted again."""
        return set((self.marks.find("drafted_again", name, revision) or {}).get("after", ()))

    async def read_version(self, name: str, tree: str) -> Skill:
        if name in self._versions and tree in self._versions[name].held:
            return self._versions[name].held[tree]
        return (await asyncio.to_thread(self.reader.read, [(name, tree)]))[name, tree]

    def search(self, text: str, count: int, readers: Audience = EVERYONE) -> list[Entry]:
        """The serving versions that fit the text best, leaving out the retired and the broken."""
        found = (self.serving(name) for name in self._index.matches(text) if self.audience(name).admits(readers))
        return list(islice((entry for entry in found if not entry.retired and not entry.skill.problem), count))

    async def propose(
        self, skill: Skill, subject: str, audience: Audience = EVERYONE, *, publishes: bool = False
    ) -> str | None:
        """Commits a checked draft on its branch, and returns the commit. A private one stays out of git.

        Only a draft that `publishes` a private skill may take its name, which ends that skill.
        """
        hidden = Skill.read(skill.name, self.secrets.hide_within(dict(skill.files)))
        if audience != EVERYONE:
            if skill.name in self._versions and self.audience(skill.name) != audience:
                raise CrofterError(f"The name {skill.name} is taken, and a private skill needs one of its own.")
            self._private.propose(hidden, audience)
            await self.refresh()
            self.journal.note("drafted_in_private", skill=skill.name, digest=skill.digest, audience=audience)
            return None
        if self.audience(skill.name) != EVERYONE and not publishes:
            raise CrofterError(f"A private skill is called {skill.name}; choose another name, or use `skills submit`.")
        subject = self.secrets.hide(subject)
        # The main branch has held this before, and that must not pass for the merge of this draft.
        if arrivals := self.reader.arrivals(skill.name, hidden.revision):
            self.marks.set("drafted_again", hidden, after=arrivals)
        self._pending.keep(hidden, subject)
        async with self._committing:
            try:
                return await self._commit_draft(hidden, subject)
            except CrofterError as error:
                raise CrofterError(f"{error} The draft is kept, and is committed as soon as git allows.") from None

    def approve_in_private(self, skill: Skill) -> None:
        self._private.approve(skill, self.audience(skill.name))

    async def commit_pending(self) -> None:
        """Commits the drafts that a crash or a refusal held up. Raises the last refusal."""
        refusal = None
        if self._committing.locked():
            return
        async with self._committing:
            async with self.git:
                await asyncio.to_thread(repository.clear_after_crash, self.home)
            for skill, subject in self._pending.all():
                # The crash may have come just after the commit.
                if skill.name in self._versions and self._versions[skill.name].proposed == skill:
                    self._pending.drop(skill)
                    continue
                try:
                    await self._commit_draft(skill, subject)
                except CrofterError as error:
                    refusal = error
        if refusal:
            raise refusal

    async def record(self, skill: Skill, run: Run) -> None:
        was_proven = self.runs.is_proven(skill)
        self.runs.add(Run(**self.secrets.hide_within(vars(run))))
        try:
            await self.refresh()
            if skill.name not in self._versions:
                return
            self._note_changes(skill.name, skill)
            proposed = self.waiting(skill.name) if self.audience(skill.name) == EVERYONE else None
            # A candidate may be run for months before anyone reviews it, and its branch must not grow with that.
            is_early = len(self.runs.tally(skill).recent) <= MOST_EVIDENCE_COMMITS
            if proposed and proposed.skill.digest == skill.digest and (is_early or proposed.proven != was_proven):
                async with self.git:
                    await self._commit(skill, {EVIDENCE: self.evidence(skill)}, f"Record a run of {skill.name}")
                await self.refresh()
        except CrofterError as error:
            # The branch holds only a copy for reviewers.
            logging.getLogger(__name__).warning("%s", error)

    def runs_for(self, readers: Audience, skill: Skill) -> list[Run]:
        return [run.for_audience(readers) for run in self.runs.of(skill)]

    def evidence(self, skill: Skill) -> str:
        """The last runs, as reviewers get them."""
        shown = ("ts", "digest", "where", "arguments", "status", "reason", "detail")
        records = ({key: getattr(run, key) for key in shown} for run in self.runs_for(EVERYONE, skill))
        return "".join(json.dumps({**record, "v": disk.FORMAT}) + "\n" for record in records)

    async def _commit_draft(self, skill: Skill, subject: str) -> str:
        async with self.git:
            commit = await self._commit(skill, {**skill.files, EVIDENCE: self.evidence(skill)}, subject)
            self._pending.drop(skill)
            self._private.drop(skill.name)
        await self.refresh()
        self.journal.note("drafted", skill=skill.name, digest=skill.digest, commit=commit)
        return commit

    async def _commit(self, skill: Skill, files: dict[str, str], subject: str) -> str:
        return await asyncio.to_thread(repository.commit, self.home, skill.name, files, subject)

    def _read(self) -> tuple[dict[str, Versions], dict[str, Audience], dict[Folder, Skill], Index]:
        versions = self.reader.read_all(self.before_draft)
        private = {name: kept for name, kept in self._private.read_all().items() if name not in versions}
        wanted = {(name, change.tree) for name, each in versions.items() for change in self._may_serve(name, each)}
        earlier = {folder: self._earlier[folder] for folder in wanted & self._earlier.keys()}
        earlier |= self.reader.read(wanted - earlier.keys())
        earlier |= {(name, tree): skill for name, (_, each) in private.items() for tree, skill in each.held.items()}
        versions |= {name: each for name, (_, each) in private.items()}
        return (
            versions,
            {name: audience for name, (audience, _) in private.items()},
            earlier,
            Index(skill for each in versions.values() if (skill := each.reviewed or each.proposed)),
        )

    def _may_serve(self, name: str, versions: Versions) -> list[Change]:
        """The earlier versions whose files are worth having at hand."""
        if len(versions.line) < 2:
            return []
        targets = {mark["tree"] for mark in self.marks.all("rolled_back", name)}
        return [
            change
            for change in not_undone(self.merged(name, versions.line))[:-1]
            if targets or self.marks.find("active", name, change.digest)
        ]

    def _note_changes(self, name: str, ran: Skill | None = None) -> None:
        """Records what became of each version, and tells each promotion and demotion, once."""
        self._note_git(name)
        if ran and self.runs.tally(ran).demoted != bool(demotion := self.marks.get("demoted", ran)):
            if demotion:
                self.marks.remove(demotion)
            else:
                self._demote(ran)
        on_main = self._versions[name].reviewed if name in self else None
        if not on_main or (self.marks.get("active", on_main) and not self.marks.get("rolled_back", on_main)):
            return
        entry = self.reviewed(name)
        is_new = entry and entry.proven and not self.marks.get("active", entry.skill)
        if entry and is_new and entry.status == "active":
            tree = next(change.tree for change in self.not_undone(name) if change.digest == entry.skill.digest)
            self.marks.set("active", entry.skill, tree=tree)
            self.journal.note("promoted", skill=name, digest=entry.skill.digest, audience=self.audience(name))

    def _note_git(self, name: str) -> None:
        """Git forgets what a reset took away, and does not tell a merged draft from one that a later draft replaced."""
        versions, marks = self._versions.get(name, Versions(None, None)), self.marks
        on_main = versions.reviewed
        kept = {change.digest for change in self.not_undone(name)} if on_main else set()
        for digest in {mark["version"] for mark in (*marks.all("active", name), *marks.all("merged", name))} - kept:
            if not marks.find("undone", name, digest):
                marks.note("undone", name, digest)
        for rollback in marks.all("rolled_back", name):
            if not on_main or rollback["version"] != on_main.digest:
                marks.remove(rollback)
        if not on_main or on_main.unreadable:
            return
        if not marks.get("rolled_back", on_main):
            marks.remove(marks.get("undone", on_main))
        was = marks.get("merged", on_main) or {"heads": {}, "branch": ""}
        # With the commits that a merge brought it in by, which are all that a rebase leaves.
        last = takewhile(lambda change: change.digest == versions.line[-1].digest, reversed(versions.line))
        heads = was["heads"] | {change.commit: change.tree for change in last}
        branch = was["branch"] if versions.proposed else versions.branch
        if (heads, branch) != (was["heads"], was["branch"]):
            marks.note("merged", name, on_main.digest, heads=heads, branch=branch)

    def _demote(self, skill: Skill) -> None:
        name, callers = skill.name, self.callers(skill.name)
        fault = next((run for run in reversed(self.runs.of(skill)) if run.own_fault), None)
        why, audience = (fault.detail, self.audience(name) & Audience(fault.audience)) if fault else ("", OPERATOR)
        self.marks.remove(self.marks.get("active", skill))
        self.marks.remove(self.marks.get("repaired", skill))
        self.marks.set("demoted", skill, why=why)
        self.listeners.tell(Event("demoted"))
        self.journal.note("demoted", skill=name, digest=skill.digest, why=why, callers=callers, audience=audience)
        text = f"The skill {name} is demoted after {FAULTS_TO_DEMOTE} failures in a row: {why.rstrip('.')}."
        if self.serving(name).usable:
            text += " An earlier version serves meanwhile."
        if callers:
            text += f" It is called by {', '.join(callers[:10])}."
        self.journal.note("tell_operator", topic="skills", text=text)
