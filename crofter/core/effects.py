"""What a call did to the world and to the bot's things, as far as the server confirmed it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Literal, Self

Corner = tuple[int, int, int]
Source = Literal["dug", "animal", "crafted", "smelted", "filled", "player", "own", "ground"]
Purpose = Literal["crafting", "smelting", "fuel", "eating", "feeding", "using", "wear"]


@dataclass(frozen=True)
class WorldEffect:
    kind: ClassVar[str]

    name: str
    """Of the item, or for `Broke` and `Placed` of the block."""
    count: int = 1
    within: tuple[Corner, Corner] | None = field(default=None, kw_only=True)
    """The lowest and the highest corner of the box in which it happened. The ledger has each block."""

    def plus(self, other: Self) -> Self:
        corners = [*(self.within or ()), *(other.within or ())]
        return replace(self, count=self.count + other.count, within=_box(corners))

    def to_json(self) -> dict[str, Any]:
        told = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "within"}
        place = {"from": list(self.within[0]), "to": list(self.within[1])} if self.within else {}
        return {"kind": self.kind, **{key: value for key, value in told.items() if value != ""}, **place}


@dataclass(frozen=True)
class Gained(WorldEffect):
    """Added to what the bot carries."""

    kind = "gained"
    source: Source = "ground"
    """`player` is what another player dropped, `own` what the bot threw or died with, and `ground` any other find."""
    of: str = ""
    """The block, animal or player that it came from."""


@dataclass(frozen=True)
class Spent(WorldEffect):
    """Used up."""

    kind = "spent"
    purpose: Purpose = "using"
    """`wear` is for a tool that broke."""


@dataclass(frozen=True)
class HandedOver(WorldEffect):
    """Thrown, and picked up by a player."""

    kind = "handed_over"
    player: str = ""
    """Who picked them up."""


@dataclass(frozen=True)
class Dropped(WorldEffect):
    """Thrown, and not seen to reach anyone whom it was meant for."""

    kind = "dropped"


@dataclass(frozen=True)
class Lost(WorldEffect):
    """Carried when it died, and gone when it respawned.

    The respawn shows that after the job has ended, so these are in the journal's `things_lost` record.
    """

    kind = "lost"


@dataclass(frozen=True)
class Stored(WorldEffect):
    """Put into a chest. Each chest has its own entry."""

    kind = "stored"


@dataclass(frozen=True)
class Withdrew(WorldEffect):
    """Taken from a chest. Each chest has its own entry."""

    kind = "withdrew"


@dataclass(frozen=True)
class Broke(WorldEffect):
    """Blocks that it broke."""

    kind = "broke"


@dataclass(frozen=True)
class Placed(WorldEffect):
    """Blocks that it placed."""

    kind = "placed"
    item: str = ""
    """What each block took from the bot's pockets. Tilling takes nothing."""


_KINDS = {each.kind: each for each in (Gained, Spent, HandedOver, Dropped, Lost, Stored, Withdrew, Broke, Placed)}


def read_effect(record: Mapping[str, Any]) -> WorldEffect:
    """The reverse of `to_json`."""
    told = {key: value for key, value in record.items() if key not in ("kind", "from", "to")}
    return _KINDS[record["kind"]](**told, within=_box([record[key] for key in ("from", "to") if key in record]))


def summed(effects: Iterable[WorldEffect]) -> tuple[WorldEffect, ...]:
    """One of each sort, so that an hour's mining takes a few lines. Each container is kept apart."""
    sums: dict[WorldEffect, WorldEffect] = {}
    for effect in effects:
        sort = replace(effect, count=0, within=effect.within if isinstance(effect, Stored | Withdrew) else None)
        sums[sort] = sums[sort].plus(effect) if sort in sums else effect
    return tuple(sums.values())


def _box(points: Sequence[Sequence[int]]) -> tuple[Corner, Corner] | None:
    if not points:
        return None
    xs, ys, zs = zip(*points, strict=True)
    return (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))
