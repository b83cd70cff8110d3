"""A log is a tree's only if it bears natural leaves. Touching a neighbour's leaves does not make a cabin a tree."""

from collections.abc import Callable, Collection, Iterable
from itertools import product

from crofter.core.boxes import DOWN, SIDEWAYS, UP, Box, Cell, moved
from crofter.game import nature, traits
from crofter.rails.site import Site

# A giant jungle tree has about 130.
MOST_LOGS = 256
_TOUCHING = tuple(Box.around((0, 0, 0), 1))
_OTHER_LEAVES = {
    "oak": ("azalea_leaves", "flowering_azalea_leaves"),
    "jungle": ("oak_leaves",),
    "poplar": ("red_poplar_leaves", "orange_poplar_leaves", "yellow_poplar_leaves"),
}
_WIDEST_OAK_CROWN = 3
_ALONG: dict[object, Cell] = {"x": (1, 0, 0), "z": (0, 0, 1)}
# A fallen trunk lies a block or two from its stump, and may have rolled downhill.
_STUMP_DISTANCES, _STUMP_HEIGHTS = (2, 3), range(-1, 6)


def joined(site: Site, start: Cell) -> frozenset[Cell]:
    """The blocks of its kind that it touches, corners included, and so on."""
    name = site.block(start).name
    return _spread([start], _TOUCHING, lambda cell: site.block(cell).name == name)


def joined_logs(site: Site, log: Cell) -> frozenset[Cell]:
    """The logs of its kind that it touches, corners included, and so on; or the whole of a fallen tree, which is no
    part of a standing one. The bot's own are no part of them."""
    name = site.block(log).name

    def belongs(cell: Cell) -> bool:
        return site.block(cell).name == name and not site.is_own(cell) and not fallen_tree(site, cell)

    return fallen_tree(site, log) or _spread([log], _TOUCHING, belongs)


def fallen_tree(site: Site, log: Cell) -> frozenset[Cell]:
    """The trunk and the stump, if the log is part of either. A bench has no stump in line with it."""
    name = site.block(log).name
    if not site.has_fallen_trees or name not in nature.FALLEN_LENGTHS:
        return frozenset()
    if not _is_stump(site, log):
        return _with_its_stump(site, log)
    ends = (
        moved(moved(log, side, distance), DOWN, height)
        for side, distance, height in product(SIDEWAYS, _STUMP_DISTANCES, _STUMP_HEIGHTS)
    )
    trees = (_with_its_stump(site, end) for end in ends if site.block(end).name == name)
    return next((tree for tree in trees if log in tree), frozenset())


def may_be_a_bench(site: Site, log: Cell) -> bool:
    """A bench in line with a stool has just the shape of a fallen tree. Only what grows on it tells them apart."""
    logs = fallen_tree(site, log)
    around = (site.block(moved(cell, step)).name for cell in logs for step in (UP, *SIDEWAYS))
    on_top = (site.block(moved(cell, UP)).name for cell in logs)
    is_overgrown = nature.ON_A_FALLEN_TREE.intersection(on_top) or nature.BY_A_FALLEN_TREE.intersection(around)
    return bool(logs) and not is_overgrown and not site.is_being_felled(log)


def _with_its_stump(site: Site, log: Cell) -> frozenset[Cell]:
    """For a log of a single straight trunk that lies on the ground."""
    block = site.block(log)
    if not (step := _ALONG.get(block.properties.get("axis"))):
        return frozenset()
    trunk = sorted(_spread([log], (step, moved((0, 0, 0), step, -1)), lambda cell: site.block(cell) == block))
    is_stacked = any(is_log(site, moved(cell, way)) for cell in trunk for way in (UP, DOWN))
    if len(trunk) not in nature.FALLEN_LENGTHS[block.name] or is_stacked or any(map(site.was_placed, trunk)):
        return frozenset()
    places = (
        moved(moved(end, step, way * distance), UP, height)
        for (end, way), distance, height in product(((trunk[0], -1), (trunk[-1], 1)), _STUMP_DISTANCES, _STUMP_HEIGHTS)
        if site.block(moved(end, DOWN)).solid
    )
    stumps = [cell for cell in places if site.block(cell).name == block.name and _is_stump(site, cell)]
    # With one at each end, they are seats.
    return frozenset([*trunk, *stumps] if len(stumps) == 1 else ())


def _is_stump(site: Site, log: Cell) -> bool:
    """One upright log, on soil."""
    if site.block(log).properties.get("axis", "y") != "y" or is_log(site, moved(log, UP)) or site.was_placed(log):
        return False
    return bool(traits.SOIL.fullmatch(site.block(moved(log, DOWN)).name))


def is_tree(site: Site, logs: frozenset[Cell]) -> bool:
    if len(logs) > MOST_LOGS or any(map(site.was_placed, logs)) or _has_floor(logs):
        return False
    feet = {log for log in logs if _stands_on_ground(site, log, logs)}
    if any(site.block(foot).properties.get("axis", "y") != "y" for foot in feet):
        return False
    trunks = {_spread([foot], _TOUCHING, feet.__contains__) for foot in feet}
    if not all(map(_is_slender, trunks)):
        return False
    if len(trunks) <= 1:
        return _is_crowned(site, logs)
    # Trees that grew into each other each have a crown; a post that a beam joins to a tree has none.
    upwards = [step for step in _TOUCHING if step[1] == 1]
    return all(_is_crowned(site, _spread(trunk, upwards, logs.__contains__)) for trunk in trunks)


def _spread(start: Iterable[Cell], steps: Iterable[Cell], belongs: Callable[[Cell], bool]) -> frozenset[Cell]:
    found = set(start)
    edge = list(found)
    while edge and len(found) <= MOST_LOGS:
        cell = edge.pop()
        beside = [other for step in steps if (other := moved(cell, step)) not in found and belongs(other)]
        found.update(beside)
        edge += beside
    return frozenset(found)


def _stands_on_ground(site: Site, log: Cell, logs: frozenset[Cell]) -> bool:
    beneath = moved(log, DOWN)
    return beneath not in logs and site.block(beneath).solid and not site.block(beneath).grown_leaves


def _is_slender(trunk: frozenset[Cell]) -> bool:
    """No tree is more than two blocks thick."""
    return len({x for x, _, _ in trunk}) <= 2 and len({z for _, _, z in trunk}) <= 2


def _has_floor(logs: frozenset[Cell]) -> bool:
    return any(all(cell in logs for cell in Box(log, moved(log, (2, 0, 2)))) for log in logs)


def _is_crowned(site: Site, logs: frozenset[Cell]) -> bool:
    """Whether a topmost log has leaves of its own kind above it, or on three sides."""
    species = site.block(next(iter(logs))).name.removesuffix("_log")
    kinds = (f"{species}_leaves", *_OTHER_LEAVES.get(species, ()))
    height = max(y for _, y, _ in logs)
    tops = [log for log in logs if log[1] == height]
    if any(_has_leaves(site, top, kinds) for top in tops):
        return True
    # ViaBackwards shows a poplar as birch logs with oak leaves. A birch post under an oak's crown is none.
    crowned = (top for top in tops if species == "birch" and _has_leaves(site, top, ("oak_leaves",)))
    return any(
        all(site.block(cell).name != "oak_log" for cell in Box.around(top, _WIDEST_OAK_CROWN)) for top in crowned
    )


def _has_leaves(site: Site, top: Cell, kinds: Collection[str]) -> bool:
    def leafy(cell: Cell) -> bool:
        return site.block(cell).name in kinds and site.block(cell).grown_leaves

    return leafy(moved(top, UP)) or sum(leafy(moved(top, side)) for side in SIDEWAYS) >= 3


def is_log(site: Site, cell: Cell) -> bool:
    return bool(traits.LOG.fullmatch(site.block(cell).name))
