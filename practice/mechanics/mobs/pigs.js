/** @import { World } from '../../engine/world' */
const { defineAnimal } = require('./animal')

/** @param {World} world */
exports.server = (world) =>
  defineAnimal(world, 'pig', {
    health: 10,
    speed: 0.25,
    panicPace: 1.25,
    temptedPace: 1.2,
    food: ['carrot', 'potato', 'beetroot'],
    loot: () => [['porkchop', 1, 3]],
  })
