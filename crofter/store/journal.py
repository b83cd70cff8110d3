"""The journal: everything that happened, a file a day. The diary and the surfaces listen to it."""

import datetime
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crofter.core.clock import Clock
from crofter.core.listeners import Listeners
from crofter.core.secrets import Secrets
from crofter.core.values import Event, Json
from crofter.store import lines


class Journal:
    def __init__(self, folder: Path, clock: Clock, secrets: Secrets) -> None:
        self.listeners = Listeners()
        self._folder = folder
        self._clock = clock
        self._secrets = secrets

    def commit(self, kind: str, /, **fields: Any) -> None:
        """Records what is about to happen. Raises `CannotWrite` rather than let it happen unrecorded."""
        event = self._event(kind, fields)
        self._write(event, sync=True)
        self.listeners.tell(event)

    def note(self, kind: str, /, **fields: Any) -> None:
        """Records what has happened. A full disk does not stop the bot."""
        event = self._event(kind, fields)
        try:
            self._write(event, sync=False)
        except lines.CannotWrite as error:
            logging.getLogger(__name__).warning("%s", error)
        self.listeners.tell(event)

    def recent(self, days: int = 2) -> Iterator[Json]:
        """The records of the last days that have any, oldest first."""
        for path in sorted(self._folder.glob("*.jsonl"))[-days:]:
            yield from lines.read(path)

    def days(self) -> list[datetime.date]:
        """Those that have records, oldest first."""
        return sorted(datetime.date.fromisoformat(path.stem) for path in self._folder.glob("????-[01]?-[0-3]?.jsonl"))

    def of(self, day: datetime.date) -> Iterator[Json]:
        return lines.read(self._folder / f"{day}.jsonl")

    def _event(self, kind: str, fields: Json) -> Event:
        return Event(kind, {"ts": self._clock.stamp(), **self._secrets.hide_within(fields)})

    def _write(self, event: Event, *, sync: bool) -> None:
        stamp = event.data["ts"]
        lines.append(self._folder / f"{stamp[:10]}.jsonl", {"ts": stamp, "kind": event.kind, **event.data}, sync=sync)
