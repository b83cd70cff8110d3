"""What the bridge knows of each version that the bot speaks, read once."""

import functools
import json
import subprocess

from crofter.body.versions import supported
from crofter.core.node import node_binary, node_environment
from crofter.game.item_data import ItemData
from tests.support.home import CHECKOUT

# Releases that share a protocol are joined as one of these.
VERSIONS = list(dict.fromkeys(version.name for version in supported().values()))
READ = """
const { registryOf } = require('./bridge/patches')
const { itemData } = require('./bridge/runtime/game_data')
const read = (registry) => ({ ...itemData({ registry }), entities: Object.keys(registry.entitiesByName) })
console.log(JSON.stringify(Object.fromEntries(process.argv.slice(1).map((name) => [name, read(registryOf(name))]))))
"""


def run_node(script, *arguments, given=None):
    command, environment = [node_binary(), "-e", script, *arguments], node_environment("bridge")
    return json.loads(subprocess.check_output(command, cwd=CHECKOUT, env=environment, input=json.dumps(given).encode()))


@functools.cache
def registries():
    return run_node(READ, *VERSIONS)


@functools.cache
def item_data_at(version):
    return ItemData(registries()[version])


@functools.cache
def names_at(version=None):
    """Of items, blocks and entities; with no version, of them all."""
    if version is None:
        return frozenset().union(*map(names_at, VERSIONS))
    registry = registries()[version]
    return frozenset({*registry["items"], *registry["tools"], *registry["entities"]})


def is_before(version, other):
    return supported()[version].protocol < supported()[other].protocol
