// The overworld of a real save, read-only. Where it has no finished chunk, other land fills in.

const crypto = require('node:crypto')
const nbt = require('prismarine-nbt')
const { MIN_Y, SECTIONS, SECTION_BIOMES, SECTION_BLOCKS, emptyDraft } = require('../draft')
const { UserError } = require('../../engine/errors')
const { BIOME_WIDTHS, BLOCK_WIDTHS, unpackInto } = require('../packing')
const { safeSpot } = require('../spawn')
const { OLDEST_DATA_VERSION, findRegions, readSpawn, tooOld } = require('./folder')
const { bareName, createPalette } = require('./palette')

/**
 * @typedef {import('../draft').Draft} Draft
 * @typedef {import('./region').Region} Region
 * @typedef {[number, number][]} Longs
 *
 * @typedef {object} StoredChunk
 * @property {number} [DataVersion]
 * @property {string} [Status]
 * @property {unknown} [below_zero_retrogen] Marks a chunk upgraded from before 1.18, whole but for its depths.
 * @property {StoredSection[]} sections
 *
 * @typedef {object} StoredSection
 * @property {number} Y
 * @property {{palette: import('./palette').PaletteEntry[], data?: Longs}} [block_states]
 * @property {{palette: string[], data?: Longs}} [biomes]
 */

/** @param {StoredChunk} chunk */
function isCurrent(chunk) {
  return (chunk.DataVersion ?? 0) >= OLDEST_DATA_VERSION
}

/** @param {Draft} draft @param {StoredSection} section @param {ReturnType<typeof createPalette>} palette */
function copySection(draft, { Y, block_states: blocks, biomes }, palette) {
  const number = Y - MIN_Y / 16
  if (number < 0 || number >= SECTIONS) return
  if (blocks) {
    const target = draft.blocks.subarray(number * SECTION_BLOCKS, (number + 1) * SECTION_BLOCKS)
    unpackInto(target, blocks.palette.map(palette.stateId), blocks.data, BLOCK_WIDTHS)
  }
  if (biomes) {
    const target = draft.biomes.subarray(number * SECTION_BIOMES, (number + 1) * SECTION_BIOMES)
    unpackInto(target, biomes.palette.map(palette.biomeId), biomes.data, BIOME_WIDTHS)
  }
}

/** @param {[number, number][]} chunks @returns {{x: number, z: number}} in blocks */
function middleOf(chunks) {
  const [x, z] = [0, 1].map((axis) => chunks.reduce((sum, chunk) => sum + chunk[axis] * 16 + 8, 0) / chunks.length)
  return { x, z }
}

class RealLand {
  /** @param {import('../draft').Registry} registry @param {string} folder @param {import('../draft').Land} beyond */
  constructor(registry, folder, beyond) {
    this.registry = registry
    this.folder = folder
    this.beyond = beyond
    this.regions = findRegions(folder)
    this.worldSpawn = readSpawn(folder)
    this.palette = createPalette(registry)
    // A header holds the time at which each chunk was saved, so the hash changes when the world is played.
    const hash = crypto.createHash('sha256')
    for (const [name, region] of this.regions) hash.update(name).update(region.readHeader())
    this.fingerprint = hash.digest('hex')
  }

  /** @param {number} chunkX @param {number} chunkZ @returns {Draft} */
  draft(chunkX, chunkZ) {
    return this.finishedDraft(chunkX, chunkZ) ?? this.beyond.draft(chunkX, chunkZ)
  }

  /** @param {number} chunkX @param {number} chunkZ @returns {Draft | null} */
  finishedDraft(chunkX, chunkZ) {
    const region = this.regions.get(`${chunkX >> 5}.${chunkZ >> 5}`)
    const chunk = region && finishedChunk(region, chunkX, chunkZ)
    if (!chunk) return null
    const draft = chunk.below_zero_retrogen ? this.depths(chunkX, chunkZ) : emptyDraft()
    const lowest = chunk.below_zero_retrogen ? 0 : MIN_Y / 16
    try {
      for (const section of chunk.sections) if (section.Y >= lowest) copySection(draft, section, this.palette)
    } catch (error) {
      throw region.damaged(`in chunk ${chunkX},${chunkZ}, ${error instanceof Error ? error.message : error}`)
    }
    return draft
  }

  /** @param {number} chunkX @param {number} chunkZ @returns {Draft} other land's rock below y=0, and air above */
  depths(chunkX, chunkZ) {
    const draft = this.beyond.draft(chunkX, chunkZ)
    draft.blocks.fill(0, (-MIN_Y / 16) * SECTION_BLOCKS)
    return draft
  }

  /** Safe ground nearest to the world's spawn or, without one, to the middle of its fullest region. */
  findSpawn() {
    const { worldSpawn } = this
    /** @param {Region} region */
    const rank = (region) =>
      worldSpawn
        ? Math.hypot(region.regionX - (worldSpawn.x >> 9), region.regionZ - (worldSpawn.z >> 9))
        : -region.storedChunks().length
    const ranked = [...this.regions.values()].map((region) => ({ region, rank: rank(region) }))
    let sawOld = false
    for (const { region } of ranked.sort((a, b) => a.rank - b.rank)) {
      const stored = region.storedChunks()
      // Damage close to the spawn is better reported now than in the middle of a game.
      const finished = stored.filter(([x, z]) => mayBeFinished(region.readRaw(x, z)))
      const near = worldSpawn ?? middleOf(finished)
      const distance = (/** @type {number[]} */ [x, z]) => Math.hypot(x * 16 + 7.5 - near.x, z * 16 + 7.5 - near.z)
      for (const [x, z] of finished.sort((a, b) => distance(a) - distance(b))) {
        const draft = this.finishedDraft(x, z)
        const spot = draft && safeSpot(this.registry, draft, x, z, near)
        if (spot) return spot
      }
      sawOld ||= stored.slice(0, 1).some(([x, z]) => !isCurrent(storedChunk(region, x, z) ?? { sections: [] }))
    }
    if (sawOld) throw tooOld(this.folder)
    throw new UserError(`${this.folder} has no finished chunk with dry ground; explore it in the game first.`)
  }
}

/** A quick look for the NBT string "full", to spare parsing every chunk of a region. @param {Buffer | null} raw */
function mayBeFinished(raw) {
  return ['\0\x04full', 'minecraft:full', 'below_zero_retrogen'].some((mark) => raw?.includes(mark))
}

/** @param {Region} region @param {number} chunkX @param {number} chunkZ @returns {StoredChunk | null} */
function storedChunk(region, chunkX, chunkZ) {
  const tag = region.read(chunkX, chunkZ)
  return tag && nbt.simplify(tag)
}

/** @param {Region} region @param {number} chunkX @param {number} chunkZ @returns {StoredChunk | null} */
function finishedChunk(region, chunkX, chunkZ) {
  const chunk = storedChunk(region, chunkX, chunkZ)
  if (!chunk || !isCurrent(chunk)) return null
  return bareName(String(chunk.Status)) === 'full' || chunk.below_zero_retrogen ? chunk : null
}

module.exports = { RealLand }
