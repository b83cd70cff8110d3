"""A limit on how often something may happen."""

from collections import deque


class Rate:
    def __init__(self, most: int, seconds: float) -> None:
        self._seconds = seconds
        self._taken: deque[float] = deque(maxlen=most)

    def allows(self, now: float) -> bool:
        """Counts it, if so. What is refused does not count, so that a flood cannot prolong its own wait."""
        if len(self._taken) == self._taken.maxlen and now - self._taken[0] < self._seconds:
            return False
        self._taken.append(now)
        return True
