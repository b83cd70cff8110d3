// What a line of sight meets first.
/** @import { Vec3 } from 'vec3' */
/** @import { Blocks } from './blocks' */
/** @import { BlockState } from './states' */
/** @import { Box, Face } from './types' */
const { blocksIn, shifted } = require('./physics')

/** The face entered when travelling down or up each axis. @type {Face[][]} */
const ENTERED = [
  ['east', 'west'],
  ['up', 'down'],
  ['south', 'north'],
]

/** Where a line enters a box, as a share of its length. @param {number[]} start @param {number[]} line @param {Box} box */
function entry(start, line, box) {
  const crossings = line.map((length, axis) => [box[axis], box[axis + 3]].map((edge) => (edge - start[axis]) / length))
  const entries = crossings.map((pair) => Math.min(...pair))
  const share = Math.max(...entries)
  if (!(share <= Math.min(1, ...crossings.map((pair) => Math.max(...pair))))) return undefined
  if (crossings.some((pair) => Math.max(...pair) < 0)) return undefined
  const axis = entries.indexOf(share)
  return { share, face: ENTERED[axis][Number(line[axis] > 0)] }
}

/** @param {Blocks} blocks @param {Vec3} from @param {Vec3} to @param {(state: BlockState) => Box[]} boxesOf
 * @returns {{position: Vec3, state: BlockState, face: Face} | undefined} */
function firstBlockOnLine(blocks, from, to, boxesOf) {
  const [start, line] = [from.toArray(), to.minus(from).toArray()]
  const hits = blocksIn(blocks, [...from.min(to).toArray(), ...from.max(to).toArray()]).flatMap((block) =>
    boxesOf(block.state).flatMap((box) => {
      const hit = entry(start, line, shifted(box, block.position))
      return hit ? [{ ...block, ...hit }] : []
    }),
  )
  return hits.sort((a, b) => a.share - b.share)[0]
}

module.exports = { firstBlockOnLine }
