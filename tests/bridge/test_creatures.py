"""Monsters are told from everything else on every version that the bot speaks."""

import json
import subprocess

from crofter.core.node import node_binary, node_environment
from tests.support.home import CHECKOUT

SORT = """
require('./tests/support/facts')
const { isMonster, isBystander } = require('./bridge/runtime/facts')
const sorted = ['1.14.4', '1.16.5', '1.18.2', '1.21.4', '26.1'].map((version) => {
  const all = require('minecraft-data')(version).entitiesArray
  const names = (fits) => all.filter(fits).map(({ name }) => name)
  return [version, names(isMonster), names(isBystander), names(({ type }) => type === 'hostile')]
})
console.log(JSON.stringify(sorted))
"""


def test_only_monsters_are_fair_game_and_every_monster_is(subtests):
    command = [node_binary(), "-e", SORT]
    printed = subprocess.run(
        command, cwd=CHECKOUT, env=node_environment("bridge"), capture_output=True, check=True
    ).stdout
    for version, monsters, bystanders, filed_as_hostile in json.loads(printed):
        with subtests.test(version):
            assert {"zombie", "skeleton", "creeper", "slime", *filed_as_hostile} <= set(monsters), version
            assert not {"end_crystal", "strider", "zombie_horse", "iron_golem", "player"} & set(monsters), version
            assert {"villager", "wolf", "cow", "armor_stand", "player"} <= set(bystanders), version
            assert not {"item", "arrow", "experience_orb"} & set(bystanders), version
