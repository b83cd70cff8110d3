// How deep a body is in water or lava, and how the current pushes it.
const { Vec3 } = require('vec3')
const { boxAt } = require('./collision')
const { materialAt } = require('./materials')

/** @typedef {import('./materials').Cells} Cells */

const PUSH = { water: 0.014, lava: 0.007 / 3 }
const SKIN = 0.001
const SHALLOW = 0.4
const LEAST_PUSH = 0.0045
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
]

/** The direction of the current, or nothing where it is still. @param {Cells} cells @param {number} x @param {number} y @param {number} z */
function flowAt(cells, x, y, z) {
  const { fluid, depth, falling } = materialAt(cells, x, y, z)
  /** @param {number} dx @param {number} dy @param {number} dz */
  const isSolid = (dx, dy, dz) => cells.at(x + dx, y + dy, z + dz).state.boundingBox === 'block'
  const flow = new Vec3(0, 0, 0)
  for (const [dx, dz] of SIDES) {
    const beside = materialAt(cells, x + dx, y, z + dz)
    const below = beside.fluid || isSolid(dx, 0, dz) ? undefined : materialAt(cells, x + dx, y - 1, z + dz)
    const drop =
      beside.fluid === fluid ? depth - beside.depth : below?.fluid === fluid && below ? depth - below.depth + 8 / 9 : 0
    flow.translate(dx * drop, 0, dz * drop)
  }
  if (falling && SIDES.some(([dx, dz]) => isSolid(dx, 0, dz) || isSolid(dx, 1, dz)))
    flow.normalize().translate(0, -6, 0)
  return flow.norm() < 1e-5 ? flow.set(0, 0, 0) : flow.normalize()
}

/** Adds the current to `velocity`, and returns how far the fluid reaches up the body: below 0 when it does not.
 * @param {Cells} cells @param {'water' | 'lava'} fluid @param {Vec3} feet @param {Vec3} velocity */
function immerse(cells, fluid, feet, velocity) {
  const box = boxAt(feet)
  const bottom = box[1] + SKIN
  const push = new Vec3(0, 0, 0)
  let depth = -1
  let count = 0
  for (let x = Math.floor(box[0] + SKIN); x < box[3] - SKIN; x++) {
    for (let y = Math.floor(bottom); y < box[4] - SKIN; y++) {
      for (let z = Math.floor(box[2] + SKIN); z < box[5] - SKIN; z++) {
        const material = materialAt(cells, x, y, z)
        if (material.fluid !== fluid) continue
        const surface = y + (materialAt(cells, x, y + 1, z).fluid === fluid ? 1 : material.depth)
        if (surface < bottom) continue
        depth = Math.max(depth, surface - bottom)
        push.add(flowAt(cells, x, y, z).scale(depth < SHALLOW ? depth : 1))
        count++
      }
    }
  }
  if (push.norm() > 0) {
    push.scale(PUSH[fluid] / count)
    const isAtRest = Math.abs(velocity.x) < 0.003 && Math.abs(velocity.z) < 0.003
    velocity.add(isAtRest && push.norm() < LEAST_PUSH ? push.normalize().scale(LEAST_PUSH) : push)
  }
  return depth
}

module.exports = { SHALLOW, immerse }
