// Where chunks come from and go to.

const { createColumns } = require('./column')
const { flatLand } = require('./flat')
const { ChunkStore } = require('./store')

/**
 * @typedef {import('./column').Column} Column
 *
 * @typedef {object} TerrainOptions
 * @property {import('./draft').Registry} registry
 * @property {number | string | null} [seed] Left out, it is the save's own, or else 0.
 * @property {string | null} [source] The folder of a real world, which is only read.
 * @property {string | null} [saveDir] Left out, changes last until `close`.
 * @property {boolean} [flat]
 *
 * @typedef {object} Terrain
 * @property {import('./draft').Point} spawn The block in which a new player's feet stand.
 * @property {(chunkX: number, chunkZ: number) => Promise<Column>} load
 * @property {(chunkX: number, chunkZ: number, column: Column) => Promise<void>} save Needed only after a change.
 * @property {() => Promise<void>} close
 */

/** @param {TerrainOptions} options @returns {Promise<Terrain>} */
async function openTerrain({ registry, saveDir = null }) {
  const store = new ChunkStore(saveDir)
  const land = flatLand(registry)
  const columns = createColumns(registry)
  return {
    spawn: land.findSpawn(),
    async load(chunkX, chunkZ) {
      const saved = store.read(chunkX, chunkZ)
      return saved ? columns.fromDump(saved) : columns.fromDraft(land.draft(chunkX, chunkZ))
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
