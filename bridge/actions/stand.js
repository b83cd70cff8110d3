const { goals } = require('mineflayer-pathfinder')
const { verified } = require('../runtime/outcome')
const { walk } = require('../travel/walk')

/** @typedef {{x: number, y: number, z: number}} Cell */

const INSET = 2

/** Anywhere well inside a box. */
class GoalWithin extends goals.GoalNear {
  /** @param {import('../senses/survey').Box} box */
  constructor({ from, to }) {
    super((from[0] + to[0]) / 2, (from[1] + to[1]) / 2, (from[2] + to[2]) / 2, 0)
    this.from = from
    this.to = to
  }

  /** @param {Cell} cell */
  heuristic({ x, y, z }) {
    const { from, to } = this
    return Math.hypot(...[x, y, z].map((at, axis) => Math.max(0, from[axis] + INSET - at, at - to[axis] + INSET)))
  }

  /** @param {Cell} cell */
  isEnd(cell) {
    return this.heuristic(cell) === 0
  }
}

/**
 * Walks to the middle of one cell of a building site, or onto the site.
 * @param {import('../runtime/work').Work} work
 * @param {{position: [number, number, number], maxDrop: number} | {within: import('../senses/survey').Box}} request
 */
async function run(work, request) {
  if ('within' in request) await walk(work, new GoalWithin(request.within), { centred: true })
  else await walk(work, new goals.GoalBlock(...request.position), { centred: true, maxDrop: request.maxDrop })
  return verified('arrived', 'stood there', {})
}

module.exports = { run }
