const { Vec3 } = require('vec3')
const { holdNamed } = require('../hands/gear')
const { carried, inventoryCounts } = require('../hands/inventory')
const { approach, loadedBlock, openSides } = require('../hands/reach')
const { clickOn } = require('../hands/right_click')
const { usedUp } = require('../runtime/evidence')
const { handle } = require('../runtime/operations')
const { Failure, spoken, verified } = require('../runtime/outcome')

const ITEM = 'bone_meal'

/** @param {import('../runtime/work').Work} work @param {Op.FertiliseWork} request */
async function run(work, request) {
  const { bot } = work
  const position = new Vec3(...request.position)
  carried(bot, ITEM)
  const side = await approach(work, position, openSides(bot, position))
  await holdNamed(work, ITEM)
  const what = `the ${loadedBlock(bot, position).name} at ${spoken(position)}`
  const before = inventoryCounts(bot)
  await clickOn(work, side)
  // A sapling may take several, and show nothing for the first.
  if (!(await usedUp(work, before, ITEM))) throw new Failure('no_effect', `${what} took no bone meal`)
  work.confirm('spent', ITEM, 1, { purpose: 'using', at: position })
  return verified('used', `used bone meal on ${what}`, { spent: { [ITEM]: 1 } })
}

handle('FertiliseWork', run)
