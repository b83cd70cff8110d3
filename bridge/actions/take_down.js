const { Vec3 } = require('vec3')
const { breakBlock, diggableBlock } = require('../hands/digging')
const { takeUp } = require('../hands/gear')
const { shown } = require('../hands/placement')
const { toolFor } = require('../hands/tools')
const { droppedItem } = require('../runtime/evidence')
const { is } = require('../runtime/facts')
const { FACES, eyesOf } = require('../runtime/geometry')
const { handle } = require('../runtime/operations')
const { Failure, spoken, verified } = require('../runtime/outcome')

const REACH = 5

/**
 * Digs a block from where the bot stands, which may be on top of it, and leaves the drop where it falls.
 * @param {import('../runtime/work').Work} work @param {Op.TakeDownWork} request
 */
async function run(work, { position }) {
  const { bot } = work
  const at = new Vec3(...position)
  const middle = at.offset(0.5, 0.5, 0.5)
  const toEye = eyesOf(bot).minus(middle)
  if (toEye.norm() > REACH) throw new Failure('out_of_range', `${spoken(at)} is out of my reach`)
  const isUnderfoot = bot.entity.position.offset(0, -0.5, 0).floored().equals(at)
  if (isUnderfoot && Math.max(Math.abs(toEye.x), Math.abs(toEye.z)) > 0.2) {
    throw new Failure('in_my_own_way', `I am not standing squarely on ${spoken(at)}`)
  }
  const block = diggableBlock(bot, at)
  await takeUp(work, toolFor(bot, block, { needed: !work.sparesTools }))
  if (is('valuable', block.name) && !block.canHarvest(bot.heldItem?.type ?? null)) {
    throw new Failure('would_destroy', `I have no tool that would get the ${block.name} back`, 'refused')
  }
  await bot.lookAt(middle, true)
  // Digging in mid-air takes five times as long.
  await work.until(() => bot.entity.onGround, 500)
  const slants = FACES.map((step) => step.dot(toEye))
  const { drops } = await breakBlock(work, block, slants.indexOf(Math.max(...slants)))
  if (isUnderfoot) await work.resumable(() => work.until(() => bot.entity.position.y < at.y + 0.1, 2000))
  const dropped = drops.map((drop) => droppedItem(drop)?.name ?? null)
  const evidence = { blocks: shown(bot, at), drops: drops.map(({ id }) => id), dropped }
  return verified('dug', `dug ${block.name} at ${spoken(at)}`, evidence)
}

handle('TakeDownWork', run)
