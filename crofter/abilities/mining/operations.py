"""The bridge's long work in which the body chooses the blocks. `Excavation` runs it."""

from collections.abc import Mapping, Sequence
from dataclasses import field

from crofter.body.operations import Work
from crofter.core.boxes import BoxJson, Cell


class Digging(Work):
    """`Excavation` fills these in."""

    avoid: Sequence[BoxJson] = ()
    keep: Mapping[str, int] = field(default_factory=dict)
    """What it must not use up as filler."""


class FellWork(Digging):
    logs: Sequence[Cell]
    name: str
    pillar: Sequence[Cell]


class ReplantWork(Digging):
    stump: Cell
    sapling: str


class FillWork(Digging):
    holes: Sequence[Cell]


class CutWayWork(Digging):
    to: Cell


class ClimbOutWork(Digging):
    way: Sequence[Cell]
    widest: int | None
    own: Sequence[Cell]


class ForageWork(Digging):
    blocks: Sequence[str]
    items: Sequence[str]
    until: int
    radius: int
    skip: Sequence[Cell]


class MineWork(Digging):
    blocks: Sequence[str]
    items: Sequence[str]
    """What the blocks drop."""
    until: int
    """It ends when it carries so many."""
    bulk: bool
    """Whether the blocks are so common that only those that lie handy are taken."""
    also: Sequence[str]
    """Ore that it takes when it comes by it."""
    useful: Sequence[str]
    """What else is worth picking up."""
    tools: Sequence[str]
    """One of these is needed, if there are any."""
    depth: int
    lit: bool
    """Whether it stops when it has no torch."""
    seconds: float
    xray: bool
    heading: int
    mouth: Cell | None
    landings: Sequence[Cell]
    """Of its old mine: the way from the mouth to where it is to go on."""
