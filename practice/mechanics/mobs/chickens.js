// Chickens, which flutter down from any height and lay an egg every five to ten minutes.
// Differs from the game: eggs do not hatch.
/** @import { World } from '../../engine/world' */
/** @import { Mob } from './mob' */
const { stackOf } = require('../../engine/stacks')
const { defineAnimal, isBaby } = require('./animal')
const { between } = require('./mob')

/** @param {Mob} mob */
function lay({ world, entity }) {
  if (isBaby(entity)) return
  entity.data.laysIn ??= between(world, 6000, 11999)
  if (--entity.data.laysIn > 0) return
  world.dropItem(entity.position.clone(), stackOf('egg'))
  entity.data.laysIn = undefined
}

/** @param {World} world */
exports.server = (world) =>
  defineAnimal(world, 'chicken', {
    health: 4,
    speed: 0.25,
    flutters: true,
    panicPace: 1.4,
    temptedPace: 1,
    food: ['wheat_seeds', 'melon_seeds', 'pumpkin_seeds', 'beetroot_seeds', 'torchflower_seeds', 'pitcher_pod'],
    live: lay,
    loot: () => [
      ['chicken', 1, 1],
      ['feather', 0, 2],
    ],
  })
