// Takes what grows or lies under the open sky: flowers, seeds, leaves' saplings, and the top layer of sand or clay.
const { hasRoomFor } = require('../hands')
const { keyOf } = require('../mining/ground')
const { withHands } = require('../mining/hands')
const { nearestAtHand } = require('../mining/sightings')
const { aimAt } = require('../mining/sight')
const { collect } = require('../mining/tunnelling')
const { Failure, verified } = require('../outcome')
const { approach, openSides } = require('../reach')

/** @typedef {{blocks: string[], items: string[], until: number, radius: number, skip: number[][]}} Request */

const MOST_MISSES = 6
const MOST_CUTS = 100

/** @param {import('../mining/hands').Hands} hands @param {Request} request */
function forager(hands, { blocks, items, until, radius, skip }) {
  const { work, bot, ground } = hands
  const isWanted = (/** @type {string} */ item) => items.includes(item)
  let misses = 0
  hands.onCut = (cell) => void (hands.marksHoles && ground.diggings.dents.add(keyOf(cell)))
  for (const [x, y, z] of skip) ground.barred.add(keyOf(bot.entity.position.clone().set(x, y, z)))

  /** @param {import('vec3').Vec3} cell */
  async function reach(cell) {
    const isClear = bot.entity.position.xzDistanceTo(cell.offset(0.5, 0, 0.5)) > 1 || !ground.isFirm(cell)
    if (isClear && bot.entity.onGround && aimAt(bot, cell)) return true
    try {
      await approach(work, cell, openSides(bot, cell))
      return true
    } catch (error) {
      if (error instanceof Failure && ['path_blocked', 'out_of_range'].includes(error.outcome.reason)) return false
      throw error
    }
  }

  return async () => {
    while (hands.carried(items) < until && hands.cuts.size < MOST_CUTS) {
      if (!hasRoomFor(bot, items[0])) throw new Failure('inventory_full', 'I have no room for more')
      const found = Object.values(await nearestAtHand(ground, blocks, hands.cuts.size ? radius / 2 : radius))
      const [nearest] = found.sort((a, b) => a.distance - b.distance)
      if (!nearest || misses >= MOST_MISSES) {
        // One drop may be a stack, and so enough.
        await collect(hands, isWanted, { lightly: true })
        if (hands.carried(items) >= until) break
        throw new Failure('not_found', `I see no more ${blocks[0]} that I can get`)
      }
      hands.marksHoles = ground.wouldDent(nearest.cell)
      if (!((await reach(nearest.cell)) && (await hands.cut(nearest.cell)))) {
        ground.bar(nearest.cell, 2)
        misses++
      }
      await hands.seeLastDrop()
      if (hands.carried(items) + hands.lying(isWanted).length >= until || hands.lying(isWanted).length >= 3) {
        await collect(hands, isWanted, { lightly: true })
      }
    }
    await collect(hands, isWanted, { lightly: true })
    return verified('gathered', `gathered ${items[0]}`, {})
  }
}

/** @param {import('../work').Work} work @param {Request & import('../mining/hands').Care} request */
const run = (work, request) => withHands(work, request, (hands) => forager(hands, request))

module.exports = { run }
