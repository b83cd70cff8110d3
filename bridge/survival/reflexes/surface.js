// Comes up for air, and when it has nothing else to do, swims ashore.
const { whereabouts } = require('../../mining/confinement')
const { eyesOf } = require('../../runtime/geometry')
const { Failure } = require('../../runtime/outcome')
const { WATER, traitsOf } = require('../../travel/traits')
const { canEscape, scramble } = require('../escape')
const { hasAir, isDry } = require('../escape_search')

// Mineflayer's `oxygenLevel` takes the air of any entity for the bot's.
const AIR_SUPPLY = 1
/** In ticks. A walk may plan a dive that uses 200. */
const AIR = { full: 300, lowWhenIdle: 240, lowAtWork: 90 }
/** Further than this, digging through the roof may be quicker. */
const REACH = 24
const SHORE_REACH = 24

/** @param {import('mineflayer').Bot} bot */
const airOf = (bot) => Number(bot.entity.metadata[AIR_SUPPLY] ?? AIR.full)

/** @param {import('mineflayer').Bot} bot */
function isSubmerged(bot) {
  const block = bot.blockAt(eyesOf(bot), false)
  return Boolean(block && traitsOf(block).flags & WATER)
}

/** @type {Omit<import('./index').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 500,
  isDue: ({ bot, idleMs }) => airOf(bot) < (idleMs ? AIR.lowWhenIdle : AIR.lowAtWork) && isSubmerged(bot),
  async act(work, { idleMs }) {
    const { bot } = work
    // Where no air is in reach, up is still the best guess.
    if (canEscape(work, hasAir, REACH, { atAnyCost: true })) await scramble(work, hasAir, REACH, { atAnyCost: true })
    bot.setControlState('jump', true)
    await work.until(() => airOf(bot) >= AIR.full, 5000)
    if (isSubmerged(bot) && airOf(bot) < AIR.lowWhenIdle) throw new Failure('trapped', 'I found no air')
    if (!idleMs) return 'came up for air'
    // Out at sea it can tread water, but a pocket of air in the rock leads nowhere.
    const manner = { atAnyCost: whereabouts(bot).underground, breathing: true }
    if (!canEscape(work, isDry, SHORE_REACH, manner)) return 'came up for air'
    await scramble(work, isDry, SHORE_REACH, manner)
    return 'came up for air and swam ashore'
  },
}
