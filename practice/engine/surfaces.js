// What a block's faces can hold up or shut off, judged by its collision boxes.
/** @import { BlockState } from './states' */
/** @import { Face } from './types' */
const { FACES, axisOf } = require('./faces')

const ALWAYS_SOLID = /_(sign|banner|pressure_plate|fence_gate|amethyst_bud)$|^((soul_)?lantern|chain|cake|bell|cobweb)$/
const NEVER_SOLID = /^(ladder|snow|end_rod|(flowering_)?azalea|big_dripleaf|chorus_\w+|scaffolding)$/
// One sinks a little into these, yet they carry things as a whole block does.
const SOFT_CUBES = /^(soul_sand|mud)$/

/** A face is a grid of 16 by 16 bits; the top and bottom are counted by x and then z.
 * @param {number} left @param {number} near @param {number} right @param {number} far */
function patch(left, near, right, far) {
  let bits = 0n
  const row = (1n << BigInt(right)) - (1n << BigInt(left))
  for (let line = near; line < far; line++) bits |= row << BigInt(line * 16)
  return bits
}

const WHOLE = patch(0, 0, 16, 16)
const CENTRE = patch(7, 7, 9, 9)
const RIM = WHOLE ^ patch(2, 2, 14, 14)

/** @type {Map<number, bigint>} */
const knownFaces = new Map()

/** The part of one face of its cell that a block fills. @param {BlockState} state @param {Face} face */
function filled(state, face) {
  const key = state.id * 6 + FACES.indexOf(face)
  let bits = knownFaces.get(key)
  if (bits !== undefined) return bits
  bits = 0n
  const axis = 'xyz'.indexOf(axisOf(face))
  const [across, along] = [0, 1, 2].filter((other) => other !== axis)
  for (const box of state.shapes) {
    if (FACES.indexOf(face) % 2 ? box[axis + 3] < 1 : box[axis] > 0) continue
    const edges = box.map((edge) => Math.max(0, Math.min(16, Math.round(edge * 16))))
    bits |= patch(edges[across], edges[along], edges[across + 3], edges[along + 3])
  }
  knownFaces.set(key, bits)
  return bits
}

/** @param {BlockState} state @param {Face} face @param {bigint} [part] */
const covers = (state, face, part = WHOLE) => (filled(state, face) & part) === part

/** Whether something that rests on `part` of this face is held. @param {BlockState} state @param {Face} face */
function isSturdy(state, face, part = WHOLE) {
  if (state.name.endsWith('_leaves') || state.name.endsWith('_fence_gate')) return false
  return SOFT_CUBES.test(state.name) || state.properties.layers === 8 || covers(state, face, part)
}

/** The game's rough idea of a solid block, which signs, cactus, farmland and fluids go by. @param {BlockState} state */
function isSolid({ name, shapes, isFullCube }) {
  if (isFullCube || ALWAYS_SOLID.test(name)) return true
  if (!shapes.length || NEVER_SOLID.test(name)) return false
  const [width, height, depth] = [0, 1, 2].map(
    (axis) => Math.max(...shapes.map((box) => box[axis + 3])) - Math.min(...shapes.map((box) => box[axis])),
  )
  return height >= 1 || width + height + depth >= 35 / 16
}

/** @param {BlockState} state */
const isOpaqueCube = (state) => state.isFullCube && state.block.filterLight === 15

module.exports = { CENTRE, RIM, WHOLE, covers, filled, isOpaqueCube, isSolid, isSturdy, patch }
