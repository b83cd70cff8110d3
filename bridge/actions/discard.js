const { Vec3 } = require('vec3')
const { carried } = require('../hands/inventory')
const { aim } = require('../hands/throwing')
const { handle } = require('../runtime/operations')
const { Failure, verified } = require('../runtime/outcome')
const { withInventory } = require('../windows/opening')
const { OUTSIDE } = require('../windows/prediction')

/** How far off and how much higher. The last is two steps up its stairs. */
const LANDINGS = [...[0, -1, -2, 1, -3].map((rise) => [3, rise]), [2.2, 2]]

/** @param {import('../runtime/work').Work} work @param {Op.DiscardWork} request */
async function run(work, { items }) {
  const { bot } = work
  for (const [item, count] of Object.entries(items)) carried(bot, item, count)
  const angles = clearThrow(bot)
  await bot.look(angles.yaw, angles.pitch, true)
  // The server learns of the turn with the next ticks' movement.
  await work.ticks(2)
  /** @type {Record<string, number>} */
  const spent = {}
  await withInventory(work, async (slots) => {
    for (const [item, count] of Object.entries(items)) {
      const onThrown = (/** @type {number} */ thrown) =>
        work.confirm('dropped', item, thrown, { at: bot.entity.position })
      spent[item] = await slots.move(item, count, slots.own, [OUTSIDE], onThrown)
    }
  })
  const listed = Object.entries(spent).map(([item, count]) => `${count} ${item}`)
  return verified('discarded', `threw away ${listed.join(', ')}`, { spent })
}

/** A throw that lands out of its own reach, behind it if it can, since it will walk on. @param {import('mineflayer').Bot} bot */
function clearThrow(bot) {
  const { position, yaw } = bot.entity
  const behind = Math.round(yaw / (Math.PI / 4)) + 4
  for (const turn of [0, 1, -1, 2, -2, 3, -3, 4]) {
    const angle = ((behind + turn) * Math.PI) / 4
    for (const [far, rise] of LANDINGS) {
      const angles = aim(bot, position, position.plus(new Vec3(-far * Math.sin(angle), rise, -far * Math.cos(angle))))
      if (angles) return angles
    }
  }
  throw new Failure('no_room_to_throw', 'it is so cramped here that I would pick it up again')
}

handle('DiscardWork', run)
