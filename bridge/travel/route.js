// The spots that a trip passes through, and how far along them it is.

/** @typedef {import('./spots').Spot} Spot */
/** @typedef {import('vec3').Vec3} Vec3 */

/** @param {Spot} spot @param {Vec3} position */
const across = (spot, position) => Math.sqrt((spot.aimX - position.x) ** 2 + (spot.aimZ - position.z) ** 2)

class Route {
  /** @param {Spot} start */
  constructor(start) {
    this.spots = [start]
    /** Blocks from the start to each spot. */
    this.along = [0]
    /** The spot that the bot is at. */
    this.index = 0
    /** The spot to stop at for now: the last, or the one before a door. */
    this.stop = 0
  }

  get last() {
    return this.spots.length - 1
  }

  get blocksLeft() {
    return this.along[this.last] - this.along[this.index]
  }

  /** @param {Spot[]} spots They begin where the route ends. */
  extend(spots) {
    for (const spot of spots.slice(1)) {
      const end = this.spots[this.last]
      this.along.push(this.along[this.last] + (Math.hypot(spot.x - end.x, spot.z - end.z) || 1))
      this.spots.push(spot)
    }
  }

  /** Forgets all but the next few steps, and ends on firm ground if there is any. @param {number} steps */
  shorten(steps) {
    let end = Math.min(this.index + steps, this.last)
    while (end < this.last && !this.spots[end].restful) end++
    this.spots.length = this.along.length = end + 1
    this.stop = Math.min(this.stop, end)
  }

  /** The spot from `index` on that a running body has come to. @param {number} index @param {Vec3} position */
  locate(index, position) {
    let nearest = index
    for (let next = index + 1; next <= Math.min(index + 3, this.stop); next++) {
      const above = position.y - this.spots[next].feet
      if (above < -0.6 || above > 1.4) continue
      const passed = Math.abs(position.y - this.spots[nearest].feet) > 1.4
      if (passed || across(this.spots[next], position) < across(this.spots[nearest], position)) nearest = next
    }
    return nearest
  }

  /** Blocks from the start to a position near a spot. @param {number} index @param {Vec3} position */
  progress(index, position) {
    const next = Math.min(index + 1, this.stop)
    return this.along[next] - across(this.spots[next], position)
  }
}

module.exports = { Route, across }
