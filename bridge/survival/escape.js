// Scrambling out of whatever the bot is in, by the way that escape_search.js finds. It digs only where there is no other.
const { Vec3 } = require('vec3')
const { is } = require('../runtime/facts')
const { Failure } = require('../runtime/outcome')
const { Land } = require('../travel/land')
const { HARMFUL, WHOLE } = require('../travel/traits')
const { askToDig, mayAskFor } = require('./dig_requests')
const { LIQUID, STEP_HEIGHT, cellOf, search } = require('./escape_search')

/** @typedef {import('./escape_search').Foothold} Foothold */
/** @typedef {import('./escape_search').Wanted} Wanted */
/** @typedef {import('./escape_search').Whereabouts} Whereabouts */
/**
 * @typedef {object} Manner
 * @property {boolean} [atAnyCost] Where no way lies within reach, it takes one of any length, and digs if it must.
 * @property {boolean} [breathing] Such a way keeps its head out of the water.
 * @property {() => boolean} [until] Ends it early.
 */

/** Sinking through one cobweb takes 13 seconds. */
const LONGEST_STEP_MS = 20_000
/** A way that is longer than this is kept to, and not searched anew at each step. */
const SHORT_WAY = 24
const MOST_VISITS = 40
/** From the bottom it can dig this far up, and five times as fast as afloat. */
const REACHED_FROM_BOTTOM = 5

/** @param {Land} land @param {Whereabouts} whereabouts @param {Wanted} wanted @param {number} reach @param {Manner} manner */
function plan(land, whereabouts, wanted, reach, { atAnyCost, breathing }) {
  const mayCut = (/** @type {Vec3} */ cell) => mayAskFor(land.bot, cell)
  return (
    search(land, whereabouts, { wanted, reach }) ??
    (atAnyCost ? search(land, whereabouts, { wanted, reach: Infinity, mayCut, breathing }) : undefined)
  )
}

/** @param {Whereabouts} whereabouts @param {Wanted} wanted @param {number} reach @param {Manner} [manner] */
function canEscape(whereabouts, wanted, reach, manner = {}) {
  const land = new Land(whereabouts.bot)
  try {
    return plan(land, whereabouts, wanted, reach, manner) !== undefined
  } finally {
    land.close()
  }
}

/**
 * Returns once the bot is in the middle of a wanted foothold.
 * @param {import('../runtime/work').Work} work @param {Wanted} wanted @param {number} reach @param {Manner} [manner]
 */
async function scramble(work, wanted, reach, manner = {}) {
  const { bot } = work
  const land = new Land(bot)
  /** How often it has come to each cell with nothing dug meanwhile. @type {Map<string, number>} */
  const visits = new Map()
  let hasDug = false
  /** @type {Foothold[] | undefined} */
  let way
  try {
    while (!manner.until?.()) {
      const here = cellOf(bot)
      visits.set(String(here), (visits.get(String(here)) ?? 0) + 1)
      const index = way?.findIndex(({ x, y, z }) => x === here.x && y === here.y && z === here.z) ?? -1
      if (way && index >= 0 && way.length > SHORT_WAY) way = way.slice(index)
      // In the middle of a jump there may be no way from here, and the old one holds.
      else way = plan(land, work, wanted, reach, manner) ?? (bot.entity.onGround ? undefined : way)
      if (!way || Number(visits.get(String(here))) > MOST_VISITS) throw new Failure('trapped', 'I found no way out')

      const cut = way[0].cuts[0] ?? way[1]?.cuts[0]
      if (cut) {
        bot.clearControlStates()
        bot.setControlState('jump', isSwimming(bot) && !hasBottomBeneath(land, here, cut))
        if (await askToDig(work, cut)) {
          hasDug = true
          visits.clear()
        }
        way = undefined
      } else if (await advance(work, land, way, manner)) break
    }
  } finally {
    bot.clearControlStates()
    land.close()
  }
  // What it has dug may be a pit, which only a job can climb out of.
  if (hasDug) work.emit('dug_free')
}

/** Steers until the bot is in another cell, or at the end of the way, which it says.
 * @param {import('../runtime/work').Work} work @param {Land} land @param {Foothold[]} way @param {Manner} manner */
async function advance(work, land, way, { until }) {
  const { bot } = work
  const from = cellOf(bot)
  for (const began = work.elapsed; from.equals(cellOf(bot)) && !until?.(); await work.ticks()) {
    if (stepTowards(land, way[1] ?? way[0]) && way.length === 1) return true
    if (work.elapsed - began > LONGEST_STEP_MS) throw new Failure('trapped', 'I found no way out')
  }
  return false
}

/** @param {import('mineflayer').Bot} bot */
function isSwimming(bot) {
  const body = /** @type {typeof bot.entity & Record<'isInWater' | 'isInLava', boolean>} */ (bot.entity)
  return body.isInWater || body.isInLava
}

/** @param {Land} land @param {Vec3} here @param {Vec3} cut */
function hasBottomBeneath(land, here, cut) {
  for (let y = here.y - 1; y >= cut.y - 1 - REACHED_FROM_BOTTOM; y--) {
    if (land.at(here.x, y, here.z).high[WHOLE] > 0) return true
  }
  return false
}

/** Sets the keys for one tick, and says whether the bot is there. @param {Land} land @param {Foothold} foothold */
function stepTowards(land, foothold) {
  const { bot } = land
  const { x, y, z } = new Vec3(foothold.x + 0.5, foothold.y, foothold.z + 0.5).minus(bot.entity.position)
  const over = Math.hypot(x, z) < 0.2
  if (!over) void bot.look(Math.atan2(-x, -z), 0, true)
  const swimming = isSwimming(bot)
  const here = cellOf(bot)
  const isHot =
    is('spares_a_sneaker', land.at(here.x, here.y - 1, here.z).state.name) &&
    !(land.at(here.x, here.y, here.z).flags & (HARMFUL | LIQUID))
  bot.setControlState('forward', !over)
  // Sneaking would stop it at the edge of a drop.
  bot.setControlState('sneak', isHot && y > -STEP_HEIGHT)
  // Under a roof, the way on can lie lower down.
  bot.setControlState('jump', swimming ? y > -0.2 || !(foothold.head & LIQUID) : y > STEP_HEIGHT)
  return over && (swimming || bot.entity.onGround)
}

module.exports = { canEscape, scramble }
