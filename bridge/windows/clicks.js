// Mineflayer predicts what a click does, and a server keeps quiet while it believes the prediction. These clicks
// predict nothing and claim a state that cannot be, so every slot that is read here is one that the server sent.
const { roundTrip } = require('../evidence')
const { Failure } = require('../outcome')
const { Work } = require('../work')

/** @typedef {import('prismarine-windows').Window} Window */
/** @typedef {import('prismarine-item').Item} Item */
/** @typedef {[slot: number, button: number, mode: number]} Click */

const OUTSIDE = -999
const [LEFT, RIGHT] = [0, 1]
const [PLAIN, SHIFT, DRAG] = [0, 1, 5]
/** The end of a drag that never began. @type {Click} */
const IDLE_CLICK = [OUTSIDE, 2, DRAG]
const NO_ITEM = { present: false, itemCount: 0 }
const IMPOSSIBLE_ITEM = { present: true, itemId: 1, itemCount: 127 }
const LATE_SLOTS_MS = 2000

/** @param {import('minecraft-data').IndexedData} registry @param {number} windowId @param {Click} click */
function clickPacket(registry, windowId, [slot, mouseButton, mode]) {
  const cursorItem = registry.version['>=']('1.21.5') ? undefined : NO_ITEM
  // `action` and `item` are for 1.16 and older, and the fields after them for later versions.
  return {
    windowId,
    slot,
    mouseButton,
    mode,
    action: 1,
    item: IMPOSSIBLE_ITEM,
    stateId: -1,
    changedSlots: [],
    cursorItem,
  }
}

/** An open window, or the bot's own inventory. */
class Slots {
  /** @param {import('../work').Work} work @param {Window} window */
  constructor(work, window) {
    this.work = work
    this.window = window
    // A click that has left is seen through, even when the work is paused or stopped, so that counts stay true.
    this.steady = new Work(
      work.bot,
      { job: work.job, start: work.start.toArray(), maxTravel: 0, keepOut: [] },
      work.emit,
    )
  }

  get isOpen() {
    const { currentWindow, inventory } = this.work.bot
    return (currentWindow ?? inventory) === this.window
  }

  /** The slots of the bot's backpack and hotbar. */
  get carried() {
    return range(this.window.inventoryStart, this.window.inventoryEnd)
  }

  /** The slots of the chest, furnace or grid. */
  get held() {
    return range(0, this.window.inventoryStart)
  }

  /** @param {number} slot @returns {Item | undefined} */
  at(slot) {
    return this.window.slots[slot] ?? undefined
  }

  /** @param {number[]} slots */
  counts(slots) {
    /** @type {Record<string, number>} */
    const counts = {}
    for (const { name, count } of slots.flatMap((slot) => this.at(slot) ?? []))
      counts[name] = (counts[name] ?? 0) + count
    return counts
  }

  /** @param {number[]} slots @param {string} name */
  count(slots, name) {
    return this.counts(slots)[name] ?? 0
  }

  /** How many more like `stack` fit. @param {number[]} slots @param {Item} stack */
  room(slots, stack) {
    return slots.reduce((sum, slot) => {
      const there = slot === OUTSIDE ? undefined : this.at(slot)
      return sum + (!there ? stack.stackSize : stacksWith(there, stack) ? stack.stackSize - there.count : 0)
    }, 0)
  }

  /**
   * Moves up to `count` of an item, and returns how many left `from`. Small stacks go first, and fill part stacks first.
   * @param {string} name @param {number} count @param {number[]} from @param {number[]} to
   */
  async move(name, count, from, to) {
    let moved = 0
    while (moved < count) {
      const stacks = from.flatMap((slot) => this.at(slot) ?? []).filter((stack) => stack.name === name)
      const source = stacks.filter((stack) => this.room(to, stack)).sort((a, b) => a.count - b.count)[0]
      if (!source) break
      const open = to.filter((slot) => this.room([slot], source))
      const target = open.find((slot) => this.at(slot)) ?? open[0]
      const amount = Math.min(count - moved, source.count, this.room([target], source))
      // Once part of it has moved, the caller must learn how much; a pause takes effect at its next wait.
      await this.click(clicksToMove(source, target, amount))
      const left = this.at(source.slot)
      const gone = source.count - (left?.name === name ? left.count : 0)
      if (gone <= 0) throw new Failure('rejected_by_server', `the server did not let me move ${name}`)
      moved += gone
    }
    return moved
  }

  /** Shift-clicks those that hold something. @param {number[]} slots */
  async takeOut(slots) {
    const clicks = slots.filter((slot) => this.at(slot)).map((slot) => /** @type {Click} */ ([slot, LEFT, SHIFT]))
    if (clicks.length) await this.click(clicks)
  }

  /** Has the server send every slot again. */
  refresh() {
    return this.click([IDLE_CLICK])
  }

  /** Returns when the server has shown what came of them. @param {Click[]} clicks */
  async click(clicks) {
    const { bot } = this.work
    let answers = 0
    /** @param {{windowId: number}} packet */
    const onItems = ({ windowId }) => {
      if (windowId === this.window.id) answers++
    }
    bot._client.on('window_items', onItems)
    try {
      for (const click of clicks) {
        this.ensureOpen()
        bot._client.write('window_click', clickPacket(bot.registry, this.window.id, click))
        // These servers take no further click until Mineflayer has owned up to the wrong one.
        if (bot.supportFeature('transactionPacketExists')) await roundTrip(this.steady)
      }
      await roundTrip(this.steady)
      await this.steady.until(() => answers >= clicks.length || !this.isOpen, LATE_SLOTS_MS)
      this.ensureOpen()
    } finally {
      bot._client.off('window_items', onItems)
    }
  }

  ensureOpen() {
    if (!this.isOpen) throw new Failure('window_closed', 'the server closed the window, or opened another', 'unknown')
  }
}

/** @param {Item} source @param {number} target @param {number} amount @returns {Click[]} */
function clicksToMove({ slot, count }, target, amount) {
  const half = Math.ceil(count / 2)
  const lifted = amount <= half ? half : count
  /** @param {number} at @param {number} button @returns {Click[]} */
  const clicks = (at, button, times = 1) => Array(times).fill([at, button, PLAIN])
  const lift = clicks(slot, lifted === count ? LEFT : RIGHT)
  // A right click lets go of one: either of those that move, or of those that stay.
  return amount < lifted - amount
    ? [...lift, ...clicks(target, RIGHT, amount), ...clicks(slot, LEFT)]
    : [...lift, ...clicks(slot, RIGHT, lifted - amount), ...clicks(target, LEFT)]
}

/** Things with different names or enchantments do not stack. @param {Item} one @param {Item} other */
function stacksWith(one, other) {
  /** @param {Item & {components?: unknown}} item */
  const marks = (item) => JSON.stringify([item.nbt ?? null, item.components ?? []])
  return one.type === other.type && marks(one) === marks(other)
}

/** @param {number} from @param {number} end */
function range(from, end) {
  return Array.from({ length: end - from }, (_, index) => from + index)
}

module.exports = { OUTSIDE, Slots, clickPacket }
