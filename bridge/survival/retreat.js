// Getting away from mobs, by the same safe paths as any walk.
const { goals } = require('mineflayer-pathfinder')
const { Vec3 } = require('vec3')
const { walk } = require('../walking')

/** @typedef {import('prismarine-entity').Entity} Entity */
/** @typedef {{x: number, y: number, z: number}} Cell */

// They follow, so it aims beyond where it means to stop.
const HEAD_START = 4
const MOST_LEGS = 6

class GoalAway extends goals.Goal {
  /** @param {Entity[]} dangers @param {number} distance */
  constructor(dangers, distance) {
    super()
    this.points = dangers.map(({ position }) => position.clone())
    this.distance = distance
  }

  /** Doubled, so that the search takes the way that leads off before one that passes them. @param {Cell} cell */
  heuristic({ x, y, z }) {
    const feet = new Vec3(x + 0.5, y, z + 0.5)
    return 2 * Math.max(0, ...this.points.map((point) => this.distance - point.distanceTo(feet)))
  }

  /** @param {Cell} cell */
  isEnd(cell) {
    return this.heuristic(cell) === 0
  }
}

/**
 * Runs until none of them is within `distance`. Where it cannot get that far, half will do; else it fails as a walk does.
 * @param {import('../work').Work} work @param {() => Entity[]} dangers @param {number} distance
 */
async function retreat(work, dangers, distance) {
  const clearBy = (/** @type {number} */ blocks) =>
    dangers().every(({ position }) => position.distanceTo(work.bot.entity.position) >= blocks)
  const leg = (/** @type {number} */ blocks) =>
    walk(work, new GoalAway(dangers(), blocks + HEAD_START), { done: () => clearBy(blocks) })
  for (let legs = 0; legs < MOST_LEGS && !clearBy(distance); legs++) {
    try {
      await leg(distance)
    } catch (error) {
      if (/** @type {import('../outcome').Failure} */ (error).outcome?.reason !== 'path_blocked') throw error
      return leg(distance / 2)
    }
  }
}

module.exports = { retreat }
