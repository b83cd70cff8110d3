import subprocess
from pathlib import Path

from crofter.core.node import node_binary, node_environment


def test_the_walker_works_on_other_versions_and_gets_out_of_trouble():
    command = [node_binary(), "--test-reporter=spec", Path(__file__).with_name("travel.test.js")]
    run = subprocess.run(command, env=node_environment("bridge"), capture_output=True, text=True, timeout=280)
    assert run.returncode == 0, run.stdout + run.stderr
