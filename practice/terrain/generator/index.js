// Terrain from a seed. A change to what a seed yields needs a new save format in ../store.js.

const { stateOf } = require('../../engine/states')
const { emptyDraft } = require('../draft')
const { outwards, safeSpot } = require('../spawn')
const { BIOMES } = require('./biomes')
const { cavePass } = require('./caves')
const { SeededRandom } = require('./random')
const { groundPass } = require('./ground')
const { orePass } = require('./ores')
const { plantPass } = require('./plants')
const { poolPass } = require('./pools')
const { createRelief } = require('./relief')
const { treePass } = require('./trees')

const SPAWN_SEARCH_CHUNKS = 256
const SPAWN_BIOMES = [BIOMES.plains, BIOMES.forest, BIOMES.birchForest, BIOMES.taiga, BIOMES.savanna]

/**
 * @typedef {object} Ingredients
 * @property {import('../draft').Registry} registry
 * @property {SeededRandom} rng
 * @property {import('./relief').Relief} relief
 * @property {(name: string) => number} state A block's default state.
 * @property {(name: string, properties: import('../../engine/types').Properties) => number} stateWith
 *
 * @typedef {(draft: import('../draft').Draft, chunkX: number, chunkZ: number) => void} Pass
 */

/** @param {import('../draft').Registry} registry @param {string} seed @returns {import('../draft').Land} */
function generatedLand(registry, seed) {
  const rng = new SeededRandom(seed)
  const relief = createRelief(rng)
  const state = (/** @type {string} */ name) => registry.blocksByName[name].defaultState
  /** @type {Ingredients} */
  const ingredients = { registry, rng, relief, state, stateWith: (name, properties) => stateOf(name, properties).id }
  const passes = [groundPass, cavePass, orePass, poolPass, treePass, plantPass].map((pass) => pass(ingredients))

  /** @param {number} chunkX @param {number} chunkZ */
  function draft(chunkX, chunkZ) {
    const chunk = emptyDraft()
    for (const pass of passes) pass(chunk, chunkX, chunkZ)
    return chunk
  }

  function findSpawn() {
    for (const [chunkX, chunkZ] of outwards(SPAWN_SEARCH_CHUNKS)) {
      const middle = { x: chunkX * 16 + 8, z: chunkZ * 16 + 8 }
      if (!SPAWN_BIOMES.includes(relief(middle.x, middle.z).biome)) continue
      const spot = safeSpot(registry, draft(chunkX, chunkZ), chunkX, chunkZ, middle)
      if (spot && spot.y > relief(spot.x, spot.z).height) return spot
    }
    throw new Error(`seed ${seed} has no dry land`)
  }

  return { draft, findSpawn }
}

module.exports = { generatedLand }
