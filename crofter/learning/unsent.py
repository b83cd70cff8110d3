"""Drafts on their way into git. Each is on disk first, so that a crash or a refused push does not lose it."""

from pathlib import Path

from pydantic import BaseModel

from crofter.learning.skill import Skill, check_name
from crofter.store import json_file


class _Draft(BaseModel):
    subject: str
    files: dict[str, str]


class Unsent:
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
