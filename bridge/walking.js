// Walking, on mineflayer-pathfinder. It changes no block, and never leaves the distance bound.
const { Movements } = require('mineflayer-pathfinder')
const { Failure } = require('./outcome')

/** @typedef {import('./worker').Work} Work */
/** @typedef {import('mineflayer-pathfinder').goals.Goal} Goal */

const NO_PROGRESS_MS = 10_000
const HAZARDS = ['soul_fire', 'cactus', 'magma_block', 'sweet_berry_bush', 'powder_snow', 'campfire', 'wither_rose']

/** @param {Work} work @param {number} maxDrop */
function movementsFor(work, maxDrop) {
  const { bot } = work
  const movements = new Movements(bot)
  movements.canDig = false
  movements.allow1by1towers = false
  movements.allowParkour = false
  movements.scafoldingBlocks = []
  // The pathfinder measures a drop down to the block that is landed on.
  movements.maxDropDown = maxDrop + 1
  movements.infiniteLiquidDropdownDistance = false
  for (const name of HAZARDS) movements.blocksToAvoid.add(bot.registry.blocksByName[name]?.id)
  movements.exclusionAreasStep.push((block) => (block.position && work.withinBound(block.position) ? 0 : 1000))
  return movements
}

/**
 * Returns once the bot stands where `goal` holds. The pathfinder's own word is not taken: it reports an empty path as
 * a success.
 * @param {Work} work @param {Goal} goal @param {{maxDrop?: number, done?: () => boolean}} [options]
 */
async function walk(work, goal, { maxDrop = 3, done = () => false } = {}) {
  const { bot } = work
  const arrived = () => done() || (standing(bot) && reached(bot, goal))
  if (arrived()) return
  let noPath = false
  /** @param {import('mineflayer-pathfinder').PartiallyComputedPath} result */
  const onPath = (result) => {
    noPath = result.status === 'noPath'
  }
  bot.on('path_update', onPath)
  bot.pathfinder.setMovements(movementsFor(work, maxDrop))
  bot.pathfinder.setGoal(goal, true)
  try {
    const visited = new Set()
    const progressed = () => visited.size < visited.add(bot.entity.position.floored().toString()).size
    while (!arrived()) {
      if (noPath || !(await work.until(() => noPath || arrived() || progressed(), NO_PROGRESS_MS))) {
        throw new Failure('path_blocked', 'I found no way there without digging')
      }
      // Beyond the loaded chunks a path ends early, and the pathfinder does not search again by itself.
      if (!bot.pathfinder.isMoving() && !noPath) bot.pathfinder.setGoal(goal, true)
    }
  } finally {
    bot.off('path_update', onPath)
    bot.pathfinder.setGoal(null)
    bot.clearControlStates()
  }
  await work.until(() => Math.hypot(bot.entity.velocity.x, bot.entity.velocity.z) < 0.02, 500)
}

/** @param {import('mineflayer').Bot} bot */
function standing(bot) {
  return bot.entity.onGround || /** @type {any} */ (bot.entity).isInWater
}

/** On a slab or a path block the feet are inside the block beneath. @param {import('mineflayer').Bot} bot @param {Goal} goal */
function reached(bot, goal) {
  return goal.isEnd(/** @type {any} */ (bot.entity.position.offset(0, 0.5, 0).floored()))
}

module.exports = { walk }
