// Ores and pockets of other rock, with the game's heights and numbers of attempts.
// Differs from the game: veins are rounder and stop at chunk borders, and there are no giant veins or geodes.

const { HEIGHT, LAYER, MIN_Y, indexOf } = require('../draft')
const { BIOMES } = require('./biomes')
const { between } = require('./random')

/**
 * @typedef {object} Deposit
 * @property {string} block
 * @property {number} attempts A chunk; a fraction is a chance.
 * @property {[number, number]} heights Some reach beyond the world, and attempts there are lost.
 * @property {number} blocks In an average whole vein.
 * @property {boolean} [peaked] Commonest midway between the heights, rather than even.
 * @property {number} [discardOnAir] The chance that a block is left out when it touches air.
 * @property {boolean} [mountains] Found only there.
 */

/** @type {Deposit[]} */
const DEPOSITS = [
  { block: 'dirt', attempts: 7, heights: [0, 160], blocks: 110 },
  { block: 'gravel', attempts: 14, heights: [-64, 319], blocks: 110 },
  ...['granite', 'diorite', 'andesite'].flatMap(
    (block) =>
      /** @type {Deposit[]} */ ([
        { block, attempts: 2, heights: [0, 60], blocks: 600 },
        { block, attempts: 1 / 6, heights: [64, 128], blocks: 600 },
      ]),
  ),
  { block: 'tuff', attempts: 2, heights: [-64, 0], blocks: 600 },
  { block: 'coal_ore', attempts: 30, heights: [136, 319], blocks: 20 },
  { block: 'coal_ore', attempts: 20, heights: [0, 192], blocks: 20, peaked: true, discardOnAir: 0.5 },
  { block: 'iron_ore', attempts: 90, heights: [80, 384], blocks: 6, peaked: true },
  { block: 'iron_ore', attempts: 10, heights: [-24, 56], blocks: 6, peaked: true },
  { block: 'iron_ore', attempts: 10, heights: [-64, 72], blocks: 2.5 },
  { block: 'copper_ore', attempts: 16, heights: [-16, 112], blocks: 7.5, peaked: true },
  { block: 'gold_ore', attempts: 4, heights: [-64, 32], blocks: 6, peaked: true, discardOnAir: 0.5 },
  { block: 'gold_ore', attempts: 0.5, heights: [-64, -48], blocks: 6, discardOnAir: 0.5 },
  { block: 'redstone_ore', attempts: 4, heights: [-64, 15], blocks: 5.2 },
  { block: 'redstone_ore', attempts: 8, heights: [-96, -32], blocks: 5.2, peaked: true },
  { block: 'lapis_ore', attempts: 2, heights: [-32, 32], blocks: 4.4, peaked: true },
  { block: 'lapis_ore', attempts: 4, heights: [-64, 64], blocks: 4.4, discardOnAir: 1 },
  { block: 'diamond_ore', attempts: 7, heights: [-144, 16], blocks: 2.5, peaked: true, discardOnAir: 0.5 },
  { block: 'diamond_ore', attempts: 2, heights: [-64, -4], blocks: 5.2, discardOnAir: 0.5 },
  { block: 'diamond_ore', attempts: 4, heights: [-144, 16], blocks: 5.2, peaked: true, discardOnAir: 1 },
  { block: 'diamond_ore', attempts: 1 / 9, heights: [-144, 16], blocks: 10, peaked: true, discardOnAir: 0.7 },
  { block: 'emerald_ore', attempts: 100, heights: [-16, 480], blocks: 1, peaked: true, mountains: true },
]

/** @param {Uint16Array} blocks @param {number} cell */
function touchesAir(blocks, cell) {
  const [x, z] = [cell & 15, (cell >> 4) & 15]
  const sides = [-LAYER, LAYER, x > 0 ? -1 : 0, x < 15 ? 1 : 0, z > 0 ? -16 : 0, z < 15 ? 16 : 0]
  return sides.some((side) => blocks[cell + side] === 0)
}

/**
 * Visits a lump of about `size` blocks, which is kept inside the chunk.
 * @param {import('./random').Random} random @param {number} centreY @param {number} size
 * @param {(cell: number) => void} visit
 */
function eachInLump(random, centreY, size, visit) {
  const radius = Math.cbrt((size * (0.5 + random()) * 3) / (4 * Math.PI))
  const stretch = 0.8 + 0.45 * random()
  const [wide, deep] = [Math.min(7.5, radius * stretch), Math.min(7.5, radius / stretch)]
  const centreX = wide - 1 + random() * (17 - 2 * wide)
  const centreZ = deep - 1 + random() * (17 - 2 * deep)
  const highest = Math.min(MIN_Y + HEIGHT - 1, centreY + radius)
  for (let y = Math.max(MIN_Y, Math.ceil(centreY - radius)); y <= highest; y++) {
    for (let z = Math.max(0, Math.ceil(centreZ - deep)); z <= Math.min(15, centreZ + deep); z++) {
      const reach = wide * Math.sqrt(1 - ((y - centreY) / radius) ** 2 - ((z - centreZ) / deep) ** 2)
      const last = Math.min(15, centreX + reach)
      for (let x = Math.max(0, Math.ceil(centreX - reach)); x <= last; x++) visit(indexOf(x, y, z))
    }
  }
}

/** @param {import('.').Ingredients} ingredients @returns {import('.').Pass} */
function orePass({ rng, relief, state }) {
  const [STONE, DEEP] = [1, 2]
  const host = new Uint8Array(1 << 16)
  for (const name of ['stone', 'granite', 'diorite', 'andesite']) host[state(name)] = STONE
  for (const name of ['deepslate', 'tuff']) host[state(name)] = DEEP

  return ({ blocks }, chunkX, chunkZ) => {
    const random = rng.stream('ores', chunkX, chunkZ)
    const { biome, height } = relief(chunkX * 16 + 8, chunkZ * 16 + 8)
    for (const { block, attempts, heights, blocks: size, peaked, discardOnAir = 0, mountains } of DEPOSITS) {
      if (mountains && biome !== BIOMES.hills && biome !== BIOMES.peaks) continue
      const inStone = state(block)
      const inDeepslate = block.endsWith('_ore') ? state(`deepslate_${block}`) : inStone
      /** @param {number} cell */
      const replace = (cell) => {
        const rock = host[blocks[cell]]
        if (rock === 0 || (discardOnAir > 0 && random() < discardOnAir && touchesAir(blocks, cell))) return
        blocks[cell] = rock === DEEP ? inDeepslate : inStone
      }
      for (let left = Math.floor(attempts + random()); left > 0; left--) {
        const roll = between(random, heights[0], heights[1])
        const y = peaked ? (roll + between(random, heights[0], heights[1])) / 2 : roll
        if (y < height + 24) eachInLump(random, y + random() - 0.5, size, replace)
      }
    }
  }
}

module.exports = { orePass }
