// A player's box against blocks, in the game's order: up or down first, then the longer level axis.
const { Vec3 } = require('vec3')

/** @typedef {import('./materials').Cells} Cells */
/** The low corner, then the high one. @typedef {number[]} Box */

// The game keeps these as floats, and a server takes a body of exactly 0.6 that touches a wall to be inside it.
const HALF_WIDTH = Math.fround(0.6) / 2
const HEIGHT = Math.fround(1.8)
const STEP_HEIGHT = Math.fround(0.6)
const TOUCHING = 1e-7
const [X_FIRST, Z_FIRST] = [
  [1, 0, 2],
  [1, 2, 0],
]

/** @param {{x: number, y: number, z: number}} feet @returns {Box} */
const boxAt = ({ x, y, z }) => [x - HALF_WIDTH, y, z - HALF_WIDTH, x + HALF_WIDTH, y + HEIGHT, z + HALF_WIDTH]

/** @param {Box} a @param {Box} b @param {number} axis */
const overlapOn = (a, b, axis) => a[axis] < b[axis + 3] - TOUCHING && a[axis + 3] > b[axis] + TOUCHING

/** The blocks' boxes that overlap a box, each followed by its cell's x, y and z. @param {Cells} cells @param {Box} box */
function solidsIn(cells, box) {
  /** @type {Box[]} */
  const solids = []
  for (let x = Math.floor(box[0]); x < box[3]; x++) {
    for (let z = Math.floor(box[2]); z < box[5]; z++) {
      // A fence reaches into the cell above its own.
      for (let y = Math.floor(box[1] - 0.5); y < box[4]; y++) {
        for (const shape of cells.at(x, y, z).state.shapes) {
          const solid = [x + shape[0], y + shape[1], z + shape[2], x + shape[3], y + shape[4], z + shape[5], x, y, z]
          if (overlapOn(solid, box, 1) && overlapOn(solid, box, 0) && overlapOn(solid, box, 2)) solids.push(solid)
        }
      }
    }
  }
  return solids
}

/** @param {Box} box @param {number} x @param {number} y @param {number} z @returns {Box} */
function stretched(box, x, y, z) {
  const { min, max } = Math
  return [
    box[0] + min(x, 0),
    box[1] + min(y, 0),
    box[2] + min(z, 0),
    box[3] + max(x, 0),
    box[4] + max(y, 0),
    box[5] + max(z, 0),
  ]
}

/** @param {Box[]} solids @param {Box} start @param {number} x @param {number} y @param {number} z */
function slide(solids, start, x, y, z) {
  const moved = [x, y, z]
  const box = start.slice()
  for (const axis of Math.abs(x) < Math.abs(z) ? Z_FIRST : X_FIRST) {
    for (const solid of solids) {
      if (!overlapOn(box, solid, (axis + 1) % 3) || !overlapOn(box, solid, (axis + 2) % 3)) continue
      const [ahead, behind] = [solid[axis] - box[axis + 3], solid[axis + 3] - box[axis]]
      if (moved[axis] > 0 && ahead >= -TOUCHING) moved[axis] = Math.min(moved[axis], ahead)
      else if (moved[axis] < 0 && behind <= TOUCHING) moved[axis] = Math.max(moved[axis], behind)
    }
    box[axis] += moved[axis]
    box[axis + 3] += moved[axis]
  }
  return new Vec3(moved[0], moved[1], moved[2])
}

/** How far a body gets. It takes the lowest step that lets it go further.
 * @param {Cells} cells @param {Vec3} feet @param {Vec3} wanted @param {boolean} onGround */
function collide(cells, feet, { x, y, z }, onGround) {
  const box = boxAt(feet)
  const level = slide(solidsIn(cells, stretched(box, x, y, z)), box, x, y, z)
  const lands = y < 0 && level.y !== y
  if (!(lands || onGround) || (level.x === x && level.z === z)) return level

  const fallen = lands ? level.y : 0
  const standing = boxAt(feet.offset(0, fallen, 0))
  const solids = solidsIn(cells, stretched(standing, x, STEP_HEIGHT, z))
  const rises = solids.map((solid) => solid[4] - standing[1]).filter((rise) => rise > 0 && rise <= STEP_HEIGHT)
  for (const rise of rises.sort((a, b) => a - b)) {
    const stepped = slide(solids, standing, x, rise, z)
    if (Math.hypot(stepped.x, stepped.z) > Math.hypot(level.x, level.z)) return stepped.translate(0, fallen, 0)
  }
  return level
}

/** The boxes within `depth` below the feet. @param {Cells} cells @param {Vec3} feet @param {number} depth */
function solidsUnder(cells, feet, depth) {
  const box = boxAt(feet)
  return solidsIn(cells, [box[0], feet.y - depth, box[2], box[3], feet.y, box[5]])
}

module.exports = { STEP_HEIGHT, boxAt, collide, solidsIn, solidsUnder }
