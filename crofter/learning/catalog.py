"""What is known of each skill: its versions as last read, their status, and who calls whom. Nothing here waits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import dropwhile

from crofter.core.audience import EVERYONE, OPERATOR, Audience
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError, did_you_mean
from crofter.core.values import Ended, Json, Origin
from crofter.learning.choice import Caller, Change, Entry, VersionSet, merged_versions, not_undone
from crofter.learning.evidence.runs import FAILURES_TO_WARN, Runs
from crofter.learning.files.calls import problem_with_call
from crofter.learning.files.code import called_skills, named_skills
from crofter.learning.files.skill import CODE, Skill
from crofter.learning.marks import Marks
from crofter.learning.versions.folders import Folder
from crofter.learning.versions.reader import Versions


class Catalog:
    def __init__(self, marks: Marks, runs: Runs, clock: Clock) -> None:
        self.marks = marks
        self.runs = runs
        self._clock = clock
        self._versions: dict[str, Versions] = {}
        self._audiences: dict[str, Audience] = {}
        """Of the skills that are not in git."""
        self._earlier: dict[Folder, Skill] = {}
        """Those superseded versions that may have to serve."""
        self._named_by: dict[str, list[str]] = {}
        """For each name, the skills that have a version which calls it."""

    def __contains__(self, name: str) -> bool:
        """Private skills too."""
        return name in self._versions

    def names(self, readers: Audience = EVERYONE) -> list[str]:
        """Those that the readers may know of."""
        return [name for name in self._versions if self.audience(name).admits(readers)]

    def audience(self, name: str) -> Audience:
        return self._audiences.get(name, EVERYONE)

    def entries(self, readers: Audience = EVERYONE) -> list[Entry]:
        """The newest version of each skill."""
        return [self.newest(name) for name in self.names(readers)]

    def versions(self, name: str) -> Versions:
        if name not in self._versions:
            hint = did_you_mean(name, self.names())
            remedy = "`crofter skills` lists them, and `skills submit` commits one that you have written"
            raise CrofterError(f"No committed skill is called {name[:70]}{hint}; {remedy}.")
        return self._versions[name]

    def version_set(self, name: str) -> VersionSet:
        """All that decides which version runs."""
        in_use = self._in_use(name)
        was_active = tuple(each for each in in_use[1:] if self.marks.get("active", each.skill))
        return VersionSet(self.proposed(name), next(iter(in_use), None), was_active)

    def proposed(self, name: str) -> Entry | None:
        """The version on its branch, even if it was turned down."""
        versions = self.versions(name)
        if not (skill := versions.proposed):
            return None
        # A reset of the main branch takes a merge back, and leaves the branch looking new.
        is_undone = (merged := self.marks.get("merged", skill)) and merged["branch"] == versions.branch != ""
        # Each run's evidence is a commit too, so the branch's last may be much later than the draft.
        times = (timestamp_of(versions.drafted), (self.marks.get("announced", skill) or {}).get("ts", ""))
        since = min(filter(None, times), key=datetime.fromisoformat, default="")
        entry = self._entry(skill, False, bool(is_undone or self.marks.get("rejected", skill)), since)
        fault = (self.marks.get("faulty", skill) or {}).get("fault")
        return replace(entry, was_merged=bool(self.marks.get("undone", skill)), fault=fault)

    def waiting(self, name: str) -> Entry | None:
        """The draft that waits for review."""
        draft = self.proposed(name) if name in self._versions else None
        return draft if draft and not draft.retired else None

    def waiting_names(self, readers: Audience = OPERATOR) -> list[str]:
        drafted = (name for name, versions in self._versions.items() if versions.proposed)
        return [name for name in drafted if self.audience(name).admits(readers) and self.waiting(name)]

    def reviewed(self, name: str) -> Entry | None:
        return next(iter(self._in_use(name)), None)

    def newest(self, name: str) -> Entry:
        return self.version_set(name).newest

    def serving(self, name: str) -> Entry:
        return self.version_set(name).serving

    def runnable(self, name: str, origin: Origin, *, nested: bool = False) -> Entry:
        """Raises `Ended` when that caller may run no version."""
        return self.version_set(name).version_for(Caller.of(origin, name, nested=nested), self._clock.now())

    def merged(self, name: str, line: Sequence[Change]) -> list[Change]:
        """Those changes of a skill's line that were once at the head of the main branch."""
        heads = {mark["version"]: mark["heads"] for mark in self.marks.all("merged", name)}
        for mark in self.marks.all("active", name):
            heads.setdefault(mark["version"], {"": mark["tree"]})
        commits, seen = {change.commit for change in line}, set[str]()
        for trees in heads.values():
            # A rebase gives the commits new ids.
            seen |= trees.keys() & commits or {change.commit for change in line if change.tree in trees.values()}
        return merged_versions(line, seen)

    def not_undone(self, name: str) -> list[Change]:
        """The version on the main branch, and those before it that git has only superseded, the latest first."""
        line = self.versions(name).line
        return not_undone(self.merged(name, line) if line[1:] else line)[::-1]

    def was_refused(self, name: str) -> bool:
        """Whether the owner has ever turned down or undone a version of the skill, and not gone back on that."""
        return any(self.marks.all(mark, name) for mark in ("rejected", "undone"))

    def was_on_main(self, skill: Skill) -> bool:
        return any(self.marks.get(mark, skill) for mark in ("merged", "active")) or any(
            change.digest == skill.digest for change in self.merged(skill.name, self.versions(skill.name).line)
        )

    def callees(self, skill: Skill) -> dict[str, Skill]:
        """The reviewed skills that it calls, at any depth."""
        found: dict[str, Skill] = {}
        callers = [skill]
        for caller in callers:
            for name in called_skills(caller.program.code) - found.keys() if caller.program else ():
                if (
                    name in self
                    and self.audience(name) == EVERYONE
                    and (entry := self.serving(name)).reviewed
                    and not entry.retired
                ):
                    found[name] = entry.skill
                    callers.append(entry.skill)
        return found

    def callers(self, name: str) -> list[str]:
        """The skills in use whose code names this one."""
        return [entry.skill.name for entry in self._calling(name)]

    def breaks(self, skill: Skill, readers: Audience = OPERATOR) -> dict[str, str]:
        """The skills in use whose calls this version would not fit, each with why."""
        faults = {
            entry.skill.name: problem_with_call(entry.skill, skill.name, skill) for entry in self._calling(skill.name)
        }
        return {name: fault for name, fault in faults.items() if fault and self.audience(name).admits(readers)}

    def describe(self, name: str, readers: Audience = OPERATOR) -> Json:
        version_set = self.version_set(name)
        entry, serving = version_set.newest, version_set.serving
        gets = {caller.value: self._version_for(version_set, caller) for caller in Caller}
        return {
            **entry.to_json(),
            "earned_on": entry.tally.servers,
            "earned_elsewhere": entry.earned_elsewhere,
            "uses": self.runs.uses(name),
            "serving": serving.skill.digest if serving.usable else None,
            "gets": {caller: skill.revision if skill else None for caller, skill in gets.items()},
            "warnings": [] if entry.retired else list(self._warnings(entry, readers)),
        }

    def _replace_all(
        self, versions: dict[str, Versions], audiences: dict[str, Audience], earlier: dict[Folder, Skill]
    ) -> None:
        self._versions, self._audiences, self._earlier = versions, audiences, earlier
        self._named_by = _named_by(versions, earlier)

    def _in_use(self, name: str) -> list[Entry]:
        """The reviewed version, and then those before it that nobody has undone or retired."""
        versions = self.versions(name)
        if not versions.reviewed:
            return []
        head, *earlier = self.not_undone(name)
        found = [(head, versions.reviewed)]
        if rollback := self.marks.get("rolled_back", versions.reviewed):
            digests = {change.digest for change in versions.line if change.tree == rollback["tree"]}
            earlier = list(dropwhile(lambda change: change.digest not in digests, earlier))
            if not (earlier and (target := self._earlier.get((name, earlier[0].tree)))):
                # The record holds this version back, and cannot bring one that git has lost.
                return [self._entry(versions.reviewed, True, True, timestamp_of(head.time))]
            found = [(earlier.pop(0), target)]
        for change in earlier:
            # Whoever retired the skill meant its older versions too.
            if self.marks.find("retired", name, change.digest):
                break
            if (skill := self._earlier.get((name, change.tree))) and not self.marks.get("undone", skill):
                found.append((change, skill))
        return [
            self._entry(skill, True, bool(self.marks.get("retired", skill)), timestamp_of(change.time))
            for change, skill in found
        ]

    def _entry(self, skill: Skill, reviewed: bool, retired: bool, since: str) -> Entry:
        tally, proven = self.runs.tally(skill), self.runs.is_proven(skill)
        return Entry(skill, reviewed, tally, proven, retired, self.audience(skill.name), since, server=self.runs.server)

    def _version_for(self, version_set: VersionSet, caller: Caller) -> Skill | None:
        try:
            entry = version_set.version_for(caller, self._clock.now())
        except Ended:
            return None
        return None if entry.problem else entry.skill

    def _calling(self, name: str) -> Iterator[Entry]:
        for other in self._named_by.get(name, ()):
            entry = self.serving(other)
            if other != name and not entry.retired and name in named_skills(entry.skill.files.get(CODE, "")):
                yield entry

    def _warnings(self, entry: Entry, readers: Audience) -> Iterator[str]:
        skill = entry.skill
        if entry.tally.failures_in_a_row >= FAILURES_TO_WARN and not entry.tally.demoted:
            yield f"its last {entry.tally.failures_in_a_row} runs failed; `skills history {skill.name}` shows how"
        if not entry.reviewed:
            yield from (
                f"it would break a skill that calls it ({fault})" for fault in self.breaks(skill, readers).values()
            )
        faults = list(self._problems_with_calls(skill, readers))
        rechecked = self.marks.get("rechecked", skill) or {}
        yield from faults or filter(None, [rechecked.get("trouble")])

    def _problems_with_calls(self, skill: Skill, readers: Audience) -> Iterator[str]:
        for name in sorted(named_skills(skill.files.get(CODE, "")) - {skill.name}):
            other = self.serving(name) if name in self and self.audience(name).admits(readers) else None
            if other and not other.usable:
                yield f"it calls {name}, which is {'broken' if other.problem else other.status}"
            elif fault := problem_with_call(skill, name, other.skill if other and other.reviewed else None):
                yield fault


def _named_by(versions: dict[str, Versions], earlier: dict[Folder, Skill]) -> dict[str, list[str]]:
    found = defaultdict(set)
    present = (skill for each in versions.values() for skill in (each.reviewed, each.proposed) if skill)
    for skill in (*present, *earlier.values()):
        for name in named_skills(skill.files.get(CODE, "")):
            found[name].add(skill.name)
    return {name: sorted(callers) for name, callers in found.items()}


def timestamp_of(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).astimezone().isoformat() if seconds else ""
