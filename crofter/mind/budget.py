"""The day's allowance of calls, tokens and money. It is one for the home, since the bill is one for all its servers."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from crofter.core.clock import Clock
from crofter.core.settings import Settings
from crofter.core.values import Json
from crofter.store import slate

CHATTER, IDLE = "(chatter)", "(idle)"
"""The payers that are no player: talk that was not addressed to the bot, and its own life."""
_SHARES = {CHATTER: 0.4, IDLE: 0.25}
_SETTING = {"calls": "DAILY_MODEL_CALLS", "tokens": "DAILY_MODEL_TOKENS", "cost": "DAILY_MODEL_COST"}


class Spending(BaseModel):
    calls: int = 0
    tokens: int = 0
    cost: float = 0

    def __add__(self, other: "Spending") -> "Spending":
        return Spending(calls=self.calls + other.calls, tokens=self.tokens + other.tokens, cost=self.cost + other.cost)


class Day(BaseModel):
    date: str = ""
    total: Spending = Spending()
    payers: dict[str, Spending] = {}
    stopped_by: set[str] = set()
    """The settings that have turned a request away, each with its value then."""


class Budget:
    def __init__(self, path: Path, settings: Settings, clock: Clock) -> None:
        self._path = path
        self._clock = clock
        self._player_share = settings.player_share_percent / 100
        self._limits = {name: getattr(settings, setting.lower()) for name, setting in _SETTING.items()}
        self._day = Day()
        self._under_way: list[tuple[str | None, Spending]] = []

    def exceeded(self, payer: str | None, wanted: Spending) -> str | None:
        """The limit that the request would pass, such as `DAILY_MODEL_CALLS=500`: the payer's share, or the whole."""
        day = self._today()
        spent = day.payers.get(payer, Spending()) if payer else day.total
        after = sum((held for who, held in self._under_way if payer in (None, who)), spent + wanted)
        share = _SHARES.get(payer, self._player_share) if payer else 1
        # However small the share, it is worth one call.
        if payer and after.calls == 1:
            return None
        passed = (
            name for name, limit in self._limits.items() if limit is not None and getattr(after, name) > limit * share
        )
        return next(map(self._named, passed), None)

    @contextlib.contextmanager
    def held(self, payer: str | None, wanted: Spending) -> Iterator[None]:
        """Counts a request while it is under way, so that several at once cannot all take the last call."""
        self._under_way.append((payer, wanted))
        try:
            yield
        finally:
            self._under_way.remove((payer, wanted))

    def charge(self, payer: str | None, spent: Spending) -> None:
        day = self._today()
        day.total += spent
        if payer:
            day.payers[payer] = day.payers.get(payer, Spending()) + spent
        slate.write(self._path, day)

    def stop(self, limit: str) -> bool:
        """Notes that the limit has turned a request away. True only the first time today."""
        day = self._today()
        if limit in day.stopped_by:
            return False
        day.stopped_by.add(limit)
        slate.write(self._path, day)
        return True

    def to_json(self) -> Json:
        day = self._today()
        calls = Counter({payer: spent.calls for payer, spent in day.payers.items()})
        stopped = day.stopped_by.intersection(map(self._named, self._limits))
        return {
            "date": day.date,
            **day.total.model_dump(),
            "limits": self._limits,
            "spent": bool(stopped or self.exceeded(None, Spending(calls=1, tokens=1))),
            "player_share": self._player_share,
            "payers": {payer: day.payers[payer].model_dump() for payer, _ in calls.most_common(20)},
        }

    def _named(self, measure: str) -> str:
        return f"{_SETTING[measure]}={self._limits[measure]}"

    def _today(self) -> Day:
        """The file may be ahead, after `doctor` or a change of server; memory is, when the disk is full."""
        today = str(self._clock.now().date())
        known = [day for day in (self._day, slate.read(self._path, Day)) if day.date == today]
        self._day = max(known, key=lambda day: day.total.calls, default=Day(date=today))
        return self._day
