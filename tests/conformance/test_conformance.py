"""Runs the files beside it, in which stock Mineflayer plays on a practice world.

`CONFORMANCE=beds,signs` runs only those files.
"""

import os
import subprocess
from pathlib import Path

import pytest

from crofter.core.node import node_binary, node_environment

SPEED = 6
PARTS = 3
FOLDER = Path(__file__).parent
CHOSEN = os.environ.get("CONFORMANCE")
FILES = [FOLDER / f"{name}.test.js" for name in CHOSEN.split(",")] if CHOSEN else sorted(FOLDER.glob("*.test.js"))


@pytest.mark.long
@pytest.mark.timeout(600)
@pytest.mark.parametrize("part", range(min(PARTS, len(FILES))))
def test_stock_mineflayer_finds_the_game_it_expects(part, warm_starts):
    environment = {**node_environment("bridge", SPEED), "WORLDS_SOCKET": warm_starts.world_socket(SPEED)}
    command = [node_binary(), "--test-reporter=spec", "--test-force-exit", FOLDER / "run.js", *FILES[part::PARTS]]
    run = subprocess.run(command, env=environment, timeout=580)
    assert run.returncode == 0, "The report of what failed is in the captured output"
