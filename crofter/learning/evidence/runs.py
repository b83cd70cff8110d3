"""The record of every run of a skill. It lives under `state/`, where no pull request can write.

Only a tally of each version is held in memory. A checkpoint of the tallies, which can be deleted, spares the start from
reading a year of runs. It holds each skill's tallies as a text of their own, which is parsed when it is first needed.
"""

import contextlib
import json
import logging
import zlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from crofter.core.audience import OPERATOR, Audience
from crofter.core.settings import PRACTICE
from crofter.core.values import Json, Status
from crofter.learning.evidence.blame import NOTHING_TO_DO
from crofter.learning.files.skill import Skill
from crofter.sight.map.tiles import keep_newest
from crofter.store import backlog, disk

RUNS_TO_PROVE = 3
MOST_REHEARSALS = 2
FAULTS_TO_DEMOTE = 3
RECENT_RUNS = 10
FAILURES_TO_WARN = 5
"""In a row, whatever their excuse."""
CHECKPOINT_BYTES = 100_000
CHECKPOINT_EDITION = 2
"""Raise it whenever runs are counted differently, so that they are all counted again."""
MOST_PICTURES = 1000
Drawing = Callable[[], Sequence[bytes]]
"""Makes the PNGs of before and after."""
_DRAWING_THREAD = ThreadPoolExecutor(max_workers=1)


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
    rehearsal: bool = False
    own_fault: bool = False
    audience: str = OPERATOR
    """Of all that it tells besides how it ended."""
    seconds: int | None = None
    """Of game time. Like all below, a run of an earlier release lacks it."""
    changed: str = ""
    """What changed in the world, in a clause: "broke 3 sand"."""
    materials: str = ""
    """What it gained and used up, in a clause."""
    steps: list[str] = field(default_factory=list)
    """Of a run that failed: its first calls that failed, and its last calls."""
    pictures: list[str] = field(default_factory=list)
    """Before and after, as names for `Runs.picture`."""
    id: str = ""
    """Its own, since one job may have many runs."""
    blame: str = ""
    """Of a failure whose cause was in doubt: how `own_fault` was found, in a clause of stock words."""
    verdict_on: str = ""
    """When set, this line is no run: it gives the run of that id its `own_fault` and its `blame`."""

    def for_audience(self, readers: Audience) -> "Run":
        """Of one that is not theirs to hear of, only how it ended."""
        if Audience(self.audience).admits(readers):
            return self
        return replace(self, arguments={}, detail="(in private)", changed="", materials="", steps=[], pictures=[])

    @property
    def is_failure(self) -> bool:
        """Being stopped, waiting for the operator's consent and having nothing to do are not."""
        is_excepted = self.status in (Status.VERIFIED, Status.CANCELLED, Status.ESCALATED)
        return not is_excepted and NOTHING_TO_DO not in self.detail

    @property
    def where(self) -> str:
        """For reviewers, who need not learn the server's address."""
        return "rehearsal" if self.rehearsal else "practice world" if self.server == PRACTICE else "server"


@dataclass
class Tally:
    """What the runs of one version come to."""

    uses: int = 0
    """Live runs, however they ended."""
    successes: int = 0
    faults: int = 0
    rehearsed: int = 0
    """Verified rehearsals."""
    servers: dict[str, int] = field(default_factory=dict)
    """Verified live runs, by the server on which they were earned."""
    failures_in_a_row: int = 0
    """Live ones since the last success, whoever was to blame."""
    streak: int = 0
    """Successes in a row, or own faults in a row when negative. Other runs neither add to it nor end it."""
    demoted: bool = False
    last_used: str = ""
    last_fault: str = ""
    recent: list[int] = field(default_factory=list)
    """Where its last runs begin in the file."""
    verdicts: list[int] = field(default_factory=list)
    """Where the last verdicts on its runs do."""
    in_doubt: list[str] = field(default_factory=list)
    """The ids of the failures since the last success that a verdict may yet add to the streak."""

    @property
    def on_a_server(self) -> bool:
        return any(server != PRACTICE for server in self.servers)

    @property
    def verified(self) -> int:
        return self.successes + min(self.rehearsed, MOST_REHEARSALS)

    def count(self, run: Run, offset: int) -> None:
        if run.verdict_on:
            self.verdicts = [*self.verdicts, offset][-RECENT_RUNS:]
            is_in_the_row = run.verdict_on in self.in_doubt
            self.in_doubt = [each for each in self.in_doubt if each != run.verdict_on]
        else:
            self.recent, is_in_the_row = [*self.recent, offset][-RECENT_RUNS:], True
            if run.rehearsal:
                self.rehearsed += run.status == "verified"
                return
            self._count_use(run)
        self.faults += run.own_fault
        if run.own_fault and is_in_the_row:
            self.streak, self.last_fault = min(self.streak, 0) - 1, run.ts
        self.demoted = self.streak < RUNS_TO_PROVE if self.demoted else self.streak <= -FAULTS_TO_DEMOTE

    def _count_use(self, run: Run) -> None:
        self.uses, self.last_used = self.uses + 1, run.ts
        if run.status == "verified":
            self.successes, self.streak = self.successes + 1, max(self.streak, 0) + 1
            self.servers[run.server] = self.servers.get(run.server, 0) + 1
            self.failures_in_a_row, self.in_doubt = 0, []
        self.failures_in_a_row += run.is_failure
        if run.blame and not run.own_fault:
            self.in_doubt = [*self.in_doubt, run.id][-RECENT_RUNS:]


class Runs:
    def __init__(self, path: Path, server: str) -> None:
        self.server = server
        self.pictures = RunPictures(path.with_name("pictures"))
        self._path = path
        self._checkpoint = path.with_suffix(".checkpoint.json")
        self._tallies: dict[str, dict[str, Tally]] = {}
        self._unparsed: dict[str, str] = {}
        self._read_to = self._saved_at = 0
        self._resume()
        self.catch_up()

    def add(self, run: Run) -> None:
        backlog.note(self._path, {**asdict(run), "detail": run.detail[:500]})
        self.catch_up()

    def recount(self) -> None:
        """After the file was rewritten."""
        self._tallies, self._unparsed, self._read_to, self._saved_at = {}, {}, 0, 0
        self.catch_up()

    def catch_up(self) -> None:
        """Counts what has been appended, by this process or another."""
        if not self._path.exists():
            return
        with self._path.open("rb") as file:
            file.seek(self._read_to)
            for line in file:
                if not line.endswith(b"\n"):
                    break
                if run := self._parse(line):
                    versions = self._tallies.setdefault(run.skill, self._versions(run.skill))
                    versions.setdefault(run.digest, Tally()).count(run, self._read_to)
                self._read_to += len(line)
        if self._read_to - self._saved_at > CHECKPOINT_BYTES:
            self._save()

    def tally(self, skill: Skill) -> Tally:
        return self._versions(skill.name).get(skill.digest) or Tally()

    def uses(self, name: str) -> int:
        """Live runs of all its versions."""
        return sum(tally.uses for tally in self._versions(name).values())

    def of(self, skill: Skill) -> list[Run]:
        """The last runs of this version, oldest first."""
        tally, found = self.tally(skill), []
        with contextlib.suppress(FileNotFoundError), self._path.open("rb") as file:
            for offset in (*tally.recent, *tally.verdicts):
                file.seek(offset)
                found.append(self._parse(file.readline()))
        return _with_verdicts(run for run in found if run)

    def containing(self, field: str, value: str) -> list[Run]:
        """Every run of that job, skill, digest or id, oldest first. It reads the whole file, so call it in a thread."""
        wanted = json.dumps(value).encode()
        with contextlib.suppress(FileNotFoundError), self._path.open("rb") as file:
            found = (self._parse(line) for line in file if wanted in line)
            return [run for run in _with_verdicts(filter(None, found)) if getattr(run, field) == value]
        return []

    def picture(self, name: str) -> bytes | None:
        """A PNG, unless it has made room for newer ones."""
        return self.pictures.read(name)

    def is_proven(self, skill: Skill) -> bool:
        """Runs in the practice world are not enough for a bot that lives on a real server."""
        tally = self.tally(skill)
        return tally.verified >= RUNS_TO_PROVE and (tally.on_a_server or self.server == PRACTICE)

    def _parse(self, line: bytes) -> Run | None:
        try:
            record = json.loads(line)
            disk.check_version(self._path, record)
            return Run(**{key: record[key] for key in Run.__dataclass_fields__ if key in record})
        except (ValueError, TypeError, AttributeError):
            return None

    def _ending(self, offset: int) -> str:
        """The bytes before an offset, by which a checkpoint knows that the file is still the one that it counted."""
        with self._path.open("rb") as file:
            file.seek(max(0, offset - 400))
            return file.read(min(offset, 400)).hex()

    def _versions(self, name: str) -> dict[str, Tally]:
        if text := self._unparsed.pop(name, None):
            self._tallies[name] = {digest: Tally(**tally) for digest, tally in json.loads(text).items()}
        return self._tallies.get(name, {})

    def _resume(self) -> None:
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            saved = json.loads(self._checkpoint.read_bytes())
            if saved == self._as_saved(saved["offset"], saved["skills"]):
                self._unparsed = saved["skills"]
                self._read_to = self._saved_at = saved["offset"]

    def _save(self) -> None:
        self._saved_at = self._read_to
        parsed = {name: json.dumps(versions, default=vars) for name, versions in self._tallies.items()}
        with contextlib.suppress(OSError):
            saved = self._as_saved(self._read_to, self._unparsed | parsed)
            disk.replace(self._checkpoint, json.dumps(saved).encode(), sync=False)

    def _as_saved(self, offset: int, skills: dict[str, str]) -> Json:
        """With a checksum, since damage to a text would else be found only when that skill is asked for."""
        checksum = zlib.crc32("".join(skills.values()).encode())
        about = {"v": disk.FORMAT, "edition": CHECKPOINT_EDITION, "offset": offset, "ending": self._ending(offset)}
        return {**about, "checksum": checksum, "skills": skills}


def _with_verdicts(lines: Iterable[Run]) -> list[Run]:
    runs, verdicts = [], {}
    for line in lines:
        if line.verdict_on:
            verdicts[line.verdict_on] = line
        else:
            runs.append(line)
    return [
        replace(run, own_fault=verdict.own_fault, blame=verdict.blame) if (verdict := verdicts.get(run.id)) else run
        for run in runs
    ]


class RunPictures:
    """The pictures of runs, as files. Only the newest are kept."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._unwritten: dict[str, Future[None]] = {}

    def keep(self, run_id: str, draw: Drawing) -> list[str]:
        """Returns their names at once, and draws them in a thread."""
        names = [f"{run_id}-before.png", f"{run_id}-after.png"]
        self._unwritten = {name: work for name, work in self._unwritten.items() if not work.done()}
        self._unwritten |= dict.fromkeys(names, _DRAWING_THREAD.submit(self._write, names, draw))
        return names

    def read(self, name: str) -> bytes | None:
        """Waits the moment that one which is being drawn takes."""
        if work := self._unwritten.get(name):
            work.result()
        with contextlib.suppress(OSError):
            return (self._folder / Path(name).name).read_bytes()
        return None

    def settle(self) -> None:
        """Returns when all are on disk."""
        for work in self._unwritten.values():
            work.result()

    def _write(self, names: list[str], draw: Drawing) -> None:
        try:
            for name, png in zip(names, draw(), strict=True):
                disk.replace(self._folder / name, png, sync=False)
            keep_newest(self._folder, "*.png", MOST_PICTURES)
        except OSError as error:
            logging.getLogger(__name__).warning("%s", disk.cannot_write(self._folder, error))
        except Exception:
            logging.getLogger(__name__).exception("The pictures of a run could not be drawn")
