// A chunk as flat arrays, which are far quicker to fill than a column is through its setters.

const MIN_Y = -64
const HEIGHT = 384
const SECTIONS = HEIGHT / 16
const LAYER = 256
const SECTION_BLOCKS = 4096
const SECTION_BIOMES = 64

/**
 * @typedef {import('minecraft-data').IndexedData} Registry
 * @typedef {{x: number, y: number, z: number}} Point
 *
 * @typedef {object} Draft
 * @property {Uint16Array} blocks State ids, by `indexOf`.
 * @property {Uint16Array} biomes Biome ids, one for each cube of 4 blocks, in the same order.
 * @property {Record<string, unknown>} blockEntities NBT by "x,y,z", with x and z inside the chunk.
 *
 * @typedef {object} Land The terrain as it is before anyone changes it.
 * @property {() => Point} findSpawn
 * @property {(chunkX: number, chunkZ: number) => Draft} draft
 */

/** @returns {Draft} all air */
function emptyDraft() {
  return {
    blocks: new Uint16Array(HEIGHT * LAYER),
    biomes: new Uint16Array(SECTIONS * SECTION_BIOMES),
    blockEntities: {},
  }
}

/** @param {number} x inside the chunk @param {number} y in the world @param {number} z inside the chunk */
function indexOf(x, y, z) {
  return ((y - MIN_Y) << 8) | (z << 4) | x
}

module.exports = { HEIGHT, LAYER, MIN_Y, SECTIONS, SECTION_BIOMES, SECTION_BLOCKS, emptyDraft, indexOf }
