// A stack carries only wear, a name, enchantments and contents, and a placed block forgets them.
/** @import { Packet, Slots, Stack } from './types' */
const { registryId } = require('./configuration')
const { UserError } = require('./errors')
const { registry } = require('./registry')
const { fromNbt, plain, toNbt } = require('./text')

/** @param {string} name @param {number} [count] @param {number} [damage] @returns {Stack} */
function stackOf(name, count = 1, damage = 0) {
  if (name === 'air' || !Object.hasOwn(registry.itemsByName, name)) {
    throw new UserError(`There is no item called "${name}".`)
  }
  return damage ? { name, count, damage } : { name, count }
}

/** With those of the components that are not empty. @param {Stack} stack @param {Omit<Stack, 'name' | 'count'>} components @returns {Stack} */
function withComponents(stack, { enchantments, customName, contents }) {
  const levels = Object.entries(enchantments ?? {}).sort()
  return {
    ...stack,
    ...(levels.length ? { enchantments: Object.fromEntries(levels) } : {}),
    ...(customName ? { customName } : {}),
    ...(contents?.length ? { contents } : {}),
  }
}

/** @param {Stack} stack */
const componentsOf = ({ damage, enchantments, customName, contents }) =>
  JSON.stringify([damage || 0, enchantments, customName, contents])
/** @param {Stack} stack @param {number} count @returns {Stack | null} */
const withCount = (stack, count) => (count > 0 ? { ...stack, count } : null)
/** @param {Stack} stack */
const stackLimit = (stack) => registry.itemsByName[stack.name].stackSize
/** Whether they could share a slot. @param {Stack} a @param {Stack} b */
const alike = (a, b) => a.name === b.name && (a === b || componentsOf(a) === componentsOf(b))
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

/** @param {Stack | null} stack @returns {Packet} */
function toWire(stack) {
  if (!stack) return { itemCount: 0 }
  const { damage, enchantments, customName, contents } = stack
  const listed = Object.entries(enchantments ?? {}).map(([name, level]) => ({
    id: registryId('enchantment', name),
    level,
  }))
  const components = Object.entries({
    damage,
    enchantments: enchantments && { enchantments: listed, showTooltip: true },
    custom_name: customName && toNbt(customName),
    [stack.name.endsWith('bundle') ? 'bundle_contents' : 'container']: contents && { contents: contents.map(toWire) },
  }).flatMap(([type, data]) => (data ? { type, data } : []))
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
  /** @type {Packet} */
  const data = Object.fromEntries(slot.components.map((/** @type {Packet} */ each) => [each.type, each.data]))
  /** @type {{id: number, level: number}[]} */
  const listed = data.enchantments?.enchantments ?? []
  return withComponents(stackOf(item.name, slot.itemCount, data.damage), {
    enchantments: Object.fromEntries(listed.map(({ id, level }) => [registry.enchantments[id]?.name, level])),
    customName: data.custom_name && plain(fromNbt(data.custom_name)),
    contents: (data.container ?? data.bundle_contents)?.contents.flatMap(
      (/** @type {Packet} */ each) => fromWire(each) ?? [],
    ),
  })
}

module.exports = { alike, emptySlots, fromWire, insert, withComponents, same, stackLimit, stackOf, toWire, withCount }
