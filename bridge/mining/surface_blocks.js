// What grows or lies under the open sky, as anyone who looks about would see it.
const { is } = require('../runtime/facts')
const { handle } = require('../runtime/operations')
const { blocksWithin } = require('../senses/block_search')
const { WATER } = require('../travel/traits')
const { Ground, feetOf, keyOf, vectorOf } = require('./ground')

/** @typedef {import('vec3').Vec3} Vec3 */

const DEEPEST_WADE = 2
/** Digging under water is so slow that it is worth this many blocks of walking to stay dry. */
const WADING = 24
/** A dent must be filled, so the edge of a slope is worth a walk too. */
const DENTING = 16

/** Whether it can be taken and leave no more than a dent. @param {Ground} ground @param {Vec3} cell */
function isAtHand(ground, cell) {
  const name = ground.name(cell)
  const [above, below] = [cell.offset(0, 1, 0), cell.offset(0, -1, 0)]
  if (is('log', name)) return ground.isEarth(below)
  if (is('leaves', name))
    return [1, 2, 3, 4].some((down) => ground.isEarth(cell.offset(0, -down, 0))) && ground.isOpen(below)
  // A stalk is cut above its root, so that it grows again.
  if (is('stalk', name)) return ground.name(below) === name && ground.name(above) !== name
  if (name === 'water') return ground.isOpen(above) && ground.at(cell).state.metadata === 0 && !ground.isCovered(cell)
  if (!ground.isEarth(cell)) return !ground.isCovered(cell)
  const { cut } = ground.diggings
  const isShallow = ground.at(above).flags & WATER && ground.isOpen(cell.offset(0, DEEPEST_WADE + 1, 0))
  const isDry = ground.isOpen(above) && !ground.holdsBackLiquid(cell)
  return Boolean(isDry || isShallow) && !cut.has(keyOf(above)) && ground.isFirm(below) && !ground.isCovered(cell)
}

/** The nearest of each kind. @param {Ground} ground @param {string[]} names @param {number} radius */
async function nearestAtHand(ground, names, radius) {
  const feet = feetOf(ground.bot)
  /** @type {Record<string, {cell: Vec3, distance: number}>} */
  const found = {}
  /** @param {number} distance */
  const isDone = (distance) => names.every((name) => found[name]?.distance <= distance)
  for await (const cell of blocksWithin(ground.bot, names, radius, isDone)) {
    const name = ground.name(cell)
    const distance =
      cell.xzDistanceTo(feet) +
      2 * Math.abs(cell.y - feet.y) +
      (ground.at(cell.offset(0, 1, 0)).flags & WATER ? WADING : 0) +
      (ground.wouldDent(cell) ? DENTING : 0)
    if (distance >= (found[name]?.distance ?? Infinity) || ground.isOffLimits(cell)) continue
    if (cell.distanceTo(ground.bounds.start) + 4 > (ground.bounds.maxTravel ?? Infinity)) continue
    if (isAtHand(ground, cell)) found[name] = { cell, distance }
  }
  return found
}

/** @param {import('mineflayer').Bot} bot @param {Op.SightingsQuery} request */
async function sightings(bot, { names, radius, skip, avoid, start, reach }) {
  const ground = new Ground(bot, { start: vectorOf(start), maxTravel: reach, keepOut: [] }, avoid)
  try {
    for (const cell of skip) ground.bar(vectorOf(cell))
    const found = Object.entries(await nearestAtHand(ground, names, radius))
    return Object.fromEntries(found.map(([name, { cell, distance }]) => [name, { at: cell.toArray(), distance }]))
  } finally {
    ground.close()
  }
}

handle('SightingsQuery', sightings)

module.exports = { nearestAtHand }
