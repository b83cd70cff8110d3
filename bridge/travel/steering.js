// Which keys to press in one tick. These are only proposals: forecast.js plays each out before the body follows it.
const { STEP_HEIGHT, isTight } = require('./moves')
const { across } = require('./route')
const { CLIMBABLE, SLIPPERY } = require('./traits')

/** @typedef {import('./land').Land} Land */
/** @typedef {import('./route').Route} Route */
/** @typedef {import('./spots').Spot} Spot */
/** @typedef {import('vec3').Vec3} Vec3 */
/** @typedef {import('./physics/body').Body} Body */
/** @typedef {import('./physics/motion').Keys & {yaw: number}} Keys */
/**
 * @typedef {object} Gait
 * @property {number} reach How many spots ahead it heads for; looking further cuts more corners.
 * @property {number} leap How far from a higher spot it jumps.
 * @property {boolean} sprint
 */

/** Half of what one tick's press moves a body on ordinary ground. */
const NEAR_ENOUGH = 0.11
const STILL = 0.03

/** @param {Body} body */
const swims = (body) => body.isInWater || body.isInLava
/** @param {Body} body */
const speedOf = ({ vel }) => Math.sqrt(vel.x ** 2 + vel.z ** 2)
/** @param {Land} land @param {Body} body */
const climbs = (land, { pos }) => Boolean(flagsAt(land, pos, 0) & CLIMBABLE)
/** @param {Land} land @param {Body} body */
const isSupported = (land, body) => body.onGround || swims(body) || climbs(land, body)
/** A current never lets a swimmer come to rest. @param {Land} land @param {Body} body */
const isStill = (land, body) => isSupported(land, body) && speedOf(body) < (swims(body) ? 2 * STILL : STILL)

/** @param {Land} land @param {Vec3} point @param {number} dy */
function flagsAt(land, { x, y, z }, dy) {
  return land.at(Math.floor(x), Math.floor(y + dy), Math.floor(z)).flags
}

/** How many times its velocity a body still travels once the keys are let go. @param {Land} land @param {Body} body */
function glideOf(land, body) {
  if (swims(body) || !body.onGround) return 5
  return flagsAt(land, body.pos, -1) & SLIPPERY ? 9.2 : 2.2
}

/** @param {Body} body @returns {Keys} */
function noKeys({ yaw }) {
  return { yaw, forward: false, back: false, jump: false, sprint: false, sneak: false }
}

/** Pushes along a direction, stepping backwards rather than turning about. @param {Body} body @param {number} x @param {number} z */
function push(body, x, z) {
  const back = x * Math.sin(body.yaw) + z * Math.cos(body.yaw) > 0.7 * Math.sqrt(x * x + z * z)
  return { ...noKeys(body), yaw: back ? Math.atan2(x, z) : Math.atan2(-x, -z), forward: !back, back }
}

/** Comes to rest on a spot. @param {Land} land @param {Body} body @param {Spot} spot @returns {Keys} */
function settle(land, body, spot) {
  const { pos, vel } = body
  const glide = glideOf(land, body)
  const x = spot.aimX - pos.x - vel.x * glide
  const z = spot.aimZ - pos.z - vel.z * glide
  const keys = Math.sqrt(x * x + z * z) > NEAR_ENOUGH ? push(body, x, z) : noKeys(body)
  const rise = spot.feet - pos.y
  if (swims(body)) keys.jump = spot.afloat ? rise > -0.02 : rise > -0.5
  else if (!body.onGround) keys.jump = climbs(land, body) && rise > -0.05
  else keys.jump = across(spot, pos) < 1.3 && rise > (body.isCollidedHorizontally || spot.hanging ? 0.05 : STEP_HEIGHT)
  return keys
}

/** Runs along the route from the spot at `index`.
 * @param {Land} land @param {Body} body @param {Route} route @param {number} index @param {Gait} gait @returns {Keys} */
function run(land, body, { spots, stop }, index, gait) {
  const { pos, vel } = body
  let aim = Math.min(index + 1, stop)
  while (aim < Math.min(index + gait.reach, stop) && !isTight(spots[aim]) && !isTight(spots[aim + 1])) aim++
  const spot = spots[aim]
  const distance = across(spot, pos)
  const glide = glideOf(land, body)
  if (distance < 0.01 || (aim === stop && distance < speedOf(body) * glide + 0.4)) return settle(land, body, spot)

  // It leans against its sideways drift, as far as its grip allows.
  const x = (spot.aimX - pos.x) / distance
  const z = (spot.aimZ - pos.z) / distance
  const lean = Math.max(-0.7, Math.min(0.7, (vel.x * z - vel.z * x) / (glide > 3 ? 0.05 : 0.2)))
  const yaw = Math.atan2(-x, -z) - Math.asin(lean)

  let jump = swims(body)
  for (let next = index + 1; body.onGround && !jump && next <= Math.min(index + 3, stop); next++) {
    const near = body.isCollidedHorizontally ? Math.max(gait.leap, 1.6) : gait.leap
    // A leap from the bank saves a second's swimming.
    const dive = spots[next].afloat && gait.leap > 2 && next < stop - 4
    jump = across(spots[next], pos) < (dive ? 1 : near) && (dive || spots[next].feet - pos.y > STEP_HEIGHT)
  }
  return { yaw, forward: true, back: false, jump, sprint: gait.sprint && !swims(body), sneak: false }
}

/** Stops as soon as it can, afloat and without sliding down a ladder. @param {Land} land @param {Body} body @returns {Keys} */
function halt(land, body) {
  const worthAPress = speedOf(body) * glideOf(land, body) > NEAR_ENOUGH
  const keys = worthAPress ? push(body, -body.vel.x, -body.vel.z) : noKeys(body)
  keys.jump = swims(body)
  keys.sneak = !body.onGround && climbs(land, body)
  return keys
}

module.exports = { climbs, halt, isStill, isSupported, run, settle, swims }
