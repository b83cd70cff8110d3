"""What the bridge knows of each version that the bot speaks, read once."""

import functools
import json
import subprocess

from crofter.body.versions import spoken
from crofter.core.node import node_binary, node_environment
from crofter.game.almanac import Almanac
from tests.support.home import CHECKOUT

# Releases that share a protocol are joined as one of these.
VERSIONS = list(dict.fromkeys(version.name for version in spoken().values()))
READ = """
const { registryOf } = require('./bridge/patches')
const { almanac } = require('./bridge/runtime/game_data')
const read = (registry) => ({ ...almanac({ registry }), entities: Object.keys(registry.entitiesByName) })
console.log(JSON.stringify(Object.fromEntries(process.argv.slice(1).map((name) => [name, read(registryOf(name))]))))
"""


def run_node(script, *arguments, given=None):
    command, environment = [node_binary(), "-e", script, *arguments], node_environment("bridge")
    return json.loads(subprocess.check_output(command, cwd=CHECKOUT, env=environment, input=json.dumps(given).encode()))


@functools.cache
def registries():
    return run_node(READ, *VERSIONS)


@functools.cache
def almanac_at(version):
    return Almanac(registries()[version])


@functools.cache
def names_at(version=None):
    """Of items, blocks and entities; with no version, of them all."""
    if version is None:
        return frozenset().union(*map(names_at, VERSIONS))
    registry = registries()[version]
    return frozenset({*registry["items"], *registry["tools"], *registry["entities"]})


def is_before(version, other):
    return spoken()[version].protocol < spoken()[other].protocol
