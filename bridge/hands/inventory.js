// What the bot carries and holds.
const { handle } = require('../runtime/operations')
const { Failure } = require('../runtime/outcome')
const { isSpecial, plainFirst } = require('./stacks')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('prismarine-item').Item} Item */

/** Every stack that it has, the handiest first: in its hand, packed, then in its off hand, worn, in the grid or on the cursor.
 * @param {Bot} bot @returns {Item[]} */
function stacksOf(bot) {
  const { slots, selectedItem } = bot.inventory
  const [hotbar, backpack, rest] = [slots.slice(36, 45), slots.slice(9, 36), [slots[45], ...slots.slice(1, 9)]]
  return [...new Set([bot.heldItem, ...hotbar, ...backpack, ...rest, selectedItem])].flatMap((item) => item ?? [])
}

/** @param {Item[]} stacks @returns {Record<string, number>} */
function countsOf(stacks) {
  /** @type {Record<string, number>} */
  const counts = {}
  for (const { name, count } of stacks) counts[name] = (counts[name] ?? 0) + count
  return counts
}

/** @param {Bot} bot */
const inventoryCounts = (bot) => countsOf(stacksOf(bot))

/** Those that are named or enchanted, or have things in them. @param {Bot} bot */
const specialCounts = (bot) => countsOf(stacksOf(bot).filter(isSpecial))

/** The stack to use of an item of which it carries at least `count`: a plain one if it has any. @param {Bot} bot @param {string} name */
function carried(bot, name, count = 1) {
  const stacks = stacksOf(bot).filter((item) => item.name === name)
  const total = countsOf(stacks)[name] ?? 0
  if (total < count) throw new Failure('missing_item', total ? `I have only ${total} ${name}` : `I have no ${name}`)
  return stacks.sort(plainFirst)[0]
}

/** How many more slots must be free for it to take all of these. @param {Bot} bot @param {Record<string, number>} counts */
function slotsShort({ inventory, registry }, counts) {
  let slots = 0
  for (const [name, count] of Object.entries(counts)) {
    const size = registry.itemsByName[name]?.stackSize ?? 1
    const begun = inventory.items().filter((stack) => stack.name === name && !isSpecial(stack))
    slots += Math.ceil(Math.max(0, count - begun.reduce((gaps, stack) => gaps + size - stack.count, 0)) / size)
  }
  return Math.max(0, slots - inventory.emptySlotCount())
}

/** @param {Bot} bot @param {string} name */
const hasRoomFor = (bot, name) => !slotsShort(bot, { [name]: 1 })

/** What the work in hand needs, as Python last said. @type {WeakMap<Bot, Record<string, number>>} */
const reserves = new WeakMap()

/** Whether it has none of the item beyond what its work needs. @param {Bot} bot @param {string} name */
function isReserved(bot, name) {
  const needed = reserves.get(bot)?.[name]
  return needed !== undefined && inventoryCounts(bot)[name] <= needed
}

handle('ReserveCommand', (bot, { counts }) => void reserves.set(bot, counts))

module.exports = { carried, countsOf, hasRoomFor, inventoryCounts, isReserved, slotsShort, specialCounts, stacksOf }
