// Being thrown by a blow. A player moves only if their client obeys the velocity that it is sent.
/** @import { Entity } from '../../engine/entity' */
/** @import { World } from '../../engine/world' */
const { Vec3 } = require('vec3')
const { Player } = require('../../engine/player')

const RESTING_FALL = -0.0784

/** @param {Entity} entity */
function sendVelocity(entity) {
  entity.show('entity_velocity', { entityId: entity.id, velocity: entity.wireVelocity })
}

/** @param {Entity} entity @param {Vec3} away only its level part counts @param {number} strength */
function knockBack(entity, away, strength) {
  const netherite = entity.equipment.slice(2).filter((stack) => stack?.name.startsWith('netherite_')).length
  const force = strength * (1 - netherite * 0.1)
  const turn = away.x || away.z ? Math.atan2(away.z, away.x) : entity.world.random() * 2 * Math.PI
  const { x, y, z } = entity.velocity
  const lift = entity.onGround ? Math.min(0.4, y / 2 + force) : y
  entity.velocity = new Vec3(x / 2 + Math.cos(turn) * force, lift, z / 2 + Math.sin(turn) * force)
  sendVelocity(entity)
}

/** @param {World} world */
function server(world) {
  // The game's own idea of a player's velocity leaves their walking out, which is why any damage checks a run.
  world.hooks.moved.add(({ player, from }) => {
    player.velocity = new Vec3(0, player.onGround ? RESTING_FALL : player.position.y - from.y, 0)
  })
  world.hooks.bodyTick.add(({ entity }) => {
    if (entity instanceof Player && entity.onGround) entity.velocity = new Vec3(0, RESTING_FALL, 0)
  })
}

module.exports = { knockBack, sendVelocity, server }
