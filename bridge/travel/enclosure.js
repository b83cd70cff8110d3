// Floods backwards from a goal. A sealed room or the top of a tower is thus known to be out of reach at once, where a
// search from the start would have to try every loaded block.
const { GoalPoint } = require('./goals')

/** @typedef {import('./survey').Spot} Spot */
/** @typedef {import('./search').Goal} Goal */

/** No goal of a small range, or for touching a block, holds further than this from its middle. */
const GOAL_RADIUS = 6

/** Every spot where a goal holds, if that can be known. @param {import('./survey').Survey} survey @param {Goal} goal */
function endsOf(survey, goal) {
  if (goal instanceof GoalPoint) return goal.ends
  const { x, y, z, rangeSq = Infinity } = goal
  if (x === undefined || y === undefined || z === undefined || rangeSq > GOAL_RADIUS ** 2) return undefined
  const offsets = Array.from({ length: 2 * GOAL_RADIUS + 1 }, (_, index) => index - GOAL_RADIUS)
  return offsets
    .flatMap((dx) => offsets.flatMap((dz) => offsets.flatMap((dy) => survey.spot(x + dx, y + dy, z + dz) ?? [])))
    .filter((spot) => spot.restful && goal.isEnd(/** @type {any} */ (spot)))
}

class Enclosure {
  /** @param {import('./moves').Moves} moves @param {Goal} goal */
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

module.exports = { Enclosure }
