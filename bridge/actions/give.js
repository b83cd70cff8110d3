const { carried } = require('../hands/inventory')
const { GoalThrow, aim } = require('../hands/throwing')
const { watchPickups } = require('../runtime/evidence')
const { handle } = require('../runtime/operations')
const { Failure, verified } = require('../runtime/outcome')
const { walk } = require('../travel/walk')
const { withInventory } = require('../windows/opening')
const { OUTSIDE } = require('../windows/prediction')
const { visiblePlayer } = require('./goto')

// A thrown item can be picked up after two seconds.
const PICKUP_MS = 10_000

/** @param {import('../runtime/work').Work} work @param {Op.GiveWork} request */
async function run(work, { player, item, count }) {
  const { bot } = work
  carried(bot, item, count)
  await takeAim(work, player)
  const pickups = watchPickups(bot, visiblePlayer(work, player).id)
  let thrown = 0
  const received = () => pickups.counts[item] ?? 0
  try {
    carried(bot, item, count)
    await withInventory(work, (slots) => slots.move(item, count, slots.own, [OUTSIDE], (more) => (thrown += more)))
    if (!(await work.resumable(() => work.until(() => received() >= count, PICKUP_MS)))) {
      throw new Failure('not_picked_up', `I threw ${count} ${item}, and ${player} picked up ${received()}`, 'unknown')
    }
    return verified('delivered', `gave ${count} ${item} to ${player}`, { player, spent: { [item]: count } })
  } finally {
    pickups.stop()
    const at = bot.entity.position
    work.confirm('handed_over', item, Math.min(thrown, received()), { player, at })
    work.confirm('dropped', item, thrown - received(), { at })
  }
}

/** Nothing is thrown unless it would land within the player's reach. @param {import('../runtime/work').Work} work @param {string} player */
async function takeAim(work, player) {
  const { bot } = work
  for (let attempt = 0; attempt < 10; attempt++) {
    const goal = new GoalThrow(bot, visiblePlayer(work, player).position)
    const hasMoved = () => visiblePlayer(work, player).position.distanceTo(goal.receiver) > 0.7
    await walk(work, goal)
    const feet = bot.entity.position
    const angles = aim(bot, feet, goal.receiver) ?? goal.aimFrom(feet.floored())
    if (angles) await bot.look(angles.yaw, angles.pitch, true)
    // The server learns of the turn with the next ticks' movement.
    await work.ticks(2)
    if (angles && !hasMoved()) return
  }
  throw new Failure('out_of_range', `${player} did not stand still where I could throw to`)
}

handle('GiveWork', run)
