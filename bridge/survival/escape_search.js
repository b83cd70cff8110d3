// The search for a way out of lava, deep water, snow or a wall. A walk neither starts from such places nor passes
// through them, so this one weighs harm instead of ruling it out, and may plan to dig.
const { Vec3 } = require('vec3')
const { toolRate } = require('../hands/dig_speed')
const { toolFor } = require('../hands/tools')
const { is } = require('../runtime/facts')
const { cellKey } = require('../travel/land')
const { reachesInto } = require('../travel/risks')
const { FARMLAND, HARMFUL, HOLDS_DOWN, LAVA, NOTHING, SIDES, UNLOADED, WATER, WHOLE } = require('../travel/traits')

/**
 * @typedef {object} Foothold Room for a body, with the flags of the floor, the feet and the head once `cuts` are made.
 * @property {number} x
 * @property {number} y
 * @property {number} z
 * @property {number} floor
 * @property {number} feet
 * @property {number} head
 * @property {boolean} open
 * @property {boolean} held Whether one can stay there.
 * @property {Vec3[]} cuts
 * @property {Foothold} [previous]
 *
 * @typedef {(foothold: Foothold) => boolean} Wanted
 * @typedef {{bot: import('mineflayer').Bot, keepOut: import('../senses/survey').Box[]}} Whereabouts
 * @typedef {import('../travel/land').Land} Land
 *
 * @typedef {object} Aim
 * @property {Wanted} wanted
 * @property {number} reach In steps.
 * @property {(cell: Vec3) => boolean} [mayCut] Without it, nothing is dug.
 * @property {boolean} [breathing] Keeps its head out of the water.
 */

const LIQUID = WATER | LAVA
const STEP_HEIGHT = 0.6
const DEEPEST_DROP = 3
const MOST_NOOKS = 30_000
/** Costs are in steps, and a step takes about this long. */
const TICKS_A_STEP = 5
/** What a dig costs besides its time. The rails seldom allow one of a block that nature did not make. */
const ASKING = { natural: 2, crafted: 80 }
/** Beyond it, no air or health would last. */
const DEAREST_CUT = 2000
const NATURAL = ['rock', 'earth', 'bedding', 'slippery', 'leaves', 'powdery']

/** @param {Foothold} foothold */
const harms = ({ floor, feet, head }) => Boolean((floor | feet | head) & HARMFUL)

/** @type {Wanted} */
const hasAir = (foothold) => foothold.open && !harms(foothold) && !(foothold.head & LIQUID)

/** @type {Wanted} */
const isDry = (foothold) => hasAir(foothold) && !(foothold.feet & LIQUID)

/** @type {Wanted} */
const isWet = (foothold) => hasAir(foothold) && Boolean(foothold.feet & WATER)

/** @param {import('mineflayer').Bot} bot */
const cellOf = (bot) => bot.entity.position.offset(0, 1 - STEP_HEIGHT - 0.01, 0).floored()

/** What would be there after a dig. Ice leaves water. @param {Land} land @param {Vec3} cell */
function onceCut(land, { x, y, z }) {
  const around = SIDES.reduce((flags, [east, south]) => flags | land.at(x + east, y, z + south).flags, 0)
  const melts = is('slippery', land.at(x, y, z).state.name) ? WATER : 0
  return { ...NOTHING, flags: ((around | land.at(x, y + 1, z).flags) & LIQUID) | melts }
}

/** @param {Land} land @param {number} x @param {number} y @param {number} z @returns {Foothold} */
function footholdAt(land, x, y, z, digs = false) {
  /** @type {Vec3[]} */
  const cuts = []
  /** @param {number} up @param {number} room */
  function cleared(up, room) {
    const there = land.at(x, y + up, z)
    if (!digs || (there.high[WHOLE] <= room && !(there.flags & HOLDS_DOWN))) return there
    cuts.push(new Vec3(x, y + up, z))
    return onceCut(land, cuts[cuts.length - 1])
  }
  const [head, feet, floor] = [cleared(1, 0), cleared(0, STEP_HEIGHT), land.at(x, y - 1, z)]
  const open = feet.high[WHOLE] <= STEP_HEIGHT && head.high[WHOLE] <= 0 && floor.high[WHOLE] <= 1
  // One sinks through a cobweb so slowly that it can be crossed.
  const isBorne = Boolean(feet.flags & LIQUID || (feet.flags & HOLDS_DOWN && !is('powdery', feet.state.name)))
  const held = feet.high[WHOLE] > 0 || floor.high[WHOLE] > STEP_HEIGHT || isBorne
  return { x, y, z, floor: floor.flags, feet: feet.flags, head: head.flags, open, held, cuts }
}

/** @param {Land} land @param {Foothold} from @param {boolean} digs */
function neighbours(land, { x, y, z, feet, head, held }, digs) {
  const found = feet & LIQUID ? [footholdAt(land, x, y + 1, z, digs)] : []
  const beside = SIDES.map(([east, south]) => footholdAt(land, x + east, y, z + south))
  // Out in deep water the way is up. Searching all of its volume would leave nothing for the far end of a roof.
  const isClear = (/** @type {Foothold} */ foothold) => foothold.open && foothold.head & LIQUID && !foothold.cuts.length
  if (feet & head & LIQUID && found[0].open && !found[0].cuts.length && beside.every(isClear)) return found
  // On the rim of a hole, the bot's middle is over it.
  if (feet & (LIQUID | HOLDS_DOWN) || !held) found.push(footholdAt(land, x, y - 1, z))
  const canJump = !((feet | head) & HOLDS_DOWN)
  const overhead = land.at(x, y + 2, z).high[WHOLE] > 0 ? [new Vec3(x, y + 2, z)] : []
  for (let foothold of beside) {
    if (digs) found.push(footholdAt(land, foothold.x, y, foothold.z, true))
    if (!foothold.open && canJump && (digs || !overhead.length)) {
      const higher = footholdAt(land, foothold.x, y + 1, foothold.z, digs)
      found.push({ ...higher, cuts: [...overhead, ...higher.cuts] })
    }
    while (foothold.open && !foothold.held && y - foothold.y < DEEPEST_DROP)
      foothold = footholdAt(land, foothold.x, foothold.y - 1, foothold.z)
    found.push(foothold)
  }
  return found.filter(({ open, held }) => open && held)
}

/** The cost of a foothold's cuts, made from another. @param {Land} land @param {Aim['mayCut']} mayCut */
function pricing(land, mayCut) {
  const { bot } = land
  /** By state. @type {Map<number, {steps: number, asking: number}>} */
  const known = new Map()
  /** @param {Vec3} cell @param {number} slowness */
  function priceOf(cell, slowness) {
    const { state, flags } = land.at(cell.x, cell.y, cell.z)
    if (flags & UNLOADED || !mayCut?.(cell)) return Infinity
    let price = known.get(state.stateId)
    if (!price) {
      const block = bot.blockAt(cell, false)
      const steps = block?.diggable ? 1 / toolRate(bot, block, toolFor(bot, block)) / TICKS_A_STEP : Infinity
      price = { steps, asking: ASKING[NATURAL.some((trait) => is(trait, state.name)) ? 'natural' : 'crafted'] }
      known.set(state.stateId, price)
    }
    return Math.ceil(price.steps * slowness) + price.asking
  }
  /** @param {Foothold} foothold @param {Foothold} from */
  return ({ cuts }, from) => {
    // Digging takes five times as long afloat, and five times again with the head under water.
    const slowness = (from.feet & LIQUID ? 5 : 1) * (from.head & LIQUID ? 5 : 1)
    let total = 0
    for (const cell of cuts) {
      total += priceOf(cell, slowness)
      // All the sand above comes down, and must be dug too.
      for (let above = cell.offset(0, 1, 0); !cuts.some((cut) => cut.equals(above)); above = above.offset(0, 1, 0)) {
        if (!is('falling', land.at(above.x, above.y, above.z).state.name)) break
        total += priceOf(above, slowness)
      }
    }
    return total
  }
}

/**
 * The cheapest way from where the bot is, which is its first foothold. It enters no keep-out area, and no lava unless the
 * bot is in some.
 * @param {Land} land @param {Whereabouts} whereabouts @param {Aim} aim
 */
function search(land, { bot, keepOut }, { wanted, reach, mayCut, breathing }) {
  const { position } = bot.entity
  const closed = keepOut.filter((area) => !reachesInto(area, position.x, position.y, position.z))
  const start = footholdAt(land, ...cellOf(bot).toArray())
  const barred = (start.feet | start.floor) & LAVA ? 0 : LAVA
  const priceOf = pricing(land, mayCut)
  /** The least cost so far of each foothold, as it stands and as dug out. @type {Map<number, number>} */
  const best = new Map()
  /** The ends of ways, by their cost. @type {{foothold: Foothold, steps: number}[][]} */
  const ends = []
  /** @param {Foothold} foothold */
  const keyOf = ({ x, y, z, cuts }) => (cuts.length ? -1 - cellKey(x, y, z) : cellKey(x, y, z))
  /** @param {Foothold} foothold @param {number} steps @param {number} before @param {number} cutting */
  function add(foothold, steps, before, cutting) {
    const cost = before + cutting
    if (cutting > DEAREST_CUT || cost >= (best.get(keyOf(foothold)) ?? Infinity)) return
    best.set(keyOf(foothold), cost)
    ends[cost] ??= []
    ends[cost].push({ foothold, steps })
  }
  add(start, 0, 0, 0)
  const dugOut = footholdAt(land, start.x, start.y, start.z, Boolean(mayCut))
  if (dugOut.cuts.length) add(dugOut, 0, 0, priceOf(dugOut, start))

  for (let cost = 0; cost < ends.length && best.size < MOST_NOOKS; cost++) {
    for (const { foothold: last, steps } of ends[cost] ?? []) {
      if (best.get(keyOf(last)) !== cost) continue
      if (wanted(last) && last.held) return wayTo(last)
      if (steps >= reach) continue
      for (const foothold of neighbours(land, last, Boolean(mayCut))) {
        const { x, y, z } = foothold
        if ((best.get(keyOf(foothold)) ?? Infinity) <= cost) continue
        if ((foothold.feet | foothold.head) & barred || (breathing && foothold.head & LIQUID)) continue
        if (closed.some((area) => reachesInto(area, x + 0.5, y, z + 0.5))) continue
        const besideLava = land.flagsIn(x + 0.5, z + 0.5, 1, y - 1, y + 1) & LAVA
        // Landing on a field tramples it, which only getting out of harm is worth.
        const tramples = foothold.floor & FARMLAND && (y !== last.y || last.feet & LIQUID)
        if (tramples && !harms(last)) continue
        const step = harms(foothold) ? 8 : tramples ? 5 : besideLava ? 3 : foothold.head & LIQUID ? 2 : 1
        add({ ...foothold, previous: last }, steps + 1, cost + step, priceOf(foothold, last))
      }
    }
  }
  return undefined
}

/** @param {Foothold} end */
function wayTo(end) {
  const way = [end]
  for (let foothold = end.previous; foothold; foothold = foothold.previous) way.push(foothold)
  return way.reverse()
}

module.exports = { LIQUID, STEP_HEIGHT, cellOf, hasAir, isDry, isWet, search }
