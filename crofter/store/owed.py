"""What the bot has gathered for someone and not yet handed over. It may give them that for a day, unasked."""

from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from operator import itemgetter
from pathlib import Path

from pydantic import AwareDatetime, BaseModel

from crofter.core.clock import Clock
from crofter.core.values import Origin
from crofter.store.table import Table

LASTS = timedelta(days=1)


class _Due(BaseModel, frozen=True):
    ts: AwareDatetime
    items: dict[str, int]
    exact: bool = False
    """Earlier releases filed a name in small letters."""


class Owed:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._owed = Table(path, _Due, itemgetter("to"), clock=clock)
        self._clock = clock

    def to(self, origin: Origin) -> Counter[str]:
        earlier = self._owed.get(origin.label.lower())
        due = self._owed.get(origin.label) or (earlier if earlier and not earlier.exact else None)
        return Counter(due.items if due and self._clock.now() - due.ts < LASTS else {})

    def note(self, origin: Origin, items: Mapping[str, int]) -> None:
        """All that is now due to them."""
        if (due := +Counter(items)) != self.to(origin):
            self._owed.note({"to": origin.label, "items": dict(due), "exact": True})
