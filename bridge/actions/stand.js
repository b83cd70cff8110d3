const { goals } = require('mineflayer-pathfinder')
const { handle } = require('../runtime/operations')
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

handle('StandWork', async (work, { position, max_drop }) => {
  await walk(work, new goals.GoalBlock(...position), { centred: true, maxDrop: max_drop })
  return verified('arrived', 'stood there', {})
})

handle('StandWithinWork', async (work, { box }) => {
  await walk(work, new GoalWithin(box), { centred: true })
  return verified('arrived', 'stood there', {})
})
