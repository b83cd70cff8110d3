"""Runs each file of tests/conformance, in which stock Mineflayer plays on a practice world."""

import subprocess
from pathlib import Path

import pytest

from crofter.core.node import node_binary, node_environment

SPEED = 6
FILES = sorted((Path(__file__).parent / "conformance").glob("*.test.js"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name.removesuffix(".test.js"))
def test_stock_mineflayer_finds_the_game_it_expects(file, warm_starts):
    environment = {**node_environment("bridge", SPEED), "WORLDS_SOCKET": warm_starts.world_socket(SPEED)}
    command = [node_binary(), "--test-reporter=spec", "--test-force-exit", file]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=280)
    print(run.stdout, run.stderr)
    assert run.returncode == 0, f"{file.name} failed; its report is in the captured output"
