"""The one rule for which version of a skill runs. It is a pure function of git, the decisions and the runs.

The owner decides by the main branch. A record in `state/` can hold a version back, and never brings one back.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import groupby
from typing import Literal, NamedTuple

from crofter.core.audience import EVERYONE, Audience
from crofter.core.settings import PRACTICE
from crofter.core.values import Effect, Ended, Json, Origin, Rank, Status
from crofter.learning.evidence.runs import RUNS_TO_PROVE, Tally
from crofter.learning.files.skill import Skill
from crofter.learning.versions.repository import BRANCH_PREFIX

REST_AFTER_DEMOTION = timedelta(days=1)
# A gift cannot be taken back, and no rail reads what is said. The rails keep every other effect to wild things and
# the bot's own, as they do for a player's command; and `obtain`, which most chores call, has nearly all of them.
RISKY = frozenset({Effect.GIVE, Effect.CHAT})
SOME_COMMIT = "?"


@dataclass(frozen=True)
class Entry:
    """One version of a skill, with its review and its runs."""

    skill: Skill
    reviewed: bool
    tally: Tally
    proven: bool
    retired: bool
    audience: Audience
    since: str = ""
    """When it was drafted, or once it is reviewed, when it was merged."""
    was_merged: bool = False
    """Of a draft: whether the main branch has held its code, and holds it no more."""
    server: str = ""
    """The one that the bot is set to."""
    fault: str | None = None
    """What its last check of types and effects found."""

    @property
    def problem(self) -> str | None:
        return self.skill.problem or self.fault

    @property
    def verified_runs(self) -> int:
        return self.tally.verified

    @property
    def status(self) -> Literal["candidate", "active", "demoted", "retired"]:
        if self.retired:
            return "retired"
        if self.tally.demoted:
            return "demoted"
        # Guidance has nothing to run, so review is all that it needs.
        is_ready = self.reviewed and (self.proven or not self.skill.has_code)
        return "active" if is_ready and not self.problem else "candidate"

    @property
    def usable(self) -> bool:
        return not (self.retired or self.tally.demoted or self.problem)

    @property
    def needs(self) -> list[str]:
        """What stands between it and being active."""
        if self.retired:
            return []
        if self.problem:
            return ["mending"]
        if self.tally.demoted:
            return ["a repair or a rollback" if self.reviewed else "a new draft"]
        runs = RUNS_TO_PROVE - self.verified_runs
        needed = f"{runs} verified run{'s' * (runs > 1)}" if runs > 0 else "a verified run on this server"
        return [needed] * (self.skill.has_code and not self.proven) + ["review"] * (not self.reviewed)

    @property
    def evidence(self) -> str:
        """The runs in a clause."""
        tally = self.tally
        if not self.skill.has_code:
            return "guidance, with nothing to run"
        rehearsals = f"{tally.rehearsed} verified rehearsal{'s' * (tally.rehearsed != 1)}"
        live = f"{tally.successes} of {tally.uses} live runs verified" if tally.uses else "no live run yet"
        return f"{rehearsals}; {live}"

    @property
    def earned_elsewhere(self) -> str | None:
        """For the operator, since it names servers: a clause, unless all its verified runs were on this one."""
        if not self.tally.servers.keys() - {self.server}:
            return None
        elsewhere = (
            f"{count} {'was' if count == 1 else 'were'} earned "
            + ("in the practice world" if server == PRACTICE else f"on {server}")
            for server, count in self.tally.servers.items()
            if server != self.server
        )
        here = self.tally.servers.get(self.server) or "none"
        return f"of its verified runs, {' and '.join(elsewhere)}, and {here} here"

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
            "revision": self.skill.revision,
            "branch": None if self.reviewed or self.audience != EVERYONE else BRANCH_PREFIX + self.skill.name,
            "audience": self.audience,
            "problem": self.problem,
            "evidence": self.evidence,
            "since": self.since or None,
            "own_faults": self.tally.faults,
            "last_used": self.tally.last_used or None,
        }


class Change(NamedTuple):
    """A commit in the main branch's history that changed a skill."""

    commit: str
    time: int
    tree: str
    """Empty when it deleted the skill."""
    digest: str
    revision: str
    is_draft: bool = False
    """Whether the bot made it on the skill's own branch."""
    reverts: str = ""
    """The commit that it says it reverts, or `SOME_COMMIT`."""
    is_brought_in: bool = False
    """Whether it was made on another branch, and came only with a merge."""


class Caller(StrEnum):
    TRIAL = "trial"
    """The operator, off the game, who named the skill."""
    PLAYER = "players"
    """A player by any way, or an operator in the game who named the skill."""
    MODEL = "model"
    """The model's own choice, for an operator."""
    SKILL = "skills"
    IDLE = "idle"

    @classmethod
    def of(cls, origin: Origin, name: str, *, nested: bool = False) -> "Caller":
        if nested:
            return cls.SKILL
        if origin.rank is not Rank.OPERATOR:
            return cls.IDLE if origin.rank is Rank.IDLE else cls.PLAYER
        if origin.named != name:
            return cls.MODEL
        return cls.PLAYER if origin.in_game else cls.TRIAL


@dataclass(frozen=True)
class VersionSet:
    """The versions of a skill that might run. It has a draft or a reviewed one."""

    draft: Entry | None
    reviewed: Entry | None
    earlier: Sequence[Entry] = ()
    """Those that were active, and are only superseded, the latest first."""

    @property
    def newest(self) -> Entry:
        """A draft that was turned down does not hide the version that it would have replaced."""
        entry = self.draft if self.draft and not (self.draft.retired and self.reviewed) else self.reviewed
        assert entry
        return entry

    @property
    def last_active(self) -> Entry | None:
        return next((entry for entry in self.earlier if entry.status == "active"), None)

    @property
    def serving(self) -> Entry:
        """What players are offered: the last active version, else the reviewed one, else the draft."""
        if not self.reviewed:
            return self.newest
        if self.earlier and self.reviewed.status not in ("active", "retired"):
            return self.last_active or self.reviewed
        return self.reviewed

    def version_for(self, caller: Caller, now: datetime) -> Entry:
        """Raises `Ended` when none may run."""
        entry = self.newest if caller is Caller.TRIAL else self.serving
        # Idle life is where a new version earns its runs.
        if caller is Caller.IDLE and self.reviewed and self.reviewed.usable:
            entry = self.reviewed
        name = entry.skill.name
        if entry.retired:
            raise Ended(Status.REFUSED, "retired", f"the skill {name} is retired")
        if caller is Caller.TRIAL:
            return entry
        if entry.tally.demoted and not _has_rested(entry, now):
            raise Ended(Status.REFUSED, "demoted", f"the skill {name} kept failing, and waits for a repair")
        if not entry.reviewed and caller is Caller.MODEL:
            raise Ended(Status.REFUSED, "awaits_review", f"{name} is not reviewed, so try it by name: !{name}")
        if must_wait(entry) or entry.was_merged or not (entry.reviewed or caller is Caller.PLAYER):
            raise Ended(Status.REFUSED, "awaits_review", f"my operator must review {name} first")
        return entry


def must_wait(entry: Entry) -> bool:
    """Whether it may run before review only in a trial."""
    return not entry.reviewed and bool(entry.skill.program and entry.skill.program.contract.effects & RISKY)


def merged_versions(line: Sequence[Change], seen: Collection[str]) -> list[Change]:
    """A merge also brings in whatever the approved version replaced on its branch. Such a change was reviewed only if
    its commit was `seen` at the head of the main branch."""
    return [
        change
        for change in line
        if not (change.is_draft or change.is_brought_in)
        or change.commit in seen
        or change.reverts
        or change is line[-1]
    ]


def not_undone(line: Sequence[Change]) -> list[Change]:
    """The present version last, and before it those that it only superseded, each once.

    A return to an earlier version undoes all that came after it, a revert all that held the reverted change, and a
    deletion everything.
    """
    kept: list[tuple[int, Change]] = []
    for place, change in enumerate(line):
        digests, since = [each.digest for _, each in kept], place
        if not change.tree:
            kept = []
            continue
        if change.digest in digests:
            since = kept[digests.index(change.digest)][0]
            kept = kept[: digests.index(change.digest)]
        elif change.reverts and not _only_undoes_the_last(line[:place], change):
            reverted = next((at for at, each in enumerate(line) if each.commit == change.reverts), 0)
            kept = [(first, each) for first, each in kept if first < reverted and each.digest != line[reverted].digest]
        kept.append((since, change))
    return [change for _, change in kept]


def _only_undoes_the_last(before: Sequence[Change], change: Change) -> bool:
    """As the revert of a revert does, which leaves the version between them merely superseded."""
    return [digest for digest, _ in groupby(each.digest for each in before)][-2:-1] == [change.digest]


def _has_rested(entry: Entry, now: datetime) -> bool:
    """Without a model or an operator, a run of bad luck must not disable a chore for good."""
    return entry.reviewed and now - datetime.fromisoformat(entry.tally.last_fault) >= REST_AFTER_DEMOTION
