const { handle } = require('../runtime/operations')
const { rounded, verified } = require('../runtime/outcome')
const { Fighter } = require('../survival/combat')
const { threatsTo } = require('../survival/threats')
const { keepUp } = require('./follow')
const { reachPlayer, visiblePlayer } = require('./goto')

const WATCHED_RADIUS = 10

/** @param {import('../runtime/work').Work} work @param {Op.GuardWork} request */
async function run(work, { player, seconds }) {
  const threats = threatsTo(work.bot)
  // Also throws when the player has gone, or has left the distance bound.
  const over = () => visiblePlayer(work, player) && work.elapsed >= seconds * 1000
  const foe = () => {
    const near = threats.monsters({ about: visiblePlayer(work, player).position, within: WATCHED_RADIUS })
    return over() ? undefined : near.find((mob) => threats.isFairGame(mob))
  }
  while (!over()) {
    await new Fighter(work).fight(foe)
    await keepUp(work, player, () => over() || foe() !== undefined)
  }
  await reachPlayer(work, player)
  return verified('guarded', `guarded ${player}`, { position: rounded(work.bot.entity.position), seconds })
}

handle('GuardWork', run)
