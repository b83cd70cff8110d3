"""Looks again at ground that the bot may have missed changes on: every chunk that arrives is compared with its record.

A record is saved only once all that was learned before it is on disk. So whatever a crash, a full disk or an absence
cost is still a difference at the next look.
"""

from crofter.actions.witness import answers
from crofter.body.body import Body
from crofter.body.senses import GroundSeen
from crofter.core.boxes import DOWN, UP, moved
from crofter.core.values import Event
from crofter.game import nature
from crofter.rails.changes import Change, placed_unseen
from crofter.store.journal import Journal
from crofter.store.ledger import Ledger
from crofter.store.placements import Placements
from crofter.store.seen_ground import BURIED, SeenGround, Skin


class CatchingUp:
    def __init__(
        self, body: Body, ledger: Ledger, placements: Placements, ground: SeenGround, journal: Journal
    ) -> None:
        self._body = body
        self._ledger = ledger
        self._placements = placements
        self._ground = ground
        self._journal = journal

    def follow(self, event: Event) -> None:
        """Listens to the body."""
        if event.kind == "spawned" and self._body.connection:
            self._body.connection.send("show_ground")
        elif seen := GroundSeen.of(event):
            for chunk in seen.chunks:
                skin = Skin(seen.dimension, chunk.x, chunk.z, chunk.bottom, chunk.names, chunk.cells)
                if not chunk.watched:
                    self._compare(skin)
                self._ground.note(skin)
            if self._ledger.is_saved() and self._placements.is_saved():
                self._ground.save()

    def _compare(self, skin: Skin) -> None:
        dimension, holdings = skin.dimension, self._ledger.holdings
        own = holdings.felling.within(dimension, skin.box) | holdings.own.within(dimension, skin.box)
        lost = [at for at, name in own.items() if _is_gone(name, skin.name(at))]
        for at in lost:
            self._ledger.lose(dimension, at, skin.name(at))
        for at, name in self._placements.standing.within(dimension, skin.box).items():
            if _is_gone(name, skin.name(at)):
                self._placements.note(dimension, at, None)
        placed = [change for change in self._appeared(skin) if self._is_news(dimension, change)]
        for change in placed:
            self._placements.note(dimension, change.at, change.after)
        if placed or lost:
            near = placed[0].at if placed else lost[0]
            self._journal.note("ground_changed", dimension=dimension, near=near, placed=len(placed), lost=len(lost))

    def _appeared(self, skin: Skin) -> list[Change]:
        if not (old := self._ground.recall(skin.key)):
            return []
        changes = [
            Change(at, old.name(at), skin.name(at), skin.name(moved(at, DOWN)), skin.name(moved(at, UP)))
            for at in skin.changed_since(old)
        ]
        # What only people make needs no remembering: its name gives it away.
        return [change for change in placed_unseen(changes) if nature.may_be_natural(change.after)]

    def _is_news(self, dimension: str, change: Change) -> bool:
        if self._ledger.holdings.own.get(dimension, change.at) or self._placements.standing.get(dimension, change.at):
            return False
        # The block that it was placing when it was cut off.
        edit = self._ledger.unanswered
        return not (edit and edit.item and edit.dimension == dimension and answers(change, edit))


def _is_gone(remembered: str, there: str) -> bool:
    return there != BURIED and not nature.same_block(remembered, there)
