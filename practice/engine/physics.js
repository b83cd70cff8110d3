// Boxes against blocks, resolved as the game does: up or down first, then the longer horizontal axis.
/** @import { Blocks } from './blocks' */
/** @import { Entity } from './entity' */
/** @import { BlockState } from './states' */
/** @import { Box } from './types' */
const { Vec3 } = require('vec3')

const TOUCHING = 1e-7

/** @param {Vec3} feet @param {number} width @param {number} height @returns {Box} */
const boxAt = ({ x, y, z }, width, height) => [
  x - width / 2,
  y,
  z - width / 2,
  x + width / 2,
  y + height,
  z + width / 2,
]
/** @param {Box} box @param {{x: number, y: number, z: number}} by @returns {Box} */
const shifted = (box, { x, y, z }) => [box[0] + x, box[1] + y, box[2] + z, box[3] + x, box[4] + y, box[5] + z]
/** @param {Box} box @param {number} x @returns {Box} */
const grown = (box, x, y = x, z = x) => [box[0] - x, box[1] - y, box[2] - z, box[3] + x, box[4] + y, box[5] + z]
/** @param {Box} a @param {Box} b @param {number} axis */
const overlapOn = (a, b, axis) => a[axis] < b[axis + 3] - TOUCHING && a[axis + 3] > b[axis] + TOUCHING
/** @param {Box} a @param {Box} b */
const overlap = (a, b) => overlapOn(a, b, 0) && overlapOn(a, b, 1) && overlapOn(a, b, 2)

/** @param {Vec3} point @param {Box} box */
function distanceToBox({ x, y, z }, box) {
  return Math.hypot(...[x, y, z].map((value, axis) => Math.max(box[axis] - value, value - box[axis + 3], 0)))
}

/** The blocks, other than air, whose cells a box reaches into.
 * @param {Blocks} blocks @param {Box} box @returns {{position: Vec3, state: BlockState}[]} */
function blocksIn(blocks, box) {
  const found = []
  for (let x = Math.floor(box[0]); x < box[3]; x++) {
    for (let z = Math.floor(box[2]); z < box[5]; z++) {
      for (let y = Math.floor(box[1]); y < box[4]; y++) {
        const state = blocks.at(x, y, z)
        if (!state.isAir) found.push({ position: new Vec3(x, y, z), state })
      }
    }
  }
  return found
}

/** The collision boxes that overlap a box. @param {Blocks} blocks @param {Box} box */
function obstacles(blocks, box) {
  // Fences and walls stand half a block above their cell.
  return blocksIn(blocks, [box[0], box[1] - 0.5, box[2], box[3], box[4], box[5]])
    .flatMap(({ position, state }) => state.shapes.map((shape) => shifted(shape, position)))
    .filter((shape) => overlap(shape, box))
}

/** @param {Box[]} solids @param {Box} start @param {Vec3} wanted */
function slide(solids, start, wanted) {
  const moved = wanted.toArray()
  const box = /** @type {Box} */ ([...start])
  for (const axis of Math.abs(wanted.x) < Math.abs(wanted.z) ? [1, 2, 0] : [1, 0, 2]) {
    for (const solid of solids) {
      if (!overlapOn(box, solid, (axis + 1) % 3) || !overlapOn(box, solid, (axis + 2) % 3)) continue
      const ahead = solid[axis] - box[axis + 3]
      const behind = solid[axis + 3] - box[axis]
      if (moved[axis] > 0 && ahead >= -TOUCHING) moved[axis] = Math.min(moved[axis], ahead)
      else if (moved[axis] < 0 && behind <= TOUCHING) moved[axis] = Math.max(moved[axis], behind)
    }
    box[axis] += moved[axis]
    box[axis + 3] += moved[axis]
  }
  return new Vec3(moved[0], moved[1], moved[2])
}

/** How far a box gets, climbing steps of up to `stepHeight`.
 * @param {Blocks} blocks @param {Box} box @param {Vec3} wanted @param {number} [stepHeight] */
function sweep(blocks, box, wanted, stepHeight = 0) {
  const end = shifted(box, wanted)
  const reach = /** @type {Box} */ (box.map((value, at) => (at < 3 ? Math.min : Math.max)(value, end[at])))
  reach[4] = Math.max(reach[4], box[4] + stepHeight)
  const solids = obstacles(blocks, reach)
  const level = slide(solids, box, wanted)
  if (!stepHeight || (level.x === wanted.x && level.z === wanted.z)) return level
  const steps = solids.map((solid) => solid[4] - box[1]).filter((rise) => rise > 0 && rise <= stepHeight + TOUCHING)
  for (const rise of steps.sort((a, b) => a - b)) {
    const stepped = slide(solids, box, new Vec3(wanted.x, rise, wanted.z))
    if (Math.hypot(stepped.x, stepped.z) > Math.hypot(level.x, level.z)) return stepped
  }
  return level
}

/** Moves a body by its velocity, which loses the parts that hit something, and sets `onGround`.
 * @param {Blocks} blocks @param {Pick<Entity, 'position' | 'velocity' | 'onGround' | 'width' | 'height'>} body
 * @param {number} [stepHeight] @returns {boolean} whether it ran into a wall */
function move(blocks, body, stepHeight = 0) {
  const wanted = body.velocity
  const moved = sweep(blocks, boxAt(body.position, body.width, body.height), wanted, body.onGround ? stepHeight : 0)
  body.position = body.position.plus(moved)
  // Rounding would otherwise leave it a hair inside the floor, and so in the floor's cell.
  if (moved.y !== wanted.y) body.position.y = Math.round(body.position.y * 1e9) / 1e9
  body.onGround = wanted.y < 0 && moved.y !== wanted.y
  body.velocity = new Vec3(
    moved.x === wanted.x ? wanted.x : 0,
    moved.y === wanted.y ? wanted.y : 0,
    moved.z === wanted.z ? wanted.z : 0,
  )
  return moved.x !== wanted.x || moved.z !== wanted.z
}

/** The share of its speed that something keeps on this floor. @param {BlockState} floor */
function slipperiness({ name }) {
  if (name === 'blue_ice') return 0.989
  if (name === 'slime_block') return 0.8
  return /^(packed_|frosted_)?ice$/.test(name) ? 0.98 : 0.6
}

module.exports = { blocksIn, boxAt, distanceToBox, grown, move, obstacles, overlap, shifted, slipperiness, sweep }
