// Fifteen seconds of air under water, and none inside a block.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
const { blocksIn, boxAt } = require('../../engine/physics')
const { surfaceOf } = require('./bodies')

const FULL_AIR = 300
const GASP = -20
const UNDEAD = ['zombie', 'skeleton']
const SEE_THROUGH = /glass$|_leaves$|copper_grate$|^mangrove_roots$/

/** @param {Entity} entity @param {number} air */
function setAir(entity, air) {
  if (air === (entity.data.air ?? FULL_AIR)) return
  entity.data.air = air
  entity.setMetadata('air_supply', 'int', air)
}

/** @param {{entity: Entity}} body */
function breathe({ entity }) {
  const { blocks, hooks } = entity.world
  const lying = entity.kind === 'player' && entity.height < 1
  const eyes = lying ? entity.position.offset(0, 0.4, 0) : entity.eyes
  const around = blocksIn(blocks, boxAt(eyes, entity.width * 0.8, 1e-6))
  if (around.some(({ state }) => state.isFullCube && !SEE_THROUGH.test(state.name))) {
    hooks.damage.emit({ entity, amount: 1, type: 'in_wall' })
  }

  const air = entity.data.air ?? FULL_AIR
  const submerged = surfaceOf(blocks, eyes.floored(), 'water') > eyes.y && blocks.get(eyes).name !== 'bubble_column'
  if (!submerged || UNDEAD.includes(entity.kind)) return setAir(entity, Math.min(air + 4, FULL_AIR))
  setAir(entity, air - 1 > GASP ? air - 1 : 0)
  if (air - 1 <= GASP) hooks.damage.emit({ entity, amount: 2, type: 'drown' })
}

/** @param {World} world */
exports.server = ({ hooks }) => {
  hooks.bodyTick.add(breathe)
  hooks.respawned.add((player) => setAir(player, FULL_AIR))
}
