// Where to stand and how to aim, so that a thrown item comes to rest at a player's feet.
const { goals } = require('mineflayer-pathfinder')
const { Vec3 } = require('vec3')

/** @typedef {import('mineflayer').Bot} Bot */

// An item leaves from below the eyes at 0.3 blocks a tick, with a small lift, and slides a little where it lands.
const [HAND_HEIGHT, SPEED, LIFT, GRAVITY, DRAG, SLIDE_TICKS] = [1.32, 0.3, 0.1, 0.04, 0.98, 1.4]
// Players pick up from 1.4 blocks along each axis. The rest allows for the scatter of a throw.
const [SURE_PICKUP, CLEAR_OF_THROWER, FARTHEST] = [0.8, 1.9, 4]

/** Of the block at a point; one that it cannot see is a wall. @param {Bot} bot @param {Vec3} point */
function topAt(bot, point) {
  const block = bot.blockAt(point, false)
  return block ? block.position.y + Math.max(0, ...block.shapes.map((shape) => shape[4])) : Number.POSITIVE_INFINITY
}

/** Undefined when it hits a wall or falls away. @param {Bot} bot @param {Vec3} feet @param {Vec3} heading @param {number} pitch */
function restingPlace(bot, feet, heading, pitch) {
  let at = feet.offset(0, HAND_HEIGHT, 0)
  let velocity = heading.scaled(SPEED * Math.cos(pitch)).offset(0, SPEED * Math.sin(pitch) + LIFT, 0)
  for (let tick = 0; tick < 30; tick++) {
    velocity = velocity.offset(0, -GRAVITY, 0)
    const next = at.plus(velocity)
    // The game moves it up or down first, and then along.
    const top = topAt(bot, at.offset(0, velocity.y, 0))
    if (next.y < top) return new Vec3(next.x + velocity.x * SLIDE_TICKS, top, next.z + velocity.z * SLIDE_TICKS)
    if (next.y < topAt(bot, next)) return undefined
    at = next
    velocity = velocity.scaled(DRAG)
  }
  return undefined
}

/** The yaw and pitch of the best throw, or undefined when none would do. @param {Bot} bot @param {Vec3} feet @param {Vec3} receiver */
function aim(bot, feet, receiver) {
  const distance = feet.xzDistanceTo(receiver)
  if (distance > FARTHEST || Math.abs(receiver.y - feet.y) > 3 || distance < 1) return undefined
  const heading = new Vec3(receiver.x - feet.x, 0, receiver.z - feet.z).normalize()
  let best
  for (let pitch = -1.2; pitch <= 0.9; pitch += 0.1) {
    const rest = restingPlace(bot, feet, heading, pitch)
    if (!rest || Math.abs(rest.y - receiver.y) > 0.5) continue
    const miss = rest.xzDistanceTo(receiver)
    const clear = Math.max(Math.abs(rest.x - feet.x), Math.abs(rest.z - feet.z)) >= CLEAR_OF_THROWER
    if (clear && miss < (best?.miss ?? SURE_PICKUP)) best = { miss, pitch, yaw: Math.atan2(-heading.x, -heading.z) }
  }
  return best
}

class GoalThrow extends goals.GoalNear {
  /** @param {Bot} bot @param {Vec3} receiver */
  constructor(bot, receiver) {
    super(receiver.x, receiver.y, receiver.z, FARTHEST)
    this.bot = bot
    this.receiver = receiver.clone()
  }

  /** @param {{x: number, y: number, z: number}} node */
  isEnd(node) {
    return this.aimFrom(node) !== undefined
  }

  /** @param {{x: number, y: number, z: number}} node */
  aimFrom({ x, y, z }) {
    return aim(this.bot, new Vec3(x + 0.5, y, z + 0.5), this.receiver)
  }
}

module.exports = { GoalThrow, aim }
