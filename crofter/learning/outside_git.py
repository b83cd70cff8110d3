"""Skills that are kept under `state/` instead of git: private ones, and drafts that wait to be committed."""

import time
from pathlib import Path

from pydantic import BaseModel

from crofter.core.audience import OPERATOR, Audience
from crofter.learning.choice import Change
from crofter.learning.files.skill import Skill, check_name
from crofter.learning.versions.reader import Versions
from crofter.store import json_file

MOST_EARLIER = 20


class _Stored(BaseModel):
    audience: Audience = OPERATOR
    reviewed: dict[str, str] | None = None
    proposed: dict[str, str] | None = None
    earlier: list[tuple[int, dict[str, str]]] = []
    """The versions that were reviewed before, the oldest first, each with the time of its approval."""
    approved: int = 0
    drafted: int = 0


class PrivateSkills:
    """Those that were asked for in private. A model may put any of the request into a skill's name, prose, contract
    or code, so no part of one may be published."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def fingerprint(self) -> str:
        """Changes whenever any of them does. Each write makes a new file."""
        found = ((path.name, path.stat()) for path in sorted(self._folder.glob("*.json")))
        return str([(name, status.st_ino, status.st_mtime_ns) for name, status in found])

    def read_all(self) -> dict[str, tuple[Audience, Versions]]:
        found = {}
        for path in sorted(self._folder.glob("*.json")):
            if (kept := json_file.recall(path, _Stored)) and (kept.reviewed or kept.proposed):
                found[path.stem] = kept.audience, _versions(path.stem, kept)
        return found

    def propose(self, skill: Skill, audience: Audience) -> None:
        """A new version keeps the audience of the first."""
        kept = json_file.recall(self._path(skill.name), _Stored) or _Stored(audience=audience)
        update = {"proposed": dict(skill.files), "drafted": int(time.time())}
        json_file.commit(self._path(skill.name), kept.model_copy(update=update))

    def approve(self, skill: Skill, audience: Audience) -> None:
        """Makes it the reviewed version: the draft, or an earlier one."""
        kept = json_file.recall(self._path(skill.name), _Stored) or _Stored(audience=audience)
        update = {
            "earlier": _reviewed(kept)[-MOST_EARLIER:],
            "reviewed": dict(skill.files),
            "approved": int(time.time()),
            "proposed": None if kept.proposed == skill.files else kept.proposed,
        }
        json_file.commit(self._path(skill.name), kept.model_copy(update=update))

    def drop(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self._folder / f"{check_name(name)}.json"


def _reviewed(kept: _Stored) -> list[tuple[int, dict[str, str]]]:
    return [*kept.earlier, (kept.approved, kept.reviewed)] if kept.reviewed else []


def _versions(name: str, kept: _Stored) -> Versions:
    """A revision stands in for each tree."""
    skills = [(approved, Skill.read(name, files)) for approved, files in _reviewed(kept)]
    return Versions(
        skills[-1][1] if skills else None,
        Skill.read(name, kept.proposed) if kept.proposed else None,
        tuple(Change("", approved, skill.revision, skill.digest, skill.revision) for approved, skill in skills),
        drafted=kept.drafted,
        held={skill.revision: skill for _, skill in skills},
    )


class _Draft(BaseModel):
    subject: str
    files: dict[str, str]


class PendingCommits:
    """A draft is saved here before it is committed, so that a crash or a refused push does not lose it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, skill: Skill, subject: str) -> None:
        json_file.commit(self._path(skill), _Draft(subject=subject, files=dict(skill.files)))

    def drop(self, skill: Skill) -> None:
        """Unless a newer draft has taken its place."""
        if any(skill == kept for kept, _ in self.all()):
            self._path(skill).unlink(missing_ok=True)

    def all(self) -> list[tuple[Skill, str]]:
        """Each draft, with the subject of its commit."""
        kept = {path.stem: json_file.recall(path, _Draft) for path in sorted(self._folder.glob("*.json"))}
        return [(Skill.read(name, draft.files), draft.subject) for name, draft in kept.items() if draft]

    def _path(self, skill: Skill) -> Path:
        return self._folder / f"{check_name(skill.name)}.json"
