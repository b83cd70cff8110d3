// Opening a block's window or the bot's own inventory, and closing it again. There is one at a time.
const { Vec3 } = require('vec3')
const { approach, loadedBlock, openSides } = require('../hands/reach')
const { clickOn } = require('../hands/right_click')
const { isSpecial } = require('../hands/stacks')
const { roundTrip } = require('../runtime/evidence')
const { is } = require('../runtime/facts')
const { Failure, spoken } = require('../runtime/outcome')
const { Slots } = require('./clicks')
const { closeWindow } = require('./contents')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('../runtime/work').Work} Work */
/** @typedef {import('prismarine-windows').Window} Window */

const LATE_WINDOW_MS = 1000

/** Who takes the next window that opens. @type {WeakMap<Bot, (window: Window) => void>} */
const awaiting = new WeakMap()

/** Servers open menus unasked, and until one is closed every click goes to it. @param {Bot} bot */
function closeStrayWindows(bot) {
  bot.on('windowOpen', (window) => {
    const take = awaiting.get(bot)
    awaiting.delete(bot)
    if (take) take(window)
    else if (bot.currentWindow === window) closeWindow(bot, window)
  })
}

/** Walks to a block and opens it. @template T @param {Work} work @param {number[]} at @param {(slots: Slots) => Promise<T>} use */
async function withWindow(work, [x, y, z], use) {
  const { bot } = work
  const position = new Vec3(x, y, z)
  const block = loadedBlock(bot, position)
  const what = `the ${block.name} at ${spoken(position)}`
  const sides = openSides(bot, position)
  if (!sides.length) throw new Failure('not_exposed', `${what} is walled in`)
  const side = await approach(work, position, sides, { centred: false })

  /** @type {Window | undefined} */
  let window
  try {
    await clickOn(work, side, () => awaiting.set(bot, (opened) => (window = opened)))
    if (!(await work.until(() => window, 250))) await roundTrip(work)
    await work.until(() => window, LATE_WINDOW_MS)
  } catch (error) {
    if (window && bot.currentWindow === window) closeWindow(bot, window)
    throw error
  } finally {
    awaiting.delete(bot)
  }
  if (!window) throw new Failure('did_not_open', `${what} did not open; it may be blocked or locked`)
  const { type } = window
  return useAndClose(new Slots(work, window), (slots) => {
    if (type !== windowOf(block)) throw new Failure('unexpected_window', `the server showed a menu in place of ${what}`)
    return use(slots)
  })
}

/** @param {import('prismarine-block').Block} block */
function windowOf(block) {
  if (block.name === 'crafting_table') return 'minecraft:crafting'
  if (is('furnace', block.name)) return `minecraft:${block.name}`
  return `minecraft:generic_9x${/left|right/.test(String(block.getProperties().type)) ? 6 : 3}`
}

const OFF_HAND = 45
const ARMOUR = [5, 6, 7, 8]

/** What was left on the cursor or in the grid is packed first. @template T @param {Work} work @param {(slots: Slots) => Promise<T>} use */
async function withInventory(work, use) {
  await work.sleep(0)
  return useAndClose(new Slots(work, work.bot.inventory), async (slots) => {
    await slots.stow()
    return use(slots)
  })
}

/** Other windows show only the backpack and hotbar, so what they lack is moved there. @param {Work} work @param {Record<string, number>} needs */
function unpack(work, needs) {
  return withInventory(work, async (slots) => {
    for (const [name, count] of Object.entries(needs)) {
      const plain = slots.stacks(slots.carried).filter((stack) => stack.name === name && !isSpecial(stack))
      await slots.move(name, count - plain.reduce((sum, stack) => sum + stack.count, 0), [OFF_HAND], slots.carried)
      await slots.move(name, count - slots.count(slots.carried, name), ARMOUR, slots.carried)
    }
  })
}

/** @template T @param {Slots} slots @param {(slots: Slots) => Promise<T>} use */
async function useAndClose(slots, use) {
  const { bot } = slots.work
  try {
    return await use(slots)
  } finally {
    if (slots.isOpen) {
      await slots.stow().catch((error) => {
        if (!(error instanceof Failure)) throw error
      })
    }
    if (slots.isOpen && (slots.hasClicked || slots.window !== bot.inventory)) closeWindow(bot, slots.window)
  }
}

module.exports = { ARMOUR, OFF_HAND, closeStrayWindows, unpack, useAndClose, withInventory, withWindow }
