"""Crafting recipes as the game has them: each cell takes any of several items.

minecraft-data lists a variant for some of the choices, never mixes them, and leaves many out.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from crofter.core.values import Json

Choice = tuple[str, ...]
"""Items of which any one will do."""

_LOG = re.compile(r"(?:stripped_)?(\w+?)_(?:log|wood|(?<=crimson_)stem|(?<=warped_)stem|hyphae)")
_DYED = re.compile(r"\w+(_wool|_bed|_carpet|_harness)")
_INTERCHANGEABLE = re.compile(
    r"(?P<stone>cobblestone|cobbled_deepslate|blackstone)|(?P<coal>(char)?coal)|(?P<sand>(red_)?sand)"
    r"|(?P<egg>(blue_|brown_)?egg)|(?P<soul>soul_s(and|oil))"
)
_OF_ANY_LOG = ("campfire", "soul_campfire", "smoker")
_OF_ANY_KIND = (("egg", "pumpkin_pie"), ("coal", "fire_charge"))
_BRICKS = "resin_bricks"
# At 1.21.4 the data lacks what that version added.
_LEFT_OUT: tuple[tuple[str, int, int, tuple[str | None, ...]], ...] = (
    ("resin_block", 1, 3, ("resin_clump",) * 9),
    ("resin_clump", 9, 0, ("resin_block",)),
    (_BRICKS, 1, 2, ("resin_brick",) * 4),
    ("resin_brick_slab", 6, 3, (_BRICKS,) * 3),
    ("resin_brick_wall", 6, 3, (_BRICKS,) * 6),
    ("resin_brick_stairs", 4, 3, (_BRICKS, None, None, _BRICKS, _BRICKS, None, _BRICKS, _BRICKS, _BRICKS)),
    ("chiseled_resin_bricks", 1, 1, ("resin_brick_slab",) * 2),
    ("creaking_heart", 1, 1, ("pale_oak_log", "resin_block", "pale_oak_log")),
)


@dataclass(frozen=True)
class Recipe:
    result: str
    count: int
    width: int
    cells: tuple[Choice, ...]
    """Row by row; an empty choice is an empty cell."""

    @property
    def needs_table(self) -> bool:
        return self.width > 2 or len(self.cells) > 2 * self.width

    @property
    def ingredients(self) -> Counter[Choice]:
        """What one craft uses."""
        return Counter(choice for choice in self.cells if choice)

    def fill(self, stock: Mapping[str, int]) -> tuple[str | None, ...] | None:
        """An item for each cell, the most plentiful first; None when the stock does not cover one craft."""
        left, grid = Counter(stock), list[str | None]()
        for choice in self.cells:
            item = max(choice, key=lambda name: (left[name] > 0, stock.get(name, 0)), default=None)
            if item and left[item] <= 0:
                return None
            left.subtract([item] if item else [])
            grid.append(item)
        return tuple(grid)

    def missing(self, stock: Mapping[str, int], crafts: int) -> dict[Choice, int]:
        short = {
            choice: each * crafts - sum(stock.get(item, 0) for item in choice)
            for choice, each in self.ingredients.items()
        }
        return {choice: count for choice, count in short.items() if count > 0}


def is_log(item: str) -> bool:
    return bool(_LOG.fullmatch(item))


def is_dyed(item: str) -> bool:
    """Whether it can be dyed from one colour to another."""
    return bool(_DYED.fullmatch(item))


def is_interchangeable(item: str, other: str) -> bool:
    """Whether a recipe that takes any wood, stone or coal could take either."""
    are_planks = item.endswith("_planks") and other.endswith("_planks")
    return are_planks or (is_log(item) and is_log(other)) or _family((item,)) == _family((other,))


def read_recipes(variants: Iterable[Json], items: Collection[str]) -> dict[str, list[Recipe]]:
    substitutes = _Substitutes(items)
    merged: dict[tuple[str, int, int, tuple[str, ...]], list[set[str]]] = {}
    for variant in _corrected(variants, items):
        result, cells = variant["result"], variant["cells"]
        width = variant["width"] or (2 if len(cells) <= 4 else 3)
        choices = [substitutes.alternatives(cell, result, not variant["width"]) if cell else () for cell in cells]
        key = (result, variant["count"], width, tuple(map(_family, choices)))
        for known, choice in zip(merged.setdefault(key, [set() for _ in cells]), choices, strict=True):
            known.update(choice)
    order = {item: index for index, item in enumerate(items)}
    recipes: dict[str, list[Recipe]] = {}
    for (result, count, width, _), sets in merged.items():
        cells = tuple(tuple(sorted(choice, key=order.__getitem__)) for choice in sets)
        recipes.setdefault(result, []).append(Recipe(result, count, width, cells))
    return recipes


def _corrected(variants: Iterable[Json], items: Collection[str]) -> list[Json]:
    # At 1.20.5 to 1.21.1 the data takes the enlarging of a map for a way to make a blank one.
    listed = [variant for variant in variants if "filled_map" not in variant["cells"]]
    results = {variant["result"] for variant in listed}
    return listed + [
        {"result": result, "count": count, "width": width, "cells": cells}
        for result, count, width, cells in _LEFT_OUT
        if result not in results and all(item in items for item in (result, *filter(None, cells)))
    ]


def _family(choice: Choice) -> str:
    if not choice:
        return ""
    match = _INTERCHANGEABLE.fullmatch(choice[0])
    return (match and match.lastgroup and f"#{match.lastgroup}") or choice[0]


class _Substitutes:
    def __init__(self, items: Collection[str]) -> None:
        self._items = items
        self._planks = tuple(item for item in items if item.endswith("_planks"))
        self._slabs = tuple(item.replace("_planks", "_slab") for item in self._planks)
        self._logs = {item: match[1] for item in items if (match := _LOG.fullmatch(item))}
        self._colours = [item.removesuffix("_dye") for item in items if item.endswith("_dye")]

    def alternatives(self, item: str, result: str, shapeless: bool) -> Choice:
        """What the game takes where the data names `item`. A thing that is named after its wood takes no other."""
        for woods in (self._planks, self._slabs):
            if item in woods and not result.startswith(item.rpartition("_")[0]):
                return woods
        if species := self._logs.get(item):
            if result.endswith("_planks"):
                return tuple(log for log, its in self._logs.items() if its == species)
            return tuple(self._logs) if result in _OF_ANY_LOG else (item,)
        if (item, result) in _OF_ANY_KIND:
            return tuple(other for other in self._items if _family((other,)) == _family((item,)))
        if item == "bamboo_block" and result == "bamboo_planks":
            return (item, "stripped_bamboo_block")
        # Until 1.20 only white things could be dyed, and the data then names no other colour.
        dyed = _DYED.fullmatch(item)
        if shapeless and dyed and result.endswith(dyed[1]) and not item.startswith("white_"):
            return tuple(other for colour in self._colours if (other := colour + dyed[1]) != result)
        return (item,)
