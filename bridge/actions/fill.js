// Closes the holes that the bot left in the landscape.
const { withDigger } = require('../mining/digger')
const { vectorOf } = require('../mining/ground')
const { fill } = require('../mining/tunnel')
const { handle } = require('../runtime/operations')
const { verified } = require('../runtime/outcome')

/** @param {import('../runtime/work').Work} work @param {Op.FillWork} request */
function run(work, request) {
  const holes = request.holes.map(vectorOf)
  return withDigger(work, request, (digger) => async () => {
    await fill(digger, holes, (stand) => !digger.ground.isCovered(stand))
    return verified('filled', 'closed my holes', {})
  })
}

handle('FillWork', run)
