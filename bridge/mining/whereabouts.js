// Whether the bot is free to walk about under the sky.
const { Moves } = require('../travel/moves')
const { Survey } = require('../travel/survey')
const { Ground, feetOf, keyOf, vectorOf } = require('./ground')

/** @typedef {import('mineflayer').Bot} Bot */

/** Any hollow in which it can walk further than this is no pit, until a way out of it has been looked for in vain. */
const WIDEST_PIT = 10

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

/** `goal_underground` is about the cell `goal`. @param {Bot} bot @param {{widest?: number, goal?: number[]}} [request] */
function whereabouts(bot, { widest, goal } = {}) {
  const ground = new Ground(bot, { start: bot.entity.position, maxTravel: null, keepOut: [] })
  try {
    return {
      underground: ground.isCovered(feetOf(bot)),
      trapped: confines(ground, widest ?? undefined) !== undefined,
      goal_underground: Boolean(goal && ground.isCovered(vectorOf(goal))),
    }
  } finally {
    ground.close()
  }
}

module.exports = { confines, whereabouts }
