const { goals } = require('mineflayer-pathfinder')
const { watchPickups } = require('../evidence')
const { carried } = require('../hands')
const { Failure, verified } = require('../outcome')
const { walk } = require('../walking')
const { reachPlayer, visiblePlayer } = require('./goto')

// A thrown item can be picked up after two seconds.
const PICKUP_MS = 10_000

/** @param {import('../worker').Work} work @param {{player: string, item: string, count: number}} request */
async function run(work, { player, item, count }) {
  const { bot } = work
  carried(bot, item, count)
  await reachPlayer(work, player)
  const receiver = visiblePlayer(work, player)
  // From too close, the bot would pick the gift up again itself.
  const { x, y, z } = receiver.position
  await walk(work, new goals.GoalInvert(new goals.GoalNear(x, y, z, 1.9)))
  await bot.lookAt(receiver.position.offset(0, 0.3, 0), true)
  await work.sleep(150)

  const pickups = watchPickups(bot, receiver.id)
  try {
    await work.wait(bot.toss(carried(bot, item, count).type, null, count))
    const received = () => pickups.counts[item] ?? 0
    if (!(await work.until(() => received() >= count, PICKUP_MS))) {
      throw new Failure('not_picked_up', `I threw ${count} ${item}, and ${player} picked up ${received()}`, 'unknown')
    }
    return verified('delivered', `gave ${count} ${item} to ${player}`, { player, spent: { [item]: count } })
  } finally {
    pickups.stop()
  }
}

module.exports = { run }
