// What players and mobs have in common: being alive, and being in blocks and fluids.
/** @import { Vec3 } from 'vec3' */
/** @import { Entity } from '../../engine/entity' */
/** @import { BlockState } from '../../engine/states' */
/** @import { World } from '../../engine/world' */
/** @import { Blocks } from '../../engine/blocks' */
const { blocksIn, grown } = require('../../engine/physics')
const { Player } = require('../../engine/player')

/** @typedef {{position: Vec3, state: BlockState}[]} Touching */

/** A player or mob that is not dead. @param {Entity} entity */
const isLiving = (entity) => entity.health > 0 && !entity.removed && !!entity.type.metadataKeys?.includes('health')

/** A scripted player neither hungers nor is hunted, and only players can hurt them, unless a scene asks. @param {Entity} entity */
const isExempt = (entity) => entity instanceof Player && entity.scripted && !entity.data.mortal

/** @param {Entity} entity @returns {Touching} */
const touchedBy = (entity) => blocksIn(entity.world.blocks, grown(entity.box, -0.001))

/** @param {BlockState} state @param {'water' | 'lava'} fluid */
const holds = (state, fluid) => (fluid === 'water' ? state.holdsWater : state.name === 'lava')

/** The height of the fluid's top in a cell, or -Infinity. @param {Blocks} blocks @param {Vec3} cell @param {'water' | 'lava'} fluid */
function surfaceOf(blocks, cell, fluid) {
  const state = blocks.get(cell)
  if (!holds(state, fluid)) return -Infinity
  if (holds(blocks.at(cell.x, cell.y + 1, cell.z), fluid)) return cell.y + 1
  const level = Number(state.properties.level ?? 0)
  return cell.y + (level < 8 ? 8 - level : 8) / 9
}

/** How far the fluid stands above its feet; 0 when it is not in it.
 * @param {Entity} entity @param {Touching} touching @param {'water' | 'lava'} fluid */
function depthIn(entity, touching, fluid) {
  let depth = 0
  for (const { position, state } of touching) {
    if (holds(state, fluid))
      depth = Math.max(depth, surfaceOf(entity.world.blocks, position, fluid) - entity.position.y)
  }
  return depth
}

/** The cell of the block that bears it: the one beneath its middle, or else one beneath its edge. @param {Entity} entity */
function floorOf(entity) {
  const { blocks } = entity.world
  const middle = entity.position.offset(0, -0.2, 0).floored()
  if (blocks.get(middle).shapes.length) return middle
  const [west, , north, east, , south] = entity.box
  const under = blocksIn(blocks, [west, middle.y, north, east, middle.y + 1, south])
  return under.find(({ state }) => state.shapes.length)?.position ?? middle
}

/** @param {World} world */
function server(world) {
  world.hooks.tick.add(() => {
    for (const entity of world.players.values()) {
      if (entity.alive) world.hooks.bodyTick.emit({ entity, touching: touchedBy(entity) })
    }
  })
}

module.exports = { depthIn, floorOf, isLiving, isExempt, server, surfaceOf, touchedBy }
