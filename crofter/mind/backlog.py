"""Lines that wait for a turn. An operator's come first, chatter is batched, and a flood costs only whoever floods."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from crofter.core.clock import Clock
from crofter.mind.request import PUBLIC, Request

LONGEST_BACKLOG = 100
MOST_IN_A_BATCH = 12
MOST_BATCH_CHARS = 700
FIRST_GAP_SECONDS, LONGEST_GAP_SECONDS = 2, 30
CALM_SECONDS = 60


class Backlog:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._waiting: list[Request] = []
        self._last_batch = -math.inf
        self._gap: float = 0

    def __len__(self) -> int:
        return sum(not request.overheard for request in self._waiting)

    def add(self, request: Request) -> Request | None:
        """Past the bound, gives up and returns the oldest line of the player who has the most waiting."""
        self._waiting.append(request)
        if len(self._waiting) <= LONGEST_BACKLOG:
            return None
        counts = Counter(each.origin.label for each in self._waiting)
        lost = min(self._waiting, key=lambda each: (each.origin.rank, -counts[each.origin.label]))
        self._waiting.remove(lost)
        lost.under_way.set()
        return lost

    def drop(self, unwanted: Callable[[Request], bool]) -> None:
        for request in list(filter(unwanted, self._waiting)):
            self._waiting.remove(request)
            request.under_way.set()

    def joined_in(self) -> None:
        """The bot had something to add, so the talk is worth following closely again."""
        self._gap = min(self._gap, FIRST_GAP_SECONDS)

    def due_at(self) -> float:
        """Chatter after a calm goes at once. While it lasts, the gap between its batches doubles."""
        if len(self) or len(self._waiting) >= MOST_IN_A_BATCH:
            return 0
        return self._last_batch + self._gap if self._waiting else math.inf

    def take(self) -> Request | None:
        """The next turn's lines, if one is due."""
        if self.due_at() > (now := self._clock.monotonic()):
            return None
        if addressed := [each for each in self._waiting if not each.overheard]:
            return self._with_lead_up(max(addressed, key=lambda each: (each.origin.rank, self._fits_a_turn(each))))
        is_after_calm = now - self._last_batch > CALM_SECONDS
        self._gap = FIRST_GAP_SECONDS if is_after_calm else min(2 * self._gap, LONGEST_GAP_SECONDS)
        self._last_batch = now
        return self._batch()

    def _lead_up(self, request: Request) -> list[Request]:
        """What the speaker said before calling the bot by name. An approval covers only the words that were shown."""
        is_open = request.conversation == PUBLIC and not request.approval
        earlier = self._waiting[: self._waiting.index(request)] if is_open else []
        return [each for each in earlier if each.overheard and each.origin.label == request.origin.label]

    def _fits_a_turn(self, request: Request) -> bool:
        return len(_fitting(theirs := self._lead_up(request))) == len(theirs)

    def _with_lead_up(self, request: Request) -> Request:
        """Of a lead-up too long for one turn the oldest lines go alone, so that a speaker's lines stay in order."""
        theirs = self._lead_up(request)
        return self._merged([*theirs, request] if self._fits_a_turn(request) else _fitting(theirs))

    def _batch(self) -> Request:
        by_speaker: dict[str, list[Request]] = {}
        for request in _fitting(self._waiting):
            by_speaker[request.origin.label] = [*by_speaker.pop(request.origin.label, []), request]
        *others, last = map(self._merged, by_speaker.values())
        last.others = others
        return last

    def _merged(self, requests: list[Request]) -> Request:
        last = requests[-1]
        last.lines = [line for each in requests for line in each.lines]
        last.origin = replace(last.origin, words=" / ".join(each.origin.words for each in requests))
        for each in requests:
            self._waiting.remove(each)
            if each is not last:
                each.under_way.set()
        return last


def _fitting(requests: list[Request]) -> list[Request]:
    chosen: list[Request] = []
    chars = 0
    for request in requests[:MOST_IN_A_BATCH]:
        chars += len(request.origin.words)
        if chosen and chars > MOST_BATCH_CHARS:
            break
        chosen.append(request)
    return chosen
