"""Bounds the work that has no body: questions, plans, drafts, and any job that is still being judged."""

import asyncio

from crofter.core.values import Ended, Rank, Status
from crofter.kernel.job import Job

MOST_EACH, MOST_IN_ALL = 8, 64
MOST_HEAVY_EACH, MOST_HEAVY_IN_ALL = 2, 8


class Workload:
    """Only players are counted. Heavy work goes one at a time, and theirs never holds up the operator's."""

    def __init__(self) -> None:
        self._counted: dict[Job, bool] = {}
        """With whether it is heavy."""
        self._players, self._others = asyncio.Lock(), asyncio.Lock()
        self._holding: dict[Job, asyncio.Lock] = {}

    async def enter(self, job: Job, *, heavy: bool) -> None:
        """Returns when it may go on, or raises `Ended`. Call `leave` once it has the body, or has ended."""
        is_player = job.origin.rank is Rank.SUMMONS
        if is_player:
            _check(job, list(self._counted), "requests", MOST_EACH, MOST_IN_ALL)
            if heavy:
                plans = [each for each, is_heavy in self._counted.items() if is_heavy]
                _check(job, plans, "plans", MOST_HEAVY_EACH, MOST_HEAVY_IN_ALL)
            self._counted[job] = heavy
        if heavy:
            lane = self._players if is_player else self._others
            if lane.locked():
                # Whoever submitted it, such as the mind, must not stand in line too.
                job.decided.set()
            await lane.acquire()
            self._holding[job] = lane

    def leave(self, job: Job) -> None:
        self._counted.pop(job, None)
        if lane := self._holding.pop(job, None):
            lane.release()


def _check(job: Job, others: list[Job], what: str, each: int, in_all: int) -> None:
    if sum(other.origin.label == job.origin.label for other in others) >= each:
        detail = f"I'm still working on {each} {what} of yours; ask again when those are done"
        raise Ended(Status.REFUSED, "too_much_work", detail)
    if len(others) >= in_all:
        raise Ended(Status.REFUSED, "too_much_work", f"I'm already working on {in_all} {what}; ask again in a moment")
