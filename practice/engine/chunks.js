/** @import { Column, Terrain } from './types' */
/** @import { World } from './world' */

const MIN_Y = -64
const MAX_Y = 319

/** @typedef {object} Chunk
 * @property {number} x
 * @property {number} z
 * @property {Column} column
 * @property {boolean} changed since it was last saved
 * @property {number} wantedAt the world's age when something last needed it
 * @property {Set<number>} [randomSections] the sections that may hold a block with random ticks */

/** @param {number} x @param {number} z */
const chunkKey = (x, z) => x * 0x400000 + z

/** Whether a section may hold a state that passes `test`, judged by its palette alone.
 * @param {Column['sections'][number]} section @param {(id: number) => boolean} test */
function mayHold({ data }, test) {
  return data.value === undefined ? (data.palette?.some(test) ?? true) : test(data.value)
}

/** The chunks in memory. */
class Chunks {
  /** @type {Map<number, Chunk>} */
  loaded = new Map()
  /** @type {Map<number, Promise<Chunk>>} */
  #loading = new Map()
  /** @type {Map<number, Promise<void>>} */
  #saving = new Map()

  /** @param {World} world @param {Terrain} terrain */
  constructor(world, terrain) {
    this.world = world
    this.terrain = terrain
  }

  get loadsUnderWay() {
    return this.#loading.size
  }

  /** The chunk that holds a position, if it is loaded. @param {{x: number, z: number}} position */
  at({ x, z }) {
    return this.loaded.get(chunkKey(Math.floor(x) >> 4, Math.floor(z) >> 4))
  }

  /** @param {number} x @param {number} z @returns {Promise<Chunk>} */
  async load(x, z) {
    const key = chunkKey(x, z)
    let chunk = this.loaded.get(key)
    if (!chunk) {
      const loading = this.#loading.get(key) ?? this.#read(x, z).finally(() => this.#loading.delete(key))
      this.#loading.set(key, loading)
      chunk = await loading
    }
    chunk.wantedAt = this.world.age
    return chunk
  }

  /** Loads every chunk that a box of positions touches.
   * @param {{x: number, z: number}} low @param {{x: number, z: number}} [high] */
  async loadArea(low, high = low) {
    const loads = []
    for (let x = Math.floor(low.x) >> 4; x <= Math.floor(high.x) >> 4; x++) {
      for (let z = Math.floor(low.z) >> 4; z <= Math.floor(high.z) >> 4; z++) loads.push(() => this.load(x, z))
    }
    // A slow load may outlast the first chunks' stay, so ask until all are here at once.
    let chunks
    do chunks = await Promise.all(loads.map((load) => load()))
    while (chunks.some((chunk) => this.loaded.get(chunkKey(chunk.x, chunk.z)) !== chunk))
  }

  /** @param {number} x @param {number} z */
  async #read(x, z) {
    await this.#saving.get(chunkKey(x, z))
    const chunk = { x, z, column: await this.terrain.load(x, z), changed: false, wantedAt: this.world.age }
    this.loaded.set(chunkKey(x, z), chunk)
    this.world.guard(() => this.world.hooks.chunkLoaded.emit({ x, z }))
    return chunk
  }

  /** @param {Chunk} chunk */
  async #save(chunk) {
    const key = chunkKey(chunk.x, chunk.z)
    if (!chunk.changed) return
    chunk.changed = false
    const write = () => this.terrain.save(chunk.x, chunk.z, chunk.column)
    const saving = (this.#saving.get(key) ?? Promise.resolve()).then(write, write)
    this.#saving.set(key, saving)
    try {
      await saving
    } catch (error) {
      chunk.changed = true
      throw error
    } finally {
      if (this.#saving.get(key) === saving) this.#saving.delete(key)
    }
  }

  /** Saves it if need be and lets it go, unless it is wanted meanwhile. @param {Chunk} chunk */
  async unload(chunk) {
    const key = chunkKey(chunk.x, chunk.z)
    const { wantedAt } = chunk
    if (this.#saving.has(key)) return
    await this.#save(chunk)
    if (!chunk.changed && chunk.wantedAt === wantedAt) this.loaded.delete(key)
  }

  async saveAll() {
    for (const chunk of [...this.loaded.values()]) await this.#save(chunk)
    await Promise.all(this.#saving.values())
  }
}

module.exports = { Chunks, MAX_Y, MIN_Y, chunkKey, mayHold }
