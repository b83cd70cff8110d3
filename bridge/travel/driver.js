// Presses the keys. It acts at the end of each tick, so that the next never begins with stale ones.
const { KEYS } = require('../connection/move_packets')
const { Forecast, isSettled } = require('./forecast')
const { isTight } = require('./moves')
const { bodyOf } = require('./physics/body')
const { halt, isStill, isSupported, swims } = require('./steering')

/** @typedef {import('./forecast').Frame} Frame */
/** @typedef {import('./route').Route} Route */
/** @typedef {import('./steering').Body} Body */

/** From bold to timid. None hops on the level: in the air it could not stop when told. @type {import('./steering').Gait[]} */
const GAITS = [
  { reach: 7, leap: 2.2, sprint: true },
  { reach: 4, leap: 2.7, sprint: true },
  { reach: 4, leap: 1.8, sprint: true },
  { reach: 3, leap: 3.3, sprint: true },
  { reach: 3, leap: 0, sprint: true },
  { reach: 2, leap: 2.2, sprint: true },
  { reach: 2, leap: 1.4, sprint: true },
  { reach: 1, leap: 1.4, sprint: true },
  { reach: 1, leap: 1.2, sprint: false },
]
/** Blocks a tick that no other gait would better by much. */
const FULL_SPEED = { running: 0.28, swimming: 0.094 }
const TICKS_BETWEEN_CHOICES = 6
const VERY_MIDDLE = 0.12

class Driver {
  /** It holds the keys until it is closed. @param {import('./forecast').Outlook} outlook */
  constructor(outlook) {
    this.outlook = outlook
    /** Without one, it stands still. @type {Route | undefined} */
    this.route = undefined
    /** @type {Frame[]} */
    this.frames = []
    /** @type {Frame | undefined} */
    this.playing = undefined
    this.ticksToChoice = 0
    this.changesSeen = 0
    /** `waiting` at the route's stop, or `stuck` with no safe way to the next spot. @type {'moving' | 'waiting' | 'stuck'} */
    this.state = 'waiting'
    /** Called after each tick. */
    this.onTick = () => {}
    outlook.bot.on('physicsTick', this.tick)
  }

  close() {
    this.outlook.bot.off('physicsTick', this.tick).clearControlStates()
  }

  /** Takes up a route, or the changes to it; without one it stops as soon as that is safe. @param {Route} [route] */
  follow(route) {
    if (route && route !== this.route) this.frames = []
    this.route = route
    this.state = 'moving'
    this.ticksToChoice = 0
    // The keys that were set for the coming tick are chosen again.
    if (this.playing && this.frames.length) this.frames.unshift(this.playing)
    this.playing = undefined
    this.steer()
  }

  tick = () => {
    const { bot, land } = this.outlook
    const { playing, route } = this
    if (playing && route) route.index = Math.min(playing.index, route.last)
    const thrownOff = playing && playing.position.distanceTo(bot.entity.position) > 0.01
    // In the air, the landing that was played out is still the best that it knows.
    const groundChanged = this.changesSeen !== land.changesNearby && playing?.supported !== false
    if (thrownOff || groundChanged) {
      this.changesSeen = land.changesNearby
      this.frames = []
      if (route) route.index = route.locate(route.index, bot.entity.position)
    }
    this.steer()
    this.onTick()
  }

  steer() {
    const { bot, land } = this.outlook
    const due = --this.ticksToChoice <= 0 && this.playing?.supported !== false
    if (due || !this.frames.length || !this.route) this.choose(bodyOf(bot))
    this.playing = this.frames.shift()
    const keys = this.playing?.keys ?? halt(land, bodyOf(bot))
    void bot.look(keys.yaw, this.playing ? 0 : bot.entity.pitch, true)
    for (const key of KEYS) bot.setControlState(key, keys[key])
  }

  /** @param {Body} body */
  choose(body) {
    const { route, outlook } = this
    const { land } = outlook
    if (!route) {
      if (this.frames.length && new Forecast(outlook, body, 0).halts()) this.frames = []
      this.state = !this.frames.length && isStill(land, body) ? 'waiting' : 'moving'
    } else if (route.index >= route.stop && isSettled(land, body, route.spots[route.index])) {
      this.frames = []
      this.state = 'waiting'
    } else if (this.state !== 'stuck') {
      this.frames = this.fastest(route, body) ?? (this.frames.length ? this.frames : this.careful(route, body))
      this.state = this.frames.length || !isSupported(land, body) ? 'moving' : 'stuck'
    }
  }

  /** @param {Route} route @param {Body} body */
  fastest(route, body) {
    const { outlook } = this
    const { index, spots } = route
    this.ticksToChoice = TICKS_BETWEEN_CHOICES
    const next = spots[Math.min(index + 1, route.stop)]
    if (index >= route.stop || next.hanging || next.submerged || (isTight(spots[index]) && !spots[index].doorway)) {
      return undefined
    }
    const from = route.progress(index, body.pos)
    let best
    let bestSpeed = 0
    for (const gait of GAITS) {
      const frames = new Forecast(outlook, body, index).running(route, gait)
      if (!frames) continue
      const end = frames[frames.length - 1]
      const momentum = end.position.xzDistanceTo(frames.at(-2)?.position ?? body.pos)
      const speed = (route.progress(end.index, end.position) - from + momentum) / (frames.length + 1)
      if (speed > bestSpeed) [best, bestSpeed] = [frames, speed]
      if (speed >= FULL_SPEED.running || (swims(body) && next.afloat && speed >= FULL_SPEED.swimming)) break
    }
    return best
  }

  /** @param {Route} route @param {Body} body */
  careful(route, body) {
    /** @param {number} first @param {number} [near] */
    const from = (first, near) => new Forecast(this.outlook, body, route.index).stepping(route, first, near)
    // A gap one block wide between hazards can be entered only from the very middle.
    const frames = from(route.index + 1) ?? from(route.index) ?? from(route.index, VERY_MIDDLE) ?? []
    this.ticksToChoice = frames.length
    return frames
  }
}

module.exports = { Driver }
