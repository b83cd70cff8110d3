// Where chunks come from and go to.

const fs = require('node:fs')
const path = require('node:path')
const { createColumns } = require('./column')
const { UserError } = require('../engine/errors')
const { flatLand } = require('./flat')
const { generatedLand } = require('./generator')
const { ChunkStore } = require('./store')

const DEFAULT_SEED = '0'

/**
 * @typedef {import('./column').Column} Column
 *
 * @typedef {object} TerrainOptions
 * @property {import('./draft').Registry} registry
 * @property {number | string | null} [seed] Left out, it is the save's own, or else 0.
 * @property {string | null} [source] The folder of a real world, which is only read.
 * @property {string | null} [copy] A file of surveyed chunks, which take the place of the land there.
 * @property {string | null} [saveDir] Left out, changes last until `close`.
 * @property {boolean} [flat]
 *
 * @typedef {object} Terrain
 * @property {string} seed
 * @property {import('./draft').Point} spawn The block in which a new player's feet stand.
 * @property {(chunkX: number, chunkZ: number) => Promise<Column>} load
 * @property {(chunkX: number, chunkZ: number, column: Column) => Promise<void>} save Needed only after a change.
 * @property {() => Promise<void>} close
 */

/** Follows links as far as the path exists. @param {string} file @returns {string} */
function realPath(file) {
  const whole = path.resolve(file)
  if (fs.existsSync(whole)) return fs.realpathSync(whole)
  return whole === path.dirname(whole) ? whole : path.join(realPath(path.dirname(whole)), path.basename(whole))
}

/** @param {import('./store').Origin} origin */
function describe({ flat, seed, source }) {
  if (source) return `the world in ${source} (seed ${seed})`
  return flat ? 'flat ground' : `seed ${seed}`
}

/** @param {import('./store').Origin} saved @param {import('./store').Origin} wanted @param {string | null} saveDir */
function refuseToMix(saved, wanted, saveDir) {
  const remedy = 'choose another save folder, or move this one away to start afresh'
  if (saved.source && saved.source === wanted.source && saved.fingerprint !== wanted.fingerprint) {
    throw new UserError(`${saved.source} has been played since ${saveDir} was saved from it; ${remedy}.`)
  }
  if (saved.flat !== wanted.flat || saved.seed !== wanted.seed || saved.fingerprint !== wanted.fingerprint) {
    throw new UserError(`${saveDir} was made from ${describe(saved)}, not ${describe(wanted)}; ${remedy}.`)
  }
}

/**
 * Throws an error marked `userFacing` for a folder that cannot be used; so may `load` and `save`.
 * @param {TerrainOptions} options
 * @returns {Promise<Terrain>}
 */
async function openTerrain({ registry, seed = null, source = null, copy = null, saveDir = null, flat = false }) {
  const sourceDir = source === null ? null : realPath(source)
  if (sourceDir && saveDir && path.join(realPath(saveDir), path.sep).startsWith(path.join(sourceDir, path.sep))) {
    throw new UserError(`${saveDir} is inside ${source}, which is never written to; choose a folder outside it.`)
  }
  const store = new ChunkStore(saveDir)
  const record = store.readRecord()
  const usedSeed = String(seed ?? record?.seed ?? DEFAULT_SEED)
  const made = flat ? flatLand(registry) : generatedLand(registry, usedSeed)
  const real = sourceDir === null ? null : new (require('./anvil').RealLand)(registry, sourceDir, made)
  const land = real ?? (copy ? require('./copied').copiedLand(registry, copy, made) : made)

  const origin = { flat, seed: usedSeed, source: sourceDir, fingerprint: real?.fingerprint ?? null }
  if (record) refuseToMix(record, origin, saveDir)
  const spawn = record?.spawn ?? land.findSpawn()
  if (!record) store.writeRecord({ ...origin, spawn })

  const columns = createColumns(registry)
  const level = flat && land === made ? columns.mould(land.draft(0, 0)) : null
  return {
    seed: usedSeed,
    spawn,
    async load(chunkX, chunkZ) {
      const saved = store.read(chunkX, chunkZ)
      return saved ? columns.fromDump(saved) : (level ?? columns.mould(land.draft(chunkX, chunkZ)))()
    },
    async save(chunkX, chunkZ, column) {
      store.write(chunkX, chunkZ, { sections: column.dump(), blockEntities: column.blockEntities })
    },
    async close() {
      store.close()
    },
  }
}

module.exports = { openTerrain }
