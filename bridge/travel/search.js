// A* over spots, in slices so short that packets are answered on time.
const { setImmediate: breathe } = require('node:timers/promises')
const Heap = require('mineflayer-pathfinder/lib/heap')
const { GoalPoint } = require('./goals')
const { JUMP_HEIGHT, SINKING, costOf } = require('./moves')
const { SWIMMING } = require('./spots')

/** @typedef {import('./spots').Spot} Spot */
/** @typedef {import('./moves').Moves} Moves */

/** @typedef {import('mineflayer-pathfinder').goals.Goal & {x?: number, y?: number, z?: number, rangeSq?: number}} Goal */
/**
 * @typedef {object} Found
 * @property {Spot[]} spots
 * @property {'goal' | 'horizon' | 'dead_end'} ends At the goal, at the edge of the loaded chunks, or as near as it can get.
 */

const SPOTS_A_SLICE = 300
const MOST_SPOTS = 100_000
/** Once it has looked at this many spots and come no nearer, it asks whether the goal is shut in. */
const PATIENCE = 1500
/** Leaning on the estimate makes a search many times smaller, and a route a little longer. */
const HASTE = 1.15
/** Ten of the fifteen seconds of air, in blocks of sprinting. */
const BREATH = 56
/** A dead end lies at least this many steps past a drop that cannot be climbed, so that it is no pit. */
const CLEAR_OF_DROPS = 12

/**
 * @param {import('../runtime/work').Work} work @param {Moves} moves @param {Spot} start @param {Goal} goal
 * @param {number} air The share of a full breath that is left; Infinity to swim any distance.
 * @returns {Promise<Found>}
 */
async function search(work, moves, start, goal, air) {
  const { land } = moves.survey
  const inSight = isInSight(land, start, goal)
  /** @type {{push(entry: {f: number, spot: Spot}): void, pop(): {spot: Spot}, isEmpty(): boolean}} */
  const open = new Heap()
  const estimate = (/** @type {any} */ spot) => goal.heuristic(spot)

  /** @param {Spot} from @param {Spot} to */
  function visit(from, to) {
    if (to.closed) return
    const cost = from.cost + costOf(from, to)
    if (cost >= to.cost) return
    const breathUsed = to.submerged ? from.breathUsed + (to.y < from.y ? SINKING : SWIMMING) : 0
    if (breathUsed > BREATH) return
    to.cost = cost
    to.previous = from
    to.breathUsed = breathUsed
    to.stepsSinceDrop = from.feet - to.feet > JUMP_HEIGHT ? 0 : from.stepsSinceDrop + 1
    open.push({ f: cost + HASTE * estimate(to), spot: to })
  }

  start.cost = 0
  start.breathUsed = start.submerged ? BREATH * (1 - air) : 0
  open.push({ f: 0, spot: start })
  let nearest = start
  let leastLeft = start.restful ? estimate(start) : Infinity
  /** @type {Enclosure | undefined} */
  let enclosure
  for (let searched = 1, nearedAt = 0; !open.isEmpty() && searched < MOST_SPOTS; ) {
    const { spot } = open.pop()
    if (spot.closed) continue
    spot.closed = true
    if (spot.restful) {
      if (goal.isEnd(/** @type {any} */ (spot))) return { spots: straightened(moves, spot), ends: 'goal' }
      if (!inSight && atHorizon(land, spot)) return { spots: straightened(moves, spot), ends: 'horizon' }
      // A long way round is not worth a block or two.
      const left = estimate(spot) + spot.cost / 20
      if (left < leastLeft && spot.stepsSinceDrop >= CLEAR_OF_DROPS)
        [nearest, leastLeft, nearedAt] = [spot, left, searched]
    }
    moves.each(spot, visit)
    if (++searched % SPOTS_A_SLICE) continue
    if (searched - nearedAt > PATIENCE) {
      enclosure ??= new Enclosure(moves, goal)
      enclosure.flood(SPOTS_A_SLICE)
      if (enclosure.verdict === 'sealed') break
    }
    await work.wait(breathe())
  }
  return { spots: straightened(moves, nearest), ends: 'dead_end' }
}

/**
 * The land on the way counts too: after a teleport, the goal's chunk may be left from before and the rest still to come.
 * @param {import('./land').Land} land @param {Spot} start @param {Goal} goal
 */
function isInSight(land, start, { x, z }) {
  if (x === undefined || z === undefined) return false
  const steps = Math.ceil(Math.hypot(x - start.x, z - start.z) / 8) + 1
  for (let step = steps; step > 0; step--) {
    const share = step / steps
    if (!land.isLoaded(start.x + (x - start.x) * share, start.z + (z - start.z) * share)) return false
  }
  return true
}

/** Two blocks short of it, because lava could lie just beyond. @param {import('./land').Land} land @param {Spot} spot */
function atHorizon(land, { x, z }) {
  if (((x + 2) & 15) >= 4 && ((z + 2) & 15) >= 4) return false
  return !(land.isLoaded(x + 2, z) && land.isLoaded(x - 2, z) && land.isLoaded(x, z + 2) && land.isLoaded(x, z - 2))
}

/** The way to `end`, with straight lines wherever they cost no more than the search's dog-legs.
 * @param {Moves} moves @param {Spot} end */
function straightened(moves, end) {
  const found = [end]
  for (let spot = end.previous; spot; spot = spot.previous) found.push(spot)
  found.reverse()
  const spots = [found[0]]
  for (let at = 0; at < found.length - 1; ) {
    let span = found.length - 1 - at
    let line = null
    while (span > 1) {
      line = lineBetween(moves, found[at], found[at + span])
      if (line) break
      span = Math.floor(span * 0.75)
    }
    spots.push(...(line ?? [found[at + 1]]))
    at += span
  }
  return spots
}

/** @param {Moves} moves @param {Spot} from @param {Spot} to */
function lineBetween(moves, from, to) {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.z - from.z))
  const line = []
  let spot = from
  let spare = to.cost - from.cost + 0.01
  for (let step = 1; step <= steps; step++) {
    const x = Math.round(from.x + ((to.x - from.x) * step) / steps)
    const z = Math.round(from.z + ((to.z - from.z) * step) / steps)
    const next = moves.towards(spot, x - spot.x, z - spot.z)
    if (!next || next.submerged) return null
    spare -= costOf(spot, next)
    if (spare < 0) return null
    line.push(next)
    spot = next
  }
  return spot === to ? line : null
}

/** No goal of a small range, or for touching a block, holds further than this from its middle. */
const GOAL_RADIUS = 6

/** Every spot where a goal holds, if that can be known. @param {import('./spots').Survey} survey @param {Goal} goal */
function endsOf(survey, goal) {
  if (goal instanceof GoalPoint) return goal.ends
  const { x, y, z, rangeSq = Infinity } = goal
  if (x === undefined || y === undefined || z === undefined || rangeSq > GOAL_RADIUS ** 2) return undefined
  const offsets = Array.from({ length: 2 * GOAL_RADIUS + 1 }, (_, index) => index - GOAL_RADIUS)
  return offsets
    .flatMap((dx) => offsets.flatMap((dz) => offsets.flatMap((dy) => survey.spot(x + dx, y + dy, z + dz) ?? [])))
    .filter((spot) => spot.restful && goal.isEnd(/** @type {any} */ (spot)))
}

/**
 * Floods backwards from a goal. A sealed room or the top of a tower is thus known to be out of reach at once, where a
 * search from the start would have to try every loaded block.
 */
class Enclosure {
  /** @param {Moves} moves @param {Goal} goal */
  constructor(moves, goal) {
    const ends = endsOf(moves.survey, goal)
    this.moves = moves
    /** A set iterates over what is added to it meanwhile, so it is the queue too. */
    this.spots = new Set(ends)
    this.unvisited = this.spots.values()
    /** `open` once it has met the search, or if the goal cannot be flooded from. @type {'unknown' | 'open' | 'sealed'} */
    this.verdict = ends ? 'unknown' : 'open'
  }

  /** @param {number} count How many more spots to look at. */
  flood(count) {
    for (let visited = 0; visited < count && this.verdict === 'unknown'; visited++) {
      const { value: spot } = this.unvisited.next()
      if (!spot) this.verdict = 'sealed'
      else if (spot.cost < Infinity) this.verdict = 'open'
      else this.moves.eachInto(spot, (from) => this.spots.add(from))
    }
  }
}

module.exports = { search }
