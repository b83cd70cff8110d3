// Small pools of lava: now and then in the rock, and rarely under open sky.

const { indexOf } = require('../draft')
const { between } = require('./random')
const { WATER_Y } = require('./relief')

const BURIED_CHANCE = 1 / 12
const SURFACE_CHANCE = 1 / 120
const RADIUS = 3.2
const RIM = RADIUS + 1.5

/** The columns of a pool and its rim, in the middle of a chunk. */
const DISC = Array.from({ length: 256 }, (_, i) => ({
  x: i & 15,
  z: i >> 4,
  distance: Math.hypot((i & 15) - 7.5, (i >> 4) - 7.5),
})).filter(({ distance }) => distance <= RIM)

/**
 * @param {import('.').Ingredients} ingredients @param {number} chunkX @param {number} chunkZ
 * @returns {number | null} the height of the lava, if this chunk has a pool in the open
 */
function surfacePoolY({ rng, relief }, chunkX, chunkZ) {
  if (rng.stream('surface pool', chunkX, chunkZ)() >= SURFACE_CHANCE) return null
  const heights = DISC.map(({ x, z }) => relief(chunkX * 16 + x, chunkZ * 16 + z).height)
  const lowest = Math.min(...heights)
  return lowest > WATER_Y && Math.max(...heights) - lowest <= 2 ? lowest : null
}

/** @param {import('.').Ingredients} ingredients @returns {import('.').Pass} */
function poolPass(ingredients) {
  const { rng, state } = ingredients

  /** @param {Uint16Array} blocks @param {number} lavaY */
  function sink(blocks, lavaY) {
    for (const { x, z, distance } of DISC) {
      for (let y = lavaY - 2; y <= lavaY; y++) blocks[indexOf(x, y, z)] = state('stone')
      if (distance > RADIUS) continue
      if (distance < RADIUS - 1) blocks[indexOf(x, lavaY - 1, z)] = state('lava')
      blocks[indexOf(x, lavaY, z)] = state('lava')
      for (let y = lavaY + 1; y <= lavaY + 2; y++) blocks[indexOf(x, y, z)] = state('air')
    }
  }

  return ({ blocks }, chunkX, chunkZ) => {
    const random = rng.stream('buried pool', chunkX, chunkZ)
    if (random() < BURIED_CHANCE) sink(blocks, between(random, 4, 40))
    const lavaY = surfacePoolY(ingredients, chunkX, chunkZ)
    if (lavaY !== null) sink(blocks, lavaY)
  }
}

module.exports = { poolPass, surfacePoolY }
