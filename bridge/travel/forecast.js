// Plays a way of steering out on the body's own physics. What comes back is safe at every tick, and ends where the
// body can stop safely; so the rail holds between spots too, whatever the speed or the ice.
const { turnedTo } = require('../connection/ticks')
const { GENTLE_FALL, SAFE_FALL } = require('./moves')
const { advance } = require('./physics/motion')
const { HALF_WIDTH } = require('./risks')
const { across } = require('./route')
const { climbs, halt, isStill, isSupported, run, settle, swims } = require('./steering')
const { FARMLAND, WATER } = require('./traits')

/** @typedef {import('./steering').Body} Body */
/** @typedef {import('./steering').Keys} Keys */
/** @typedef {import('./route').Route} Route */
/**
 * One tick: the keys, and where they lead.
 * @typedef {{keys: Keys, position: import('vec3').Vec3, index: number, supported: boolean}} Frame
 *
 * @typedef {object} Outlook
 * @property {import('mineflayer').Bot} bot
 * @property {import('./land').Land} land
 * @property {import('./risks').Risks} risks
 * @property {number} maxDrop
 */

const LOOK_AHEAD_TICKS = 14
const MOST_TICKS_A_SPOT = 24
/** Sinking under the lip of a flooded tunnel takes this long. */
const MOST_CAREFUL_TICKS = 120
const MOST_TICKS_TO_HALT = 30

/** How far a body has fallen to be going this fast; the server has been counting. @param {number} speed Upwards. */
function fallenBy(speed) {
  let fallen = 0
  const faster = (/** @type {number} */ step) => (step - 0.08) * 0.98
  for (let step = faster(0); step > Math.max(speed, -3) + 1e-4; step = faster(step)) fallen -= step
  return fallen
}

class Forecast {
  /** @param {Outlook} outlook @param {Body} body @param {number} index */
  constructor(outlook, body, index) {
    this.outlook = outlook
    this.body = { ...body, pos: body.pos.clone(), vel: body.vel.clone() }
    this.index = index
    /** @type {Frame[]} */
    this.frames = []
    this.borne = outlook.risks.at(body.pos.x, body.pos.y, body.pos.z)
    /** The top of the present fall, and the height that was last stood at. */
    this.apex = this.stood = body.pos.y + (isSupported(outlook.land, body) ? 0 : fallenBy(body.vel.y))
  }

  /** Plays one tick, and says whether it was safe. @param {Keys} keys @param {number} [planned] Risks that the route bears here. */
  tick(keys, planned = 0) {
    const { body } = this
    const { land, risks } = this.outlook
    keys.yaw = body.yaw = turnedTo(body.yaw, keys.yaw)
    advance(body, keys, land)

    const { pos } = body
    this.frames.push({ keys, position: pos.clone(), index: this.index, supported: isSupported(land, body) })
    const now = risks.at(pos.x, pos.y, pos.z)
    if (now & ~(this.borne | planned)) return false
    this.borne = now
    return this.fallsSafely()
  }

  fallsSafely() {
    const { body } = this
    const { land, maxDrop } = this.outlook
    const { x, y, z } = body.pos
    const caught = swims(body) || climbs(land, body)
    this.apex = caught ? y : Math.max(this.apex, y)
    if (!caught && !body.onGround) return true
    // A body that lands against a ledge can step up onto it in the same tick, having fallen further than that.
    const lowest = Math.min(y, this.frames.at(-2)?.position.y ?? y)
    const [fall, drop] = [this.apex - lowest, this.stood - y]
    this.apex = this.stood = y
    if (fall <= GENTLE_FALL) return true
    if (land.flagsIn(x, z, HALF_WIDTH, y - 0.2, y) & FARMLAND) return false
    return (fall <= SAFE_FALL && drop <= maxDrop + 0.5) || Boolean(land.flagsIn(x, z, 0.1, y, y + 1) & WATER)
  }

  /** The frames so far, if the body can come to rest after them. */
  ended() {
    const frames = [...this.frames]
    return this.halts() ? frames : undefined
  }

  halts() {
    const { land } = this.outlook
    for (let ticks = 0; !isStill(land, this.body); ticks++) {
      if (ticks > MOST_TICKS_TO_HALT) return isSupported(land, this.body)
      if (!this.tick(halt(land, this.body))) return false
    }
    return true
  }

  /** @param {Route} route @param {import('./steering').Gait} gait */
  running(route, gait) {
    const { body, frames } = this
    const { land } = this.outlook
    const began = this.index
    for (let advancedAt = 0; frames.length - advancedAt < MOST_TICKS_A_SPOT; ) {
      if (!this.tick(run(land, body, route, this.index, gait), route.spots[this.index].risks)) return undefined
      const index = route.locate(this.index, body.pos)
      if (index > this.index) advancedAt = frames.length
      frames[frames.length - 1].index = this.index = index
      const spot = route.spots[index]
      if (index === route.stop) {
        if (isSettled(land, body, spot)) return frames
      } else if (index > began && frames.length >= LOOK_AHEAD_TICKS && isOn(land, body, spot, 0.6)) return this.ended()
      if (frames.length > 4 * LOOK_AHEAD_TICKS) break
    }
    return undefined
  }

  /** From the middle of one spot to the middle of the next, beginning with `first`.
   * @param {Route} route @param {number} first @param {number} [near] How close to that one's middle it must come. */
  stepping(route, first, near = 0.25) {
    const { body, frames } = this
    const { land } = this.outlook
    const last = Math.min(this.index + 1, route.stop)
    for (let target = Math.min(first, last); frames.length < MOST_CAREFUL_TICKS; ) {
      const spot = route.spots[target]
      if (!this.tick(settle(land, body, spot), route.spots[this.index].risks)) return undefined
      const radius = target === first ? near : 0.25
      if (!(target === route.stop ? isSettled(land, body, spot) : isOn(land, body, spot, radius))) continue
      frames[frames.length - 1].index = this.index = target
      if (target++ === last) return this.ended()
    }
    return undefined
  }
}

/** @param {import('./land').Land} land @param {Body} body @param {import('./spots').Spot} spot @param {number} radius */
function isOn(land, body, spot, radius) {
  const above = body.pos.y - spot.feet
  const leeway = spot.hanging || spot.afloat ? 0.3 : 0.55
  const level = above > -leeway && above < (spot.afloat && !spot.submerged ? 1 : leeway)
  return level && across(spot, body.pos) < radius && (spot.afloat || isSupported(land, body))
}

/** @param {import('./land').Land} land @param {Body} body @param {import('./spots').Spot} spot */
function isSettled(land, body, spot) {
  return isOn(land, body, spot, spot.afloat ? 0.4 : 0.19) && isStill(land, body)
}

module.exports = { Forecast, isSettled }
