import subprocess
from pathlib import Path

from crofter.core.node import node_binary, node_environment


def test_enchantments_dig_times_and_clicks_are_right_on_other_versions():
    command = [node_binary(), "--test-reporter=spec", Path(__file__).with_name("items.test.js")]
    run = subprocess.run(command, env=node_environment("bridge", 4), capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stdout + run.stderr
