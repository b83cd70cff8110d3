// Digs the block beneath its feet, which Python has found to have firm ground under it and no liquid beside it.
const { goals } = require('mineflayer-pathfinder')
const { Vec3 } = require('vec3')
const { breakBlock, diggableBlock } = require('../hands/digging')
const { takeUp } = require('../hands/gear')
const { toolFor } = require('../hands/tools')
const { roundTrip } = require('../runtime/evidence')
const { TOP } = require('../runtime/geometry')
const { handle } = require('../runtime/operations')
const { spoken, verified } = require('../runtime/outcome')
const { walk } = require('../travel/walk')

const PICK_UP_MS = 1500

/** @param {import('../runtime/work').Work} work @param {Op.BurrowWork} request */
async function run(work, request) {
  const { bot } = work
  const position = new Vec3(...request.position)
  await walk(work, new goals.GoalBlock(position.x, position.y + 1, position.z), { centred: true })
  const block = diggableBlock(bot, position)
  await takeUp(work, toolFor(bot, block, { needed: !work.sparesTools }))
  await bot.lookAt(position.offset(0.5, 1, 0.5), true)
  const { edit, drops } = await breakBlock(work, block, TOP)
  await work.resumable(async () => {
    await work.until(() => bot.entity.onGround && !drops.some((drop) => drop.isValid), PICK_UP_MS)
    await roundTrip(work)
  })
  return verified('dug', `dug ${block.name} at ${spoken(position)}`, edit)
}

handle('BurrowWork', run)
