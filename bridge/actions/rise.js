const { Vec3 } = require('vec3')
const { setBlock, shown } = require('../hands/placement')
const { loadedBlock } = require('../hands/reach')
const { handle } = require('../runtime/operations')
const { Failure, spoken, verified } = require('../runtime/outcome')
const { jumpClearOf } = require('../travel/walk')

/**
 * Jumps, and places a block in the cell where its feet were.
 * @param {import('../runtime/work').Work} work @param {Op.RiseWork} request
 */
async function run(work, { item, position }) {
  const { bot } = work
  const at = new Vec3(...position)
  const isAbove = () => bot.entity.position.y >= at.y + 1
  const { x, y, z } = bot.entity.position.minus(at.offset(0.5, 0, 0.5)).abs()
  if (Math.max(x, z) > 0.2 || y > 0.3) throw new Failure('in_my_own_way', `I am not standing at ${spoken(at)}`)
  async function jump() {
    if (!(await jumpClearOf(work, at))) throw new Failure('path_blocked', `there is no room to jump at ${spoken(at)}`)
  }
  await setBlock(work, item, loadedBlock(bot, at), { against: [0, -1, 0], point: [0.5, 0, 0.5] }, jump)
  await work.resumable(() => work.until(() => bot.entity.onGround && isAbove(), 2000))
  return verified('risen', `stood on ${item} at ${spoken(at)}`, { blocks: shown(bot, at) })
}

handle('RiseWork', run)
