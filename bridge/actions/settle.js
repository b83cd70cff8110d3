const { roundTrip } = require('../evidence')
const { verified } = require('../outcome')

const LONGEST_LANDING_MS = 1500

/**
 * Stopped work may have left a jump or a click under way. After this, the body and the blocks are where they will stay.
 * @param {import('../work').Work} work
 */
async function run(work) {
  await roundTrip(work)
  await work.until(() => work.bot.entity.onGround, LONGEST_LANDING_MS)
  return verified('settled', 'came to rest', {})
}

module.exports = { run }
