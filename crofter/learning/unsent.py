"""Drafts on their way into git. Each is on disk first, so that a crash or a refused push does not lose it."""

import json
import os
from pathlib import Path

from crofter.learning.skill import Skill, check_name
from crofter.store.lines import FORMAT, CannotWrite


class Unsent:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, skill: Skill, subject: str) -> None:
        path = self._path(skill)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with path.with_suffix(".part").open("w") as file:
                json.dump({"v": FORMAT, "subject": subject, "files": dict(skill.files)}, file)
                file.flush()
                os.fsync(file.fileno())
            path.with_suffix(".part").replace(path)
        except OSError as error:
            raise CannotWrite(f"Cannot write {path} ({error.strerror}); free some space.") from None

    def drop(self, skill: Skill) -> None:
        """Unless a newer draft has taken its place."""
        if any(skill == kept for kept, _ in self.all()):
            self._path(skill).unlink(missing_ok=True)

    def all(self) -> list[tuple[Skill, str]]:
        """Each draft, with the subject of its commit."""
        drafts = []
        for path in sorted(self._folder.glob("*.json")):
            try:
                kept = json.loads(path.read_bytes())
                drafts.append((Skill.read(path.stem, kept["files"]), kept["subject"]))
            except (OSError, ValueError, KeyError, TypeError):
                continue
        return drafts

    def _path(self, skill: Skill) -> Path:
        return self._folder / f"{check_name(skill.name)}.json"
