// The ground as one who digs sees it: what may be cut, what bears a body, and what would let water or lava in.
const { Vec3 } = require('vec3')
const { is } = require('../runtime/facts')
const { isDecoy, rockAt } = require('../senses/anti_xray')
const { Land, cellKey } = require('../travel/land')
const { Risks } = require('../travel/risks')
const { HARMFUL, LAVA, MIDDLE, UNLOADED, WATER, WHOLE } = require('../travel/traits')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('../senses/survey').Box} Box */

/** What it stops holes with, the least useful first. */
const FILLERS = ['dirt', 'granite', 'diorite', 'andesite', 'tuff', 'cobbled_deepslate', 'cobblestone']
/** Higher than the caves in which it could mistake the roof for the sky. */
const HIGHEST_ROOF = 64
const MOST_REMEMBERED = 60_000
const AROUND = [
  [0, 1, 0],
  [1, 0, 0],
  [-1, 0, 0],
  [0, 0, 1],
  [0, 0, -1],
]

/** @param {Vec3} cell */
const keyOf = ({ x, y, z }) => cellKey(x, y, z)

/** What it has dug on this connection. */
class Diggings {
  /** @type {Set<number>} */
  cut = new Set()
  /** The treads of its stairs and tunnels, which are its way back. @type {Set<number>} */
  treads = new Set()
  /** Where it took sand or the like out of level ground. @type {Set<number>} */
  dents = new Set()
  stepsSinceTorch = 0
}

/** @type {WeakMap<Bot, Diggings>} */
const remembered = new WeakMap()

/** @param {Bot} bot */
function diggingsOf(bot) {
  const known = remembered.get(bot)
  const diggings = known && known.cut.size < MOST_REMEMBERED ? known : new Diggings()
  remembered.set(bot, diggings)
  return diggings
}

/** @param {Bot} bot */
const feetOf = (bot) => bot.entity.position.offset(0, 0.5, 0).floored()

class Ground {
  /** @param {Bot} bot @param {import('../travel/risks').Bounds} bounds @param {Box[]} [avoid] Where nothing is cut. */
  constructor(bot, bounds, avoid = []) {
    this.bot = bot
    this.bounds = bounds
    this.avoid = avoid
    this.land = new Land(bot)
    this.diggings = diggingsOf(bot)
    /** What the rails or the server would not have cut, and where it could not stand. @type {Set<number>} */
    this.barred = new Set()
    /** Its own blocks that it may break to get out. Python puts them back. @type {Set<number>} */
    this.own = new Set()
  }

  close() {
    this.land.close()
  }

  risks() {
    return new Risks(this.land, this.bounds, this.bot.entity.position)
  }

  /** @param {Vec3} cell */
  at({ x, y, z }) {
    return this.land.at(x, y, z)
  }

  /** Anti-xray's false blocks are plain rock, to cut through and not to seek. @param {Vec3} cell */
  name(cell) {
    const { name, stateId } = this.at(cell).state
    return isDecoy(this.bot, cell, stateId) ? rockAt(cell.y) : name
  }

  /** Dry, harmless, and no higher than a layer of snow. @param {Vec3} cell */
  isOpen(cell) {
    const { flags, high } = this.at(cell)
    return high[WHOLE] < 0.2 && !(flags & (WATER | LAVA | HARMFUL | UNLOADED))
  }

  /** @param {Vec3} cell */
  isFirm(cell) {
    const { flags, high, state } = this.at(cell)
    if (high[MIDDLE] < 0.85 || high[MIDDLE] > 1 || flags & (HARMFUL | UNLOADED)) return false
    // Sand over a hollow stays up only until it is disturbed.
    return !is('falling', state.name) || this.at(cell.offset(0, -1, 0)).high[MIDDLE] > 0
  }

  /** @param {Vec3} cell */
  isEarth(cell) {
    const name = this.name(cell)
    return is('rock', name) || is('earth', name)
  }

  /** @param {Vec3} cell */
  isRock(cell) {
    return is('rock', this.name(cell))
  }

  /** @param {Vec3} cell */
  falls(cell) {
    return is('falling', this.name(cell))
  }

  /** Whether there is earth between it and the sky. @param {Vec3} cell */
  isCovered({ x, y, z }) {
    for (let above = y + 1; above <= y + HIGHEST_ROOF; above++) {
      const { high, state } = this.land.at(x, above, z)
      if (high[MIDDLE] > 0 && (is('rock', state.name) || is('earth', state.name))) return true
    }
    return false
  }

  /** Whether cutting it would leave a mark on the landscape. @param {Vec3} cell */
  isSkin(cell) {
    return this.opensOn(cell, (beside) => !this.isCovered(beside))
  }

  /** Whether taking it from dry land would leave a pit, and not just move a slope back. @param {Vec3} cell */
  wouldDent(cell) {
    if (!this.isEarth(cell) || !this.isOpen(cell.offset(0, 1, 0))) return false
    const sides = AROUND.slice(1).map(([dx, dy, dz]) => cell.offset(dx, dy, dz))
    return !sides.some((side) => this.isOpen(side) && !this.diggings.dents.has(keyOf(side)))
  }

  /** Whether it borders on open space that the bot did not make. @param {Vec3} cell @param {(beside: Vec3) => boolean} counts */
  opensOn(cell, counts) {
    return AROUND.some(([dx, dy, dz]) => {
      const beside = cell.offset(dx, dy, dz)
      return this.at(beside).high[WHOLE] < 0.9 && !this.diggings.cut.has(keyOf(beside)) && counts(beside)
    })
  }

  /** Whether water or lava would follow, also past the sand that would fall. @param {Vec3} cell */
  holdsBackLiquid(cell, liquids = WATER | LAVA) {
    if (this.at(cell.offset(0, -1, 0)).flags & liquids) return true
    for (let at = cell; ; at = at.offset(0, 1, 0)) {
      const { x, y, z } = at
      if (AROUND.some(([dx, dy, dz]) => this.land.at(x + dx, y + dy, z + dz).flags & (liquids | UNLOADED))) return true
      if (!this.falls(at.offset(0, 1, 0))) return false
    }
  }

  /** @param {Vec3} cell */
  isOffLimits(cell) {
    const at = cell.toArray()
    /** @param {Box} box */
    const holds = ({ from, to }) => at.every((value, axis) => value >= from[axis] && value <= to[axis])
    return this.barred.has(keyOf(cell)) || this.avoid.some(holds)
  }

  /** Whether it is of a kind that may be cut to get by, and safe to cut. The rails still have their say. @param {Vec3} cell */
  mayCut(cell) {
    const name = this.name(cell)
    const isLight = is('leaves', name) || is('powdery', name) || name === 'snow'
    const isInTheWay = this.isEarth(cell) || isLight || FILLERS.includes(name) || this.own.has(keyOf(cell))
    return isInTheWay && !this.isOffLimits(cell) && !this.holdsBackLiquid(cell)
  }

  /** @param {Vec3} cell @param {number} [radius] */
  bar(cell, radius = 0) {
    for (const near of cube(cell, radius)) this.barred.add(keyOf(near))
  }
}

/** @param {Vec3} middle @param {number} radius */
function* cube(middle, radius) {
  for (let dx = -radius; dx <= radius; dx++) {
    for (let dy = -radius; dy <= radius; dy++) {
      for (let dz = -radius; dz <= radius; dz++) yield middle.offset(dx, dy, dz)
    }
  }
}

/** @param {number[]} cell */
const vectorOf = ([x, y, z]) => new Vec3(x, y, z)

module.exports = { AROUND, FILLERS, Ground, cube, diggingsOf, feetOf, keyOf, vectorOf }
