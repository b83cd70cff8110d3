// What stands on the ground: grass, flowers, cactus, sugar cane, pumpkins and snow.
// Differs from the game: there are no mushrooms or water plants.

const { LAYER, indexOf } = require('../draft')
const { between, pick } = require('./random')
const { WATER_Y, lowestBeside } = require('./relief')

const CANE_CHANCE = 0.08
const FLOWER_CHANCE = 0.12
const PUMPKIN_CHUNKS = 1 / 100
const PUMPKIN_CHANCE = 0.03
const TALLEST_TREE = 16

/** @param {import('.').Ingredients} ingredients @returns {import('.').Pass} */
function plantPass({ rng, relief, state, stateWith }) {
  const [air, grass, sand] = [state('air'), state('grass_block'), state('sand')]
  const snowyGrass = stateWith('grass_block', { snowy: true })

  /** @param {string} plant @param {import('./random').Random} random @returns {number[]} its blocks from the bottom up */
  function grown(plant, random) {
    if (plant === 'tall_grass' || plant === 'large_fern') {
      return ['lower', 'upper'].map((half) => stateWith(plant, { half }))
    }
    if (plant === 'sweet_berry_bush') return [stateWith(plant, { age: 3 })]
    if (plant === 'cactus' || plant === 'sugar_cane') return Array(between(random, 2, 3)).fill(state(plant))
    return [state(plant)]
  }

  /** @param {Uint16Array} blocks @param {number} ground */
  function snowOn(blocks, ground) {
    let top = ground + TALLEST_TREE * LAYER
    while (blocks[top] === air) top -= LAYER
    if (top < ground || blocks[top] === state('ice') || blocks[top] === state('lava')) return
    blocks[top + LAYER] = state('snow')
    if (blocks[top] === grass) blocks[top] = snowyGrass
  }

  /** A cactus breaks when anything stands beside it. @param {Uint16Array} blocks @param {number} ground */
  function roomForCactus(blocks, ground) {
    const inside = [ground & 15, (ground >> 4) & 15].every((offset) => offset > 0 && offset < 15)
    return inside && [1, 2, 3].every((up) => [1, -1, 16, -16].every((side) => !blocks[ground + up * LAYER + side]))
  }

  return ({ blocks }, chunkX, chunkZ) => {
    const random = rng.stream('plants', chunkX, chunkZ)
    const pumpkins = random() < PUMPKIN_CHUNKS
    const flower = random()
    for (let column = 0; column < LAYER; column++) {
      const [x, z] = [chunkX * 16 + (column & 15), chunkZ * 16 + (column >> 4)]
      const { height, biome, patch } = relief(x, z)
      const ground = indexOf(x & 15, height, z & 15)
      if (biome.frozen) snowOn(blocks, ground)
      if (biome.frozen || height < WATER_Y || (blocks[ground] !== grass && blocks[ground] !== sand)) continue

      let plant = null
      if (height === WATER_Y && random() < CANE_CHANCE && lowestBeside(relief, x, z) < WATER_Y) plant = 'sugar_cane'
      else if (blocks[ground] !== state(biome.top)) continue
      else if (pumpkins && blocks[ground] === grass && random() < PUMPKIN_CHANCE) plant = 'pumpkin'
      else if (patch > 0.65 && random() < FLOWER_CHANCE)
        plant = biome.flowers[Math.floor(flower * biome.flowers.length)]
      else if (random() < biome.plantDensity) plant = pick(random, biome.plants)
      if (!plant || (plant === 'cactus' && !roomForCactus(blocks, ground))) continue

      const stack = grown(plant, random)
      if (stack.some((_, up) => blocks[ground + (up + 1) * LAYER] !== air)) continue
      for (const [up, block] of stack.entries()) blocks[ground + (up + 1) * LAYER] = block
    }
  }
}

module.exports = { plantPass }
