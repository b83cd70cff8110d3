// A short A* search on foot. Mobs climb one block, drop three, keep out of harm, and open nothing.
// Differs from the game: a long detour defeats it.
/** @import { Blocks } from '../../engine/blocks' */
/** @import { BlockState } from '../../engine/states' */
/** @import { Entity } from '../../engine/entity' */
const { Vec3 } = require('vec3')

const HIGHEST_CLIMB = 1.125
const LONGEST_DROP = 3
const MOST_PLACES = 160
const COST_OF_WATER = 8
const HARMFUL = /^(lava|fire|soul_fire|cactus|sweet_berry_bush|magma_block|powder_snow|void_air)$|campfire$/
const SIDEWAYS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
]

/** @typedef {{x: number, y: number, z: number, cost: number, left: number, from?: Place}} Place */

/** By state id. @type {number[]} */
const heights = []

/** How high a block stands to a walker: 0 if it can be walked through. @param {BlockState} state */
function heightOf({ id, name, shapes, properties }) {
  if (heights[id] === undefined) {
    const passable = name === 'ladder' || (name.endsWith('_door') && properties.open)
    heights[id] = HARMFUL.test(name) ? Infinity : Math.max(0, ...(passable ? [] : shapes).map((shape) => shape[4]))
  }
  return heights[id]
}

/** The height at which a walker who comes from height `y` would stand in a column, if it could.
 * @param {Blocks} blocks @param {number} x @param {number} y @param {number} z @param {number} tallness */
function footing(blocks, x, y, z, tallness) {
  for (let level = Math.ceil(y + Math.max(tallness, HIGHEST_CLIMB)) - 1; level >= y - LONGEST_DROP - 1; level--) {
    const state = blocks.at(x, level, z)
    const height = heightOf(state)
    if (!height && !(state.holdsWater && level <= y)) continue
    const stand = level + (height || 0.5)
    if (stand > y + HIGHEST_CLIMB) return undefined
    for (let above = level + 1; above < stand + tallness; above++)
      if (heightOf(blocks.at(x, above, z))) return undefined
    return stand
  }
  return undefined
}

/** Where one step leads; a corner is cut only on the level. @param {Blocks} blocks @param {Place} place @param {number} tallness */
function stepsFrom(blocks, { x, y, z }, tallness) {
  const sides = SIDEWAYS.map(([dx, dz]) => ({ x: x + dx, y: footing(blocks, x + dx, y, z + dz, tallness), z: z + dz }))
  const corners = sides.flatMap((side, index) => {
    const next = sides[(index + 1) % 4]
    const corner = { x: side.x + next.x - x, y, z: side.z + next.z - z }
    return side.y === y && next.y === y && footing(blocks, corner.x, y, corner.z, tallness) === y ? [corner] : []
  })
  return [...sides, ...corners]
}

/** The points that lead to the goal, or as near to it as the search got; the next one comes last.
 * @param {Entity} walker @param {Vec3} goal */
function findPath({ world: { blocks }, position, height }, goal, mostPlaces = MOST_PLACES) {
  /** @param {number} x @param {number} y @param {number} z */
  const leftFrom = (x, y, z) => Math.sqrt((x + 0.5 - goal.x) ** 2 + (y - goal.y) ** 2 + (z + 0.5 - goal.z) ** 2)
  const start = { x: Math.floor(position.x), y: position.y, z: Math.floor(position.z) }
  /** @param {number} x @param {number} y @param {number} z */
  const keyOf = (x, y, z) => ((x - start.x) * 512 + z - start.z) * 512 + Math.floor(y)
  /** @type {Place} */
  let nearest = { ...start, cost: 0, left: leftFrom(start.x, start.y, start.z) }
  const open = [nearest]
  const seen = new Set([keyOf(start.x, start.y, start.z)])
  /** @param {Place} place */
  const promise = ({ cost, left }) => cost + 1.5 * left

  for (let visited = 0; open.length && visited < mostPlaces && nearest.left > 0.75; visited++) {
    let best = 0
    for (let index = 1; index < open.length; index++) if (promise(open[index]) < promise(open[best])) best = index
    const [place] = open.splice(best, 1)
    if (place.left < nearest.left) nearest = place
    for (const { x, y, z } of stepsFrom(blocks, place, height)) {
      if (y === undefined || seen.has(keyOf(x, y, z))) continue
      seen.add(keyOf(x, y, z))
      const wet = blocks.at(x, Math.floor(y), z).holdsWater
      const cost = place.cost + (x === place.x || z === place.z ? 1 : Math.SQRT2) + (wet ? COST_OF_WATER : 0)
      open.push({ x, y, z, cost, left: leftFrom(x, y, z), from: place })
    }
  }

  const points = []
  for (let place = nearest; place.from; place = place.from) points.push(new Vec3(place.x + 0.5, place.y, place.z + 0.5))
  return points
}

module.exports = { findPath, heightOf }
