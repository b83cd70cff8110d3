"""tsc checks each handler against its declaration, but cannot see that one is missing."""

import json
import runpy
import subprocess

from crofter.core.node import node_binary, node_environment
from tests.support.home import CHECKOUT

HANDLED = """
require('./bridge/main')
console.log(JSON.stringify(require('./bridge/runtime/operations').loadHandlers()))
process.exit()
"""


def test_each_declared_operation_has_one_handler_and_each_handler_one_declaration():
    declared = runpy.run_path(str(CHECKOUT / ".ci/bridge_types.py"))["handled"]()
    printed = subprocess.check_output([node_binary(), "-e", HANDLED], cwd=CHECKOUT, env=node_environment("bridge"))
    assert sorted(json.loads(printed)) == sorted(each.__name__ for each in declared)
