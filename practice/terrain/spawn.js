// Finds dry, level ground under open sky for players to appear on.

const { HEIGHT, MIN_Y, indexOf } = require('./draft')

const UNFIT_GROUND = /_leaves$|_log$|ice$|^(magma_block|cactus|powder_snow|pointed_dripstone|(soul_)?campfire)$/
const UNFIT_AIR = /^(water|lava|(soul_)?fire|powder_snow|sweet_berry_bush|wither_rose|cobweb|kelp|.*seagrass)$/

/** Offsets in growing squares around 0,0. @param {number} radius @returns {Generator<[number, number]>} */
function* outwards(radius) {
  for (let ring = 0; ring <= radius; ring++) {
    for (let dx = -ring; dx <= ring; dx++) {
      const step = Math.abs(dx) === ring ? 1 : 2 * ring
      for (let dz = -ring; dz <= ring; dz += step) yield [dx, dz]
    }
  }
}

/**
 * @param {import('./draft').Registry} registry
 * @param {import('./draft').Draft} draft
 * @param {number} x @param {number} z
 * @returns {number} the height of the feet of one who stands there, or NaN where no one should
 */
function footing(registry, { blocks }, x, z) {
  for (let y = MIN_Y + HEIGHT - 1; y >= MIN_Y; y--) {
    const { name, boundingBox } = registry.blocksByStateId[blocks[indexOf(x, y, z)]]
    if (boundingBox === 'block' && name !== 'snow') return UNFIT_GROUND.test(name) ? Number.NaN : y + 1
    if (name !== 'air' && UNFIT_AIR.test(name)) break
  }
  return Number.NaN
}

/**
 * @param {import('./draft').Registry} registry
 * @param {import('./draft').Draft} draft
 * @param {number} chunkX @param {number} chunkZ
 * @param {{x: number, z: number}} near in the world
 * @returns {import('./draft').Point | null} the closest spot whose eight neighbours are fit too, within a step
 */
function safeSpot(registry, draft, chunkX, chunkZ, near) {
  const heights = Array.from({ length: 256 }, (_, i) => footing(registry, draft, i & 15, i >> 4))
  const spots = []
  for (let x = 1; x < 15; x++) {
    for (let z = 1; z < 15; z++) {
      const y = heights[z * 16 + x]
      const level = [...outwards(1)].every(([dx, dz]) => Math.abs(heights[(z + dz) * 16 + x + dx] - y) <= 1)
      if (level) spots.push({ x: chunkX * 16 + x, y, z: chunkZ * 16 + z })
    }
  }
  const distance = (/** @type {{x: number, z: number}} */ spot) => Math.hypot(spot.x - near.x, spot.z - near.z)
  return spots.sort((a, b) => distance(a) - distance(b))[0] ?? null
}

module.exports = { outwards, safeSpot }
