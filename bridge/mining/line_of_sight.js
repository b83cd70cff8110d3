// What the bot can see and touch. Servers ban X-ray, so ore counts only in plain view or where its own digging bared it.
const { FACES, eyesOf } = require('../runtime/geometry')
const { diggingsOf, keyOf } = require('./ground')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('vec3').Vec3} Vec3 */
/** A side of a block, and the point on it to look at. @typedef {import('../hands/reach').Side & {point: Vec3}} Aim */

const REACH = 4.4
const FARTHEST_SIGHT = 32
/** On a face: its middle, then towards its corners. */
const SPREAD = [
  [0, 0],
  [0.35, 0.35],
  [-0.35, 0.35],
  [0.35, -0.35],
  [-0.35, -0.35],
]

/** @param {Bot} bot @param {Vec3} cell @param {Vec3} [eye] @param {number[]} [faces] @returns {Aim | undefined} */
function aimAt(bot, cell, eye = eyesOf(bot), within = REACH, faces = [0, 1, 2, 3, 4, 5]) {
  const middle = cell.offset(0.5, 0.5, 0.5)
  if (middle.distanceTo(eye) > within + 0.9) return undefined
  for (const [u, v] of SPREAD) {
    for (const face of faces) {
      const normal = FACES[face]
      const across = normal.x ? [0, u, v] : normal.y ? [u, 0, v] : [u, v, 0]
      const point = middle.plus(normal.scaled(0.5)).offset(across[0], across[1], across[2])
      const ray = point.minus(eye)
      const distance = ray.norm()
      if (distance > within || ray.dot(normal) >= 0) continue
      const hit = /** @type {any} */ (bot.world.raycast(eye, ray.normalize(), distance))
      if (!hit || hit.position.equals(cell) || hit.intersect.distanceTo(eye) > distance - 0.02) {
        return { position: cell, face, point }
      }
    }
  }
  return undefined
}

/** @param {Bot} bot @param {Vec3} cell */
function isInSight(bot, cell) {
  const { cut } = diggingsOf(bot)
  if (FACES.some((step) => cut.has(keyOf(cell.plus(step))))) return true
  /** @param {Vec3} step */
  const isClear = (step) => bot.registry.blocksByStateId[bot.world.getBlockStateId(cell.plus(step))]?.transparent
  const faces = FACES.flatMap((step, face) => (isClear(step) ? [face] : []))
  return faces.length > 0 && aimAt(bot, cell, eyesOf(bot), FARTHEST_SIGHT, faces) !== undefined
}

module.exports = { REACH, aimAt, isInSight }
