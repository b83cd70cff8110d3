// Trees depend only on the seed and the relief, so each chunk can draw its part of its neighbours' trees.
// Differs from the game: there are no giant trees, vines or bee nests.

const { indexOf } = require('../draft')
const { between, pick } = require('./random')
const { surfacePoolY } = require('./pools')
const { WATER_Y, lowestBeside } = require('./relief')
const { SHAPES, TREE_REACH } = require('./tree-shapes')

/** Leaves further than this from a log, counted through leaves, decay. */
const LEAF_RANGE = 6
const SPAN = 16 + 2 * LEAF_RANGE
const MAX_DENSITY = 8

/**
 * @typedef {{x: number, y: number, z: number, species: import('./biomes').Species, shape: import('./tree-shapes').Shape}} Tree
 * @typedef {{x: number, y: number, z: number, species: string, distance: number}} Part x and z from the chunk's corner.
 */

/** @param {import('.').Ingredients} ingredients @param {number} chunkX @param {number} chunkZ @returns {Tree[]} */
function treesRootedIn(ingredients, chunkX, chunkZ) {
  const { rng, relief } = ingredients
  if (surfacePoolY(ingredients, chunkX, chunkZ) !== null) return []
  const random = rng.stream('trees', chunkX, chunkZ)
  /** @type {Tree[]} */
  const trees = []
  for (let attempt = 0; attempt < MAX_DENSITY; attempt++) {
    const [x, z] = [chunkX * 16 + between(random, 0, 14), chunkZ * 16 + between(random, 0, 14)]
    const { height, biome, breached } = relief(x, z)
    if (random() * MAX_DENSITY >= biome.treeDensity || breached || height <= WATER_Y) continue
    const crowded = trees.some((tree) => Math.abs(tree.x - x) < 3 && Math.abs(tree.z - z) < 3)
    if (crowded || height - lowestBeside(relief, x, z) > 1) continue
    const species = pick(random, biome.trees)
    trees.push({ x, y: height + 1, z, species, shape: SHAPES[species](random) })
  }
  return trees
}

/** @param {number} x @param {number} y @param {number} z */
function keyOf(x, y, z) {
  // One spare row and column keep a step off the edge from wrapping round.
  return (y * (SPAN + 1) + z + LEAF_RANGE) * (SPAN + 1) + x + LEAF_RANGE
}

const STEPS = [1, SPAN + 1, (SPAN + 1) ** 2].flatMap((step) => [step, -step])

/** Gives each leaf its distance from the nearest log, whichever tree that belongs to. @param {Map<number, Part>} parts */
function measureLeaves(parts) {
  let wave = [...parts.keys()].filter((key) => parts.get(key)?.distance === 0)
  for (let distance = 1; distance <= LEAF_RANGE; distance++) {
    const next = []
    for (const key of wave) {
      for (const step of STEPS) {
        const part = parts.get(key + step)
        if (!part || part.distance <= distance) continue
        part.distance = distance
        next.push(key + step)
      }
    }
    wave = next
  }
}

/** @param {number} offset @param {number} margin */
function nearChunk(offset, margin) {
  return offset >= -margin && offset < 16 + margin
}

/** @param {import('.').Ingredients} ingredients @returns {import('.').Pass} */
function treePass(ingredients) {
  const { relief, state, stateWith } = ingredients
  /** @type {Record<string, number[]>} by distance, where 0 is the log */
  const states = {}
  for (const species of Object.keys(SHAPES)) {
    states[species] = Array.from({ length: LEAF_RANGE + 1 }, (_, distance) =>
      distance === 0 ? state(`${species}_log`) : stateWith(`${species}_leaves`, { distance, persistent: false }),
    )
  }

  return ({ blocks }, chunkX, chunkZ) => {
    /** @type {Map<number, Part>} */
    const parts = new Map()
    /** @param {Tree} tree @param {import('./tree-shapes').Offset[]} offsets @param {number} distance */
    const add = (tree, offsets, distance) => {
      for (const offset of offsets) {
        const x = tree.x + offset[0] - chunkX * 16
        const y = tree.y + offset[1]
        const z = tree.z + offset[2] - chunkZ * 16
        if (!nearChunk(x, LEAF_RANGE) || !nearChunk(z, LEAF_RANGE)) continue
        if (parts.get(keyOf(x, y, z))?.distance === 0 || y <= relief(chunkX * 16 + x, chunkZ * 16 + z).height) continue
        parts.set(keyOf(x, y, z), { x, y, z, species: tree.species, distance })
      }
    }
    for (let i = 0; i < 9; i++) {
      for (const tree of treesRootedIn(ingredients, chunkX + (i % 3) - 1, chunkZ + Math.floor(i / 3) - 1)) {
        const [x, z] = [tree.x - chunkX * 16, tree.z - chunkZ * 16]
        if (!nearChunk(x, LEAF_RANGE + TREE_REACH) || !nearChunk(z, LEAF_RANGE + TREE_REACH)) continue
        add(tree, tree.shape.logs, 0)
        add(tree, tree.shape.leaves, Number.POSITIVE_INFINITY)
        if (nearChunk(x, 0) && nearChunk(z, 0)) blocks[indexOf(x, tree.y - 1, z)] = state('dirt')
      }
    }
    measureLeaves(parts)
    for (const { x, y, z, species, distance } of parts.values()) {
      if (!nearChunk(x, 0) || !nearChunk(z, 0) || distance > LEAF_RANGE) continue
      blocks[indexOf(x, y, z)] = states[species][distance]
    }
  }
}

module.exports = { treePass }
