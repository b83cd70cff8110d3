"""Skills that were asked for in private. They stay under `state/`, and never enter git.

A model may put any of the request into a skill's name, prose, contract or code, so no part of one is fit to publish.
"""

from pathlib import Path

from pydantic import BaseModel

from crofter.core.audience import OPERATOR, Audience
from crofter.learning.skill import Skill, check_name
from crofter.learning.versions import Versions
from crofter.store import slate


class _Kept(BaseModel):
    audience: Audience = OPERATOR
    reviewed: dict[str, str] | None = None
    proposed: dict[str, str] | None = None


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
            if (kept := slate.recall(path, _Kept)) and (kept.reviewed or kept.proposed):
                skills = (Skill.read(path.stem, files) if files else None for files in (kept.reviewed, kept.proposed))
                found[path.stem] = kept.audience, Versions(next(skills), next(skills))
        return found

    def propose(self, skill: Skill, audience: Audience) -> None:
        """A new version keeps the audience of the first."""
        kept = slate.recall(self._path(skill.name), _Kept) or _Kept(audience=audience)
        slate.commit(self._path(skill.name), kept.model_copy(update={"proposed": dict(skill.files)}))

    def approve(self, skill: Skill, audience: Audience) -> None:
        slate.commit(self._path(skill.name), _Kept(audience=audience, reviewed=dict(skill.files)))

    def drop(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self._folder / f"{check_name(name)}.json"
