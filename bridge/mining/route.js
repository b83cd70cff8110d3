// A* through the ground. A step goes one block along and at most one up or down, so a route is a stair that can be
// walked back, and never a shaft.
const { setImmediate: breathe } = require('node:timers/promises')
const Heap = require('mineflayer-pathfinder/lib/heap')
const { is } = require('../runtime/facts')
const { gatheringTools } = require('../hands/tools')
const { HARM } = require('../travel/risks')
const { HOLDS_DOWN, SIDES, WATER } = require('../travel/traits')
const { feetOf, keyOf } = require('./ground')

/** @typedef {import('vec3').Vec3} Vec3 */
/** @typedef {{cell: Vec3, cuts: Vec3[], stacks: boolean, cost: number, previous?: Step}} Step */
/**
 * @typedef {object} Aim
 * @property {(cell: Vec3) => boolean} isEnd
 * @property {(cell: Vec3) => number} estimate In seconds.
 * @property {boolean} [prospecting] Keeps to fresh rock: clear of caves, where monsters are, and of its old tunnels.
 * @property {boolean} [sealed] When prospecting, breaks into no cave at all.
 * @property {boolean} [lightly] Cuts nothing but leaves.
 * @property {boolean} [mayStack] May climb on blocks that it places.
 * @property {number} [patience] How many cells it looks at.
 */

// Costs, in about seconds.
const [STEP, CUT, LEAF, FALLS, SCAR, CAVE, OLD_TUNNEL, STACK] = [0.3, 1, 0.6, 3, 2, 8, 2.5, 7]
const CELLS_A_SLICE = 150
/** So many steps back, a route could still cut its own treads. */
const WITHIN_REACH = 6

/**
 * Without the cell where the bot stands; undefined when there is no way.
 * @param {import('./digger').Digger} digger @param {Aim} aim @returns {Promise<Step[] | undefined>}
 */
async function findRoute({ ground, work, bot }, aim) {
  const risks = ground.risks()
  const { cut, treads } = ground.diggings
  const pickaxes = gatheringTools(bot).filter(({ name }) => name.endsWith('_pickaxe'))
  /** @type {Map<number, number>} */
  const cutCosts = new Map()
  // A swimmer bobs above the water, and can climb out only on to a bank that is level with it.
  const beneath = feetOf(bot).offset(0, -1, 0)
  const start =
    !bot.entity.onGround && ground.at(beneath).flags & WATER && ground.isOpen(feetOf(bot)) ? beneath : feetOf(bot)
  const cave = aim.sealed ? Infinity : CAVE

  /** @param {Vec3} cell */
  function priceOf(cell) {
    const name = ground.name(cell)
    if (!ground.mayCut(cell) || treads.has(keyOf(cell))) return Infinity
    if (is('leaves', name) || name === 'snow') return LEAF
    if (aim.lightly) return Infinity
    if (is('powdery', name) || ground.own.has(keyOf(cell))) return CUT
    // Ore that none of its pickaxes could take is left for one that can.
    if (is('ore', name) && !pickaxes.some(({ type }) => bot.blockAt(cell, false)?.canHarvest(type))) return 30
    const breaksIn = aim.prospecting && ground.opensOn(cell, (beside) => ground.isCovered(beside))
    const extras = (ground.falls(cell.offset(0, 1, 0)) ? FALLS : 0) + (breaksIn ? cave : 0)
    return (
      CUT +
      extras +
      (!aim.prospecting && ground.isSkin(cell) ? SCAR : 0) +
      (is('rock', name) && !pickaxes.length ? 6 : 0)
    )
  }

  /** @param {Step} from @param {Vec3} cell @param {Vec3[]} passed From the first to be cut. @returns {Step | undefined} */
  function stepTo(from, cell, passed, stacks = false) {
    const floor = cell.offset(0, -1, 0)
    if ((!stacks && !ground.isFirm(floor)) || ground.barred.has(keyOf(cell))) return undefined
    /** @type {Step[]} */
    const recent = []
    for (
      let step = /** @type {Step | undefined} */ (from);
      step && recent.length < WITHIN_REACH;
      step = step.previous
    ) {
      recent.push(step)
    }
    /** @param {Vec3} at */
    const isCut = (at) => recent.some((step) => step.cuts.some((other) => other.equals(at)))
    const cuts = passed.filter((at) => !ground.isOpen(at) && !isCut(at))
    /** @param {Step} step */
    const undermines = (step) => passed.some((at) => at.offset(0, 1, 0).equals(step.cell))
    if ((!stacks && isCut(floor)) || recent.some(undermines)) return undefined
    let cost = from.cost + (stacks ? STACK : STEP)
    for (const at of cuts) {
      const isOverhead = at.x === from.cell.x && at.z === from.cell.z
      if (isOverhead && ground.falls(at.offset(0, 1, 0))) return undefined
      if (!cutCosts.has(keyOf(at))) cutCosts.set(keyOf(at), priceOf(at))
      cost += cutCosts.get(keyOf(at)) ?? 0
    }
    // Powder snow does no harm once it is cut.
    const cutAway = passed.some((at) => ground.at(at).flags & HOLDS_DOWN) ? HARM : 0
    if (cost === Infinity || risks.at(cell.x + 0.5, cell.y, cell.z + 0.5, 1) & ~cutAway) return undefined
    if (aim.prospecting && ground.isOpen(cell) && ground.isCovered(cell))
      cost += cut.has(keyOf(cell)) ? OLD_TUNNEL : cave
    return cost < Infinity ? { cell, cuts, stacks, cost, previous: from } : undefined
  }

  /** A roof of powder snow does not stop a jump, which would end in it. @param {Vec3[]} cells */
  const snowAbove = (...cells) =>
    cells.map((cell) => cell.offset(0, 1, 0)).filter((cell) => ground.at(cell).flags & HOLDS_DOWN)

  /** @param {Step} from */
  function* stepsFrom(from) {
    const overhead = from.cell.offset(0, 2, 0)
    for (const [dx, dz] of SIDES) {
      const [low, feet, head, high] = [-1, 0, 1, 2].map((dy) => from.cell.offset(dx, dy, dz))
      yield stepTo(from, feet, [head, feet])
      yield stepTo(from, low, [head, feet, low])
      yield stepTo(from, head, [overhead, high, head, ...snowAbove(overhead, high)])
    }
    if (aim.mayStack) yield stepTo(from, from.cell.offset(0, 1, 0), [overhead, ...snowAbove(overhead)], true)
  }

  /** @type {{push(entry: {f: number, step: Step}): void, pop(): {step: Step}, isEmpty(): boolean}} */
  const open = new Heap()
  open.push({ f: 0, step: { cell: start, cuts: [], stacks: false, cost: 0 } })
  const closed = new Set()
  while (!open.isEmpty() && closed.size < (aim.patience ?? 2500)) {
    const { step } = open.pop()
    if (closed.has(keyOf(step.cell))) continue
    closed.add(keyOf(step.cell))
    if (aim.isEnd(step.cell)) return routeTo(step)
    for (const next of stepsFrom(step)) {
      if (next && !closed.has(keyOf(next.cell))) open.push({ f: next.cost + aim.estimate(next.cell), step: next })
    }
    if (closed.size % CELLS_A_SLICE === 0) await work.wait(breathe())
  }
  return undefined
}

/** @param {Step} end */
function routeTo(end) {
  const route = []
  for (let step = end; step.previous; step = step.previous) route.push(step)
  return route.reverse()
}

module.exports = { findRoute }
