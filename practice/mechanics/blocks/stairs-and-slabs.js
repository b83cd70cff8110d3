// Halves, the corners of stairs, and two slabs making one block.
/** @import { Vec3 } from 'vec3' */
/** @import { BlockState } from '../../engine/states' */
/** @import { Face } from '../../engine/types' */
/** @import { World } from '../../engine/world' */
const { fitsNeighbours } = require('../../engine/block-rules')
const { anticlockwise, axisOf, facingOf, isSide, opposite } = require('../../engine/faces')

/** @param {Face} face that was clicked @param {number} height of the click within the cell */
const halfAt = (face, height) => (face === 'down' || (isSide(face) && height > 0.5) ? 'top' : 'bottom')

/** @param {World} world */
exports.server = ({ blocks }) => {
  /** @param {Vec3} position @param {BlockState} state */
  function shapeOf(position, state) {
    const facing = facingOf(state)
    /** The facing of the stair on that side, if it is in the same half. @param {Face} side */
    const stairAt = (side) => {
      const other = blocks.beside(position, side)
      return other.name.endsWith('_stairs') && other.properties.half === state.properties.half && facingOf(other)
    }
    /** @param {Face} turn */
    const hand = (turn) => (turn === anticlockwise(facing) ? 'left' : 'right')
    const ahead = stairAt(facing)
    if (ahead && axisOf(ahead) !== axisOf(facing) && stairAt(opposite(ahead)) !== facing) return `outer_${hand(ahead)}`
    const behind = stairAt(opposite(facing))
    if (behind && axisOf(behind) !== axisOf(facing) && stairAt(behind) !== facing) return `inner_${hand(behind)}`
    return 'straight'
  }

  blocks.define(/_stairs$/, {
    orient: (state, { player, face, hit }) => [state.with({ facing: player.facing, half: halfAt(face, hit.y) })],
  })
  fitsNeighbours(blocks, /_stairs$/, (position, state) => state.with({ shape: shapeOf(position, state) }))

  blocks.define(/_slab$/, {
    orient: (state, { face, hit }) => [state.with({ type: halfAt(face, hit.y) })],
    merge(state, { face, cursor }, clicked) {
      const { type } = state.properties
      const onEmptyHalf = isSide(face) ? halfAt(face, cursor.y) !== type : halfAt(face, cursor.y) === type
      if (type === 'double' || (clicked && !onEmptyHalf)) return undefined
      return state.with({ type: 'double', waterlogged: false })
    },
  })
}
