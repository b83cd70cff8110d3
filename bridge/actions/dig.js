// Walks to a block, digs it with the best tool, and picks up its drop.
const { Vec3 } = require('vec3')
const { breakBlock, diggableBlock, quickestTool } = require('../digging')
const { collect } = require('../drops')
const { watchPickups } = require('../evidence')
const { hasRoomFor } = require('../hands')
const { Failure, spoken, verified } = require('../outcome')
const { approach, openSides } = require('../reach')

/** @typedef {import('../work').Work} Work */
/** @typedef {import('prismarine-block').Block} Block */

/** @param {Work} work @param {{x: number, y: number, z: number}} request */
async function run(work, { x, y, z }) {
  const { bot } = work
  const position = new Vec3(x, y, z)
  const seen = diggableBlock(bot, position)
  const tool = bestTool(bot, seen)
  const sides = openSides(bot, position)
  if (!sides.length) throw new Failure('not_exposed', `the ${seen.name} at ${spoken(position)} is buried`)
  needRoomForDrop(bot, seen)
  const { face } = await approach(work, position, sides)
  if (tool) await work.wait(bot.equip(tool, 'hand'))

  const pickups = watchPickups(bot, bot.entity.id)
  try {
    const block = diggableBlock(bot, position)
    const { edit, drops } = await breakBlock(work, block, face)
    await work.resumable(() => collect(work, drops))
    const gained = Object.entries(pickups.counts).map(([name, count]) => `${count} ${name}`)
    const detail = `dug ${block.name} at ${spoken(position)}${gained.length ? ` and picked up ${gained.join(', ')}` : ''}`
    return verified('dug', detail, { ...edit, picked_up: pickups.counts })
  } finally {
    pickups.stop()
  }
}

/** @param {import('mineflayer').Bot} bot @param {Block} block */
function needRoomForDrop(bot, { name, drops = [] }) {
  if (drops.length && !drops.some((item) => hasRoomFor(bot, Number(item)))) {
    throw new Failure('inventory_full', `I have no room for what ${name} drops`)
  }
}

/** The quickest tool that gets the drop; undefined when the bare hand is as good. @param {import('mineflayer').Bot} bot @param {Block} block */
function bestTool(bot, block) {
  const fit = [undefined, ...bot.inventory.items()].filter((item) => block.canHarvest(item?.type ?? null))
  // A layer of snow is only ever in the way, and nobody misses its snowball.
  if (!fit.length && block.name === 'snow') return undefined
  if (!fit.length) {
    const needed = bot.registry.items[Number(Object.keys(block.harvestTools ?? {})[0])].name
    throw new Failure('missing_tool', `${block.name} drops nothing without a ${needed} or better`)
  }
  return quickestTool(block, fit)
}

module.exports = { run }
