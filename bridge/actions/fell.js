// Fells a whole tree, from a pillar where it must, and takes the pillar down.
const { goals } = require('mineflayer-pathfinder')
const { withDigger } = require('../mining/digger')
const { feetOf, keyOf, vectorOf } = require('../mining/ground')
const { aimAt } = require('../mining/line_of_sight')
const { blocksBetween, burrow, collect, tryWalk, walkTo } = require('../mining/tunnel')
const { is } = require('../runtime/facts')
const { EYE_HEIGHT, eyesOf } = require('../runtime/geometry')
const { handle } = require('../runtime/operations')
const { Failure, verified } = require('../runtime/outcome')

/** @typedef {import('vec3').Vec3} Vec3 */

const SURE_REACH = 4.2
const MOST_STANDS = 12
const TALLEST = 32

class Feller {
  /** @param {import('../mining/digger').Digger} digger @param {Op.FellWork} tree */
  constructor(digger, tree) {
    this.digger = digger
    this.ground = digger.ground
    this.tree = tree
    this.logs = tree.logs.map(vectorOf).sort((a, b) => a.y - b.y)
    /** Its own scaffolding. */
    this.pillar = tree.pillar.map(vectorOf)
    /** Where it has stood and cut what it could. @type {Set<number>} */
    this.stood = new Set()
    digger.marksHoles = false
    digger.anyhow = true
  }

  standing() {
    const { ground, pillar, tree } = this
    return this.logs.filter(
      (log) =>
        ground.name(log) === tree.name && !ground.barred.has(keyOf(log)) && !pillar.some((own) => own.equals(log)),
    )
  }

  go = async () => {
    const { digger, tree } = this
    await this.climbDown()
    for (let [log] = this.standing(); log && this.stood.size < MOST_STANDS; [log] = this.standing()) {
      if (!(await this.standBy(log))) break
      await this.cutWithinReach()
      if (this.standing()[0]?.y > feetOf(digger.bot).y + 4) await this.climb()
      await this.climbDown()
    }
    const left = this.logs.filter((log) => this.ground.name(log) === tree.name).length
    if (left && left === this.logs.length) throw new Failure('path_blocked', 'I could not get at that tree')
    await collect(digger, (item) => item === tree.name, { lightly: true })
    return verified('felled', 'felled a tree', { left })
  }

  /** Beside a low log, and as nearly under a high one as it can get. @param {Vec3} log */
  async standBy(log) {
    const { digger, ground } = this
    const { work, bot } = digger
    const foot = this.foot()
    if (bot.entity.position.xzDistanceTo(log) > 6) {
      if (!(await tryWalk(work, new goals.GoalNear(foot.x, foot.y, foot.z, 3.5)))) return false
    }
    for (const within of [0, 1, 2.3]) {
      /** @param {Vec3} cell */
      const isEnd = (cell) =>
        cell.xzDistanceTo(log) <= within &&
        cell.y <= log.y + 1 &&
        cell.y >= foot.y - 4 &&
        !this.stood.has(keyOf(cell)) &&
        !is('leaves', ground.name(cell.offset(0, -1, 0)))
      const estimate = (/** @type {Vec3} */ cell) => 0.3 * cell.xzDistanceTo(log)
      if (!within && !ground.isOpen(log.offset(0, -1, 0)) && !is('leaves', ground.name(log.offset(0, -1, 0)))) continue
      if (!(await burrow(digger, { isEnd, estimate, lightly: true, patience: 300 }))) continue
      this.stood.add(keyOf(feetOf(bot)))
      return walkTo(work, feetOf(bot))
    }
    return false
  }

  /** Where the trunk meets the ground, or did. */
  foot() {
    let [foot] = this.logs
    while (!this.ground.isEarth(foot.offset(0, -1, 0)) && foot.y > this.logs[0].y - TALLEST)
      foot = foot.offset(0, -1, 0)
    return foot
  }

  async cutWithinReach() {
    const { bot } = this.digger
    for (const log of this.standing()) {
      const feet = feetOf(bot)
      const isUnderfoot = log.x === feet.x && log.z === feet.z && log.y < feet.y
      if (!isUnderfoot && (await this.bare(log))) await this.digger.cut(log)
    }
  }

  /** Cuts the leaves that hide it, and says whether it can then be touched. @param {Vec3} log */
  async bare(log) {
    const { digger, ground } = this
    const { bot } = digger
    const eye = eyesOf(bot)
    const nearest = eye.max(log.offset(0.15, 0, 0.15)).min(log.offset(0.85, 1, 0.85))
    while (!aimAt(bot, log)) {
      if (nearest.distanceTo(eye) > SURE_REACH) return false
      const hit = /** @type {any} */ (bot.world.raycast(eye, log.offset(0.5, 0.5, 0.5).minus(eye).normalize(), 5))
      if (!hit || !is('leaves', hit.name) || !ground.mayCut(hit.position) || !(await digger.cut(hit.position)))
        return false
    }
    return true
  }

  /** Up a pillar, for as long as there are logs above that it could reach from there. */
  async climb() {
    const { digger, ground, tree } = this
    const { bot } = digger
    const isAbove = (/** @type {Vec3} */ log) => log.y > feetOf(bot).y + 1 && log.xzDistanceTo(feetOf(bot)) <= 3.2
    const [lowest] = this.standing()
    // From the stump's place it reaches further, and needs fewer blocks.
    if (lowest.xzDistanceTo(feetOf(bot)) > 0 && this.stood.size === 1) return
    while (this.standing().some(isAbove)) {
      const feet = feetOf(bot)
      const overhead = feet.offset(0, 2, 0)
      if (!ground.isOpen(overhead) && !(ground.mayCut(overhead) && (await digger.cut(overhead)))) return
      await digger.work.until(() => digger.filler([tree.name]), 1500)
      const item = digger.filler([tree.name])
      if (!item) return
      this.pillar.push(feet)
      if (!(await digger.stepUpOn(item, 'scaffold'))) return
      await this.cutWithinReach()
    }
  }

  /** A reflex may have taken it off the pillar, which is then cut from beside it. */
  async climbDown() {
    const { digger, ground } = this
    const { bot, work } = digger
    this.pillar.sort((a, b) => b.y - a.y)
    for (let [top] = this.pillar; top; [top] = this.pillar) {
      const isOn = feetOf(bot).offset(0, -1, 0).equals(top)
      const isEnd = (/** @type {Vec3} */ cell) =>
        aimAt(bot, top, cell.offset(0.5, EYE_HEIGHT, 0.5), SURE_REACH) !== undefined
      const estimate = (/** @type {Vec3} */ cell) => 0.3 * blocksBetween(cell, top)
      if (!ground.isOpen(top) && (isOn || (await burrow(digger, { isEnd, estimate, lightly: true })))) {
        if (!isOn || ground.isFirm(top.offset(0, -1, 0))) await digger.cut(top)
        if (isOn) await work.until(() => feetOf(bot).y <= top.y && bot.entity.onGround, 1500)
      }
      this.pillar.shift()
    }
  }
}

/** @param {import('../runtime/work').Work} work @param {Op.FellWork} request */
function run(work, request) {
  // Logs that it stands on come back to it with the pillar.
  const keep = { ...request.keep, ...(request.logs.length ? { [request.name]: 0 } : {}) }
  return withDigger(work, { ...request, keep }, (digger) => new Feller(digger, request).go)
}

handle('FellWork', run)
