/** @import { Packet, Slots, Stack } from './types' */
const { UserError } = require('./errors')
const { registry } = require('./registry')

/** @param {string} name @param {number} [count] @param {number} [damage] @returns {Stack} */
function stackOf(name, count = 1, damage = 0) {
  if (name === 'air' || !Object.hasOwn(registry.itemsByName, name)) {
    throw new UserError(`There is no item called "${name}".`)
  }
  return damage ? { name, count, damage } : { name, count }
}

/** @param {Stack} stack @param {number} count @returns {Stack | null} */
const withCount = (stack, count) => (count > 0 ? { ...stack, count } : null)
/** @param {Stack} stack */
const stackLimit = (stack) => registry.itemsByName[stack.name].stackSize
/** Whether they could share a slot. @param {Stack} a @param {Stack} b */
const alike = (a, b) => a.name === b.name && (a.damage ?? 0) === (b.damage ?? 0)
/** @param {Stack | null} a @param {Stack | null} b */
const same = (a, b) => a === b || (!!a && !!b && a.count === b.count && alike(a, b))
/** @param {number} size @returns {Slots} */
const emptySlots = (size) => new Array(size).fill(null)

/** Tops up like stacks and then fills empty slots, both in the order given.
 * @param {Slots} slots @param {Stack} stack @param {number[]} [toppedUp] @param {number[]} [filled]
 * @returns {Stack | null} what did not fit */
function insert(slots, stack, toppedUp = [...slots.keys()], filled = toppedUp) {
  let left = stack.count
  for (const index of [...toppedUp.filter((at) => slots[at]), ...filled.filter((at) => !slots[at])]) {
    const there = slots[index]
    if (there && !alike(there, stack)) continue
    const moved = Math.min(left, stackLimit(stack) - (there?.count ?? 0))
    if (moved > 0) slots[index] = withCount(stack, (there?.count ?? 0) + moved)
    left -= Math.max(moved, 0)
  }
  return withCount(stack, left)
}

/** @param {Stack | null} stack */
function toWire(stack) {
  if (!stack) return { itemCount: 0 }
  const components = stack.damage ? [{ type: 'damage', data: stack.damage }] : []
  return {
    itemCount: stack.count,
    itemId: registry.itemsByName[stack.name].id,
    addedComponentCount: components.length,
    removedComponentCount: 0,
    components,
    removeComponents: [],
  }
}

/** @param {Packet} slot @returns {Stack | null} */
function fromWire(slot) {
  const item = slot.itemCount > 0 && registry.items[slot.itemId]
  if (!item || item.name === 'air') return null
  const damage = slot.components.find((/** @type {Packet} */ component) => component.type === 'damage')
  return stackOf(item.name, slot.itemCount, damage?.data)
}

module.exports = { alike, emptySlots, fromWire, insert, same, stackLimit, stackOf, toWire, withCount }
