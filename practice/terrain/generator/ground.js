// Rock, soil and water up to the height that the relief gives.

const { LAYER, MIN_Y, SECTION_BIOMES, indexOf } = require('../draft')
const { WATER_Y, lowestBeside } = require('./relief')

const SOIL_DEPTH = 3
const CLIFF_DROP = 4
const BEDROCK_LAYERS = 5
const DEEPSLATE_BLEND = 8

/** @param {import('./relief').Site} site @param {number} drop to the lowest neighbour @returns {[string, string]} */
function topAndSoil({ height, biome, patch }, drop) {
  if (height < WATER_Y) {
    if (patch > 0.62) return ['clay', 'dirt']
    if (patch < -0.4) return ['gravel', 'gravel']
    return patch > -0.15 ? ['sand', 'sand'] : ['dirt', 'dirt']
  }
  if (drop >= CLIFF_DROP) return ['stone', 'stone']
  if (height === WATER_Y && patch > 0) return ['sand', 'sand']
  return [biome.top, biome.soil]
}

/** @param {import('.').Ingredients} ingredients @returns {import('.').Pass} */
function groundPass({ registry, rng, relief, state }) {
  const [bedrock, deepslate, stone] = [state('bedrock'), state('deepslate'), state('stone')]

  /** @param {Uint16Array} blocks @param {import('./random').Random} random @param {number} rock @param {number} y @param {number} layers */
  function thinOut(blocks, random, rock, y, layers) {
    const start = indexOf(0, y, 0)
    for (let i = 0; i < layers * LAYER; i++) if (random() * layers >= i >> 8) blocks[start + i] = rock
  }

  return ({ blocks, biomes }, chunkX, chunkZ) => {
    const random = rng.stream('rock', chunkX, chunkZ)
    blocks.fill(deepslate, 0, indexOf(0, 0, 0))
    blocks.fill(stone, indexOf(0, 0, 0), indexOf(0, DEEPSLATE_BLEND, 0))
    thinOut(blocks, random, bedrock, MIN_Y, BEDROCK_LAYERS)
    thinOut(blocks, random, deepslate, 0, DEEPSLATE_BLEND)

    for (let column = 0; column < LAYER; column++) {
      const [x, z] = [column & 15, column >> 4]
      const site = relief(chunkX * 16 + x, chunkZ * 16 + z)
      const [top, soil] = topAndSoil(site, site.height - lowestBeside(relief, chunkX * 16 + x, chunkZ * 16 + z))
      let cell = indexOf(x, DEEPSLATE_BLEND, z)
      /** @param {number} block @param {number} y */
      const pileUpTo = (block, y) => {
        for (const last = indexOf(x, y, z); cell <= last; cell += LAYER) blocks[cell] = block
      }
      pileUpTo(stone, site.height - SOIL_DEPTH - (soil === 'sand' ? 3 : 1))
      pileUpTo(state('sandstone'), site.height - SOIL_DEPTH - 1)
      pileUpTo(state(soil), site.height - 1)
      pileUpTo(state(top), site.height)
      pileUpTo(state('water'), WATER_Y - 1)
      pileUpTo(state(site.biome.frozen ? 'ice' : 'water'), WATER_Y)

      if (x % 4 !== 2 || z % 4 !== 2) continue
      const { id } = registry.biomesByName[site.biome.name]
      for (let i = (z & 12) | (x >> 2); i < biomes.length; i += SECTION_BIOMES / 4) biomes[i] = id
    }
  }
}

module.exports = { groundPass }
