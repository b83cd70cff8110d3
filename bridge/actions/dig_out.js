// Digs the block that holds the bot in, for the reflex that is waiting on it.
const { Vec3 } = require('vec3')
const { breakBlock, diggableBlock } = require('../hands/digging')
const { takeUp } = require('../hands/gear')
const { toolFor } = require('../hands/tools')
const { aimAt } = require('../mining/line_of_sight')
const { TOP } = require('../runtime/geometry')
const { spoken, verified } = require('../runtime/outcome')

/** @param {import('../runtime/work').Work} work @param {{x: number, y: number, z: number}} judged */
async function run(work, { x, y, z }) {
  const { bot } = work
  const block = diggableBlock(bot, new Vec3(x, y, z))
  await takeUp(work, toolFor(bot, block))
  // From inside a block, no face of any is in sight.
  const aim = aimAt(bot, block.position)
  await bot.lookAt(aim?.point ?? block.position.offset(0.5, 0.5, 0.5), true)
  const { edit } = await breakBlock(work, block, aim?.face ?? TOP)
  return verified('dug', `dug myself out of ${block.name} at ${spoken(block.position)}`, edit)
}

module.exports = { run, servesReflexes: true }
