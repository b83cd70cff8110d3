// Gets back up what the bot dropped down, such as a cliff: a stretch at a time, cutting and stacking where it must.
const { goals } = require('mineflayer-pathfinder')
const { feetOf } = require('../mining/ground')
const { withHands } = require('../mining/hands')
const { burrow, tryWalk } = require('../mining/tunnelling')
const { roundTrip } = require('../evidence')
const { Failure, rounded, spoken, verified } = require('../outcome')

/** @typedef {import('vec3').Vec3} Vec3 */

const STRETCH = 10
const MOST_STRETCHES = 16

/** @param {import('../mining/hands').Hands} hands @param {[number, number, number]} to */
async function cut(hands, [x, y, z]) {
  const { bot, work, ground } = hands
  // Height counts double, since height is what it lacks.
  const left = (/** @type {Vec3} */ cell) => Math.hypot(cell.x - x, cell.z - z) + 2 * Math.abs(cell.y - y)
  hands.anyhow = true
  for (let stretches = 0; !(await tryWalk(work, new goals.GoalNear(x, y, z, 2))); stretches++) {
    const aim = left(feetOf(bot)) - STRETCH
    const way = {
      isEnd: (/** @type {Vec3} */ cell) => left(cell) <= aim && ground.isOpen(cell) && !ground.isCovered(cell),
      estimate: (/** @type {Vec3} */ cell) => 1.5 * Math.max(0, left(cell) - aim),
      mayStack: Boolean(hands.filler()),
      patience: 8000,
    }
    if (stretches === MOST_STRETCHES || aim < 0 || !(await burrow(hands, way))) {
      throw new Failure('path_blocked', `I could cut no way on from ${spoken(bot.entity.position)}`)
    }
  }
  await roundTrip(work)
  return verified('arrived', `cut my way to ${spoken(bot.entity.position)}`, { position: rounded(bot.entity.position) })
}

/** @param {import('../work').Work} work @param {{to: [number, number, number]} & import('../mining/hands').Care} request */
function run(work, request) {
  return withHands(work, request, (hands) => () => cut(hands, request.to))
}

module.exports = { run }
