"""What a job tells those who ask while it is under way: where it is going, and about how long that will take."""

import math
from dataclasses import dataclass

from crofter.body.observation import Observation
from crofter.core.values import Position

# A sprint, less the turns and climbs of an ordinary trip.
BLOCKS_A_SECOND = 5


@dataclass(frozen=True)
class Heading:
    words: str
    """Follows "I'm": "on my way to 100 64 -200"."""
    to: Position | None = None
    seconds: int | None = None
    """For work that lasts a set time."""

    def seconds_left(self, seen: Observation) -> int:
        if self.seconds is not None:
            return max(1, round(self.seconds - seen.work_seconds))
        # No way has been found yet in a trip's first moments.
        blocks = seen.work_blocks_left or (math.dist(seen.position, self.to) if self.to else 0)
        return max(1, round(blocks / BLOCKS_A_SECOND))
