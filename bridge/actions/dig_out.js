// Digs the block that holds the bot in, for the reflex that is waiting on it.
const { Vec3 } = require('vec3')
const { breakBlock, diggableBlock } = require('../hands/digging')
const { takeUp } = require('../hands/gear')
const { toolFor } = require('../hands/tools')
const { aimAt } = require('../mining/line_of_sight')
const { TOP } = require('../runtime/geometry')
const { handle } = require('../runtime/operations')
const { spoken, verified } = require('../runtime/outcome')

/** @param {import('../runtime/work').Work} work @param {Op.DigOutWork} request */
async function run(work, { position }) {
  const { bot } = work
  const block = diggableBlock(bot, new Vec3(...position))
  await takeUp(work, toolFor(bot, block))
  // From inside a block, no face of any is in sight.
  const aim = aimAt(bot, block.position)
  await bot.lookAt(aim?.point ?? block.position.offset(0.5, 0.5, 0.5), true)
  const { edit } = await breakBlock(work, block, aim?.face ?? TOP)
  return verified('dug', `dug myself out of ${block.name} at ${spoken(block.position)}`, edit)
}

handle('DigOutWork', run)
