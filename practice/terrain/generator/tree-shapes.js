// The logs and leaves of each kind of tree, as offsets from the foot of its trunk.

const { between, pick } = require('./random')

/**
 * @typedef {import('./random').Random} Random
 * @typedef {[number, number, number]} Offset
 * @typedef {{logs: Offset[], leaves: Offset[]}} Shape
 */

/** No block of any tree lies further than this to the side of its foot. */
const TREE_REACH = 5

/** @param {number} height @returns {Offset[]} */
function trunk(height) {
  return Array.from({ length: height }, (_, y) => [0, y, 0])
}

/** @param {Offset} centre @param {number} radius @param {() => boolean} keepCorner @returns {Offset[]} */
function layer([x, y, z], radius, keepCorner = () => radius === 0) {
  /** @type {Offset[]} */
  const leaves = []
  for (let dx = -radius; dx <= radius; dx++) {
    for (let dz = -radius; dz <= radius; dz++) {
      if (Math.abs(dx) < radius || Math.abs(dz) < radius || keepCorner()) leaves.push([x + dx, y, z + dz])
    }
  }
  return leaves
}

/** @param {Random} random @param {number} height @returns {Shape} */
function roundCrowned(random, height) {
  const leaves = [2, 2, 1].flatMap((radius, i) => layer([0, height - 3 + i, 0], radius, () => random() < 0.5))
  return { logs: trunk(height), leaves: leaves.concat(layer([0, height, 0], 1)) }
}

/** @type {Record<import('./biomes').Species, (random: Random) => Shape>} */
const SHAPES = {
  oak: (random) => roundCrowned(random, between(random, 4, 6)),
  birch: (random) => roundCrowned(random, between(random, 5, 7)),
  spruce(random) {
    const height = between(random, 6, 9)
    const radii = [0, 1, 0, 1, 2, 1, 2, 3].slice(0, height - between(random, 0, 1))
    const leaves = radii.flatMap((radius, i) => layer([0, height + 1 - i, 0], radius))
    return { logs: trunk(height), leaves: leaves.concat(layer([0, height, 0], 0)) }
  },
  acacia(random) {
    const logs = trunk(between(random, 3, 5))
    const [dx, dz] = pick(random, [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ])
    const [bend, lean] = [logs.length - 1, between(random, 1, 2)]
    for (let i = 1; i <= lean; i++) logs.push([dx * i, bend + i, dz * i])
    const [x, y, z] = logs[logs.length - 1]
    return { logs, leaves: layer([x, y, z], 3).concat(layer([x, y + 1, z], 2)) }
  },
}

module.exports = { SHAPES, TREE_REACH }
