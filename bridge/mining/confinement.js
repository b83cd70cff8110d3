// Whether the bot is free to walk about under the sky.
const { handle } = require('../runtime/operations')
const { Moves } = require('../travel/moves')
const { Survey } = require('../travel/spots')
const { WHOLE } = require('../travel/traits')
const { AROUND, Ground, feetOf, keyOf, vectorOf } = require('./ground')

/** @typedef {import('mineflayer').Bot} Bot */

/** Any hollow in which it can walk further than this is no pit, until a way out of it has been looked for in vain. */
const WIDEST_PIT = 10
/** So that a search which takes the last first gets to the sky soonest. */
const UP_LAST = [[0, -1, 0], ...[...AROUND].reverse()]

/** The cells that it can walk to, if that is all of a small place; else undefined. @param {Ground} ground */
function confines(ground, widest = WIDEST_PIT) {
  const here = ground.bot.entity.position
  const survey = new Survey(ground.land, ground.risks(), () => false)
  const moves = new Moves(survey, 3, () => false)
  const start = survey.nearest(here)
  if (!start) return undefined
  const reached = new Set([start])
  // Depth first, which in the open gets far enough soonest.
  const unvisited = [start]
  for (let spot = unvisited.pop(); spot; spot = unvisited.pop()) {
    if (Math.hypot(spot.x - here.x, spot.z - here.z) > widest) return undefined
    moves.each(spot, (_, to) => {
      if (!reached.has(to)) unvisited.push(to)
      reached.add(to)
    })
  }
  return new Set([...reached].map(({ x, y, z }) => keyOf(vectorOf([x, y, z]))))
}

/**
 * Whether the open space around it is closed on all sides, and the goal is in it or in its wall.
 * @param {Ground} ground @param {import('vec3').Vec3} goal
 */
function isSealedInWith(ground, goal, widest = WIDEST_PIT) {
  const start = feetOf(ground.bot)
  const seen = new Set([keyOf(start)])
  const unvisited = [start]
  for (let cell = unvisited.pop(); cell; cell = unvisited.pop()) {
    if (cell.distanceTo(start) > widest) return false
    for (const [dx, dy, dz] of UP_LAST) {
      const beside = cell.offset(dx, dy, dz)
      if (!seen.has(keyOf(beside)) && ground.at(beside).high[WHOLE] < 0.9) unvisited.push(beside)
      seen.add(keyOf(beside))
    }
  }
  return seen.has(keyOf(goal))
}

/** @param {Bot} bot @param {Op.WhereaboutsQuery} [request] */
function whereabouts(bot, { widest, goal } = { widest: null, goal: null }) {
  const ground = new Ground(bot, { start: bot.entity.position, maxTravel: null, keepOut: [] })
  try {
    return {
      underground: ground.isCovered(feetOf(bot)),
      trapped: confines(ground, widest ?? undefined) !== undefined,
      goal_underground: Boolean(goal && ground.isCovered(vectorOf(goal))),
      goal_sealed_in: Boolean(goal && isSealedInWith(ground, vectorOf(goal), widest ?? undefined)),
    }
  } finally {
    ground.close()
  }
}

handle('WhereaboutsQuery', whereabouts)

module.exports = { confines, whereabouts }
