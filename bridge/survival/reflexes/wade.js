// Pushes its way out of cobwebs. They do no harm, so it fights and eats first.
const { is } = require('../../runtime/facts')
const { scramble } = require('../escape')
const { hasAir } = require('../escape_search')

/** @param {import('mineflayer').Bot} bot */
function snareAround(bot) {
  return [0.1, 1.5]
    .map((up) => bot.world.getBlockStateId(bot.entity.position.offset(0, up, 0).floored()))
    .map((state) => bot.registry.blocksByStateId[state]?.name)
    .find((name) => is('holds_down', name) && !is('hurts', name))
}

/** @type {Omit<import('./index').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 60_000,
  isDue: ({ bot }) => snareAround(bot),
  async act(work) {
    const snare = snareAround(work.bot)
    await scramble(work, hasAir, Infinity, { atAnyCost: true })
    return `got out of ${snare}`
  },
}
