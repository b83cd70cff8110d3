// Gets the bot under the open sky and out of any pit: on foot where it can, and else by cutting stairs.
const { goals } = require('mineflayer-pathfinder')
const { feetOf, keyOf, vectorOf } = require('../mining/ground')
const { withHands } = require('../mining/hands')
const { burrow, tryWalk } = require('../mining/tunnelling')
const { confines } = require('../mining/whereabouts')
const { roundTrip } = require('../evidence')
const { Failure, rounded, spoken, verified } = require('../outcome')

/** @typedef {import('vec3').Vec3} Vec3 */
/** @typedef {import('../mining/hands').Hands} Hands */

const FLIGHT = 6
const MOST_FLIGHTS = 80

class GoalSky extends goals.Goal {
  /** @param {import('../mining/ground').Ground} ground */
  constructor(ground) {
    super()
    this.ground = ground
  }

  /** @param {{y: number}} node */
  heuristic({ y }) {
    return Math.max(0, 64 - y) / 2
  }

  /** @param {{x: number, y: number, z: number}} node */
  isEnd({ x, y, z }) {
    const cell = vectorOf([x, y, z])
    return !this.ground.isCovered(cell) && !this.ground.diggings.cut.has(keyOf(cell))
  }
}

/** @param {Hands} hands @param {number[][]} way Places on its own stairs, the mouth last. */
async function climb(hands, way) {
  const { bot, work, ground } = hands
  const isBelow = () => ground.isCovered(feetOf(bot))
  hands.anyhow = true
  // A mine is too long for one search, and its far end may not be loaded.
  while (way.length && (await tryWalk(work, new goals.GoalNear(way[0][0], way[0][1], way[0][2], 0)))) way.shift()
  if (isBelow()) await tryWalk(work, new GoalSky(ground))
  for (let flights = 0; isBelow() || confines(ground); flights++) {
    if (flights === MOST_FLIGHTS || !(await cutFlight(hands))) {
      throw new Failure('path_blocked', `I found no safe way out from ${spoken(bot.entity.position)}`)
    }
  }
  await roundTrip(work)
  return verified('climbed_out', `came out at ${spoken(bot.entity.position)}`, {
    position: rounded(bot.entity.position),
  })
}

/** @param {Hands} hands */
function cutFlight(hands) {
  const { bot, ground } = hands
  const from = feetOf(bot)
  const pit = confines(ground)
  const isBelow = ground.isCovered(from)
  /** @param {Vec3} cell */
  const isOut = (cell) => ground.isOpen(cell) && !pit?.has(keyOf(cell)) && !ground.isCovered(cell)
  // Its old treads are no use to it if they did not lead out.
  ground.diggings.treads.clear()
  return burrow(hands, {
    isEnd: (cell) => isOut(cell) || (isBelow && cell.y >= from.y + FLIGHT),
    estimate: (cell) => (isBelow ? 3.3 * (from.y + FLIGHT - cell.y) : 0),
    mayStack: Boolean(hands.filler()),
    patience: 8000,
  })
}

/** @param {import('../work').Work} work @param {{way: number[][]} & import('../mining/hands').Care} request */
const run = (work, request) => withHands(work, request, (hands) => () => climb(hands, request.way))

module.exports = { run }
