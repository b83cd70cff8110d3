// What the server does to the body: teleports, turns of the head, knockback and blasts.
const { Vec3 } = require('vec3')
const { DEGREES, lookOf } = require('./move_packets')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {{x: number, y: number, z: number}} Point */

const RELATIVE_BITS = ['x', 'y', 'z', 'yaw', 'pitch']
const AXES = /** @type {const} */ (['x', 'y', 'z'])

/** In blocks a tick. The physics looks at every block on the way, and a server puts back a player who is faster. */
const FASTEST = 10

/** One tick with a velocity that is no number would lose the body for good. @param {Point} point */
function sane({ x, y, z }, unit = 1) {
  const velocity = Number.isFinite(x + y + z) ? new Vec3(x, y, z).scale(unit) : new Vec3(0, 0, 0)
  return velocity.scale(Math.min(1, FASTEST / velocity.norm()))
}

/** @param {Bot['entity']} entity @param {{yaw: number, pitch: number}} look @param {{yaw?: boolean, pitch?: boolean}} relative */
function turn(entity, { yaw, pitch }, relative) {
  const before = lookOf(entity)
  entity.yaw = Math.PI - (yaw + (relative.yaw ? before.yaw : 0)) / DEGREES
  entity.pitch = -Math.max(-90, Math.min(90, pitch + (relative.pitch ? before.pitch : 0))) / DEGREES
}

/** @param {Bot} bot @param {(teleportId: number) => void} confirm */
function obeyForcedMoves(bot, confirm) {
  const client = bot._client
  client.on('position', (packet) => {
    const { entity } = bot
    const { flags } = packet
    const relative =
      typeof flags === 'number'
        ? Object.fromEntries(RELATIVE_BITS.map((name, bit) => [name, flags & (1 << bit)]))
        : flags
    const velocity = new Vec3(0, 0, 0)
    for (const axis of AXES) {
      entity.position[axis] = packet[axis] + (relative[axis] ? entity.position[axis] : 0)
      // From 1.21.2 a teleport has a velocity of its own.
      const kept = 'dx' in packet ? relative[`d${axis}`] : relative[axis]
      velocity[axis] = (packet[`d${axis}`] ?? 0) + (kept ? entity.velocity[axis] : 0)
    }
    entity.velocity = sane(velocity)
    turn(entity, packet, relative)
    confirm(packet.teleportId)
    bot.emit('forcedMove')
  })
  client.on('player_rotation', (packet) =>
    turn(bot.entity, packet, { yaw: packet.relativeYaw, pitch: packet.relativePitch }),
  )

  // From 1.21.9 a velocity is in blocks a tick, and Mineflayer still divides it by 8,000.
  const unit = bot.registry.version['>=']('1.21.9') ? 1 : 1 / 8000
  /** @param {{entityId: number, velocity?: Point}} packet */
  const onVelocity = ({ entityId, velocity }) => {
    if (velocity) bot.entities[entityId]?.velocity.update(sane(velocity, unit))
  }
  client.on('entity_velocity', onVelocity).on('spawn_entity', onVelocity)
  client.on('explosion', ({ playerKnockback, playerMotionX: x = 0, playerMotionY: y = 0, playerMotionZ: z = 0 }) => {
    bot.entity.velocity.add(sane(playerKnockback ?? { x, y, z }))
  })
}

module.exports = { obeyForcedMoves }
