const { Vec3 } = require('vec3')
const { shown } = require('../hands/placement')
const { handle } = require('../runtime/operations')
const { Failure, spoken, verified } = require('../runtime/outcome')
const { swing } = require('../travel/doors')

/**
 * Opens or shuts a door, a trapdoor or a gate from where the bot stands.
 * @param {import('../runtime/work').Work} work @param {Op.SwingWork} request
 */
async function run(work, { position }) {
  const at = new Vec3(...position)
  if (!(await swing(work, at))) throw new Failure('rejected_by_server', `the server did not let me open ${spoken(at)}`)
  return verified('swung', `swung what is at ${spoken(at)}`, { blocks: shown(work.bot, at) })
}

handle('SwingWork', run)
