"""Tells a block that someone placed from one that grew, froze, fell or set."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from crofter.core.boxes import Cell
from crofter.game import nature, traits

_WIDEST_CROWN = 12
_MAKES_ROOM = re.compile(rf"{traits.AIR.pattern}|{traits.WATER.pattern}|{nature.WEED.pattern}|lava|snow|fire")
# These come by themselves. Placed leaves need no remembering, since the game marks them.
_SPREADS = re.compile(rf"{_MAKES_ROOM.pattern}|{traits.LEAVES.pattern}|pumpkin|melon|\w+_amethyst_bud|sculk_vein")
_STALK = re.compile(f"{traits.STALK.pattern}|{traits.SPIKE.pattern}")
_SEEDLING = re.compile(f"{traits.SAPLING.pattern}|(flowering_)?azalea|(red|brown)_mushroom")
_TIMBER = re.compile(rf"{traits.LOG.pattern}|mushroom_stem|\w+_mushroom_block|\w*mangrove_roots|bee_nest")
# These may have grown from something that came and went between two looks. Logs that are no tree show by their shape.
_GROWS_UNSEEN = re.compile(
    rf"{_TIMBER.pattern}|(red|brown)_mushroom|rooted_dirt|mangrove_propagule|\w*moss_carpet|cactus_flower|sculk\w*"
    r"|amethyst_cluster|chorus_\w+|(weeping|twisting)_vines(_plant)?|soul_fire|\w+_eyeblossom"
)
# These turn into dirt or clay by themselves.
_WEATHERS = re.compile(r"farmland|(dirt|grass)_path|mud")


@dataclass(frozen=True)
class Change:
    at: Cell
    before: str
    after: str
    below: str | None = None
    above: str | None = None
    within_reach: bool = True
    """Whether a player was near enough to have done it, or might have been without being seen."""

    @property
    def sprouted(self) -> bool:
        return bool(_SEEDLING.fullmatch(self.before) and _TIMBER.fullmatch(self.after))

    @property
    def may_have_fallen(self) -> bool:
        return bool(traits.FALLING.fullmatch(self.before))


def was_placed(change: Change, lately: Collection[Change]) -> bool:
    """`lately` holds the last seconds' changes that `sprouted` or `may_have_fallen`."""
    if not change.within_reach or not _MAKES_ROOM.fullmatch(change.before) or _SPREADS.fullmatch(change.after):
        return False
    return not (_grew(change, lately) or _fell(change, lately) or _set(change))


def placed_unseen(changes: Collection[Change]) -> list[Change]:
    """Of all the differences between two looks at a chunk. A block that is buried has no name."""
    columns = defaultdict[tuple[int, int], list[Change]](list)
    for change in changes:
        columns[change.at[0], change.at[2]].append(change)
    return [each for each in changes if _was_put(each) and not _fell_unseen(each, columns[each.at[0], each.at[2]])]


def _was_put(change: Change) -> bool:
    before, after = change.before, change.after
    if not before or nature.same_block(before, after) or _SPREADS.fullmatch(after) or _GROWS_UNSEEN.fullmatch(after):
        return False
    if _MAKES_ROOM.fullmatch(before):
        return not (_grew(change, ()) or _set(change))
    # Dug out, and another put in its place.
    is_ground = traits.ROCK.fullmatch(after) or traits.EARTH.fullmatch(after) or traits.SLIPPERY.fullmatch(after)
    return bool(is_ground) and not _WEATHERS.fullmatch(before)


def _fell_unseen(change: Change, column: Collection[Change]) -> bool:
    return bool(traits.FALLING.fullmatch(change.after)) and any(
        other.at[1] > change.at[1] and other.before in (change.after, "") and _MAKES_ROOM.fullmatch(other.after)
        for other in column
    )


def _grew(change: Change, lately: Collection[Change]) -> bool:
    if _STALK.fullmatch(change.after):
        return change.after in (change.below, change.above)
    x, _, z = change.at
    return bool(_TIMBER.fullmatch(change.after)) and any(
        other.sprouted and max(abs(other.at[0] - x), abs(other.at[2] - z)) <= _WIDEST_CROWN for other in lately
    )


def _fell(change: Change, lately: Collection[Change]) -> bool:
    """The same block left a cell straight above."""
    x, y, z = change.at
    return any(
        other.before == change.after and (other.at[0], other.at[2]) == (x, z) and other.at[1] > y for other in lately
    )


def _set(change: Change) -> bool:
    """Water froze, or lava met water."""
    if change.before == "lava":
        return change.after in ("obsidian", "basalt")
    return change.before == "water" and (change.after == "ice" or (change.after, change.above) == ("stone", "lava"))
