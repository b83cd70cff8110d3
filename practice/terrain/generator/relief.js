// The height and biome of every column: lakes, hills, mountains, cliffs, and the rivers that cut through them.
// Differs from the game: there are no overhangs, ravines or deep oceans.

const { BIOMES, lowlandBiome } = require('./biomes')

/** The highest water block of rivers and lakes, as in the game. */
const WATER_Y = 62
const REMEMBERED_CHUNKS = 256

/**
 * @typedef {object} Site One column of the world.
 * @property {number} height Of its top block.
 * @property {import('./biomes').Biome} biome
 * @property {boolean} breached Whether caves may open to the sky here.
 * @property {number} patch From -1 to 1, alike for a few blocks around; for patches of clay, flowers and the like.
 *
 * @typedef {(x: number, z: number) => Site} Relief
 */

/** Eases from 0 to 1 as `value` goes from `from` to `to`. @param {number} value @param {number} from @param {number} to */
function ramp(value, from, to) {
  const t = Math.min(1, Math.max(0, (value - from) / (to - from)))
  return t * t * (3 - 2 * t)
}

/** @param {import('./random').SeededRandom} rng @returns {Relief} */
function createRelief(rng) {
  const continents = rng.field('continents', 520)
  const ranges = rng.field('ranges', 610)
  const hills = rng.field('hills', 130)
  const knolls = rng.field('knolls', 42)
  const patches = rng.field('patches', 13)
  const plateaus = rng.field('plateaus', 210)
  const rivers = rng.field('rivers', 560)
  const warmth = rng.field('warmth', 900)
  const wetness = rng.field('wetness', 330)
  const breaches = rng.field('breaches', 70)

  /** @type {Relief} */
  function survey(x, z) {
    const [hill, knoll, patch] = [hills(x, z), knolls(x, z), patches(x, z)]
    const lake = ramp(continents(x, z) + 0.12 * hill, -0.45, -0.85)
    const mountain = ramp(ranges(x, z), 0.45, 1)
    // A plateau's rim is sheer on some sides and a walkable slope on others.
    const rim = 0.01 + 0.3 * ramp(hill, -0.2, 0.5)
    const plateau = ramp(plateaus(x, z) + 0.04 * knoll, 0.55, 0.55 + rim)
    const land = 69 + 5 * hill + 1.8 * knoll + 0.4 * patch + 11 * plateau
    const peaks = mountain * (52 - 26 * Math.abs(hill) + 6 * knoll)
    const uncut = (land + peaks) * (1 - lake) + (52 + 2 * knoll) * lake

    const fromRiver = Math.abs(rivers(x, z) + 0.035 * hill + 0.012 * knoll) + 0.25 * mountain
    const valley = Math.min(uncut, 64 + (uncut - 64) * ramp(fromRiver, 0.04, 0.22))
    const height = Math.floor(Math.min(valley, 58 + patch + (valley - 58 - patch) * ramp(fromRiver, 0.005, 0.07)))

    let biome = lowlandBiome(warmth(x, z) + 0.015 * knoll, wetness(x, z) + 0.04 * knoll)
    if (height < WATER_Y) biome = biome.frozen ? BIOMES.frozenRiver : lake > 0.3 ? BIOMES.ocean : BIOMES.river
    else if (height <= WATER_Y + 1 && lake > 0.1 && !biome.frozen) biome = BIOMES.beach
    else if (height + 3 * patch > 112) biome = BIOMES.peaks
    else if (mountain > 0.4) biome = BIOMES.hills
    return { height, biome, patch, breached: height > WATER_Y + 4 && biome.top !== 'sand' && breaches(x, z) > 0.6 }
  }

  /** @type {Map<number, Site[]>} */
  const surveyed = new Map()
  return (x, z) => {
    const key = (x >> 4) * 2 ** 22 + (z >> 4)
    let sites = surveyed.get(key)
    if (!sites) {
      if (surveyed.size >= REMEMBERED_CHUNKS) surveyed.clear()
      sites = new Array(256)
      surveyed.set(key, sites)
    }
    const column = ((z & 15) << 4) | (x & 15)
    sites[column] ??= survey(x, z)
    return sites[column]
  }
}

/** @param {Relief} relief @param {number} x @param {number} z @returns {number} the lowest of the four columns beside */
function lowestBeside(relief, x, z) {
  return Math.min(relief(x - 1, z).height, relief(x + 1, z).height, relief(x, z - 1).height, relief(x, z + 1).height)
}

module.exports = { WATER_Y, createRelief, lowestBeside }
