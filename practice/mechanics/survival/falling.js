// A fall costs a point for each block beyond three. As in the game, the step that lands is not counted.
// A scene's teleport ends a fall.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
/** @import { Touching } from './bodies' */
const { Player } = require('../../engine/player')
const { depthIn, floorOf, touchedBy } = require('./bodies')

const SAFE_FALL = 3
const CLIMBABLE = /^(ladder|vine|scaffolding)$|_vines(_plant)?$/
const CLINGING = new Set(['cobweb', 'sweet_berry_bush', 'powder_snow'])

/** @type {WeakMap<Entity, number>} */
const fallen = new WeakMap()

/** @param {Entity} entity */
const fallDistance = (entity) => fallen.get(entity) ?? 0

/** @param {Entity} entity @param {number} distance */
function land(entity, distance) {
  const { blocks, hooks } = entity.world
  const floor = floorOf(entity)
  const { name, properties } = blocks.get(floor)
  const bounces = name === 'slime_block' && !(entity instanceof Player && entity.sneaking)
  const spike = properties.vertical_direction === 'up' && properties.thickness === 'tip'
  let points = (name.endsWith('_bed') ? distance / 2 : distance) - SAFE_FALL
  if (spike) points = (points + 2) * 2
  if (name === 'hay_block' || name === 'honey_block') points *= 0.2
  hooks.landed.emit({ entity, distance, floor })
  if (bounces || entity.kind === 'chicken') return
  hooks.damage.emit({ entity, amount: Math.ceil(points - 1e-6), type: spike ? 'stalagmite' : 'fall' })
}

/** Call after each move. @param {Entity} entity @param {number} rise @param {Touching} touching */
function trackFall(entity, rise, touching) {
  let distance = fallDistance(entity)
  if (!distance && entity.onGround) return
  const held =
    CLIMBABLE.test(entity.world.blocks.get(entity.position).name) ||
    touching.some(({ state }) => CLINGING.has(state.name)) ||
    depthIn(entity, touching, 'water')
  if (held) distance = 0
  else if (depthIn(entity, touching, 'lava')) distance /= 2
  fallen.set(entity, entity.onGround || rise > 0 ? 0 : distance - rise)
  if (entity.onGround && distance) land(entity, distance)
}

/** @param {World} world */
function server({ hooks }) {
  hooks.moved.add(({ player, from }) => trackFall(player, player.position.y - from.y, touchedBy(player)))
  hooks.teleported.add((player) => fallen.delete(player))
}

module.exports = { fallDistance, server, trackFall }
