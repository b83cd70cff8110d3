"""Lines that wait for a turn. An operator's come first, and a flood costs only whoever floods."""

import asyncio
from collections import Counter

from crofter.mind.request import Request

LONGEST_BACKLOG = 100


class Backlog:
    def __init__(self) -> None:
        self._waiting: list[tuple[Request, asyncio.Event]] = []
        self._has_lines = asyncio.Event()

    def add(self, request: Request, under_way: asyncio.Event) -> Request | None:
        """Past the bound, gives up and returns the oldest line of the player who has the most waiting."""
        self._waiting.append((request, under_way))
        self._has_lines.set()
        if len(self._waiting) <= LONGEST_BACKLOG:
            return None
        counts = Counter(each.origin.label for each, _ in self._waiting)
        lost, ended = min(self._waiting, key=lambda line: (line[0].origin.rank, -counts[line[0].origin.label]))
        self._waiting.remove((lost, ended))
        ended.set()
        return lost

    async def take(self) -> tuple[Request, asyncio.Event]:
        while not self._waiting:
            self._has_lines.clear()
            await self._has_lines.wait()
        first = max(self._waiting, key=lambda line: line[0].origin.rank)
        self._waiting.remove(first)
        return first
