// Furnaces, smokers and blast furnaces. One that is at work asks for a tick after each tick.
// Differs from the game: they give no experience.
/** @import { Vec3 } from 'vec3' */
/** @import { BlockState } from '../engine/states' */
/** @import { World } from '../engine/world' */
const { slotsAt, spill } = require('../engine/containers')
const { opposite } = require('../engine/faces')
const { range } = require('../engine/inventory')
const { burnTicks, smeltedFrom } = require('../engine/smelting')
const { stackLimit, withCount } = require('../engine/stacks')
const { stateOf } = require('../engine/states')
const { Slot } = require('../engine/window')
const { openWindow, otherPart, stillAt } = require('../engine/windows')

const [INPUT, FUEL, OUTPUT] = [0, 1, 2]
const TICKS_TO_SMELT = 200
/** The fast kinds burn their fuel as much faster as they smelt. @type {Record<string, {menu: number, pace: number}>} */
const KINDS = { furnace: { menu: 14, pace: 1 }, blast_furnace: { menu: 10, pace: 2 }, smoker: { menu: 22, pace: 2 } }

/** In ticks. @typedef {{burnLeft: number, burnTotal: number, cooked: number, cooking?: string}} Fire */

/** @param {World} world */
exports.server = (world) => {
  const { blocks } = world

  /** @param {Vec3} position */
  function furnaceAt(position) {
    const slots = slotsAt(world, position)
    const data = blocks.data(position, () => /** @type {{fire?: Fire}} */ ({}))
    data.fire ??= { burnLeft: 0, burnTotal: 0, cooked: 0 }
    return { slots, fire: data.fire }
  }

  /** @param {Vec3} position @param {BlockState} state */
  function scheduledTick(position, state) {
    const { slots, fire } = furnaceAt(position)
    const [input, fuel, output] = slots
    const { pace } = KINDS[state.name]
    const result = input && smeltedFrom(input.name, state.name)
    const canSmelt = result && (!output || (output.name === result && output.count < stackLimit(output)))
    if (fire.cooking !== input?.name) Object.assign(fire, { cooking: input?.name, cooked: 0 })
    if (fire.burnLeft) fire.burnLeft--
    if (!fire.burnLeft && canSmelt && fuel && burnTicks(fuel.name)) {
      fire.burnLeft = fire.burnTotal = Math.floor(burnTicks(fuel.name) / pace)
      slots[FUEL] = fuel.name === 'lava_bucket' ? { name: 'bucket', count: 1 } : withCount(fuel, fuel.count - 1)
    }
    if (!canSmelt) fire.cooked = 0
    else if (!fire.burnLeft) fire.cooked = Math.max(fire.cooked - 2, 0)
    else if (++fire.cooked === TICKS_TO_SMELT / pace) {
      fire.cooked = 0
      slots[INPUT] = withCount(input, input.count - 1)
      slots[OUTPUT] = { name: result, count: (output?.count ?? 0) + 1 }
    }
    blocks.set(position, state.with({ lit: fire.burnLeft > 0 }), 'nature')
    if (fire.burnLeft || fire.cooked) blocks.schedule(position, 1)
  }

  world.hooks.placement.add(({ stack, target: position, player }) =>
    stack.name in KINDS ? [{ position, state: stateOf(stack.name, { facing: opposite(player.facing) }) }] : undefined,
  )

  blocks.define(Object.keys(KINDS), {
    scheduledTick,
    removed: (change) => spill(world, change),
    use({ player, position, state: { name } }) {
      const { slots, fire } = furnaceAt(position)
      openWindow(player, {
        type: KINDS[name].menu,
        title: { translate: `container.${name}` },
        slots: [
          new Slot(slots, INPUT),
          new Slot(slots, FUEL, {
            accepts: (stack) => burnTicks(stack.name) > 0 || stack.name === 'bucket',
            limit: (stack) => (stack.name === 'bucket' ? 1 : Infinity),
          }),
          new Slot(slots, OUTPUT, { accepts: () => false }),
        ],
        gauges: () => [fire.burnLeft, fire.burnTotal, fire.cooked, TICKS_TO_SMELT / KINDS[name].pace],
        usable: stillAt(player, [position]),
        changed: () => blocks.schedule(position, 1),
        shiftTargets(index, stack) {
          if (index <= OUTPUT) return [index === OUTPUT ? range(3, 39).reverse() : range(3, 39)]
          if (smeltedFrom(stack.name, name)) return [[INPUT]]
          return [burnTicks(stack.name) ? [FUEL] : otherPart(3, index)]
        },
      })
      world.report('opened', { name: player.name, at: [position.toArray()] })
      return true
    },
  })
}
