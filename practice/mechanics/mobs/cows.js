// Cows, which give milk.
/** @import { World } from '../../engine/world' */
const { stackOf } = require('../../engine/stacks')
const { isLiving } = require('../survival/bodies')
const { defineAnimal, isBaby } = require('./animal')

/** @param {World} world */
exports.server = (world) => {
  defineAnimal(world, 'cow', {
    health: 10,
    speed: 0.2,
    panicPace: 2,
    temptedPace: 1.25,
    food: ['wheat'],
    loot: () => [
      ['beef', 1, 3],
      ['leather', 0, 2],
    ],
  })
  world.hooks.useEntity.add(({ player, hand, stack, target }) => {
    if (target.kind !== 'cow' || stack?.name !== 'bucket' || !isLiving(target) || isBaby(target)) return false
    player.inventory.exchange(hand, stackOf('milk_bucket'))
    return true
  })
}
