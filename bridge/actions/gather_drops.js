const { collect } = require('../hands/drops')
const { handle } = require('../runtime/operations')
const { verified } = require('../runtime/outcome')

/**
 * Picks up as much as it can of what its digging dropped, the nearest first.
 * @param {import('../runtime/work').Work} work @param {Op.GatherDropsWork} request
 */
async function run(work, { ids }) {
  const { bot } = work
  const drops = new Set(ids.flatMap((id) => bot.entities[id] ?? []))
  /** @param {import('prismarine-entity').Entity} drop */
  const away = (drop) => drop.position.distanceTo(bot.entity.position)
  while (drops.size) {
    const nearest = [...drops].reduce((best, drop) => (away(drop) < away(best) ? drop : best))
    drops.delete(nearest)
    if (nearest.isValid && bot.inventory.emptySlotCount()) await collect(work, [nearest])
  }
  return verified('picked_up', 'picked up what I had dug', {})
}

handle('GatherDropsWork', run)
