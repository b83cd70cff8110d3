"""The benchmarks are too slow for the suite, yet lean on its helpers. This keeps them loadable."""

import importlib
import runpy
import subprocess
import sys

import pytest

from benchmarks.__main__ import BENCHMARKS
from crofter.core.node import node_binary, node_environment
from tests.support.home import CHECKOUT

FOLDER = CHECKOUT / "benchmarks"
MODULES = sorted(".".join(path.relative_to(CHECKOUT).with_suffix("").parts) for path in FOLDER.rglob("*.py"))
COMMANDS = ["benchmarks", *(f"benchmarks.{benchmark.name}" for benchmark in BENCHMARKS)]

# Loading a script would start its work, so it is only compiled, and what it requires is looked up.
CHECK_SCRIPT = r"""
const file = process.argv[1]
const source = fs.readFileSync(file, 'utf8')
vm.compileFunction(source, [], { filename: file })
const { resolve } = require('node:module').createRequire(file)
for (const [, name] of source.matchAll(/require\('([^']+)'\)/g)) resolve(name)
"""


@pytest.mark.parametrize("module", MODULES)
def test_a_module_can_be_imported(module):
    assert importlib.import_module(module).__doc__, "It should say what it measures"


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_explains_its_options(command, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [command, "--help"])
    with pytest.raises(SystemExit) as ending:
        runpy.run_module(command, run_name="__main__", alter_sys=True)
    assert ending.value.code == 0
    assert capsys.readouterr().out.startswith("usage:")


@pytest.mark.parametrize("script", sorted(path.name for path in FOLDER.glob("*.js")))
def test_a_script_compiles_and_finds_what_it_requires(script):
    packages = "practice" if script == "trips.js" else "bridge"
    command = [node_binary(), "-e", CHECK_SCRIPT, FOLDER / script]
    checked = subprocess.run(command, env=node_environment(packages), capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr
