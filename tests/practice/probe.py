"""Terrain opened on its own, through probe.js."""

import base64
import json
import subprocess
import zlib
from array import array
from collections import Counter
from pathlib import Path

import pytest

from crofter.core.node import node_binary, node_environment

MIN_Y = -64


class Refused(Exception):
    """The terrain gave an error meant for the user."""


class Survey:
    def __init__(self, found):
        self.spawn = tuple(found["spawn"][axis] for axis in "xyz")
        self.lights = found["lights"]
        self.states = {int(state): block for state, block in found["states"].items()}
        self.solid = set(found["solid"])
        self.chunks = {
            (chunk["x"], chunk["z"]): array("H", zlib.decompress(base64.b64decode(chunk["ids"])))
            for chunk in found["chunks"]
        }

    def block(self, x, y, z):
        """Its name and properties, or None outside the surveyed chunks."""
        ids = self.chunks.get((x >> 4, z >> 4))
        return ids and self.states[ids[(y - MIN_Y) << 8 | (z & 15) << 4 | x & 15]]

    def name(self, x, y, z):
        block = self.block(x, y, z)
        return block and block["name"]

    def census(self):
        counts = Counter()
        for ids in self.chunks.values():
            for state, count in Counter(ids).items():
                counts[self.states[state]["name"]] += count
        return counts

    def positions(self, ending):
        wanted = {state for state, block in self.states.items() if block["name"].endswith(ending)}
        return [
            (chunk_x * 16 + (i & 15), MIN_Y + (i >> 8), chunk_z * 16 + (i >> 4 & 15))
            for (chunk_x, chunk_z), ids in self.chunks.items()
            for i, state in enumerate(ids)
            if state in wanted
        ]


def survey(options, **request):
    done = subprocess.run(
        [node_binary(), Path(__file__).with_suffix(".js")],
        input=json.dumps({"options": options, **request}, default=str),
        env=node_environment("practice"),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    found = json.loads(done.stdout)
    if "error" in found:
        raise Refused(found["error"])
    return Survey(found)


def square(low, high, step=1):
    return [(x, z) for x in range(low, high, step) for z in range(low, high, step)]


def real_world(name):
    folder = Path(__file__).parents[3] / "shared" / "worlds" / name
    if not folder.is_dir():
        pytest.skip(f"needs terrain made by the real game in {folder}")
    return folder
