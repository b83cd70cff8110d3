// What covers and grows on each kind of land.

/**
 * @typedef {'oak' | 'birch' | 'spruce' | 'acacia'} Species
 *
 * @typedef {object} Biome
 * @property {string} name The game's own.
 * @property {string} top
 * @property {string} soil
 * @property {number} treeDensity Attempts a chunk.
 * @property {Species[]} trees A name given twice is twice as likely; so too for plants.
 * @property {number} plantDensity The share of the ground that they cover.
 * @property {string[]} plants
 * @property {string[]} flowers
 * @property {boolean} frozen
 */

/** @param {string} name @param {Partial<Biome>} traits @returns {Biome} */
function biome(name, traits) {
  const bare = { treeDensity: 0, trees: [], plantDensity: 0, plants: ['short_grass'], flowers: [], frozen: false }
  return { name, top: 'grass_block', soil: 'dirt', ...bare, ...traits }
}

const SANDY = { top: 'sand', soil: 'sand' }
const COMMON_FLOWERS = ['dandelion', 'poppy']

const BIOMES = {
  plains: biome('plains', {
    treeDensity: 0.3,
    trees: ['oak'],
    plantDensity: 0.2,
    plants: [...Array(11).fill('short_grass'), 'tall_grass'],
    flowers: [...COMMON_FLOWERS, 'azure_bluet', 'oxeye_daisy', 'cornflower', 'red_tulip'],
  }),
  forest: biome('forest', {
    treeDensity: 8,
    trees: ['oak', 'oak', 'oak', 'oak', 'birch'],
    plantDensity: 0.07,
    flowers: [...COMMON_FLOWERS, 'lily_of_the_valley'],
  }),
  birchForest: biome('birch_forest', { treeDensity: 7, trees: ['birch'], plantDensity: 0.07, flowers: COMMON_FLOWERS }),
  taiga: biome('taiga', {
    treeDensity: 7,
    trees: ['spruce'],
    plantDensity: 0.08,
    plants: [...Array(20).fill('fern'), ...Array(8).fill('short_grass'), 'large_fern', 'sweet_berry_bush'],
  }),
  snowyTaiga: biome('snowy_taiga', { treeDensity: 4, trees: ['spruce'], frozen: true }),
  savanna: biome('savanna', { treeDensity: 1.3, trees: ['acacia', 'acacia', 'acacia', 'oak'], plantDensity: 0.3 }),
  desert: biome('desert', { ...SANDY, plantDensity: 0.008, plants: ['dead_bush', 'cactus'] }),
  hills: biome('windswept_hills', { treeDensity: 0.6, trees: ['spruce', 'oak'], plantDensity: 0.04 }),
  peaks: biome('stony_peaks', { top: 'stone', soil: 'stone' }),
  beach: biome('beach', SANDY),
  river: biome('river', {}),
  frozenRiver: biome('frozen_river', { frozen: true }),
  ocean: biome('ocean', {}),
}

/** @param {number} warmth @param {number} wetness both from -1 to 1 @returns {Biome} */
function lowlandBiome(warmth, wetness) {
  if (warmth < -0.68) return BIOMES.snowyTaiga
  if (warmth < -0.4) return BIOMES.taiga
  if (warmth > 0.55) return wetness < -0.1 ? BIOMES.desert : BIOMES.savanna
  if (wetness < -0.12) return BIOMES.plains
  return wetness > 0.55 ? BIOMES.birchForest : BIOMES.forest
}

module.exports = { BIOMES, lowlandBiome }
