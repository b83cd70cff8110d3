// Taking things in hand and putting them on.
const { roundTrip } = require('../evidence')
const { Failure } = require('../outcome')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('prismarine-item').Item} Item */

const OFF_HAND = 45
const FIRST_ARMOUR_SLOT = 5
const PIECES = [/_helmet$/, /_chestplate$|^elytra$/, /_leggings$/, /_boots$/]
const ANSWER_MS = 10_000

/** The slot in which it is of use without being held. @param {string} name */
function wornIn(name) {
  const piece = PIECES.findIndex((pattern) => pattern.test(name))
  return piece >= 0 ? FIRST_ARMOUR_SLOT + piece : name === 'shield' ? OFF_HAND : undefined
}

/** What it was told to wear or hold, by slot; the armour reflex leaves that be. @type {WeakMap<Bot, Map<number | 'hand', string>>} */
const choices = new WeakMap()

/** @param {Bot} bot */
function choicesOf(bot) {
  const chosen = choices.get(bot) ?? new Map()
  choices.set(bot, chosen)
  return /** @type {Map<number | 'hand', string>} */ (chosen)
}

/** Into the main hand, on the client's word. @param {Bot} bot @param {Item} item */
async function hold(bot, item) {
  await bot.equip(await takeOff(bot, item), 'hand')
}

/** A swap could leave on the cursor something that an armour slot does not take. @param {Bot} bot @param {Item} item */
async function takeOff(bot, item) {
  if (item.slot >= bot.inventory.inventoryStart) return item
  const room = bot.inventory.firstEmptyInventorySlot()
  if (room === null) throw new Failure('inventory_full', `I have no room to take off my ${item.name}`)
  await bot.moveSlotItem(item.slot, room)
  return bot.inventory.slots[room] ?? item
}

/**
 * Moves an item to a slot, or to the main hand, and returns the slot once the server shows it there.
 * @param {import('../work').Work} work @param {Item} item @param {number} [slot]
 */
async function equip(work, item, slot) {
  const { bot } = work
  const { name } = item
  if (slot === undefined) await work.wait(hold(bot, item))
  else if (item.slot !== slot) await work.wait(bot.moveSlotItem((await takeOff(bot, item)).slot, slot))
  await hearInventory(work)
  const reached = slot ?? bot.inventory.hotbarStart + bot.quickBarSlot
  if (bot.inventory.slots[reached]?.name !== name) {
    // A refused click can leave a stack on the cursor, and closing the window puts it back.
    bot.closeWindow(bot.inventory)
    throw new Failure('rejected_by_server', `the server did not let me equip ${name}`)
  }
  return reached
}

/**
 * Replaces the client's picture of the inventory with the server's. Since 1.17.1 a server is silent about a click that
 * went as predicted, but answers a stale one with the whole window; before, it confirmed each click.
 * @param {import('../work').Work} work
 */
async function hearInventory(work) {
  const bot = /** @type {Bot & {_syncWindow(window: Bot['inventory']): Promise<void>}} */ (work.bot)
  let heard = false
  const answered = () => {
    heard = true
  }
  bot._syncWindow(bot.inventory).then(answered, () => {})
  await roundTrip(work)
  if (!(await work.until(() => heard, ANSWER_MS))) {
    throw new Failure('no_answer', 'the server did not show me my inventory', 'unknown')
  }
}

module.exports = { OFF_HAND, choicesOf, equip, hold, wornIn }
