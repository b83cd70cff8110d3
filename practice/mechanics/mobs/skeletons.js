// Skeletons come within 15 blocks, draw for a second, shoot, and pause.
// Differs from the game: they do not strafe, and drop no bows.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
/** @import { Mob } from './mob' */
const { stackOf } = require('../../engine/stacks')
const { shoot } = require('./arrows')
const { defineMonster } = require('./monster')

const BOW_RANGE = 15
const TICKS_TO_DRAW = 20

/** `actionTicks` counts the draw, and is negative in the pause before it. @param {Mob} mob @param {Entity | undefined} prey */
function hunt(mob, prey) {
  const { entity, world } = mob
  if (prey) mob.approach(prey, mob.seesTarget ? BOW_RANGE : 2)
  mob.actionTicks = prey ? mob.actionTicks + 1 : 0
  if (prey && mob.seesTarget && mob.actionTicks >= TICKS_TO_DRAW) {
    shoot(entity, prey)
    mob.actionTicks = world.rules.difficulty === 'hard' ? -20 : -40
  }
  entity.setMetadata('living_entity_flags', 'byte', Number(mob.actionTicks > 0))
}

/** @param {World} world */
exports.server = (world) =>
  defineMonster(world, 'skeleton', {
    speed: 0.25,
    range: 16,
    undead: true,
    hunt,
    added(entity) {
      entity.equipment[0] = stackOf('bow')
    },
    loot: () => [
      ['bone', 0, 2],
      ['arrow', 0, 2],
    ],
  })
