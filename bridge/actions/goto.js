const { whyHeld } = require('../connection/ticks')
const { roundTrip } = require('../runtime/evidence')
const { handle } = require('../runtime/operations')
const { Failure, rounded, spoken, verified } = require('../runtime/outcome')
const { GoalBeside, GoalPoint } = require('../travel/goals')
const { walk } = require('../travel/walk')

/** @typedef {import('../runtime/work').Work} Work */

const NEAR_A_PLAYER = 2

/** @param {Work} work @param {string} name */
async function reachPlayer(work, name) {
  const player = visiblePlayer(work, name)
  // It throws once the player has gone, or has left the distance bound.
  await reach(work, new GoalBeside(work.bot, player, NEAR_A_PLAYER), () => !visiblePlayer(work, name))
  await work.bot.lookAt(player.position.offset(0, 1.6, 0), true)
}

/**
 * Servers do not confirm a step; they send the player back. So the bot has arrived when it is still there after the
 * server has dealt with every step.
 * @param {Work} work @param {import('../travel/walk').Goal} goal @param {() => boolean} [done]
 */
async function reach(work, goal, done) {
  for (let attempt = 0; attempt < 3; attempt++) {
    await walk(work, goal, { approach: true, done })
    const stoppedAt = work.bot.entity.position.clone()
    await roundTrip(work)
    const { position } = work.bot.entity
    // A swimmer bobs.
    const stays = position.xzDistanceTo(stoppedAt) < 0.5 && Math.abs(position.y - stoppedAt.y) < 1
    if (stays && !whyHeld(work.bot)) return
  }
  throw new Failure('rejected_by_server', 'the server kept moving me back')
}

/** @param {Work} work @param {string} name */
function visiblePlayer(work, name) {
  const entity = work.bot.players[name]?.entity
  if (!entity) throw new Failure('player_not_visible', `I can't see ${name} any more`)
  if (!work.withinBound(entity.position)) {
    throw new Failure('too_far', `${name} is over ${work.maxTravel} blocks from where I set out`, 'refused')
  }
  return entity
}

/** @param {Work} work @param {string} did */
function arrival({ bot }, did) {
  return verified('arrived', `${did} ${spoken(bot.entity.position)}`, { position: rounded(bot.entity.position) })
}

handle('GotoWork', async (work, { x, y, z }) => {
  await reach(work, new GoalPoint(x, y, z))
  return arrival(work, 'walked to')
})

handle('GotoPlayerWork', async (work, { player }) => {
  await reachPlayer(work, player)
  return arrival(work, `came to ${player} at`)
})

module.exports = { reachPlayer, visiblePlayer }
