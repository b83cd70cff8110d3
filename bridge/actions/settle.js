const { roundTrip } = require('../runtime/evidence')
const { handle } = require('../runtime/operations')
const { verified } = require('../runtime/outcome')

const LONGEST_LANDING_MS = 1500

/**
 * Stopped work may have left a jump or a click under way. After this, the body and the blocks are where they will stay.
 * @param {import('../runtime/work').Work} work
 */
async function run(work) {
  await roundTrip(work)
  await work.until(() => work.bot.entity.onGround, LONGEST_LANDING_MS)
  return verified('settled', 'came to rest', {})
}

handle('SettleWork', run)
