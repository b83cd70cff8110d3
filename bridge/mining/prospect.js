// The blocks of one search that the bot has honestly seen.
const { FACES } = require('../runtime/geometry')
const { cube, feetOf, keyOf } = require('./ground')
const { isInSight } = require('./line_of_sight')

/** @typedef {import('vec3').Vec3} Vec3 */

const [LOOK, WIDE_LOOK, HANDY] = [5, 14, 3]
const FARTHEST_DETOUR = { sought: 20, other: 6 }

class Prospect {
  /** @param {import('./digger').Digger} digger @param {Op.MineWork} request */
  constructor(digger, request) {
    this.digger = digger
    this.request = request
    /** @type {Map<number, Vec3>} */
    this.seen = new Map()
    digger.onCut = (cell) => {
      for (const step of FACES) this.notice(cell.plus(step), true)
    }
  }

  /** @param {boolean} [widely] */
  look(widely) {
    const { bulk, xray } = this.request
    const radius = bulk ? HANDY : widely || xray ? WIDE_LOOK : LOOK
    for (const cell of cube(feetOf(this.digger.bot), radius)) this.notice(cell, xray && !bulk)
  }

  /** @param {Vec3} cell @param {boolean} isBare */
  notice(cell, isBare) {
    const { ground, bot } = this.digger
    const name = ground.name(cell)
    if (!this.request.blocks.includes(name) && !this.request.also.includes(name)) return
    if (!this.seen.has(keyOf(cell)) && (isBare || isInSight(bot, cell))) this.seen.set(keyOf(cell), cell)
  }

  /** The one to take next. @param {number} [within] */
  next(within = FARTHEST_DETOUR.sought) {
    const { ground, bot } = this.digger
    const feet = feetOf(bot)
    const middle = feet.offset(0, 0.5, 0)
    let best
    for (const [key, cell] of this.seen) {
      const name = ground.name(cell)
      const isSought = this.request.blocks.includes(name)
      const distance = cell.distanceTo(middle)
      const isGone = (!isSought && !this.request.also.includes(name)) || distance > FARTHEST_DETOUR.sought
      if (isGone || !ground.mayCut(cell)) this.seen.delete(key)
      else if (distance > (isSought ? within : FARTHEST_DETOUR.other)) continue
      else if (isSought && this.request.bulk && !this.isHandy(cell, feet)) continue
      else if (!best || distance < best.distance) best = { cell, distance }
    }
    return best?.cell
  }

  /** Out of sight from above, and beside its way: the stairs go on through rock, but soon leave the soil. @param {Vec3} cell @param {Vec3} feet */
  isHandy(cell, feet) {
    const { ground } = this.digger
    const isBeside =
      cell.y >= feet.y && cell.y <= feet.y + 1 && cell.xzDistanceTo(feet) <= (ground.isRock(cell) ? 1 : HANDY)
    return isBeside && !ground.diggings.treads.has(keyOf(cell)) && !ground.isSkin(cell)
  }
}

module.exports = { Prospect }
