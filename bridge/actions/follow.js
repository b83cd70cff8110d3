const { handle } = require('../runtime/operations')
const { Failure, rounded, verified } = require('../runtime/outcome')
const { GoalBeside } = require('../travel/goals')
const { memoryOf } = require('../travel/memory')
const { walk } = require('../travel/walk')
const { reachPlayer, visiblePlayer } = require('./goto')

const BEHIND = 3

/** @param {import('../runtime/work').Work} work @param {Op.FollowWork} request */
async function run(work, { player, seconds }) {
  const { bot } = work
  // Also throws when the player has gone, or has left the distance bound.
  const over = () => visiblePlayer(work, player) && work.elapsed >= seconds * 1000
  while (!over()) await keepUp(work, player, over)
  await reachPlayer(work, player)
  return verified('followed', `followed ${player}`, { position: rounded(bot.entity.position), seconds })
}

/** Catches up once, and waits a moment. @param {import('../runtime/work').Work} work @param {string} player @param {() => boolean} done */
async function keepUp(work, player, done) {
  const { bot } = work
  const entity = visiblePlayer(work, player)
  try {
    await walk(work, new GoalBeside(bot, entity, BEHIND), { done, approach: true })
  } catch (error) {
    // A player in mid-jump or across a gap is out of reach only for now.
    if (!(error instanceof Failure) || error.outcome.reason !== 'path_blocked') throw error
    // Waiting for them is not failing.
    memoryOf(bot).progressOf(work.job).renew()
    await work.sleep(1000)
  }
  await bot.lookAt(entity.position.offset(0, 1.6, 0), true)
  await work.sleep(200)
}

handle('FollowWork', run)

module.exports = { keepUp }
