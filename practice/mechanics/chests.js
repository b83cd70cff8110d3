// Chests, single and double, and barrels.
/** @import { Vec3 } from 'vec3' */
/** @import { Player } from '../engine/player' */
/** @import { BlockState } from '../engine/states' */
/** @import { Click, Face } from '../engine/types' */
/** @import { World } from '../engine/world' */
const { positionKey } = require('../engine/blocks')
const { slotsAt, spill } = require('../engine/containers')
const { FACES, SIDES, STEP, clockwise, opposite } = require('../engine/faces')
const { range } = require('../engine/inventory')
const { stateOf } = require('../engine/states')
const { Slot } = require('../engine/window')
const { openWindow, stillAt } = require('../engine/windows')

const CHESTS = ['chest', 'trapped_chest']
const [THREE_ROWS, SIX_ROWS] = [2, 5]

/** The side on which half a double chest has its other half. @param {BlockState} chest */
function partnerSide({ properties: { type, facing } }) {
  if (type !== 'left' && type !== 'right') return undefined
  const side = clockwise(/** @type {Face} */ (facing))
  return type === 'left' ? side : opposite(side)
}

/** A chest joins a single one beside it; while sneaking, only the one that is clicked.
 * @param {Click & {target: Vec3}} click @param {string} name */
function placedChest({ player, target, face }, name) {
  const { blocks } = player.world
  /** @param {Face} side */
  const singleFacing = (side) => {
    const { name: there, properties } = blocks.get(target.plus(STEP[side]))
    return there === name && properties.type === 'single' ? /** @type {Face} */ (properties.facing) : undefined
  }
  const clicked = player.sneaking && SIDES.includes(face) ? singleFacing(opposite(face)) : undefined
  const joinsClicked = clicked && clicked !== face && clicked !== opposite(face)
  const facing = joinsClicked ? clicked : opposite(player.facing)
  const sides = player.sneaking ? [opposite(face)] : [clockwise(facing), opposite(clockwise(facing))]
  const side = player.sneaking && !joinsClicked ? undefined : sides.find((one) => singleFacing(one) === facing)
  const type = side ? (side === clockwise(facing) ? 'left' : 'right') : 'single'
  return stateOf(name, { facing, type, waterlogged: blocks.get(target) === stateOf('water') })
}

/** @param {World} world */
exports.server = (world) => {
  const { blocks } = world
  /** How many players have each container open. @type {Map<string, number>} */
  const openers = new Map()

  /** @param {Player} player @param {Vec3} position @param {number} change */
  function countOpener(player, position, change) {
    const count = (openers.get(positionKey(position)) ?? 0) + change
    if (count) openers.set(positionKey(position), count)
    else openers.delete(positionKey(position))
    const state = blocks.get(position)
    if (state.name === 'barrel') blocks.set(position, state.with({ open: count > 0 }), player.name)
    if (!CHESTS.includes(state.name)) return
    world.sendNear(position, 'block_action', { location: position, byte1: 1, byte2: count, blockId: state.block.id })
  }

  /** @param {Player} player @param {Vec3[]} parts @param {string} title */
  function open(player, parts, title) {
    const slots = parts.map((part) => slotsAt(world, part)).flatMap((all) => all.map((_, at) => new Slot(all, at)))
    const size = slots.length
    openWindow(player, {
      type: parts.length === 2 ? SIX_ROWS : THREE_ROWS,
      title: { translate: title },
      slots,
      usable: stillAt(player, parts),
      shiftTargets: (index) => [index < size ? range(size, size + 36).reverse() : range(0, size)],
      closed() {
        for (const part of parts) countOpener(player, part, -1)
      },
    })
    for (const part of parts) countOpener(player, part, 1)
    world.report('opened', { name: player.name, at: parts.map((part) => part.toArray()) })
  }

  world.hooks.placement.add((click) => {
    const { stack, target: position, player } = click
    if (CHESTS.includes(stack.name)) return [{ position, state: placedChest(click, stack.name) }]
    if (stack.name !== 'barrel') return undefined
    const [facing] = FACES.toSorted((a, b) => STEP[a].dot(player.gaze) - STEP[b].dot(player.gaze))
    return [{ position, state: stateOf('barrel', { facing }) }]
  })

  blocks.define(CHESTS, {
    removed: (change) => spill(world, change),
    neighbourChanged(position, state, from, by) {
      const side = SIDES.find((one) => position.plus(STEP[one]).equals(from))
      const other = blocks.get(from)
      if (!side) return
      const joined =
        other.name === state.name &&
        other.properties.facing === state.properties.facing &&
        partnerSide(other) === opposite(side)
      if (joined && state.properties.type === 'single') {
        blocks.set(position, state.with({ type: other.properties.type === 'left' ? 'right' : 'left' }), by)
      } else if (partnerSide(state) === side && other.name !== state.name) {
        blocks.set(position, state.with({ type: 'single' }), by)
      }
    },
    use({ player, position, state }) {
      const side = partnerSide(state)
      const partner = side && position.plus(STEP[side])
      const parts = partner && blocks.get(partner).name === state.name ? [position, partner] : [position]
      // The right half holds the upper rows.
      if (state.properties.type === 'left') parts.reverse()
      const lids = parts.map((part) => blocks.get(part.offset(0, 1, 0)))
      if (!lids.some((above) => above.isFullCube && !above.block.transparent)) {
        open(player, parts, parts.length === 2 ? 'container.chestDouble' : 'container.chest')
      }
      return true
    },
  })

  blocks.define('barrel', {
    removed: (change) => spill(world, change),
    use({ player, position }) {
      open(player, [position], 'container.barrel')
      return true
    },
  })
}
