// Sand, gravel, concrete powder and anvils fall as entities, and break if they land on something less than a block.
// Differs from the game: powder does not set, and anvils do not hurt.
/** @import { Vec3 } from 'vec3' */
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
const { MIN_Y } = require('../../engine/chunks')
const { move } = require('../../engine/physics')
const { stateById } = require('../../engine/states')

const DELAY = 2
const GRAVITY = 0.04
const DRAG = 0.98

/** @param {World} world */
exports.server = (world) => {
  const { blocks, entities } = world

  /** @param {Vec3} cell */
  const isUnsupported = (cell) => blocks.beside(cell, 'down').isReplaceable

  blocks.define(/^((red_)?sand|gravel)$|_concrete_powder$|anvil$/, {
    placed: ({ position }) => isUnsupported(position) && blocks.schedule(position, DELAY),
    neighbourChanged: (position) => isUnsupported(position) && blocks.schedule(position, DELAY),
    scheduledTick(position, state) {
      if (!isUnsupported(position)) return
      blocks.destroy(position, 'nature', { drop: false })
      entities.spawn('falling_block', position.offset(0.5, 0, 0.5)).objectData = state.id
    },
  })

  /** @param {Entity} entity */
  function land(entity) {
    const state = stateById(entity.objectData)
    const cell = entity.position.floored()
    entity.remove()
    if (blocks.get(cell).isReplaceable && !isUnsupported(cell)) blocks.set(cell, state, 'nature')
    else world.dropItem(entity.position, { name: state.name, count: 1 })
  }

  entities.define('falling_block', {
    saved: true,
    updateInterval: 20,
    tick(entity) {
      if (!entity.objectData || entity.position.y < MIN_Y) return entity.remove()
      entity.velocity.y -= GRAVITY
      move(blocks, entity)
      entity.velocity.y *= DRAG
      if (entity.onGround) land(entity)
    },
  })
}
