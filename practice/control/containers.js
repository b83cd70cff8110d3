// Control operations on what chests, barrels and furnaces hold. Each half of a double chest has its own 27 slots.
/** @import { Triple } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { SIZES, slotsAt } = require('../engine/containers')
const { UserError } = require('../engine/errors')
const { emptySlots, insert, stackLimit } = require('../engine/stacks')
const { Slot } = require('../engine/window')
const { openWindow } = require('../engine/windows')
const { loadedPoint, wholeNumber } = require('./validation')
const { stackFrom } = require('./scene')

/** @param {World} world */
exports.server = (world) => {
  /** @param {Triple} at */
  async function containerAt(at) {
    const position = (await loadedPoint(world, at)).floored()
    const { name } = world.blocks.get(position)
    if (!(name in SIZES)) throw new UserError(`The ${name} at ${at.join(' ')} holds no items.`)
    return { position, slots: slotsAt(world, position) }
  }

  world.control('container', async (/** @type {{at: Triple}} */ { at }) => (await containerAt(at)).slots)

  // Plugins show menus as chests that stand nowhere.
  world.control('show_menu', (/** @type {{name: string}} */ { name }) => {
    const stacks = emptySlots(9)
    const slots = stacks.map((_, index) => new Slot(stacks, index, { accepts: () => false }))
    openWindow(world.playerNamed(name), { type: 0, title: { text: 'Menu' }, slots, shiftTargets: () => [] })
  })

  world.control(
    'stock',
    async (/** @type {{at: Triple, items: (import('./scene').Items & {slot?: number})[]}} */ { at, items }) => {
      const { position, slots } = await containerAt(at)
      const stocked = emptySlots(slots.length)
      for (const entry of items) {
        const stack = stackFrom(entry)
        const places = entry.slot === undefined ? undefined : [wholeNumber(entry.slot, 'slot', 0, slots.length - 1)]
        if (!insert(stocked, stack, places)) continue
        throw new UserError(`There is no room for ${stack.count} ${stack.name}, at ${stackLimit(stack)} a slot.`)
      }
      Object.assign(slots, stocked)
      world.blocks.schedule(position, 1)
    },
  )
}
