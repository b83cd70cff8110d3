// Whether the bot is free to walk about under the sky.
const { Moves } = require('../travel/moves')
const { Survey } = require('../travel/survey')
const { Ground, feetOf, keyOf, vectorOf } = require('./ground')

/** @typedef {import('mineflayer').Bot} Bot */

/** Any hollow in which it can walk further than this is no pit. */
const WIDEST_PIT = 10

/** The cells that it can walk to, if that is all of a small place; else undefined. @param {Ground} ground */
function confines(ground) {
  const here = ground.bot.entity.position
  const survey = new Survey(ground.land, ground.risks(), () => false)
  const moves = new Moves(survey, 3, () => false)
  const start = survey.nearest(here)
  if (!start) return undefined
  const reached = new Set([start])
  for (const spot of reached) {
    if (Math.hypot(spot.x - here.x, spot.z - here.z) > WIDEST_PIT) return undefined
    moves.each(spot, (_, to) => void reached.add(to))
  }
  return new Set([...reached].map(({ x, y, z }) => keyOf(vectorOf([x, y, z]))))
}

/** @param {Bot} bot */
function whereabouts(bot) {
  const ground = new Ground(bot, { start: bot.entity.position, maxTravel: null, keepOut: [] })
  try {
    return { underground: ground.isCovered(feetOf(bot)), trapped: confines(ground) !== undefined }
  } finally {
    ground.close()
  }
}

module.exports = { confines, whereabouts }
