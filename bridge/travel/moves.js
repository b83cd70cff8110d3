// The steps from one spot to the next. None leaps a gap, so none passes over a hazard.
const { HEIGHT } = require('./risks')
const { FARMLAND, MIDDLE, SIDES, WATER, WHOLE } = require('./traits')

/** @typedef {import('./spots').Spot} Spot */
/** @typedef {import('./spots').Survey} Survey */

const STEP_HEIGHT = 0.6
const JUMP_HEIGHT = 1.2
/** A longer fall hurts. */
const SAFE_FALL = 3
/** A longer fall onto farmland can trample it. */
const GENTLE_FALL = 0.5
const LONGEST_DIVE = 12
/** The bot does not swim downwards; it sinks at half a block a second. */
const SINKING = 11
const CLIMBING = 2.4

const DIRECTIONS = [...SIDES, [1, 1], [1, -1], [-1, 1], [-1, -1]]

class Moves {
  /** @param {Survey} survey @param {number} maxDrop @param {(from: Spot, to: Spot) => boolean} isBanned */
  constructor(survey, maxDrop, isBanned) {
    this.survey = survey
    this.maxDrop = Math.min(maxDrop + 0.2, SAFE_FALL)
    this.maxDive = maxDrop < SAFE_FALL ? this.maxDrop : LONGEST_DIVE
    this.isBanned = isBanned
  }

  /** @param {Spot} from @param {(from: Spot, to: Spot) => void} visit */
  each(from, visit) {
    for (const [dx, dz] of DIRECTIONS) {
      const to = this.towards(from, dx, dz)
      if (to) visit(from, to)
    }
    for (let dy = -1; dy <= 1; dy += 2) {
      const to = this.vertically(from, dy)
      if (to && this.mayTake(from, to)) visit(from, to)
    }
  }

  /** The spots from which one step leads to `to`. @param {Spot} to @param {(from: Spot) => void} visit */
  eachInto(to, visit) {
    const highest = to.y + Math.ceil(to.afloat ? this.maxDive : this.maxDrop)
    for (const [dx, dz] of DIRECTIONS) {
      for (let y = to.y - 1; y <= highest; y++) {
        const from = this.survey.spot(to.x - dx, y, to.z - dz)
        if (from && this.towards(from, dx, dz) === to) visit(from)
      }
    }
    for (let dy = -1; dy <= 1; dy += 2) {
      const from = this.survey.spot(to.x, to.y - dy, to.z)
      if (from && this.vertically(from, dy) === to) visit(from)
    }
  }

  /** The spot that a step into a neighbouring column leads to. @param {Spot} from @param {number} dx @param {number} dz */
  towards(from, dx, dz) {
    const { survey } = this
    const to = this.landing(from, from.x + dx, from.z + dz)
    if (!to || to.feet - from.feet > JUMP_HEIGHT || !this.mayTake(from, to)) return null
    const level = Math.max(from.feet, to.feet)
    const head = level + HEIGHT
    if (from.feet < level && !survey.isClear(from.x, from.z, MIDDLE, from.feet, head)) return null
    if (to.feet < level && !this.mayFall(from, to)) return null
    if (dx && dz) return this.mayCutCorner(from, to, level) ? to : null
    const lane = dx ? (1 - dx) / 2 : 2 + (1 - dz) / 2
    return survey.isClear(from.x, from.z, lane, level, head) && survey.isClear(to.x, to.z, lane ^ 1, level, head)
      ? to
      : null
  }

  /** @param {Spot} from @param {number} x @param {number} z */
  landing(from, x, z) {
    const { survey } = this
    const near = survey.spot(x, from.y, z) ?? survey.spot(x, from.y + 1, z)
    if (near) return near
    for (let y = from.y; y > from.y - this.maxDive && survey.land.at(x, y, z).high[MIDDLE] < 0; y--) {
      const below = survey.spot(x, y - 1, z)
      if (below) return below
    }
    return null
  }

  /** @param {Spot} from @param {Spot} to */
  mayFall(from, to) {
    const { survey } = this
    const fall = from.feet - to.feet
    if (fall > GENTLE_FALL && to.floor & FARMLAND) return false
    const deep = to.afloat && survey.land.at(to.x, to.y - 1, to.z).flags & WATER
    if (fall > (deep ? this.maxDive : this.maxDrop)) return false
    for (let y = to.feet + 1; y <= from.feet; y++) {
      if (survey.risks.at(to.aimX, y, to.aimZ) & ~from.risks) return false
    }
    return survey.isClear(to.x, to.z, MIDDLE, to.feet, from.feet + HEIGHT)
  }

  /** @param {Spot} from @param {Spot} to @param {number} level */
  mayCutCorner(from, to, level) {
    const { survey } = this
    if (isTight(from) || isTight(to) || (from.afloat && !to.afloat)) return false
    const head = level + HEIGHT
    return (
      survey.isClear(from.x, to.z, WHOLE, level, head) &&
      survey.isClear(to.x, from.z, WHOLE, level, head) &&
      survey.isClear(from.x, from.z, WHOLE, level, head) &&
      survey.isClear(to.x, to.z, WHOLE, level, head) &&
      !(survey.risks.at(from.aimX, level, to.aimZ) & ~from.risks) &&
      !(survey.risks.at(to.aimX, level, from.aimZ) & ~from.risks)
    )
  }

  /** Up or down a ladder, a vine or water. @param {Spot} from @param {number} dy */
  vertically(from, dy) {
    const { survey } = this
    const { x, y, z } = from
    if (dy > 0) {
      const above = survey.spot(x, y + 1, z)
      return above && (above.afloat || above.hanging) && above.feet - from.feet <= JUMP_HEIGHT ? above : null
    }
    if (!from.afloat && !from.hanging) return null
    // A ladder may end a block above the floor.
    const below = survey.spot(x, y - 1, z)
    return below && survey.isClear(x, z, MIDDLE, below.feet, from.feet + HEIGHT) ? below : null
  }

  /** @param {Spot} from @param {Spot} to */
  mayTake(from, to) {
    return !(to.risks & ~from.risks) && !this.isBanned(from, to)
  }
}

/** Whether a spot must be taken squarely and slowly. @param {Spot} spot */
function isTight(spot) {
  return spot.hanging || spot.submerged || spot.doorway
}

/** The time that a step takes, in blocks of level sprinting, with the effort of its end. @param {Spot} from @param {Spot} to */
function costOf(from, to) {
  const rise = to.feet - from.feet
  if (from.x === to.x && from.z === to.z) return to.effort - 1 + (to.afloat && rise < 0 ? SINKING : CLIMBING)
  const level = (from.x !== to.x && from.z !== to.z ? Math.SQRT2 : 1) * to.effort
  if (rise > STEP_HEIGHT) return level + (from.afloat ? 3 : 1)
  return rise < -JUMP_HEIGHT ? level - rise * 0.8 : level + (rise < -STEP_HEIGHT ? 0.3 : 0)
}

module.exports = { Moves, GENTLE_FALL, JUMP_HEIGHT, SAFE_FALL, SINKING, STEP_HEIGHT, costOf, isTight }
