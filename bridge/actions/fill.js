// Closes the holes that the bot left in the landscape.
const { fill } = require('../mining/filling')
const { vectorOf } = require('../mining/ground')
const { withHands } = require('../mining/hands')
const { verified } = require('../outcome')

/** @param {import('../work').Work} work @param {{holes: number[][]} & import('../mining/hands').Care} request */
function run(work, request) {
  const holes = request.holes.map(vectorOf)
  return withHands(work, request, (hands) => async () => {
    await fill(hands, holes, (stand) => !hands.ground.isCovered(stand))
    return verified('filled', 'closed my holes', {})
  })
}

module.exports = { run }
