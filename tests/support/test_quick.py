import os
import re
import subprocess
import sys

from tests.support.home import CHECKOUT

SAMPLE = """
import asyncio, subprocess, sys

def test_git():
    subprocess.run(["git", "--version"], check=True)

def test_a_program():
    subprocess.run([sys.executable, "-c", "open('started', 'w')"])

async def test_a_program_in_a_task_that_nobody_awaits():
    task = asyncio.create_task(asyncio.create_subprocess_exec(sys.executable, "-c", "open('started', 'w')"))
    await asyncio.Event().wait()

def test_a_failure():
    assert 1 == 2
"""


def test_quick_leaves_out_whatever_starts_a_program_and_hides_no_failure(tmp_path):
    (tmp_path / "test_sample.py").write_text(SAMPLE)
    command = [sys.executable, "-m", "pytest", "-p", "tests.support.quick", "-p", "pytest_asyncio.plugin", "--quick"]
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(CHECKOUT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run([*command, "--asyncio-mode=auto"], cwd=tmp_path, env=environment, capture_output=True)
    assert re.search(r"= 1 failed, 1 passed, .*2 left out", done.stdout.decode()), done.stdout.decode()
    assert not (tmp_path / "started").exists()
