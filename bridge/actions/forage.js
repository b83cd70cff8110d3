// Takes what grows or lies under the open sky: flowers, seeds, leaves' saplings, and the top layer of sand or clay.
const { hasRoomFor } = require('../hands/inventory')
const { approach, openSides } = require('../hands/reach')
const { withDigger } = require('../mining/digger')
const { keyOf } = require('../mining/ground')
const { aimAt } = require('../mining/line_of_sight')
const { nearestAtHand } = require('../mining/surface_blocks')
const { collect } = require('../mining/tunnel')
const { handle } = require('../runtime/operations')
const { Failure, verified } = require('../runtime/outcome')

const MOST_MISSES = 6
const MOST_CUTS = 100

/** @param {import('../mining/digger').Digger} digger @param {Op.ForageWork} request */
function forager(digger, { blocks, items, until, radius, skip }) {
  const { work, bot, ground } = digger
  const isWanted = (/** @type {string} */ item) => items.includes(item)
  let misses = 0
  digger.onCut = (cell) => void (digger.marksHoles && ground.diggings.dents.add(keyOf(cell)))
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
    while (digger.carried(items) < until && digger.cuts.size < MOST_CUTS) {
      if (!hasRoomFor(bot, items[0])) throw new Failure('inventory_full', 'I have no room for more')
      const found = Object.values(await nearestAtHand(ground, blocks, digger.cuts.size ? radius / 2 : radius))
      const [nearest] = found.sort((a, b) => a.distance - b.distance)
      if (!nearest || misses >= MOST_MISSES) {
        // One drop may be a stack, and so enough.
        await collect(digger, isWanted, { lightly: true })
        if (digger.carried(items) >= until) break
        throw new Failure('not_found', `I see no more ${blocks[0]} that I can get`)
      }
      digger.marksHoles = ground.wouldDent(nearest.cell)
      if (!((await reach(nearest.cell)) && (await digger.cut(nearest.cell)))) {
        ground.bar(nearest.cell, 2)
        misses++
      }
      await digger.seeLastDrop()
      if (digger.carried(items) + digger.lying(isWanted).length >= until || digger.lying(isWanted).length >= 3) {
        await collect(digger, isWanted, { lightly: true })
      }
    }
    await collect(digger, isWanted, { lightly: true })
    return verified('gathered', `gathered ${items[0]}`, {})
  }
}

/** @param {import('../runtime/work').Work} work @param {Op.ForageWork} request */
const run = (work, request) => withDigger(work, request, (digger) => forager(digger, request))

handle('ForageWork', run)
