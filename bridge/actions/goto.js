const { goals } = require('mineflayer-pathfinder')
const { Vec3 } = require('vec3')
const { roundTrip } = require('../evidence')
const { Failure, rounded, spoken, verified } = require('../outcome')
const { walk } = require('../walking')

/** @typedef {import('../worker').Work} Work */

const NEAR_A_PLAYER = 2

/** @param {Work} work @param {{player: string} | {x: number, y: number | null, z: number}} target */
async function run(work, target) {
  if ('player' in target) {
    await reachPlayer(work, target.player)
    return arrival(work, `came to ${target.player} at`)
  }
  const { x, y, z } = target
  await reach(work, y === null ? new goals.GoalNearXZ(x, z, 1) : new goals.GoalNear(x, y, z, 1), () => {
    const feet = work.bot.entity.position
    return feet.distanceTo(new Vec3(x, y ?? feet.y, z)) <= 2.5
  })
  return arrival(work, 'walked to')
}

/** @param {Work} work @param {string} name */
async function reachPlayer(work, name) {
  const player = visiblePlayer(work, name)
  const near = () => visiblePlayer(work, name).position.distanceTo(work.bot.entity.position) <= NEAR_A_PLAYER + 1.5
  await reach(work, new goals.GoalFollow(player, NEAR_A_PLAYER), near)
  await work.bot.lookAt(player.position.offset(0, 1.6, 0), true)
}

/**
 * Servers do not confirm a step; they send the player back. So the bot has arrived when it is still there after the
 * server has dealt with every step.
 * @param {Work} work @param {import('../walking').Goal} goal @param {() => boolean} there
 */
async function reach(work, goal, there) {
  for (let attempt = 0; attempt < 3; attempt++) {
    await walk(work, goal)
    await roundTrip(work)
    if (there()) return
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

module.exports = { run, reachPlayer, visiblePlayer }
