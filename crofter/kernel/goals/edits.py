"""The blocks that one run changed, net of what it undid. They come from the ledger, so every action's count."""

from collections import Counter
from dataclasses import dataclass, replace

from crofter.core.boxes import Box, Cell, cell_of
from crofter.core.values import Event, Json
from crofter.game import traits
from crofter.game.farming import RIPE_AT
from crofter.game.nature import same_block
from crofter.store.ledger import Ledger

# Water runs this far, and a tree grows no wider.
KNOCK_ON = 8


@dataclass(frozen=True)
class NetEdit:
    """What a block was before the bot first touched it, and what it is now."""

    before: str
    after: str
    placed: bool
    """Whether the bot put there what stands now."""
    dug: bool
    """Whether its first touch took the old block away. Tilling does not."""
    was_own: bool
    """Whether the old block was one that the bot had placed, and had not grown into a crop since."""


class Edits:
    def __init__(self, ledger: Ledger, job: str) -> None:
        self.net: dict[Cell, NetEdit] = {}
        self.taken_back = Counter[str]()
        """Blocks of its own that it dug."""
        self.loosened = Counter[str]()
        """Blocks that it placed and that then went, as sand falls and a torch breaks off."""
        self._ledger = ledger
        self._job = job
        self._was_own: dict[Cell, bool] = {}

    def follow(self, event: Event) -> None:
        """Listens to the ledger."""
        edit, at = event.data, cell_of(event.data["position"])
        earlier = self.net.get(at)
        if event.kind == "intended":
            self._was_own[at] = self._is_own(at, edit)
        elif event.kind == "done" and edit["job"] == self._job:
            placed, was_own = bool(edit["item"]), self._was_own.pop(at, False)
            first = earlier or NetEdit(edit["before"], "", placed, not placed, was_own)
            self.net[at] = replace(first, after=edit["after"], placed=placed)
            self.taken_back[edit["before"]] += was_own and not placed
        elif event.kind == "lost" and earlier and not _grew(earlier.after, edit["after"]):
            self.net[at] = replace(earlier, after=edit["after"], placed=False)
            self.loosened[earlier.after.replace("wall_", "")] += earlier.placed

    def _is_own(self, at: Cell, edit: Json) -> bool:
        block = edit["before"]
        if block in RIPE_AT:
            return int(edit.get("properties", {}).get("age", 0)) < RIPE_AT[block]
        if traits.STALK.fullmatch(block):
            return at in self.net
        return same_block(self._ledger.holdings.own.get(edit["dimension"], at), block)

    def any_near(self, box: Box) -> bool:
        wider = box.grown(KNOCK_ON)
        return any(at in wider for at in self.net)

    def explain(self, at: Cell, before: str, now: str) -> bool:
        """Whether that change is one of these edits, or is what the game makes of one."""
        is_gone = bool(traits.AIR.fullmatch(now))
        if (edit := self.net.get(at)) and (same_block(edit.after, now) if edit.placed else is_gone):
            return True
        if traits.WATER.fullmatch(now) or (is_gone and any(k.fullmatch(before) for k in (traits.WATER, traits.LEAVES))):
            return self.any_near(Box(at, at))
        if traits.LOG.fullmatch(now) or traits.LEAVES.fullmatch(now):
            around = Box.column(at[0], at[2], KNOCK_ON)
            return any(cell in around and traits.SAPLING.fullmatch(each.after) for cell, each in self.net.items())
        column = [(y, each) for (x, y, z), each in self.net.items() if (x, z) == (at[0], at[2])]
        if is_gone:
            # What stood on a dug block falls or breaks off, and a tall plant goes with its upper half.
            return any(y < at[1] or (y == at[1] + 1 and each.before == before) for y, each in column)
        return bool(column and (traits.FALLING.fullmatch(now) or traits.STALK.fullmatch(now)))


def _grew(before: str, after: str) -> bool:
    return before.endswith("_sapling") and after.endswith("_log")
