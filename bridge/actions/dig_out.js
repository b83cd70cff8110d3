// Digs the block that the bot is stuck in, for the reflex that is waiting on it.
const { Failure, spoken, verified } = require('../outcome')
const { eyesOf } = require('../survival/threats')
const { breakBlock, diggableBlock, quickestTool } = require('./dig')

const TOP_FACE = 1

/** The whole block at its eyes, or else at its feet. @param {import('mineflayer').Bot} bot */
function blockAround(bot) {
  if (bot.entity.vehicle || bot.isSleeping) return undefined
  for (const point of [eyesOf(bot), bot.entity.position.offset(0, 0.5, 0)]) {
    const solid = bot.registry.blocksByStateId[bot.world.getBlockStateId(point.floored())]?.boundingBox === 'block'
    const block = solid ? bot.blockAt(point, false) : null
    if (block?.shapes.some((shape) => shape.join() === '0,0,0,1,1,1')) return block
  }
  return undefined
}

/** @param {import('../work').Work} work @param {{x: number, y: number, z: number}} judged */
async function run(work, { x, y, z }) {
  const { bot } = work
  const position = blockAround(bot)?.position
  if (position?.x !== x || position.y !== y || position.z !== z) throw new Failure('not_stuck', 'I am not stuck there')
  const block = diggableBlock(bot, position)
  const tool = quickestTool(block, [undefined, ...bot.inventory.items()])
  if (tool) await work.wait(bot.equip(tool, 'hand'))
  const { edit } = await breakBlock(work, block, TOP_FACE)
  return verified('dug', `dug myself out of ${block.name} at ${spoken(position)}`, edit)
}

module.exports = { run, blockAround, serves: 'unstuck' }
