// Straight lines through blocks and boxes.
/** @import { Vec3 } from 'vec3' */
/** @import { Blocks } from '../../engine/blocks' */
/** @import { Entity } from '../../engine/entity' */
/** @import { Box } from '../../engine/types' */
const { shifted } = require('../../engine/physics')

const AXES = /** @type {const} */ (['x', 'y', 'z'])

/** The share of a line that lies before a box; Infinity if it misses. @param {Vec3} from @param {Vec3} along @param {Box} box */
function shareBefore(from, along, box) {
  let [enters, leaves] = [0, 1]
  for (const [index, axis] of AXES.entries()) {
    const [low, high] = [box[index] - from[axis], box[index + 3] - from[axis]]
    if (along[axis] === 0) {
      if (low > 0 || high <= 0) return Infinity
      continue
    }
    enters = Math.max(enters, Math.min(low / along[axis], high / along[axis]))
    leaves = Math.min(leaves, Math.max(low / along[axis], high / along[axis]))
  }
  return enters < leaves ? enters : Infinity
}

/** The share of a line that lies before the first block in its way; Infinity if none is.
 * @param {Blocks} blocks @param {Vec3} from @param {Vec3} along */
function clearShare(blocks, from, along) {
  const cell = from.floored()
  /** @param {'x' | 'y' | 'z'} axis */
  const exit = (axis) => (along[axis] ? (cell[axis] + Number(along[axis] > 0) - from[axis]) / along[axis] : Infinity)
  for (;;) {
    let share = Infinity
    for (const shape of blocks.get(cell).shapes) share = Math.min(share, shareBefore(from, along, shifted(shape, cell)))
    const axis = AXES.reduce((first, other) => (exit(other) < exit(first) ? other : first))
    if (share <= 1 || exit(axis) >= 1) return share
    cell[axis] += Math.sign(along[axis])
  }
}

/** @param {Entity} watcher @param {Entity} other */
function sees(watcher, other) {
  return clearShare(watcher.world.blocks, watcher.eyes, other.eyes.minus(watcher.eyes)) > 1
}

module.exports = { clearShare, sees, shareBefore }
