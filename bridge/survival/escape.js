// Scrambling out of lava, deep water or a wall. A walk neither starts from such places nor passes through them, so this
// has a small search of its own, which weighs harm instead of ruling it out.
const { Vec3 } = require('vec3')
const { Failure } = require('../outcome')
const { Land, cellKey } = require('../travel/land')
const { reachesInto } = require('../travel/risks')
const { FARMLAND, HARMFUL, LAVA, SIDES, WATER, WHOLE } = require('../travel/traits')

/**
 * Room for a body, with the flags of the floor, the feet and the head. It is `held` if one can stay there.
 * @typedef {{x: number, y: number, z: number, floor: number, feet: number, head: number, open: boolean, held: boolean}} Nook
 * @typedef {(nook: Nook) => boolean} Wanted
 * @typedef {{bot: import('mineflayer').Bot, keepOut: import('../survey').Box[]}} Whereabouts
 */

const LIQUID = WATER | LAVA
const STEP_HEIGHT = 0.6
const DEEPEST_DROP = 3
const MOST_NOOKS = 6000
const LONGEST_MS = 20_000

/** @param {Nook} nook */
const harms = ({ floor, feet, head }) => Boolean((floor | feet | head) & HARMFUL)

/** @type {Wanted} */
const hasAir = (nook) => nook.open && !harms(nook) && !(nook.head & LIQUID)

/** @type {Wanted} */
const isDry = (nook) => hasAir(nook) && !(nook.feet & LIQUID)

/** @type {Wanted} */
const isWet = (nook) => hasAir(nook) && Boolean(nook.feet & WATER)

/** @param {Land} land @param {number} x @param {number} y @param {number} z @returns {Nook} */
function nookAt(land, x, y, z) {
  const [floor, feet, head] = [-1, 0, 1].map((up) => land.at(x, y + up, z))
  const open = feet.high[WHOLE] <= STEP_HEIGHT && head.high[WHOLE] <= 0 && floor.high[WHOLE] <= 1
  const held = feet.high[WHOLE] > 0 || floor.high[WHOLE] > STEP_HEIGHT || Boolean(feet.flags & LIQUID)
  return { x, y, z, floor: floor.flags, feet: feet.flags, head: head.flags, open, held }
}

/** @param {Land} land @param {Nook} from */
function neighbours(land, { x, y, z, feet, held }) {
  const found = feet & LIQUID ? [nookAt(land, x, y + 1, z)] : []
  // On the rim of a hole, the bot's middle is over it.
  if (feet & LIQUID || !held) found.push(nookAt(land, x, y - 1, z))
  for (const [east, south] of SIDES) {
    let nook = nookAt(land, x + east, y, z + south)
    if (!nook.open && land.at(x, y + 2, z).high[WHOLE] <= 0) nook = nookAt(land, nook.x, y + 1, nook.z)
    while (nook.open && !nook.held && y - nook.y < DEEPEST_DROP) nook = nookAt(land, nook.x, nook.y - 1, nook.z)
    found.push(nook)
  }
  return found.filter(({ open, held }) => open && held)
}

/** @param {import('mineflayer').Bot} bot */
const cellOf = (bot) => bot.entity.position.offset(0, 1 - STEP_HEIGHT - 0.01, 0).floored()

/**
 * The cheapest way from where the bot is, which is its first nook. It enters no keep-out area, and no lava unless the
 * bot is in some.
 * @param {Land} land @param {Whereabouts} whereabouts @param {Wanted} wanted @param {number} reach In steps.
 */
function search(land, { bot, keepOut }, wanted, reach) {
  const { position } = bot.entity
  const closed = keepOut.filter((area) => !reachesInto(area, position.x, position.y, position.z))
  const start = nookAt(land, ...cellOf(bot).toArray())
  const barred = (start.feet | start.floor) & LAVA ? 0 : LAVA
  const seen = new Set([cellKey(start.x, start.y, start.z)])
  /** Ways by their cost. A step's cost depends only on where it ends, so the first way to a nook is its best. @type {Nook[][][]} */
  const ways = [[[start]]]
  for (let cost = 0; cost < ways.length && seen.size < MOST_NOOKS; cost++) {
    for (const way of ways[cost] ?? []) {
      const last = way[way.length - 1]
      if (wanted(last) && (last !== start || start.held)) return way
      if (way.length > reach) continue
      for (const nook of neighbours(land, last)) {
        const { x, y, z } = nook
        if (seen.has(cellKey(x, y, z)) || (nook.feet | nook.head) & barred) continue
        seen.add(cellKey(x, y, z))
        if (closed.some((area) => reachesInto(area, x + 0.5, y, z + 0.5))) continue
        const besideLava = land.flagsIn(x + 0.5, z + 0.5, 1, y - 1, y + 1) & LAVA
        // A scramble jumps, which tramples a field.
        const total = cost + (harms(nook) ? 8 : nook.floor & FARMLAND ? 5 : besideLava ? 3 : 1)
        ways[total] = ways[total] ?? []
        ways[total].push([...way, nook])
      }
    }
  }
  return undefined
}

/** @param {Whereabouts} whereabouts @param {Wanted} wanted @param {number} reach */
function canEscape(whereabouts, wanted, reach) {
  const land = new Land(whereabouts.bot)
  try {
    return search(land, whereabouts, wanted, reach) !== undefined
  } finally {
    land.close()
  }
}

/** Returns once the bot is in the middle of a wanted nook. @param {import('../work').Work} work @param {Wanted} wanted @param {number} reach */
async function scramble(work, wanted, reach) {
  const { bot } = work
  const land = new Land(bot)
  let way = search(land, work, wanted, reach)
  let plannedAt = cellOf(bot)
  let arrived = false
  function steer() {
    if (!plannedAt.equals(cellOf(bot))) {
      plannedAt = cellOf(bot)
      // In the middle of a jump there may be no way from here, and the old one holds.
      way = search(land, work, wanted, reach) ?? way
    }
    if (way && !arrived) arrived = stepTowards(bot, way[1] ?? way[0]) && way.length === 1
  }
  bot.on('physicsTick', steer)
  try {
    if (!way || !(await work.until(() => arrived, LONGEST_MS))) throw new Failure('trapped', 'I found no way out')
  } finally {
    bot.off('physicsTick', steer)
    bot.clearControlStates()
    land.close()
  }
}

/** Sets the keys for one tick, and says whether the bot is there. @param {import('mineflayer').Bot} bot @param {Nook} nook */
function stepTowards(bot, nook) {
  const body = /** @type {typeof bot.entity & Record<'isInWater' | 'isInLava', boolean>} */ (bot.entity)
  const { x, y, z } = new Vec3(nook.x + 0.5, nook.y, nook.z + 0.5).minus(body.position)
  const over = Math.hypot(x, z) < 0.2
  if (!over) void bot.look(Math.atan2(-x, -z), 0, true)
  const swimming = body.isInWater || body.isInLava
  bot.setControlState('forward', !over)
  // Under a roof, the way on can lie lower down.
  bot.setControlState('jump', swimming ? y > -0.2 || !(nook.head & LIQUID) : y > STEP_HEIGHT)
  return over && (swimming || body.onGround)
}

module.exports = { canEscape, hasAir, isDry, isWet, scramble }
