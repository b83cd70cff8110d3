"""The journal: everything that happened, a file a day. The diary and the surfaces listen to it."""

import datetime
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crofter.core.audience import OPERATOR
from crofter.core.clock import Clock
from crofter.core.listeners import Listeners
from crofter.core.secrets import Secrets
from crofter.core.values import Call, Event, Json
from crofter.store import backlog, disk, lines

RETRY_SECONDS = 10
_DISK_FULL = "I cannot write to state/, so I take no work until you free some space or fix its permissions."
_DISK_CLEAR = "I can write to state/ again, and am back at work."
_LOST = (
    "{} could not be written to state/, and are lost. I compare the ground with my last record of it, "
    "so a block that someone placed meanwhile is still safe."
)
_DAY = re.compile(r"\d{4}-[01]\d-[0-3]\d\.jsonl")
FAILURES_SHOWN, STEPS_SHOWN = 8, 20
_OUTCOME_KEYS = ("status", "reason", "detail")
_NOT_ENDED = {"status": "unknown", "reason": "not_ended", "detail": "the journal has no end of it yet"}


class Journal:
    def __init__(self, folder: Path, clock: Clock, secrets: Secrets) -> None:
        self.listeners = Listeners()
        self._folder = folder
        self._clock = clock
        self._secrets = secrets

    def commit(self, kind: str, /, **fields: Any) -> None:
        """Records what is about to happen. Raises `CannotWrite` rather than let it happen unrecorded."""
        event = self._event(kind, fields)
        backlog.retry()
        backlog.commit(*self._line(event))
        self.listeners.tell(event)

    def note(self, kind: str, /, **fields: Any) -> None:
        """Records what has happened. A full disk does not stop the bot."""
        event = self._event(kind, fields)
        backlog.note(*self._line(event), sync=False)
        self.listeners.tell(event)

    def sync(self) -> None:
        """Makes today's notes outlast a power cut, as they must before anyone is answered."""
        disk.flush(self._folder / f"{self._clock.stamp()[:10]}.jsonl")

    @property
    def is_behind(self) -> bool:
        """Whether records wait for room on the disk. No call runs meanwhile."""
        return backlog.waits_in(self._folder)

    async def keep_up(self) -> None:
        """Until it is cancelled. Writes what waits, and tells the operator of a full disk and what it has cost."""
        was_behind, dropped = False, backlog.count_dropped()
        if backlog.use_marker_file(self._folder.with_name("behind")):
            self._tell_of_loss("The last records before I stopped")
        try:
            while True:
                await self._clock.sleep(RETRY_SECONDS)
                backlog.retry()
                if self.is_behind != was_behind:
                    was_behind = self.is_behind
                    self.note("tell_operator", topic="disk", text=_DISK_FULL if was_behind else _DISK_CLEAR)
                if not was_behind and backlog.count_dropped() > dropped:
                    self._tell_of_loss(f"{backlog.count_dropped() - dropped} records")
                    dropped = backlog.count_dropped()
        finally:
            backlog.retry()
            if waiting := backlog.count_waiting():
                self._tell_of_loss(f"The last {waiting} records")

    def _tell_of_loss(self, which: str) -> None:
        self.note("tell_operator", topic="disk", text=_LOST.format(which))

    def recent(self, days: int = 2, **having: object) -> Iterator[Json]:
        """The records of the last days that have any, oldest first. Naming one field's value is much quicker."""
        for day in self.days()[-days:]:
            yield from self.having(day, **having)

    def having(self, day: datetime.date, **having: object) -> Iterator[Json]:
        path = self._folder / f"{day}.jsonl"
        found = lines.find(path, json.dumps(having)[1:-1]) if len(having) == 1 else lines.read(path)
        return (record for record in found if having.items() <= record.items())

    def days(self) -> list[datetime.date]:
        """Those that have records, oldest first."""
        names = os.listdir(self._folder) if self._folder.is_dir() else ()  # noqa: PTH208 - years of them
        return sorted(datetime.date.fromisoformat(name[:10]) for name in names if _DAY.fullmatch(name))

    def of(self, day: datetime.date) -> Iterator[Json]:
        return lines.read(self._folder / f"{day}.jsonl")

    def _event(self, kind: str, fields: Json) -> Event:
        """A record that names no audience is the operator's alone."""
        return Event(kind, {"ts": self._clock.stamp(), "audience": OPERATOR, **self._secrets.hide_within(fields)})

    def _line(self, event: Event) -> tuple[Path, Json]:
        stamp = event.data["ts"]
        return self._folder / f"{stamp[:10]}.jsonl", {"ts": stamp, "kind": event.kind, **event.data}


def recall_job(journal: Journal, job: str) -> Json | None:
    """A job of any age: its call, its end, its first failed steps and its last. It may read years, so use a thread."""
    records: list[Json] = []
    for day in reversed(journal.days()):
        found = [each for each in journal.having(day, job=job) if each.get("kind") in ("call", "outcome")]
        # It may have begun before midnight.
        if records and not found:
            break
        records[:0] = found
    if not (roots := [each for each in records if each.get("root")]):
        return None
    first, last = roots[0], roots[-1]
    steps = [each for each in records if each["kind"] == "outcome" and not each.get("root")]
    failed = [each for each in steps[:-STEPS_SHOWN] if each["status"] != "verified"]
    shown = failed[:FAILURES_SHOWN] + steps[-STEPS_SHOWN:]
    return {
        "id": job,
        **_step(last if last["kind"] == "outcome" else last | _NOT_ENDED),
        "began": first["ts"],
        "for": first.get("who", ""),
        "words": first.get("origin", {}).get("words", ""),
        "evidence": last.get("evidence", {}),
        "steps": [_step(each) for each in shown],
        "steps_left_out": len(steps) - len(shown),
    }


def _step(record: Json) -> Json:
    call = Call(record["action"], record.get("args", {}))
    return {"ts": record["ts"], "call": str(call), **{key: record[key] for key in _OUTCOME_KEYS}}
