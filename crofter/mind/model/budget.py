"""The day's allowance of calls, tokens and money. It is one for the home, since the bill is one for all its servers.

A request is charged on disk before it is sent, under a lock that `doctor` and `evaluate` share with the running bot.
Where the count cannot be read or written, nothing is sent.
"""

import contextlib
import datetime as dt
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from crofter.core.clock import Clock, RealTime
from crofter.core.providers import cost_limit
from crofter.core.settings import Settings
from crofter.core.values import Json
from crofter.store import disk, modes

CHATTER, IDLE = "(chatter)", "(idle)"
"""The payers that are no player: talk that was not addressed to the bot, and its own life."""
LOCK_WALL_SECONDS = 5
_SHARES = {CHATTER: 0.4, IDLE: 0.25}
_SETTING = {"calls": "DAILY_MODEL_CALLS", "tokens": "DAILY_MODEL_TOKENS", "cost": "DAILY_MODEL_COST"}
_HOUR = 3600
_DAY = 24 * _HOUR


class Span(BaseModel):
    """One day of the budget, as of its last use. The calendar says when it should end, but only real time ends it."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    date: dt.date
    dates: frozenset[dt.date] = frozenset()
    """Every date that the clock has shown during it."""
    number: int = 0
    """Tells it from the day before."""
    seen: AwareDatetime | None = None
    boot: str = ""
    uptime: float = 0
    left: float = Field(_DAY, ge=0, le=25 * _HOUR)
    """Seconds until it ends."""

    @classmethod
    def beginning(cls, now: RealTime, number: int = 0, late: float = _DAY) -> "Span":
        """`late` is how long ago the day before ended."""
        left = _until_midnight(now.wall)
        # A midnight so soon is the one that has just been used, on a clock that is slow.
        left += _DAY if late + left < _DAY / 2 else 0
        # Summer time moves midnight by an hour, and a clock that was set anew is followed at that pace.
        return cls(date=now.wall.date(), number=number)._at(now, min(max(left, 23 * _HOUR - late), 25 * _HOUR))

    def advanced(self, now: RealTime) -> "Span":
        """This day, or the next if this one is over."""
        today, dates = now.wall.date(), self.dates | {self.date}
        if now.boot == self.boot and now.uptime >= self.uptime:
            left = self.left - (now.uptime - self.uptime)
        elif today not in dates and today > min(dates):
            # Of the time that the machine was off, the calendar is the only witness.
            return self.beginning(now, self.number + 1)
        elif not self.seen:
            left = _until_midnight(now.wall)
        else:
            left = self.left - (max((now.wall - self.seen).total_seconds(), 0) if today == self.date else 0)
        return self._at(now, left) if left > 0 else self.beginning(now, self.number + 1, -left)

    def _at(self, now: RealTime, left: float) -> "Span":
        today = now.wall.date()
        moment = {"date": today, "seen": now.wall, "boot": now.boot, "uptime": now.uptime}
        return self.model_copy(update={**moment, "dates": self.dates | {self.date, today}, "left": left})


def _until_midnight(now: dt.datetime) -> float:
    return (dt.datetime.combine(now.date() + dt.timedelta(days=1), dt.time()).astimezone() - now).total_seconds()


class Spending(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    calls: int = Field(0, ge=0)
    tokens: int = Field(0, ge=0)
    cost: float = Field(0, ge=0)

    def __add__(self, other: "Spending") -> "Spending":
        return Spending(**{name: value + getattr(other, name) for name, value in self})

    def __sub__(self, other: "Spending") -> "Spending":
        return Spending(**{name: max(value - getattr(other, name), 0) for name, value in self})


class Day(BaseModel):
    span: Span
    total: Spending
    payers: dict[str, Spending] = {}
    stopped_by: set[str] = set()
    """The settings that have turned a request away, each with its value then."""
    stopped_now: str | None = None
    """The one that turned the last request away."""
    lost: bool = False
    """Whether the file was found damaged, so that nobody knows what is left."""

    def change(self, payer: str | None, less: Spending, more: Spending) -> None:
        self.total = self.total - less + more
        if payer:
            self.payers[payer] = self.payers.get(payer, Spending()) - less + more


@dataclass(frozen=True)
class Charge:
    payer: str | None
    amount: Spending
    day: int


class Refused(Exception):
    """The message is a sentence for the operator."""

    def __init__(self, message: str, *, is_news: bool = False, payer: str | None = None) -> None:
        super().__init__(message)
        self.is_news = is_news
        self.payer = payer
        """Whose share is spent; None when the whole budget is."""


class Budget:
    def __init__(self, path: Path, settings: Settings, clock: Clock) -> None:
        self._path = path
        self._clock = clock
        self._player_share = settings.player_share_percent / 100
        self._limits = {
            "calls": settings.daily_model_calls,
            "tokens": settings.daily_model_tokens,
            "cost": cost_limit(settings),
        }
        self._written: Day | None = None
        self._fault: str | None = None

    def charge(self, payer: str | None, most: Spending) -> Charge:
        """On disk when it returns. Raises `Refused`."""
        try:
            with self._changing() as day:
                if not (refusal := self._refusal(day, payer, most)):
                    day.change(payer, Spending(), most)
        except (OSError, disk.TooNew) as error:
            cause = getattr(error, "strerror", None) or error
            was_told, self._fault = self._fault, f"Requests to the model cannot be counted in {self._path} ({cause})"
            remedy = "so none is sent; free some space or fix its permissions"
            raise Refused(f"{self._fault}, {remedy}.", is_news=not was_told) from None
        self._fault = None
        if refusal:
            raise refusal
        return Charge(payer, most, day.span.number)

    def settle(self, charge: Charge, spent: Spending) -> None:
        """Puts what a request really used in the place of its charge, which stands if this fails."""
        if spent != charge.amount:
            with contextlib.suppress(OSError, disk.TooNew), self._changing() as day:
                if day.span.number == charge.day:
                    day.change(charge.payer, charge.amount, spent)

    def to_json(self) -> Json:
        try:
            day = self._today()
        except OSError:
            day = self._afresh(lost=True)
        calls = Counter({payer: spent.calls for payer, spent in day.payers.items()})
        stopped = day.lost or self._fault or day.stopped_now in set(map(self._named, self._limits))
        return {
            "date": str(day.span.date),
            **day.total.model_dump(),
            "limits": self._limits,
            "spent": bool(stopped or self._passed(day.total + Spending(calls=1, tokens=1))),
            "player_share": self._player_share,
            "payers": {payer: day.payers[payer].model_dump() for payer, _ in calls.most_common(20)},
        }

    def _refusal(self, day: Day, payer: str | None, most: Spending) -> Refused | None:
        day.stopped_now = "lost" if day.lost else self._passed(day.total + most)
        if limit := day.stopped_now:
            is_news = limit not in day.stopped_by
            day.stopped_by.add(limit)
            if day.lost:
                remedy = "to go on today, stop the bot and delete that file"
                message = f"{self._path} was damaged, so today's model budget counts as spent; {remedy}."
            elif limit == self._passed(most) and not limit.endswith("=0"):
                message = f"One request to the model may use more than the whole day's budget ({limit}); raise it."
            else:
                message = f"Today's model budget is spent ({limit})."
            return Refused(message, is_news=is_news)
        # However small the share, it is worth one call.
        if not payer or not (spent := day.payers.get(payer)) or not spent.calls:
            return None
        limit = self._passed(spent + most, _SHARES.get(payer, self._player_share))
        return Refused(f"Today's share of {limit} is spent for {payer}.", payer=payer) if limit else None

    def _passed(self, spent: Spending, share: float = 1) -> str | None:
        """The limit that this is over, such as `DAILY_MODEL_CALLS=500`."""
        limits = self._limits.items()
        over = (name for name, limit in limits if limit is not None and getattr(spent, name) > limit * share)
        return next(map(self._named, over), None)

    def _named(self, measure: str) -> str:
        return f"{_SETTING[measure]}={self._limits[measure]}".removesuffix(".0")

    @contextlib.contextmanager
    def _changing(self) -> Iterator[Day]:
        modes.make_folder(self._path.parent)
        with FileLock(self._path.with_suffix(".lock"), timeout=LOCK_WALL_SECONDS, mode=modes.FILE):
            yield (day := self._today())
            disk.replace(self._path, json.dumps({**day.model_dump(mode="json"), "v": disk.FORMAT}).encode() + b"\n")
            self._written = day

    def _today(self) -> Day:
        if not (day := self._read()):
            return self._afresh()
        span = day.span.advanced(self._clock.real())
        is_same_day = span.number == day.span.number
        return day.model_copy(update={"span": span}, deep=True) if is_same_day else Day(span=span, total=Spending())

    def _read(self) -> Day | None:
        """Not through `json_file`, which starts afresh when it is damaged."""
        try:
            record = json.loads(self._path.read_bytes())
            disk.check_version(self._path, record)
            # Earlier releases kept only the date.
            return Day.model_validate({"span": {"date": record.get("date")}, **record})
        except FileNotFoundError:
            return self._written
        except (ValueError, AttributeError, RecursionError):
            return self._afresh(lost=True)

    def _afresh(self, *, lost: bool = False) -> Day:
        return Day(span=Span.beginning(self._clock.real()), total=Spending(), lost=lost)
