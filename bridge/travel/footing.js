// Mends what would otherwise leave Mineflayer's body frozen, or at odds with the server about where it is.

/**
 * The game's half-width is the float 0.3f, a little over Mineflayer's 0.3, so newer servers see a bot that touches a wall
 * as inside it and send it back. This is a little wider still, and exact in binary, so rounding cannot sink it into one.
 */
const HALF_WIDTH = 1229 / 4096
const HEALTH_IS_LATE_MS = 500

/** @param {import('vec3').Vec3} vector */
const isFiniteVector = ({ x, y, z }) => Number.isFinite(x + y + z)

/** A Mineflayer plugin. @param {import('mineflayer').Bot} bot */
function keepFooting(bot) {
  Object.assign(bot.physics, { playerHalfWidth: HALF_WIDTH })

  // One tick with such a velocity would make the position NaN, and Mineflayer never ticks again after that.
  const dropBadVelocity = () => {
    if (bot.entity && !isFiniteVector(bot.entity.velocity)) bot.entity.velocity.set(0, 0, 0)
  }
  bot._client.on('entity_velocity', dropBadVelocity).on('explosion', dropBadVelocity)

  const life = /** @type {typeof bot & {isAlive: boolean}} */ (bot)
  bot.on('forcedMove', () => {
    dropBadVelocity()
    stepOffWalls(bot)
    // Mineflayer takes any respawn packet for a death, and sends no more moves until a health packet that may never come.
    if (!life.isAlive) setTimeout(revive, HEALTH_IS_LATE_MS)
  })

  function revive() {
    if (bot.health > 0) life.isAlive = true
  }
}

/** The server may put the bot flush against a wall, which its wider body would then walk through.
 * @param {import('mineflayer').Bot} bot */
function stepOffWalls({ entity: { position } }) {
  for (const axis of /** @type {const} */ (['x', 'z'])) {
    for (const side of [-HALF_WIDTH, HALF_WIDTH]) {
      // The faces of blocks lie on sixteenths.
      const face = Math.round((position[axis] + side) * 16) / 16
      if (Math.abs(position[axis] + side - face) < 1e-4) position[axis] = face - side
    }
  }
}

module.exports = { keepFooting }
