// Walking. It changes no block but the doors that it shuts again, and every step is held to the rail in travel/risks.js.
const { whyHeld } = require('../connection/ticks')
const { Failure } = require('../runtime/outcome')
const { Trip } = require('./trip')

/** @typedef {import('../runtime/work').Work} Work */
/** @typedef {import('./search').Goal} Goal */

/**
 * @typedef {object} Options
 * @property {number} [maxDrop] In blocks; never more than is harmless.
 * @property {() => boolean} [done] Asked each tick; ends the walk early.
 * @property {boolean} [approach] Where there is no way, get as near as it can before failing, and cool the target down.
 * @property {boolean} [centred] Move to the middle of the block even if the goal already holds.
 */

const LONGEST_HOLD_MS = 10_000
const TICKS_OF_A_JUMP = 20

/**
 * Returns once the bot stands still on a safe spot where `goal` holds. However it ends, the bot has stopped by then.
 * Fails with `path_blocked`, `rejected_by_server`, or `no_progress` when its root job has failed for too long.
 * @param {Work} work @param {Goal} goal @param {Options} [options]
 */
async function walk(work, goal, { maxDrop = 3, done = () => false, approach = false, centred = false } = {}) {
  if (done()) return
  await getFree(work)
  const trip = new Trip(work, goal, { maxDrop, done, approach, centred })
  try {
    await trip.run()
  } finally {
    await trip.end()
    work.remaining = 0
  }
}

/** Climbs out of a vehicle, and waits for the land after a teleport. Fails while the server would hear of no step. @param {Work} work */
async function getFree(work) {
  const { bot } = work
  if (!whyHeld(bot)) return
  bot.setControlState('sneak', Boolean(bot.entity.vehicle))
  await work.until(() => !whyHeld(bot), LONGEST_HOLD_MS).finally(() => bot.setControlState('sneak', false))
  const held = whyHeld(bot)
  if (held) throw new Failure('rejected_by_server', held)
}

/**
 * The jump of pillaring up. Returns in the first tick in which the feet are clear of `cell`, so that a block can be
 * placed there; false where there is no room. The body lands on the block before the server has shown it (see
 * physics/surroundings.js).
 * @param {Work} work @param {import('vec3').Vec3} cell
 */
async function jumpClearOf(work, cell) {
  const { bot } = work
  const isClear = () => bot.entity.position.y >= cell.y + 1
  bot.setControlState('jump', true)
  for (let tick = 0; !isClear() && tick < TICKS_OF_A_JUMP; tick++) await work.ticks()
  bot.setControlState('jump', false)
  return isClear()
}

module.exports = { jumpClearOf, walk }
