"""What the bot has gathered for someone and not yet handed over. It may give them that for a day, unasked."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from crofter.core.clock import Clock
from crofter.core.values import Json, Origin
from crofter.store import backlog
from crofter.store.digest import Digest, last_by

LASTS = timedelta(days=1)


class Dues:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._path = path
        self._clock = clock

    @cached_property
    def _latest(self) -> dict[str, Json]:
        return {record["to"]: record for record in Digest(self._path, last_by("to")).read() if "to" in record}

    def to(self, origin: Origin) -> Counter[str]:
        record = self._latest.get(origin.label.lower())
        is_fresh = record and self._clock.now() - datetime.fromisoformat(record["ts"]) < LASTS
        return Counter(record["items"] if record and is_fresh else {})

    def note(self, origin: Origin, items: Mapping[str, int]) -> None:
        """All that is now due to them."""
        if (due := +Counter(items)) != self.to(origin):
            record = {"ts": self._clock.stamp(), "to": origin.label.lower(), "items": dict(due)}
            self._latest[origin.label.lower()] = record
            backlog.note(self._path, record)
