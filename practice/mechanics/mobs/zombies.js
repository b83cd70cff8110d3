// Zombies walk up to a player and strike once a second.
// Differs from the game: there are no babies, gear, reinforcements or drowned, and they break no doors.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
/** @import { Loot, Mob } from './mob' */
const { grown, overlap } = require('../../engine/physics')
const { between } = require('./mob')
const { defineMonster } = require('./monster')
const { sees } = require('./sight')

const REACH = Math.sqrt(2.04) - 0.6
const TICKS_BETWEEN_BLOWS = 20
const RARE_DROPS = ['iron_ingot', 'carrot', 'potato']

/** @param {Mob} mob @param {Entity | undefined} prey */
function hunt(mob, prey) {
  const { entity, world } = mob
  mob.actionTicks++
  if (!prey) return
  mob.approach(prey, 1)
  if (mob.actionTicks < TICKS_BETWEEN_BLOWS || !overlap(grown(entity.box, REACH, 0), prey.box) || !sees(entity, prey))
    return
  mob.actionTicks = 0
  entity.show('animation', { entityId: entity.id, animation: 0 })
  world.hooks.damage.emit({ entity: prey, amount: 3, type: 'mob_attack', attacker: entity })
}

/** @param {Mob} mob @returns {Loot} */
function loot({ world, hurtByPlayer }) {
  const rare = Number(hurtByPlayer && world.random() < 0.025)
  return [
    ['rotten_flesh', 0, 2],
    [RARE_DROPS[between(world, 0, 2)], rare, rare],
  ]
}

/** @param {World} world */
exports.server = (world) => defineMonster(world, 'zombie', { speed: 0.23, range: 35, undead: true, hunt, loot })
