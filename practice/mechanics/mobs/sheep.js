// Sheep, which can be shorn and grow their wool back by grazing. `data` holds `colour` and `sheared`.
// Differs from the game: there is no dyeing, and a lamb has one parent's colour.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
/** @import { Mob } from './mob' */
const { UserError } = require('../../engine/errors')
const { stackOf } = require('../../engine/stacks')
const { stateOf } = require('../../engine/states')
const { isLiving } = require('../survival/bodies')
const { defineAnimal, grow, isBaby } = require('./animal')
const { between } = require('./mob')

const COLOURS =
  'white orange magenta light_blue yellow lime pink gray light_gray cyan purple blue brown green red black'.split(' ')
/** Each with the share of wild sheep that have it or one before it. @type {[string, number][]} */
const WILD_COLOURS = [
  ['black', 0.05],
  ['gray', 0.1],
  ['light_gray', 0.15],
  ['brown', 0.18],
  ['pink', 0.18164],
]
const SHORN = 0x10
const GRAZING = 10

/** @param {Entity} sheep @param {boolean} sheared */
function setSheared(sheep, sheared) {
  sheep.data.sheared = sheared
  sheep.setMetadata('wool', 'byte', COLOURS.indexOf(sheep.data.colour) | (sheared ? SHORN : 0))
}

/** @param {Entity} sheep */
function added(sheep) {
  const luck = sheep.world.random()
  sheep.data.colour ??= WILD_COLOURS.find(([, share]) => luck < share)?.[0] ?? 'white'
  if (!COLOURS.includes(sheep.data.colour)) {
    sheep.remove()
    throw new UserError(`A sheep's colour is one of ${COLOURS.join(', ')}, not "${sheep.data.colour}".`)
  }
  setSheared(sheep, !!sheep.data.sheared)
}

/** @param {Mob} mob */
function graze({ world, entity, target, recentlyHurt }) {
  if (target?.kind === 'player' || recentlyHurt || world.random() >= (isBaby(entity) ? 1 / 50 : 1 / 1000)) return
  const { blocks } = world
  const cell = entity.position.floored()
  const ground = cell.offset(0, -1, 0)
  if (blocks.get(cell).name === 'short_grass') blocks.destroy(cell, 'sheep', { drop: false })
  else if (blocks.get(ground).name === 'grass_block') blocks.set(ground, stateOf('dirt'), 'sheep')
  else return
  entity.show('entity_status', { entityId: entity.id, entityStatus: GRAZING })
  setSheared(entity, false)
  grow(entity, 1200)
}

/** @param {World} world */
exports.server = (world) => {
  defineAnimal(world, 'sheep', {
    health: 8,
    speed: 0.23,
    panicPace: 1.25,
    temptedPace: 1.1,
    food: ['wheat'],
    added,
    live: graze,
    inherited: ({ data: { colour } }) => ({ colour }),
    loot: ({ entity: { data } }) => [
      ['mutton', 1, 2],
      [`${data.colour}_wool`, Number(!data.sheared), Number(!data.sheared)],
    ],
  })
  world.hooks.useEntity.add(({ player, hand, stack, target }) => {
    if (target.kind !== 'sheep' || stack?.name !== 'shears') return false
    if (!isLiving(target) || isBaby(target) || target.data.sheared) return true
    setSheared(target, true)
    world.dropItem(target.position.offset(0, 1, 0), stackOf(`${target.data.colour}_wool`, between(world, 1, 3)))
    player.inventory.wear(hand)
    return true
  })
}
