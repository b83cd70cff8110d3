// Fences, panes and walls join their neighbours.
/** @import { Vec3 } from 'vec3' */
/** @import { BlockState } from '../../engine/states' */
/** @import { Face } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const { fitsNeighbours } = require('../../engine/block-rules')
const { SIDES, axisOf, facingOf, opposite } = require('../../engine/faces')
const { CENTRE, covers, isSturdy, patch } = require('../../engine/surfaces')

const FENCE = /_fence$/
const PANE = /_pane$|^iron_bars$/
const WALL = /_wall$/
const NEVER_JOINED = /shulker_box$|^(barrier|(carved_)?pumpkin|jack_o_lantern|melon)$/
const RAISES_POST = /^(soul_|redstone_)?torch$|(?<!hanging)_sign$|_(banner|pressure_plate)$/
/** What the block above must cover for an arm of a wall to rise to it. @type {Record<string, bigint>} */
const ARMS = {
  north: patch(7, 0, 9, 9),
  south: patch(7, 7, 9, 16),
  west: patch(0, 7, 9, 9),
  east: patch(7, 7, 16, 9),
}

/** @param {BlockState} state @param {BlockState} other @param {Face} side on which the other is */
function joins({ name }, other, side) {
  if (isSturdy(other, opposite(side)) && !NEVER_JOINED.test(other.name)) return true
  if (other.name.endsWith('_fence_gate')) return !PANE.test(name) && axisOf(facingOf(other)) !== axisOf(side)
  if (!FENCE.test(name)) return PANE.test(other.name) || WALL.test(other.name)
  return FENCE.test(other.name) && (name === 'nether_brick_fence') === (other.name === 'nether_brick_fence')
}

/** @param {Record<string, string>} arms @param {BlockState} above */
function hasPost({ north, south, west, east }, above) {
  if (WALL.test(above.name) && above.properties.up) return true
  const [n, s, w, e] = [north, south, west, east].map((arm) => arm !== 'none')
  if (n !== s || w !== e || !(n || w)) return true
  if ((north === 'tall' && south === 'tall') || (west === 'tall' && east === 'tall')) return false
  return RAISES_POST.test(above.name) || covers(above, 'down', CENTRE)
}

/** @param {World} world */
exports.server = ({ blocks }) => {
  /** @template Arm @param {Vec3} position @param {BlockState} state @param {(joined: boolean, side: Face) => Arm} arm */
  const armsOf = (position, state, arm) =>
    Object.fromEntries(SIDES.map((side) => [side, arm(joins(state, blocks.beside(position, side), side), side)]))

  for (const names of [FENCE, PANE]) {
    fitsNeighbours(blocks, names, (position, state) => state.with(armsOf(position, state, Boolean)))
  }
  fitsNeighbours(blocks, WALL, (position, state) => {
    const above = blocks.beside(position, 'up')
    const arms = armsOf(position, state, (joined, side) => {
      if (!joined) return 'none'
      return covers(above, 'down', ARMS[side]) ? 'tall' : 'low'
    })
    return state.with({ ...arms, up: hasPost(arms, above) })
  })
}
