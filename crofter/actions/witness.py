"""Keeps the ledger and the memory of others' blocks true to what the server shows."""

from collections import deque

from crofter.body.senses import BlocksChanged
from crofter.core.boxes import Box
from crofter.core.clock import Clock
from crofter.core.values import Event
from crofter.game import nature, traits
from crofter.rails.changes import Change, was_placed
from crofter.store.ledger import Edit, Ledger
from crofter.store.placements import Placements

# Long enough for sand to fall a hundred blocks.
LATELY_SECONDS = 5


class Witness:
    def __init__(self, ledger: Ledger, placements: Placements, clock: Clock) -> None:
        self._ledger = ledger
        self._placements = placements
        self._clock = clock
        self._lately: deque[tuple[float, Change]] = deque(maxlen=512)

    def follow(self, event: Event) -> None:
        """Listens to the body."""
        if event.kind != BlocksChanged.kind:
            return
        seen = BlocksChanged.model_validate(event.data)
        dimension, now = seen.dimension, self._clock.monotonic()
        changes = [
            Change(each.position, each.before, each.after, each.below, each.above, bool(each.near) or each.unwatched)
            for each in seen.changes
        ]
        self._lately.extend((now, change) for change in changes if change.sprouted or change.may_have_fallen)
        lately = [change for then, change in self._lately if now - then <= LATELY_SECONDS]
        for change in changes:
            if nature.same_block(change.before, change.after):
                continue
            edit = self._ledger.awaited
            if edit and edit.dimension == dimension and answers(change, edit):
                self._ledger.done(edit, change.at, change.before, change.after)
                self._placements.note(dimension, change.at, None)
                continue
            if self._is_as_remembered(dimension, change):
                continue
            self._ledger.lose(dimension, change.at, change.after)
            # What only people make needs no remembering: its name gives it away.
            hidden = was_placed(change, lately) and nature.may_be_natural(change.after)
            self._placements.note(dimension, change.at, change.after if hidden else None)

    def _is_as_remembered(self, dimension: str, change: Change) -> bool:
        """Anti-xray has shown the true block in place of a false one."""
        known = (cells.get(dimension, change.at) for cells in (self._ledger.holdings.own, self._placements.standing))
        was_false = traits.DECOY.fullmatch(change.before) or change.before in ("stone", "deepslate")
        return bool(was_false) and change.after in known


def answers(change: Change, edit: Edit) -> bool:
    if edit.item is None:
        return change.at == edit.at and nature.same_block(edit.before, change.before)
    reach = 1 if traits.TWO_HIGH.fullmatch(edit.item) or traits.BED.fullmatch(edit.item) else 0
    return change.at in Box.around(edit.at, reach) and change.after.replace("wall_", "") == edit.item
