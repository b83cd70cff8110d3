import subprocess
from pathlib import Path

import pytest

from crofter.core.node import node_binary, node_environment


def passes(file, **more):
    command = [node_binary(), "--test-reporter=spec", "--test-force-exit", Path(__file__).with_name(file)]
    environment = {**node_environment("bridge", 16), **more}
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    print(run.stdout, run.stderr)
    return run.returncode == 0


@pytest.mark.parametrize("version", ["1.20.1", "1.21.3", "1.21.4", "1.21.11", "26.1", "26.2"])
def test_a_server_hears_an_ordinary_client(version):
    assert passes("client.test.js", VERSION=version)


def test_the_body_moves_by_the_games_figures():
    assert passes("physics.test.js")
