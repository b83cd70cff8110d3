// The light at one place, worked out from the blocks as they are now. The light that chunks hold is as of their loading.
// Differs from the game: slabs and stairs stop light on every side.
/** @import { BlockState } from './states' */
/** @import { World } from './world' */
const { MIN_Y } = require('./chunks')
const { STEP } = require('./faces')

const FULL = 15
const SPAN = 2 * FULL + 1
const MIDDLE = (SPAN ** 3 - 1) / 2
const STRIDES = Object.values(STEP).map(({ x, y, z }) => (y * SPAN + z) * SPAN + x)
const UNKNOWN = 0x7fff
// These stop light by their shape, which minecraft-data does not record.
const ROOFING = /_slab$|_stairs$|^farmland$|^dirt_path$|^void_air$/

const reached = new Uint8Array(SPAN ** 3)
const skyFloors = new Int16Array(SPAN ** 2)
/** By state id. @type {number[]} */
const opacities = []

/** @param {BlockState} state */
function opacityOf({ id, name, block, holdsWater }) {
  opacities[id] ??= ROOFING.test(name) ? FULL : Math.max(block.filterLight, Number(holdsWater))
  return opacities[id]
}

/** @param {BlockState} state */
function glowOf({ name, block, properties }) {
  if (properties.lit === undefined) return block.emitLight
  return properties.lit ? block.emitLight || (/furnace|smoker/.test(name) ? 13 : 0) : 0
}

/** The lowest y of a column that has nothing between it and the sky. @param {World} world @param {number} x @param {number} z */
function skyFloor(world, x, z) {
  const sections = world.chunks.at({ x, z })?.column.sections
  if (!sections) return UNKNOWN - 1
  let y = MIN_Y + 16 * (sections.findLastIndex(({ solidBlockCount }) => solidBlockCount > 0) + 1)
  while (y > MIN_Y && !opacityOf(world.blocks.at(x, y - 1, z))) y--
  return y
}

/** Walks outwards from the place, cheapest way first, to the brightest source that can reach it.
 * Up to a millisecond's work, so not for every tick.
 * @param {World} world @param {{x: number, y: number, z: number}} position @param {'sky' | 'block'} kind */
function lightOf(world, position, kind) {
  const [west, bottom, north] = [position.x, position.y, position.z].map((part) => Math.floor(part) - FULL)
  reached.fill(0)
  skyFloors.fill(UNKNOWN)
  /** Cells by how much light is lost between them and the place. @type {number[][]} */
  const byLoss = Array.from({ length: FULL }, (_, loss) => (loss ? [] : [MIDDLE]))
  let best = 0
  for (let loss = 0; FULL - loss > best; loss++) {
    for (const cell of byLoss[loss]) {
      if (reached[cell]) continue
      reached[cell] = 1
      const column = cell % SPAN ** 2
      const x = west + (column % SPAN)
      const y = bottom + Math.floor(cell / SPAN ** 2)
      const z = north + Math.floor(column / SPAN)
      const state = world.blocks.at(x, y, z)
      if (kind === 'block') best = Math.max(best, glowOf(state) - loss)
      else {
        if (skyFloors[column] === UNKNOWN) skyFloors[column] = skyFloor(world, x, z)
        if (y >= skyFloors[column]) return FULL - loss
      }
      const onward = byLoss[loss + Math.max(opacityOf(state), 1)]
      if (onward) for (const stride of STRIDES) if (!reached[cell + stride]) onward.push(cell + stride)
    }
  }
  return best
}

/** What the hour takes from sky light: 0 at noon, 11 at night. @param {World} world */
function skyDarkness({ clock }) {
  const day = (clock.time / 24000 + 0.75) % 1
  const sun = (day * 2 + 0.5 - Math.cos(day * Math.PI) / 2) / 3
  const height = Math.min(Math.max(Math.cos(sun * 2 * Math.PI), -0.25), 0.25)
  return Math.floor((0.5 - 2 * height) * 11)
}

module.exports = { lightOf, skyDarkness, skyFloor }
