// Getting away from mobs, by the same safe paths as any walk.
const { goals } = require('mineflayer-pathfinder')
const { Vec3 } = require('vec3')
const { is } = require('../runtime/facts')
const { Land, cellKey } = require('../travel/land')
const { walk } = require('../travel/walk')

/** @typedef {import('prismarine-entity').Entity} Entity */
/** @typedef {{x: number, y: number, z: number}} Cell */

// They follow, so it aims beyond where it means to stop.
const HEAD_START = 4
const MOST_LEGS = 6
/** A creeper's blast breaks blocks up to 5 away, and it follows some steps behind. */
const CLEAR_OF_BUILDS = 10
const BUILDS_WITHIN = { sideways: 32, up: 4 }
/** One block stands for all in a square of this size. */
const SQUARE = 4

class GoalAway extends goals.Goal {
  /** @param {Entity[]} dangers @param {number} distance @param {Vec3[]} builds */
  constructor(dangers, distance, builds) {
    super()
    this.builds = builds
    this.points = dangers.map(({ position }) => position.clone())
    this.distance = distance
  }

  /** Doubled, so that the search takes the way that leads off before one that passes them. @param {Cell} cell */
  heuristic({ x, y, z }) {
    const feet = new Vec3(x + 0.5, y, z + 0.5)
    const tooNear = Math.max(0, ...this.points.map((point) => this.distance - point.distanceTo(feet)))
    return 2 * tooNear + 4 * Math.max(0, ...this.builds.map((block) => CLEAR_OF_BUILDS - block.xzDistanceTo(feet)))
  }

  /** @param {Cell} cell */
  isEnd(cell) {
    return this.heuristic(cell) === 0
  }
}

/** @param {import('mineflayer').Bot} bot */
function buildsAround(bot) {
  const { x, y, z } = bot.entity.position.floored()
  const { sideways, up } = BUILDS_WITHIN
  const land = new Land(bot)
  /** @type {Map<object, boolean>} */
  const isBuilt = new Map()
  /** @type {Map<number, Vec3>} */
  const squares = new Map()
  for (let east = x - sideways; east <= x + sideways; east++) {
    for (let south = z - sideways; south <= z + sideways; south++) {
      for (let height = y - up; height <= y + up; height++) {
        const { state } = land.at(east, height, south)
        if (!isBuilt.has(state)) isBuilt.set(state, is('sign_of_a_build', state.name))
        if (!isBuilt.get(state)) continue
        squares.set(cellKey(Math.floor(east / SQUARE), 0, Math.floor(south / SQUARE)), new Vec3(east, height, south))
      }
    }
  }
  land.close()
  return [...squares.values()]
}

/**
 * Runs until none of them is within `distance`. Where it cannot get that far, half will do; else it fails as a walk does.
 * @param {import('../runtime/work').Work} work @param {() => Entity[]} dangers @param {number} distance
 * @param {{fromBuilds?: boolean}} [manner] With `fromBuilds` it leads them away from what has been built, if it can.
 */
async function retreat(work, dangers, distance, { fromBuilds = false } = {}) {
  const clearBy = (/** @type {number} */ blocks) =>
    dangers().every(({ position }) => position.distanceTo(work.bot.entity.position) >= blocks)
  /** @param {number} blocks @param {Vec3[]} builds */
  const leg = (blocks, builds = []) =>
    walk(work, new GoalAway(dangers(), blocks + HEAD_START, builds), { done: () => clearBy(blocks) })
  for (let legs = 0; legs < MOST_LEGS && !clearBy(distance); legs++) {
    try {
      await leg(distance, fromBuilds ? buildsAround(work.bot) : [])
    } catch (error) {
      if (/** @type {import('../runtime/outcome').Failure} */ (error).outcome?.reason !== 'path_blocked') throw error
      return leg(distance / 2)
    }
  }
}

module.exports = { retreat }
