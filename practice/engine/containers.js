// What chests, barrels and furnaces share: slots that are saved with the block, and spill when it breaks.
/** @import { Vec3 } from 'vec3' */
/** @import { Slots } from './types' */
/** @import { World } from './world' */
const { emptySlots } = require('./stacks')

/** @type {Record<string, number>} */
const SIZES = { chest: 27, trapped_chest: 27, barrel: 27, furnace: 3, smoker: 3, blast_furnace: 3 }

/** The slots of the container at a position. @param {World} world @param {Vec3} position @returns {Slots} */
function slotsAt(world, position, name = world.blocks.get(position).name) {
  return world.blocks.data(position, () => ({ slots: emptySlots(SIZES[name]) })).slots
}

/** @param {World} world @param {import('./types').BlockChange} removal */
function spill(world, { position, before, by }) {
  const slots = slotsAt(world, position, before.name)
  if (by !== 'scene') for (const stack of slots) if (stack) world.popItem(position, stack)
  slots.fill(null)
}

module.exports = { SIZES, slotsAt, spill }
