// Stopping holes, from above them.
const { goals } = require('mineflayer-pathfinder')
const { Vec3 } = require('vec3')
const { EYE_HEIGHT } = require('../geometry')
const { findRoute } = require('./burrow')
const { blocksBetween, tryWalk, walkTo } = require('./tunnelling')

/** @typedef {import('./hands').Hands} Hands */

const SURE_REACH = 4

/**
 * Fills what it can, the lowest first, and never from a place where that would shut it in.
 * @param {Hands} hands @param {Vec3[]} holes @param {(stand: Vec3) => boolean} mayStand
 */
async function fill(hands, holes, mayStand) {
  const { ground, work, bot } = hands
  /** @param {Vec3} stand */
  const isClear = (stand) =>
    !holes.some((hole) => hole.x === stand.x && hole.z === stand.z && ground.isOpen(hole) && hole.y >= stand.y - 1)
  for (const hole of holes.toSorted((a, b) => a.y - b.y)) {
    const item = hands.filler()
    if (!item) return
    if (!ground.isOpen(hole)) continue
    const approach = () => tryWalk(work, new goals.GoalNear(hole.x, hole.y + 2, hole.z, 3))
    if (bot.entity.position.distanceTo(hole) > 12) await approach()
    /** @param {Vec3} stand */
    const isEnd = (stand) =>
      stand.distanceTo(hole) < SURE_REACH + 2 &&
      isClear(stand) &&
      mayStand(stand) &&
      Boolean(hands.supportOf(hole, stand.plus(new Vec3(0.5, EYE_HEIGHT, 0.5)), SURE_REACH))
    const estimate = (/** @type {Vec3} */ cell) => 0.3 * blocksBetween(cell, hole)
    const search = () => findRoute(hands, { isEnd, estimate, lightly: true, patience: 600 })
    // Only the walker knows doors and water.
    const route = (await search()) ?? ((await approach()) && (await search()))
    if (!route) continue
    const stand = route.at(-1)?.cell ?? bot.entity.position.offset(0, 0.5, 0).floored()
    const isCentred = bot.entity.position.xzDistanceTo(stand.offset(0.5, 0, 0.5)) < 0.2
    if ((!route.length && isCentred) || (await walkTo(work, stand))) await hands.put(hole, item, 'fill')
  }
}

module.exports = { fill }
