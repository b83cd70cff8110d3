// Mineflayer's physics always moves along x first, and the game's along the faster axis. Round a corner the two
// disagree, and a server that finds a step more than a quarter of a block off sends the bot back.
const { Vec3 } = require('vec3')
const { HALF_WIDTH } = require('./risks')

const TOLERATED_ERROR = 0.25
const HEIGHT = 1.8
const TOUCHING = 1e-3

/** Whether the game, going along z first, would have hit a block. @param {import('./land').Land} land @param {Vec3} from @param {Vec3} to */
function cutsCorner(land, from, to) {
  if (Math.abs(to.z - from.z) <= Math.max(TOLERATED_ERROR, Math.abs(to.x - from.x))) return false
  const radius = HALF_WIDTH - TOUCHING
  const low = [from.x - radius, to.y + TOUCHING, to.z - radius]
  const high = [from.x + radius, to.y + HEIGHT - TOUCHING, to.z + radius]
  for (let x = Math.floor(low[0]); x < high[0]; x++) {
    for (let z = Math.floor(low[2]); z < high[2]; z++) {
      // A fence reaches up from the cell below.
      for (let y = Math.floor(low[1]) - 1; y < high[1]; y++) {
        const hits = (/** @type {number[]} */ shape) =>
          [x, y, z].every((base, axis) => base + shape[axis] < high[axis] && base + shape[axis + 3] > low[axis])
        if (land.getBlock(new Vec3(x, y, z)).shapes.some(hits)) return true
      }
    }
  }
  return false
}

module.exports = { cutsCorner }
