// Closes the holes that the bot left in the landscape.
const { withDigger } = require('../mining/digger')
const { vectorOf } = require('../mining/ground')
const { fill } = require('../mining/tunnel')
const { verified } = require('../runtime/outcome')

/** @param {import('../runtime/work').Work} work @param {{holes: number[][]} & import('../mining/digger').Care} request */
function run(work, request) {
  const holes = request.holes.map(vectorOf)
  return withDigger(work, request, (digger) => async () => {
    await fill(digger, holes, (stand) => !digger.ground.isCovered(stand))
    return verified('filled', 'closed my holes', {})
  })
}

module.exports = { run }
