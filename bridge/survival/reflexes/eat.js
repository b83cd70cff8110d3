// Eats when a meal would not be wasted, or when it must be well fed to heal.
const { FULL, HEALS_AT, WEAK, bestFood, eat } = require('../food')
const { gap } = require('../threats')

const HUNGRY = 14
const ELBOW_ROOM = 8

/** @param {import('mineflayer').Bot} bot */
function hasAppetite(bot) {
  const healing = bot.entity.effects[bot.registry.effectsByName.Regeneration?.id]
  if (bot.health <= WEAK && !healing) return true
  return bot.food <= HUNGRY || (bot.health < FULL && bot.food < HEALS_AT && !(healing && bot.health <= WEAK))
}

/** @type {Omit<import('./index').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 60_000,
  isDue: ({ bot, monsters, threats }) =>
    hasAppetite(bot) &&
    bot.entity.onGround &&
    !bot.isSleeping &&
    !monsters.some((mob) => gap(bot, mob) < ELBOW_ROOM && threats.isFairGame(mob)) &&
    bestFood(bot),
  async act(work) {
    const food = /** @type {import('prismarine-item').Item} */ (bestFood(work.bot))
    return (await eat(work, food, { unasked: true })) ? `ate ${food.name}` : `kept the ${food.name} for my work`
  },
}
