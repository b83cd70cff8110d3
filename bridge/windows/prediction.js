// What a click does, as a client works it out and tells the server. Only the clicks that the bot makes are covered.
const { stackLimit, stacksWith, withCount } = require('../hands/stacks')

/** @typedef {import('prismarine-windows').Window} Window */
/** @typedef {import('prismarine-item').Item} Item */
/** @typedef {[slot: number, button: number, mode: number]} Click */

const OUTSIDE = -999
const [LEFT, RIGHT] = [0, 1]
const [PLAIN, SHIFT, NUMBER_KEY] = [0, 1, 2]
const FURNACE_OUTPUT = 2

/** @param {number} from @param {number} end */
const range = (from, end) => Array.from({ length: end - from }, (_, index) => from + index)

/** The cells of its crafting grid, if it has one. @param {Window} window */
const gridOf = ({ type }) => range(1, type === 'minecraft:inventory' ? 5 : type === 'minecraft:crafting' ? 10 : 1)

/** A window's slots and the cursor as they should be after some clicks. The window itself is left alone. */
class Prediction {
  /** @param {Window} window @param {Item | null} cursor @param {(item: Item) => Item | null} remainderOf What crafting leaves of it. */
  constructor(window, cursor, remainderOf) {
    this.window = window
    this.slots = [...window.slots]
    this.cursor = cursor
    this.remainderOf = remainderOf
  }

  /** Returns the slots that it changes. @param {Click} click */
  apply([slot, button, mode]) {
    const before = [...this.slots]
    if (mode === PLAIN) this.#press(slot, button)
    else if (mode === SHIFT) this.#shift(slot)
    else this.#swap(slot, this.window.hotbarStart + button)
    return [...before.keys()].filter((index) => before[index] !== this.slots[index])
  }

  /** @param {number} slot @param {number} button */
  #press(slot, button) {
    const { cursor, slots } = this
    const there = slots[slot]
    if (!cursor) {
      if (!there) return
      const lifted = button === LEFT ? there.count : Math.ceil(there.count / 2)
      this.cursor = withCount(there, lifted)
      slots[slot] = withCount(there, there.count - lifted)
    } else if (there && !stacksWith(there, cursor)) {
      this.cursor = there
      slots[slot] = cursor
    } else {
      const offered = button === LEFT ? cursor.count : 1
      this.cursor = withCount(cursor, cursor.count - (slot === OUTSIDE ? offered : this.#put(slot, cursor, offered)))
    }
  }

  /** From one of the window's own slots to the bot's. A client knows no recipes, so it expects one craft. @param {number} slot */
  #shift(slot) {
    const { slots, window } = this
    const stack = slots[slot]
    if (!stack) return
    const grid = gridOf(window)
    const isCrafted = grid.length > 0 && slot === 0
    const isOutput = grid.length ? isCrafted : !/furnace|smoker/.test(String(window.type)) || slot === FURNACE_OUTPUT
    const targets = range(window.inventoryStart, window.inventoryEnd)
    if (isOutput) targets.reverse()
    let left = stack.count
    for (const target of [...targets.filter((at) => slots[at]), ...targets.filter((at) => !slots[at])]) {
      left -= this.#put(target, stack, left)
    }
    if (left === stack.count) return
    slots[slot] = withCount(stack, left)
    for (const cell of isCrafted ? grid : []) {
      const used = slots[cell]
      if (used) slots[cell] = withCount(used, used.count - 1) ?? this.remainderOf(used)
    }
  }

  /** @param {number} one @param {number} other */
  #swap(one, other) {
    const { slots } = this
    ;[slots[one], slots[other]] = [slots[other], slots[one]]
  }

  /** Returns how many fitted. @param {number} slot @param {Item} stack @param {number} most */
  #put(slot, stack, most) {
    const there = this.slots[slot]
    const fitted = Math.min(most, roomBeside(there, stack))
    if (fitted) this.slots[slot] = withCount(stack, (there?.count ?? 0) + fitted)
    return fitted
  }
}

/** How many like `stack` fit in a slot that holds `there`. @param {Item | null | undefined} there @param {Item} stack */
const roomBeside = (there, stack) =>
  !there ? stackLimit(stack) : stacksWith(there, stack) ? stackLimit(there) - there.count : 0

module.exports = { LEFT, NUMBER_KEY, OUTSIDE, PLAIN, Prediction, RIGHT, SHIFT, gridOf, range, roomBeside }
