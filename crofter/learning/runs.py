"""The record of every run of a skill. It lives under `state/`, where no pull request can write."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

from crofter.core.settings import PRACTICE
from crofter.core.values import Json
from crofter.learning.skill import Skill
from crofter.store import lines

RUNS_TO_PROVE = 3


@dataclass(frozen=True)
class Run:
    ts: str
    skill: str
    digest: str
    server: str
    job: str
    arguments: Json
    status: str
    reason: str
    detail: str


class Runs:
    def __init__(self, path: Path, server: str) -> None:
        self.server = server
        self._path = path
        self._by_version: defaultdict[tuple[str, str], list[Run]] = defaultdict(list)
        for record in lines.read(path):
            run = Run(**{key: record[key] for key in Run.__dataclass_fields__})
            self._by_version[run.skill, run.digest].append(run)

    def add(self, run: Run) -> None:
        lines.append(self._path, asdict(run))
        self._by_version[run.skill, run.digest].append(run)

    def of(self, skill: Skill) -> list[Run]:
        return self._by_version.get((skill.name, skill.digest), [])

    def verified(self, skill: Skill) -> list[Run]:
        return [run for run in self.of(skill) if run.status == "verified"]

    def prove(self, skill: Skill) -> bool:
        """Runs in the practice world are not enough for a bot that lives on a real server."""
        verified = self.verified(skill)
        return len(verified) >= RUNS_TO_PROVE and any(
            run.server != PRACTICE or self.server == PRACTICE for run in verified
        )
