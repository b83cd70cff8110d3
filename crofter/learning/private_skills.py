"""Skills that were asked for in private. They stay under `state/`, and never enter git.

A model may put any of the request into a skill's name, prose, contract or code, so no part of one is fit to publish.
"""

import time
from pathlib import Path

from pydantic import BaseModel

from crofter.core.audience import OPERATOR, Audience
from crofter.learning.choice import Change
from crofter.learning.skill import Skill, check_name
from crofter.learning.versions import Versions
from crofter.store import json_file

MOST_EARLIER = 20


class _Kept(BaseModel):
    audience: Audience = OPERATOR
    reviewed: dict[str, str] | None = None
    proposed: dict[str, str] | None = None
    earlier: list[tuple[int, dict[str, str]]] = []
    """The versions that were reviewed before, the oldest first, each with the time of its approval."""
    approved: int = 0
    drafted: int = 0


class PrivateSkills:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def fingerprint(self) -> str:
        """Changes whenever any of them does. Each write makes a new file."""
        found = ((path.name, path.stat()) for path in sorted(self._folder.glob("*.json")))
        return str([(name, status.st_ino, status.st_mtime_ns) for name, status in found])

    def read_all(self) -> dict[str, tuple[Audience, Versions]]:
        found = {}
        for path in sorted(self._folder.glob("*.json")):
            if (kept := json_file.recall(path, _Kept)) and (kept.reviewed or kept.proposed):
                found[path.stem] = kept.audience, _versions(path.stem, kept)
        return found

    def propose(self, skill: Skill, audience: Audience) -> None:
        """A new version keeps the audience of the first."""
        kept = json_file.recall(self._path(skill.name), _Kept) or _Kept(audience=audience)
        update = {"proposed": dict(skill.files), "drafted": int(time.time())}
        json_file.commit(self._path(skill.name), kept.model_copy(update=update))

    def approve(self, skill: Skill, audience: Audience) -> None:
        """Makes it the reviewed version: the draft, or an earlier one."""
        kept = json_file.recall(self._path(skill.name), _Kept) or _Kept(audience=audience)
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


def _reviewed(kept: _Kept) -> list[tuple[int, dict[str, str]]]:
    return [*kept.earlier, (kept.approved, kept.reviewed)] if kept.reviewed else []


def _versions(name: str, kept: _Kept) -> Versions:
    """A revision stands in for each tree."""
    skills = [(approved, Skill.read(name, files)) for approved, files in _reviewed(kept)]
    return Versions(
        skills[-1][1] if skills else None,
        Skill.read(name, kept.proposed) if kept.proposed else None,
        tuple(Change("", approved, skill.revision, skill.digest, skill.revision) for approved, skill in skills),
        drafted=kept.drafted,
        held={skill.revision: skill for _, skill in skills},
    )
