// The safe-paths rail: what is wrong with being somewhere. A step may shed risks and never take one on, so the bot
// enters none of these places and can still leave one that it finds itself in.
const { HARMFUL, LAVA, MIDDLE, UNLOADED } = require('./traits')

/** Inclusive corners. @typedef {{from: number[], to: number[]}} Area */
/** @typedef {{start: import('vec3').Vec3, maxTravel: number | null, keepOut: Area[]}} Bounds */

const KEPT_OUT = 1
/** In a keep-out area in which it already stood; that is no leave to enter the one beside it. */
const LEAVING = 2
const TOO_FAR = 4
const NEAR_LAVA = 8
const HARM = 16

const HALF_WIDTH = 0.3
const HEIGHT = 1.8
/** The rim of a pit counts as beside the lava at its bottom, down to this depth. */
const PIT_DEPTH = 8

/** @param {Area} area @param {number} x @param {number} y @param {number} z */
function reachesInto({ from, to }, x, y, z) {
  /** @type {(axis: number, low: number, high: number) => boolean} */
  const overlaps = (axis, low, high) =>
    high > Math.min(from[axis], to[axis]) && low < Math.max(from[axis], to[axis]) + 1
  return (
    overlaps(0, x - HALF_WIDTH, x + HALF_WIDTH) &&
    overlaps(2, z - HALF_WIDTH, z + HALF_WIDTH) &&
    overlaps(1, y, y + HEIGHT)
  )
}

class Risks {
  /** @param {import('./land').Land} land @param {Bounds} bounds @param {import('vec3').Vec3} from */
  constructor(land, { start, maxTravel, keepOut }, from) {
    this.land = land
    this.start = start
    this.maxTravel = maxTravel ?? Infinity
    this.areas = keepOut.map((area) => ({ area, risk: reachesInto(area, from.x, from.y, from.z) ? LEAVING : KEPT_OUT }))
  }

  /** The risks to a body whose feet are at a point, with `slack` kept from the distance bound.
   * @param {number} x @param {number} y @param {number} z */
  at(x, y, z, slack = 0) {
    const { land, start } = this
    let risks =
      Math.sqrt((x - start.x) ** 2 + (y - start.y) ** 2 + (z - start.z) ** 2) + slack > this.maxTravel ? TOO_FAR : 0
    for (const { area, risk } of this.areas) if (reachesInto(area, x, y, z)) risks |= risk
    const cellX = Math.floor(x)
    const cellY = Math.floor(y + 0.5)
    const cellZ = Math.floor(z)
    const about = land.flagsAbout(cellX, cellZ, cellY - PIT_DEPTH, cellY + 2)
    if (about & HARMFUL && land.flagsIn(x, z, HALF_WIDTH + 0.05, y - 0.2, y + HEIGHT) & HARMFUL) risks |= HARM
    if (about & LAVA && this.besideLava(cellX, cellY, cellZ)) risks |= NEAR_LAVA
    if (y < land.bottom || land.at(cellX, cellY, cellZ).flags & UNLOADED) risks |= HARM
    return risks
  }

  /** @param {number} x @param {number} y @param {number} z */
  besideLava(x, y, z) {
    for (let nearX = x - 1; nearX <= x + 1; nearX++) {
      for (let nearZ = z - 1; nearZ <= z + 1; nearZ++) {
        for (let nearY = y + 2; nearY >= y - PIT_DEPTH; nearY--) {
          const { flags, high } = this.land.at(nearX, nearY, nearZ)
          if (flags & LAVA) return true
          if (nearY < y && high[MIDDLE] > 0) break
        }
      }
    }
    return false
  }
}

module.exports = { Risks, HALF_WIDTH, HARM, HEIGHT, reachesInto }
