"""Learns areas from the server's refusals, so that the bot does not try there again."""

import math
import re
from collections.abc import Sequence
from datetime import timedelta

from crofter.core.boxes import UP, Box, Cell, cell_of, moved
from crofter.core.clock import Clock
from crofter.core.rules import Forbidden
from crofter.core.values import Event, Json
from crofter.store.areas import Area, Areas
from crofter.store.ledger import Ledger

# A player cannot list a server's claims, so their size is a guess.
LEARNED_RADIUS = 4
USUAL_SPAWN_PROTECTION = 16
# A plugin speaks when a dig begins, and the refusal shows only when it should have ended.
FRESH_SECONDS = 15
# A refusal without words may have been lag, and a closed doorway can shut the bot in.
SILENT_REFUSAL_HOLDS = {"entry": timedelta(hours=1), "edits": timedelta(weeks=1)}
# Where the server has let it build, a mishap is likelier than a claim, and its house must not wait for a week.
BY_ITS_OWN_BLOCKS_HOLDS = timedelta(minutes=5)

# Whole lines only, so that a player's words inside a line count for nothing.
_NO_ENTRY = re.compile(r"(Hey! )?You are not permitted to enter this area\.")
_NO_EDITS = re.compile(
    r"(Hey! )?Sorry, but you can't [\w ]+ here\.|You don't have [\w. ]+'s permission to [\w ]+\.( .*)?"
    r"|[-\d, ]+ is under spawn protection"
)


class Denials:
    """Words alone mark nothing: they count only together with something that the server has just refused."""

    def __init__(self, areas: Areas, clock: Clock, ledger: Ledger | None = None) -> None:
        self._areas = areas
        self._ledger = ledger
        self._clock = clock
        self._last_words = ("", 0.0)

    def follow(self, event: Event) -> None:
        """Listens to the body."""
        if event.kind == "notice" and not event.data["suspect"]:
            text = re.sub("§.", "", event.data["text"]).strip()
            if _NO_ENTRY.fullmatch(text) or _NO_EDITS.fullmatch(text):
                self._last_words = (text, self._clock.monotonic())
        elif event.kind == "denied":
            self._learn_from_touch(event.data, self._take_words(_NO_EDITS))
        elif event.kind == "set_back" and (words := self._take_words(_NO_ENTRY)):
            ahead = _ahead(event.data["to"], event.data["from"])
            self._mark(event.data, Box.column(ahead[0], ahead[2], LEARNED_RADIUS), "entry", "let me in", words)

    def _take_words(self, pattern: re.Pattern[str]) -> str:
        text, heard = self._last_words
        if not pattern.fullmatch(text) or self._clock.monotonic() - heard > FRESH_SECONDS:
            return ""
        self._last_words = ("", 0.0)
        return text

    def _learn_from_touch(self, denial: Json, words: str) -> None:
        at, deed = cell_of(denial["position"]), denial["deed"]
        if deed == "open":
            # Silence at its own door is lag, and must not lock it out of its house for the night.
            if words or not (self._ledger and self._ledger.holdings.own.get(denial["dimension"], at)):
                self._mark(denial, Box(at, moved(at, UP)), "entry", "let me open that door", words)
            return
        if denial.get("explicable") and not words:
            return
        x, _, z = cell_of(denial["spawn"])
        from_spawn = max(abs(at[0] - x), abs(at[2] - z))
        # Most versions refuse in silence there. All that is nearer to the spawn is then protected too.
        if "spawn protection" in words or (not words and from_spawn <= USUAL_SPAWN_PROTECTION):
            self._mark(denial, Box.column(x, z, from_spawn + 1), "edits", f"let me {deed} this near the spawn", words)
        else:
            is_own = self._ledger and self._ledger.holdings.own.within(denial["dimension"], Box.around(at, 1))
            box, holds = Box.column(at[0], at[2], LEARNED_RADIUS), BY_ITS_OWN_BLOCKS_HOLDS if is_own else None
            self._mark(denial, box, "edits", f"let me {deed} there", words, holds)

    def _mark(
        self, denial: Json, box: Box, forbid: Forbidden, refused: str, words: str, holds: timedelta | None = None
    ) -> None:
        until = self._clock.now() + (holds or SILENT_REFUSAL_HOLDS[forbid])
        expires = None if words else until.isoformat(timespec="seconds")
        why = f"the server did not {refused}"
        self._areas.mark(Area(box, denial["dimension"], forbid, "learned", why, expires=expires))


def _ahead(stands: Sequence[float], tried: Sequence[float]) -> Cell:
    """The middle of a learned area that begins at the next block in the direction that the bot was going."""
    dx, dz = tried[0] - stands[0], tried[2] - stands[2]
    crossed_x, crossed_z = (math.floor(tried[axis]) != math.floor(stands[axis]) for axis in (0, 2))
    along_x = crossed_x if crossed_x != crossed_z else abs(dx) >= abs(dz)
    step = (1 if dx > 0 else -1, 0, 0) if along_x else (0, 0, 1 if dz > 0 else -1)
    return moved(cell_of(stands), step, LEARNED_RADIUS + 1)
