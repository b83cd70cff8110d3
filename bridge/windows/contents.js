// What Mineflayer leaves out of its picture of windows: the cursor, each window's state number, and that an open window
// and the inventory show the same 36 slots.
const { withCount } = require('../hands/stacks')

/** @typedef {import('mineflayer').Bot} Bot */
/** @typedef {import('prismarine-windows').Window} Window */
/**
 * @typedef {object} Watch
 * @property {typeof import('prismarine-item').Item} Item For the server's version.
 * @property {Map<number, number>} states The last state number of each window, since 1.17.1.
 * @property {boolean} countsStates Whether this server has ever changed one. Small servers always send 0.
 * @property {number} actions Clicks so far, which are numbered before 1.17.
 * @property {number} lives Deaths and changes of world so far. Each closes every screen, the inventory's too.
 * @property {Window} [closed] The last that the bot closed.
 */

/** @type {WeakMap<Bot, Watch>} */
const watches = new WeakMap()

/** @param {Bot} bot */
const watchOf = (bot) => /** @type {Watch} */ (watches.get(bot))

/** A Mineflayer plugin. The cursor is kept in `bot.inventory.selectedItem`, whichever window is open. @param {Bot} bot */
function watchWindows(bot) {
  /** @type {Watch['Item']} */
  const Item = /** @type {any} */ (require('prismarine-item'))(bot.registry)
  const { inventory } = bot
  /** @type {import('node:events').EventEmitter} */
  const client = bot._client
  /** @type {Watch} */
  const watch = { Item, states: new Map(), countsStates: false, actions: 0, lives: 0 }
  watches.set(bot, watch)
  /** @param {any} [stack] */
  const setCursor = (stack) => {
    inventory.selectedItem = stack ? Item.fromNotch(stack) : null
  }
  /** @param {{windowId: number, stateId?: number}} packet */
  function noteState({ windowId, stateId }) {
    if (stateId === undefined || windowId < 0) return
    watch.countsStates ||= (watch.states.get(windowId) ?? stateId) !== stateId
    watch.states.set(windowId, stateId)
  }
  client.on('window_items', (packet) => {
    noteState(packet)
    if (packet.carriedItem) setCursor(packet.carriedItem)
  })
  client.on('set_slot', (packet) => {
    if (packet.slot === -1) return setCursor(packet.item)
    noteState(packet)
    // Until the server hears that a window is closed, it tells of the bot's own slots by that window's numbers.
    const { closed } = watch
    const slot = closed && packet.windowId === closed.id ? sameSlot(packet.slot, closed, inventory) : undefined
    if (slot !== undefined) show(inventory, slot, Item.fromNotch(packet.item))
  })
  client.on('set_cursor_item', ({ contents }) => setCursor(contents))
  client.on('open_window', ({ windowId }) => {
    watch.states.delete(windowId)
    watch.closed = undefined
  })
  for (const name of ['login', 'respawn']) client.on(name, () => setCursor())
  client.on('login', () => Object.assign(watch, { states: new Map(), countsStates: false, closed: undefined }))
  bot.on('windowClose', () => setCursor())
  for (const event of /** @type {const} */ (['login', 'death', 'respawn'])) bot.on(event, () => void watch.lives++)
  bot.on('respawn', () => {
    if (bot.currentWindow) closeWindow(bot, bot.currentWindow)
  })

  let isCopying = false
  /** @param {number} slot @param {Window} from @param {Window | null} to */
  function copy(slot, from, to) {
    const there = to && !isCopying ? sameSlot(slot, from, to) : undefined
    if (!to || there === undefined) return
    isCopying = true
    show(to, there, withCount(from.slots[slot]))
    isCopying = false
  }
  inventory.on('updateSlot', (/** @type {number} */ slot) => copy(slot, inventory, bot.currentWindow))
  // Minestom sends only a window's own slots, since a client already knows the others.
  client.on('open_window', () => {
    for (const slot of inventory.slots.keys()) copy(slot, inventory, bot.currentWindow)
  })
  bot.on('windowOpen', (/** @type {Window} */ window) => {
    for (const slot of window.slots.keys()) copy(slot, window, inventory)
    window.on('updateSlot', (/** @type {number} */ slot) => copy(slot, window, inventory))
  })
}

/** The number that a slot of the backpack or hotbar has in another window. @param {number} slot @param {Window} from @param {Window} to */
function sameSlot(slot, from, to) {
  const isCarried = slot >= from.inventoryStart && slot < from.inventoryEnd
  return isCarried ? slot - from.inventoryStart + to.inventoryStart : undefined
}

/** @param {Window} window @param {number} slot @param {import('prismarine-item').Item | null} stack */
const show = (window, slot, stack) => window.updateSlot(slot, /** @type {import('prismarine-item').Item} */ (stack))

/** Mineflayer's own follows it with a click on old versions. @param {Bot} bot @param {Window} window */
function closeWindow(bot, window) {
  bot._client.write('close_window', { windowId: window.id })
  if (window !== bot.inventory) watchOf(bot).closed = window
  bot.currentWindow = null
  bot.emit('windowClose', window)
}

module.exports = { closeWindow, show, watchOf, watchWindows }
