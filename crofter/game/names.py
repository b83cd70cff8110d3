"""The same thing under the names that different versions give it."""

import functools
import json
from collections.abc import Collection
from pathlib import Path

from crofter.core.node import ensure_packages
from crofter.core.shipped import shipped

# Oldest first. Before 1.17 an ore dropped itself, and so was the raw metal.
_RENAMED = (
    ("sign", "oak_sign"),
    ("grass_path", "dirt_path"),
    ("grass", "short_grass"),
    ("scute", "turtle_scute"),
    ("chain", "iron_chain"),
    ("iron_ore", "raw_iron"),
    ("gold_ore", "raw_gold"),
)
_OTHER_NAME = {one: other for pair in _RENAMED for one, other in (pair, pair[::-1])}


def in_version(name: str, known: Collection[str]) -> str:
    """What the version that has the names `known` calls it. A name that it has no word for comes back unchanged."""
    other = _OTHER_NAME.get(name)
    return other if name not in known and other and other in known else name


def formerly(name: str) -> str:
    """What earlier versions called it."""
    return next((old for old, new in _RENAMED if new == name), name)


def game_data() -> Path:
    """The folder of minecraft-data's tables."""
    return ensure_packages("bridge") / "minecraft-data/minecraft-data/data"


@functools.cache
def blocks_at(version: str | None = None) -> frozenset[str]:
    """The blocks of one of minecraft-data's versions; by default those of the newest that the bot speaks."""
    data = game_data()
    folders = json.loads((data / "dataPaths.json").read_bytes())["pc"]
    folder = folders[version or next(reversed(folders))]["blocks"]
    blocks = json.loads((data / folder / "blocks.json").read_bytes())
    for release in () if version else shipped("bridge/patches/releases").glob("*.json"):
        blocks += [row for row in json.loads(release.read_bytes())["blocks"] if isinstance(row, dict)]
    return frozenset(block["name"] for block in blocks)
