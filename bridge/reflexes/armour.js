// Wears the best armour that it carries, and keeps a shield in an empty off hand.
const { OFF_HAND, choicesOf, equip, wornIn } = require('../survival/gear')

/** @typedef {import('prismarine-item').Item} Item */

/** Weakest first. */
const MATERIALS = ['leather', 'copper', 'golden', 'chainmail', 'turtle', 'iron', 'diamond', 'netherite']
// Between two steps of a job, a piece may be meant for somebody else.
const IDLE_MS = 3000

/** @param {Item | null} item */
const strengthOf = (item) => (item?.name === 'shield' ? 1 : MATERIALS.indexOf(item?.name.split('_')[0] ?? '') + 1)

/** It would never come off again. Since 1.20.5 the list is wrapped, and goes by number. @param {import('mineflayer').Bot} bot @param {Item} item */
function isCursed(bot, item) {
  /** @typedef {{name?: string, id?: number}[]} Listed */
  const enchants = /** @type {Listed & {enchantments?: Listed}} */ (item.enchants)
  return (enchants.enchantments ?? enchants).some(
    ({ name, id = -1 }) => (name ?? bot.registry.enchantments[id]?.name) === 'binding_curse',
  )
}

/** @param {import('mineflayer').Bot} bot */
function betterPiece(bot) {
  const pieces = bot.inventory.items().filter((item) => {
    const slot = wornIn(item.name)
    if (slot === undefined || choicesOf(bot).get('hand') === item.name) return false
    const worn = bot.inventory.slots[slot]
    if (worn && (slot === OFF_HAND || choicesOf(bot).get(slot) === worn.name || isCursed(bot, worn))) return false
    return strengthOf(item) > strengthOf(worn) && !isCursed(bot, item)
  })
  return pieces.sort((one, other) => strengthOf(other) - strengthOf(one)).at(0)
}

/** @type {Omit<import('../survival/instinct').Reflex, 'name'>} */
module.exports = {
  longestRestMs: 600_000,
  isDue: ({ bot, monsters, idleMs }) => (idleMs > IDLE_MS || monsters.length) && !bot.isSleeping && betterPiece(bot),
  async act(work) {
    const names = []
    for (let piece = betterPiece(work.bot); piece; piece = betterPiece(work.bot)) {
      names.push(piece.name)
      await equip(work, piece, wornIn(piece.name))
    }
    return `put on ${names.join(', ')}`
  },
}
