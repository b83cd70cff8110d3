"""When the budget's day is over. The calendar says when it should be, but only time that has really passed ends it."""

import datetime as dt

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from crofter.core.clock import RealTime

_HOUR = 3600
_DAY = 24 * _HOUR


class Span(BaseModel):
    """One day of the budget, as of its last use."""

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
