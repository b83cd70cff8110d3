// Places that hurt at a touch: cactus, berry bushes, campfires, magma and the void.
// Differs from the game: there is no cramming.
/** @import { Vec3 } from 'vec3' */
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
const { MIN_Y } = require('../../engine/chunks')
const { Player } = require('../../engine/player')
const { floorOf, touchedBy } = require('./bodies')

const VOID = MIN_Y - 64
const LEAST_SCRATCHING_STEP = 0.003

/** @param {World} world */
exports.server = ({ hooks, blocks }) => {
  /** @type {WeakMap<Entity, Vec3>} */
  const lastSeen = new WeakMap()

  /** @param {{entity: Entity, touching: import('./bodies').Touching}} body */
  function touch({ entity, touching }) {
    /** @param {string} type */
    const hurt = (type, amount = 1) => hooks.damage.emit({ entity, amount, type })
    const { position } = entity
    const moving = position.xzDistanceTo(lastSeen.get(entity) ?? position) >= LEAST_SCRATCHING_STEP
    lastSeen.set(entity, position)
    for (const { state } of touching) {
      const { name, properties } = state
      if (name === 'cactus') hurt('cactus')
      else if (name === 'sweet_berry_bush' && properties.age !== 0 && moving) hurt('sweet_berry_bush')
      else if (name.endsWith('campfire') && properties.lit) hurt('campfire', name === 'campfire' ? 1 : 2)
    }
    const careful = entity instanceof Player && entity.sneaking
    if (entity.onGround && !careful && blocks.get(floorOf(entity)).name === 'magma_block') hurt('hot_floor')
    if (position.y < VOID) hurt('out_of_world', 4)
  }

  hooks.bodyTick.add(touch)
  // Several moves may arrive within one tick, and would otherwise carry a player past a bush unhurt.
  hooks.moved.add(({ player }) => touch({ entity: player, touching: touchedBy(player) }))
}
