// The spots where a body can be: standing, afloat or on a ladder. One survey serves one search.
const { EYE_HEIGHT } = require('../runtime/geometry')
const { cellKey } = require('./land')
const { HARM, HEIGHT } = require('./risks')
const { AWKWARD, CLIMBABLE, DOOR, FARMLAND, HARMFUL, LAVA, LEAVES, MIDDLE, SIDES, WATER, WHOLE } = require('./traits')

/** Costs are in blocks of level sprinting. */
const SWIMMING = 2.9
const CLEAR_OF_PANELS = 0.09

class Spot {
  /** On a slab or a path, `y` is the cell above it. @param {number} x @param {number} y @param {number} z @param {number} feet */
  constructor(x, y, z, feet) {
    this.x = x
    this.y = y
    this.z = z
    this.feet = feet
    /** Where in the cell to aim for. */
    this.aimX = x + 0.5
    this.aimZ = z + 0.5
    /** The flags of the block underfoot. */
    this.floor = 0
    this.afloat = false
    this.submerged = false
    /** On a ladder or a vine, with nothing underfoot. */
    this.hanging = false
    this.climbable = false
    this.doorway = false
    this.risks = 0
    /** What each block of the way here costs. */
    this.effort = 1
    // The search's notes.
    this.cost = Infinity
    /** @type {Spot | null} */
    this.previous = null
    this.closed = false
    this.breathUsed = 0
    this.stepsSinceDrop = Infinity
  }

  /** Whether a trip may end here. */
  get restful() {
    return !(this.risks || this.submerged || this.hanging || this.doorway)
  }
}

class Survey {
  /**
   * @param {import('./land').Land} land @param {import('./risks').Risks} risks
   * @param {(x: number, y: number, z: number) => boolean} isLocked Whether the server refused to open the door there.
   */
  constructor(land, risks, isLocked) {
    this.land = land
    this.risks = risks
    this.isLocked = isLocked
    /** @type {Map<number, Spot | null>} */
    this.spots = new Map()
  }

  /** @param {number} x @param {number} y @param {number} z */
  spot(x, y, z) {
    const here = this.land.at(x, y, z)
    if (here.high[MIDDLE] >= 0.5 && !(here.flags & DOOR)) return null
    const key = cellKey(x, y, z)
    let spot = this.spots.get(key)
    if (spot === undefined) {
      spot = this.examine(x, y, z)
      if (spot) this.spots.set(key, spot)
    }
    return spot
  }

  /** The spot that a body at `position` is on, or can most easily get to. @param {import('vec3').Vec3} position */
  nearest(position) {
    const { x, y, z } = position.offset(0, 0.5, 0).floored()
    /** @type {Spot[]} */
    const found = []
    for (const dx of [0, -1, 1]) {
      for (const dz of [0, -1, 1]) {
        for (const dy of [0, -1, 1]) {
          const spot = this.spot(x + dx, y + dy, z + dz)
          if (spot) found.push(spot)
        }
      }
    }
    /** @param {Spot} spot */
    const away = (spot) =>
      Math.hypot(spot.aimX - position.x, spot.aimZ - position.z) +
      Math.abs(spot.feet - position.y) * (spot.afloat ? 0.3 : 1)
    return found.sort((a, b) => away(a) - away(b)).at(0)
  }

  /** Whether a lane of a column is free between two heights, once doors are opened.
   * @param {number} x @param {number} z @param {number} lane @param {number} low @param {number} high */
  isClear(x, z, lane, low, high) {
    // A fence reaches into the cell above its own.
    for (let y = Math.floor(low - 0.5); y < high; y++) {
      const traits = this.land.at(x, y, z)
      if (y + traits.high[lane] <= low || y + traits.low[lane] >= high) continue
      if (lane === WHOLE || !(traits.flags & DOOR) || y < low - 0.5 || this.isLocked(x, y, z)) return false
    }
    return true
  }

  /** @param {number} x @param {number} y @param {number} z */
  examine(x, y, z) {
    const { land } = this
    let feet = -Infinity
    let floor = 0
    for (let below = y; below >= y - 2 && feet < y - 0.5; below--) {
      const { high, flags } = land.at(x, below, z)
      if (flags & DOOR) continue
      feet = below + high[MIDDLE]
      floor = flags
    }
    const inside = land.at(x, y, z).flags
    const supported = feet >= y - 0.5
    if (supported ? feet >= y + 0.5 : !(inside & (WATER | LAVA | CLIMBABLE))) return null
    if (!supported) feet = y
    if (!this.isClear(x, z, MIDDLE, feet, feet + HEIGHT)) return null

    const spot = new Spot(x, y, z, feet)
    spot.floor = supported ? floor : 0
    spot.afloat = Boolean(inside & (WATER | LAVA))
    spot.submerged = Boolean(land.at(x, Math.floor(feet + EYE_HEIGHT), z).flags & WATER)
    spot.climbable = Boolean(inside & CLIMBABLE)
    spot.hanging = !supported && !spot.afloat
    spot.doorway = Boolean((inside | land.at(x, y + 1, z).flags) & DOOR)
    spot.risks = this.risks.at(spot.aimX, feet, spot.aimZ, 0.3)
    spot.effort = this.effortAt(spot, inside)
    if (spot.climbable || spot.doorway) this.aimPastPanels(spot)
    return spot
  }

  /** @param {Spot} spot @param {number} inside */
  effortAt({ x, y, z, afloat, submerged, hanging, doorway, floor, risks }, inside) {
    const { land } = this
    let effort = afloat ? SWIMMING : 1
    if (submerged || hanging || doorway) effort += 3
    if ((floor | inside) & AWKWARD) effort += 4
    if (floor & FARMLAND) effort += 1
    if (floor & LEAVES) effort += 0.3
    if (risks) effort += risks & HARM ? 40 : 4
    const mayHarm = land.flagsAbout(x, z, y - 1, y + 1) & HARMFUL
    return mayHarm && land.flagsIn(x + 0.5, z + 0.5, 1, y - 1, y + 2) & HARMFUL ? effort + 1 : effort
  }

  /** A door or a ladder leaves a body in the middle of its cell a hair's breadth of room. @param {Spot} spot */
  aimPastPanels(spot) {
    const { high, state } = this.land.at(spot.x, spot.y, spot.z)
    if (high[MIDDLE] > 0) return
    const { facing, hinge } = state.getProperties()
    for (const [lane, [dx, dz]] of SIDES.entries()) {
      if (high[lane] < 0 && !(hinge && lane === OPEN_PANEL[`${facing} ${hinge}`])) continue
      spot.aimX -= dx * CLEAR_OF_PANELS
      spot.aimZ -= dz * CLEAR_OF_PANELS
    }
  }
}

/** The side on which a door's panel stands when it is open. @type {Record<string, number>} */
const OPEN_PANEL = {
  'south left': 0,
  'north right': 0,
  'south right': 1,
  'north left': 1,
  'east right': 2,
  'west left': 2,
  'east left': 3,
  'west right': 3,
}

module.exports = { Spot, Survey, SWIMMING }
