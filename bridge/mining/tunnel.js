// Following a route through the ground: cutting as far ahead as it can reach, then walking up to the face. Also filling
// holes, from above them.
const { goals } = require('mineflayer-pathfinder')
const { Vec3 } = require('vec3')
const { is } = require('../runtime/facts')
const { EYE_HEIGHT } = require('../runtime/geometry')
const { Failure } = require('../runtime/outcome')
const { memoryOf } = require('../travel/memory')
const { WATER } = require('../travel/traits')
const { walk } = require('../travel/walk')
const { feetOf } = require('./ground')
const { findRoute } = require('./route')

/** @typedef {import('./digger').Digger} Digger */
/** @typedef {import('./route').Step} Step */

/**
 * @typedef {object} Watch
 * @property {() => boolean} [until] Ends it early, at the next step.
 * @property {(walked: Step[]) => Promise<void>} [arrived]
 */

const MOST_ROUTES = 6
const NO_WAY = ['path_blocked', 'rejected_by_server']
/** An item cannot be picked up in its first half second, and is still falling. */
const PICKUP_DELAY_MS = 650

/** Whether the walker got there. @param {import('../runtime/work').Work} work @param {import('../travel/walk').Goal} goal @param {import('../travel/walk').Options} [options] */
async function tryWalk(work, goal, options) {
  try {
    await walk(work, goal, options)
    return true
  } catch (error) {
    if (!(error instanceof Failure) || !NO_WAY.includes(error.outcome.reason)) throw error
    // What comes next is digging, not the same walk again, so this one is not held against the job.
    memoryOf(work.bot).progressOf(work.job).renew()
    return false
  }
}

/** @param {import('../runtime/work').Work} work @param {Vec3} cell */
const walkTo = (work, { x, y, z }, maxDrop = 1) =>
  tryWalk(work, new goals.GoalBlock(x, y, z), { centred: true, maxDrop })

/** Says whether it got there, or `until` came true. @param {Digger} digger @param {import('./route').Aim} aim @param {Watch} [watch] */
async function burrow(digger, aim, watch = {}) {
  await digger.work.until(() => digger.bot.entity.onGround, 500)
  for (let routes = 0; routes < MOST_ROUTES; routes++) {
    const route = await findRoute(digger, aim)
    if (!route) return false
    if (await follow(digger, route, watch)) return true
  }
  return false
}

/** @param {Digger} digger @param {Step[]} route @param {Watch} watch */
async function follow(digger, route, { until, arrived }) {
  const { ground, work, bot } = digger
  let isCentred = false
  while (route.length) {
    let cleared = 0
    while (cleared < route.length && !(cleared && (route[cleared].stacks || route[0].stacks || until?.()))) {
      if (!(await clear(digger, route[cleared]))) break
      cleared++
    }
    if (!cleared && !isCentred) {
      isCentred = await walkTo(work, feetOf(bot))
      if (isCentred) continue
    }
    const walked = route.splice(0, Math.max(cleared, 1))
    const { cell, stacks } = walked[walked.length - 1]
    const filler = digger.filler()
    const climb = async () => (await walkTo(work, feetOf(bot))) && filler && digger.stepUpOn(filler, 'fill')
    if (!cleared || !(await (stacks ? climb() : walkTo(work, cell)))) {
      ground.bar(cell)
      return false
    }
    isCentred = true
    await arrived?.(walked)
    if (until?.()) break
  }
  return true
}

/** @param {Digger} digger @param {Step} step */
async function clear(digger, { cuts }) {
  const { ground } = digger
  // Sand may since have fallen into a cell that was cut before, so all are looked at twice.
  for (const cell of [...cuts, ...cuts]) {
    if (!ground.isOpen(cell) && !(ground.mayCut(cell) && (await digger.cut(cell)))) return false
  }
  return true
}

/** @param {Vec3} cell @param {Vec3} target */
const blocksBetween = (cell, target) =>
  Math.max(Math.abs(cell.x - target.x) + Math.abs(cell.z - target.z), Math.abs(cell.y - target.y))

/** Waits for a drop overhead to fall, and cuts any leaves that catch it. @param {Digger} digger @param {import('prismarine-entity').Entity} drop */
async function shakeDown(digger, drop) {
  const { work, bot, ground } = digger
  while (drop.isValid && drop.position.y > bot.entity.position.y + 2) {
    const seen = drop.position.clone()
    // It is a quarter of a block wide, and may hang on by a corner.
    const under = [-0.125, 0.125].flatMap((dx) => [-0.125, 0.125].map((dz) => seen.offset(dx, -0.01, dz).floored()))
    const rests = under.find((cell) => !ground.isOpen(cell))
    if (rests && !(is('leaves', ground.name(rests)) && ground.mayCut(rests) && (await digger.cut(rests)))) return
    // A server tells where a falling item is only once a second.
    const moved = await work.until(() => !drop.isValid || !drop.position.equals(seen), 1500)
    if (!moved && !rests) return
  }
}

/** Fetches what it has cut loose. @param {Digger} digger @param {(item: string) => boolean} wanted @param {{lightly?: boolean}} [manner] */
async function collect(digger, wanted, { lightly = false } = {}) {
  const { work, bot, ground } = digger
  await digger.seeLastDrop()
  for (let drop = digger.lying(wanted)[0]; drop; drop = digger.lying(wanted)[0]) {
    const gone = () => !drop.isValid
    await work.until(gone, PICKUP_DELAY_MS - (performance.now() - (digger.drops.get(drop) ?? 0)))
    await shakeDown(digger, drop)
    for (const slack of [1.15, 0.6]) {
      if (gone() || !bot.inventory.emptySlotCount()) break
      const at = drop.position.clone()
      /** @param {Vec3} cell */
      const isEnd = ({ x, y, z }) =>
        Math.max(Math.abs(x + 0.5 - at.x), Math.abs(z + 0.5 - at.z)) <= slack && at.y - y > -0.4 && at.y - y < 2.2
      const estimate = (/** @type {Vec3} */ cell) => 0.5 * blocksBetween(cell, at.floored())
      const isAfloat = [0, -1].some((dy) => ground.at(at.floored().offset(0, dy, 0)).flags & WATER)
      const isThere = isAfloat
        ? await tryWalk(work, new goals.GoalNearXZ(at.x, at.z, slack > 1 ? 1 : 0), { done: gone, maxDrop: 1 })
        : await burrow(digger, { isEnd, estimate, lightly, patience: 500 }, { until: gone })
      if (!isThere) break
      await work.until(gone, isAfloat ? 2500 : 300)
    }
    digger.drops.delete(drop)
  }
}

const SURE_REACH = 4

/**
 * Fills what it can, the lowest first, and never from a place where that would shut it in.
 * @param {Digger} digger @param {Vec3[]} holes @param {(stand: Vec3) => boolean} mayStand
 */
async function fill(digger, holes, mayStand) {
  const { ground, work, bot } = digger
  /** @param {Vec3} stand */
  const isClear = (stand) =>
    !holes.some((hole) => hole.x === stand.x && hole.z === stand.z && ground.isOpen(hole) && hole.y >= stand.y - 1)
  for (const hole of holes.toSorted((a, b) => a.y - b.y)) {
    const item = digger.filler()
    if (!item) return
    if (!ground.isOpen(hole)) continue
    const approach = () => tryWalk(work, new goals.GoalNear(hole.x, hole.y + 2, hole.z, 3))
    if (bot.entity.position.distanceTo(hole) > 12) await approach()
    /** @param {Vec3} stand */
    const isEnd = (stand) =>
      stand.distanceTo(hole) < SURE_REACH + 2 &&
      isClear(stand) &&
      mayStand(stand) &&
      Boolean(digger.supportOf(hole, stand.plus(new Vec3(0.5, EYE_HEIGHT, 0.5)), SURE_REACH))
    const estimate = (/** @type {Vec3} */ cell) => 0.3 * blocksBetween(cell, hole)
    const search = () => findRoute(digger, { isEnd, estimate, lightly: true, patience: 600 })
    // Only the walker knows doors and water.
    const route = (await search()) ?? ((await approach()) && (await search()))
    if (!route) continue
    const stand = route.at(-1)?.cell ?? bot.entity.position.offset(0, 0.5, 0).floored()
    const isCentred = bot.entity.position.xzDistanceTo(stand.offset(0.5, 0, 0.5)) < 0.2
    if ((!route.length && isCentred) || (await walkTo(work, stand))) await digger.put(hole, item, 'fill')
  }
}

module.exports = { blocksBetween, burrow, collect, fill, tryWalk, walkTo }
