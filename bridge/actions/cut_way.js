// Gets back up what the bot dropped down, such as a cliff: a stretch at a time, cutting and stacking where it must.
const { goals } = require('mineflayer-pathfinder')
const { withDigger } = require('../mining/digger')
const { feetOf } = require('../mining/ground')
const { burrow, tryWalk } = require('../mining/tunnel')
const { roundTrip } = require('../runtime/evidence')
const { handle } = require('../runtime/operations')
const { Failure, rounded, spoken, verified } = require('../runtime/outcome')

/** @typedef {import('vec3').Vec3} Vec3 */

const STRETCH = 10
const MOST_STRETCHES = 16

/** @param {import('../mining/digger').Digger} digger @param {[number, number, number]} to */
async function cut(digger, [x, y, z]) {
  const { bot, work, ground } = digger
  // Height counts double, since height is what it lacks.
  const left = (/** @type {Vec3} */ cell) => Math.hypot(cell.x - x, cell.z - z) + 2 * Math.abs(cell.y - y)
  digger.anyhow = true
  for (let stretches = 0; !(await tryWalk(work, new goals.GoalNear(x, y, z, 2))); stretches++) {
    const aim = left(feetOf(bot)) - STRETCH
    const way = {
      isEnd: (/** @type {Vec3} */ cell) => left(cell) <= aim && ground.isOpen(cell) && !ground.isCovered(cell),
      estimate: (/** @type {Vec3} */ cell) => 1.5 * Math.max(0, left(cell) - aim),
      mayStack: Boolean(digger.filler()),
      patience: 8000,
    }
    if (stretches === MOST_STRETCHES || aim < 0 || !(await burrow(digger, way))) {
      throw new Failure('path_blocked', `I could cut no way on from ${spoken(bot.entity.position)}`)
    }
  }
  await roundTrip(work)
  return verified('arrived', `cut my way to ${spoken(bot.entity.position)}`, { position: rounded(bot.entity.position) })
}

/** @param {import('../runtime/work').Work} work @param {Op.CutWayWork} request */
function run(work, request) {
  return withDigger(work, request, (digger) => () => cut(digger, request.to))
}

handle('CutWayWork', run)
