/** @import { BlockState } from './states' */
/** @import { BlockBehaviour, Cause, Face, Stack } from './types' */
/** @import { World } from './world' */
const { Vec3 } = require('vec3')
const { MAX_Y, MIN_Y, chunkKey, mayHold } = require('./chunks')
const { FACES, STEP } = require('./faces')
const { lootOf } = require('./loot')
const { registry } = require('./registry')
const { AIR, stateById, stateOf } = require('./states')
const { canHarvest } = require('./tools')

const UNLOADED = stateOf('void_air')
// A scheduled tick waits for its chunk to be loaded.
const TICKS_BETWEEN_TRIES = 100
const LONGEST_CHAIN = 1_000_000
/** @type {BlockBehaviour[]} */
const NONE = []

/** @param {{x: number, y: number, z: number}} position */
const positionKey = ({ x, y, z }) => `${x},${y},${z}`
/** @param {string} key */
const positionOfKey = (key) => new Vec3(.../** @type {[number, number, number]} */ (key.split(',').map(Number)))

/** The blocks of the loaded chunks, and what they do. */
class Blocks {
  /** @type {Map<string, BlockBehaviour[]>} */
  #behaviours = new Map()
  /** @type {(() => void)[]} */
  #updates = []
  #updating = false
  /** The positions of `scheduled`, by the tick at which they are due. @type {Map<number, string[]>} */
  #due = new Map()

  /** @param {World} world */
  constructor(world) {
    this.world = world
    /** What block entities hold, by position. @type {Record<string, object>} */
    this.saved = world.store.section('blocks', () => ({}))
    /** Scheduled ticks, by position. @type {Record<string, {name: string, due: number}>} */
    this.scheduled = world.store.section('scheduled', () => ({}))
    for (const [key, { name, due }] of Object.entries(this.scheduled)) this.#book(key, name, due - world.age)
  }

  /** Adds behaviour to blocks; a block may have several.
   * @param {string | string[] | RegExp} names @param {BlockBehaviour} behaviour */
  define(names, behaviour) {
    const matching =
      names instanceof RegExp
        ? Object.keys(registry.blocksByName).filter((name) => names.test(name))
        : [names].flat().map((name) => stateOf(name).name)
    for (const name of matching) this.#behaviours.set(name, [...(this.#behaviours.get(name) ?? []), behaviour])
  }

  /** @param {BlockState} state */
  behavioursOf(state) {
    return this.#behaviours.get(state.name) ?? NONE
  }

  /** The block that holds a position: void_air outside the loaded world. @param {{x: number, y: number, z: number}} position */
  get({ x, y, z }) {
    return this.at(Math.floor(x), Math.floor(y), Math.floor(z))
  }

  /** The block next to a cell. @param {Vec3} cell @param {Face} face */
  beside({ x, y, z }, face) {
    const step = STEP[face]
    return this.at(x + step.x, y + step.y, z + step.z)
  }

  /** `get` for whole numbers, with no allocation. @param {number} x @param {number} y @param {number} z */
  at(x, y, z) {
    const section = this.world.chunks.loaded.get(chunkKey(x >> 4, z >> 4))?.column.sections[(y - MIN_Y) >> 4]
    return section ? stateById(section.data.get(((y & 15) << 8) | ((z & 15) << 4) | (x & 15))) : UNLOADED
  }

  /** Changes a block, tells the players who see it and, unless `quiet`, updates it and its neighbours.
   * @param {Vec3} position @param {BlockState} after @param {Cause} by @param {{quiet?: boolean}} [options]
   * @returns {boolean} whether anything changed */
  set(position, after, by, { quiet = false } = {}) {
    const chunk = this.world.chunks.at(position)
    const before = this.get(position)
    if (!chunk || before === after || position.y < MIN_Y || position.y > MAX_Y) return false
    chunk.column.setBlockStateId({ x: position.x & 15, y: position.y, z: position.z & 15 }, after.id)
    chunk.changed = true
    if (this.#ticksAtRandom(after.id)) chunk.randomSections?.add((position.y - MIN_Y) >> 4)
    const change = { position, before, after, by }
    this.together(() => {
      if (before.name !== after.name) {
        for (const behaviour of this.behavioursOf(before)) behaviour.removed?.(change)
        delete this.saved[positionKey(position)]
      }
      this.world.hooks.blockChanged.emit(change)
      if (quiet) return
      this.#updates.push(() => {
        if (this.get(position) === after) for (const behaviour of this.behavioursOf(after)) behaviour.placed?.(change)
        this.updateNeighbours(position, by)
      })
    })
    return true
  }

  /** Holds updates back until `change` is done, so that both halves of a door can be set. @param {() => void} change */
  together(change) {
    if (this.#updating) return change()
    this.#updating = true
    try {
      change()
      for (let next = 0; next < Math.min(this.#updates.length, LONGEST_CHAIN); next++) this.#updates[next]()
    } finally {
      this.#updates.length = 0
      this.#updating = false
    }
  }

  /** @param {Vec3} from @param {Cause} by */
  updateNeighbours(from, by) {
    for (const face of FACES) {
      const position = from.plus(STEP[face])
      const state = this.get(position)
      for (const behaviour of this.behavioursOf(state)) {
        if (this.get(position) === state) behaviour.neighbourChanged?.(position, state, from, by)
      }
    }
  }

  /** Breaks a block and drops its loot. `tool` is what a player dug it with (null for a hand); with no `tool`,
   * it drops even if a player would need one.
   * @param {Vec3} position @param {Cause} by @param {{tool?: Stack | null, drop?: boolean}} [options] */
  destroy(position, by, { tool, drop = true } = {}) {
    const state = this.get(position)
    if (state.isAir) return
    this.set(position, state.holdsWater ? stateOf('water') : AIR, by)
    if (!drop || (tool !== undefined && !canHarvest(state, tool))) return
    const own = this.behavioursOf(state).reduce(
      (/** @type {Stack[] | undefined} */ found, behaviour) => found ?? behaviour.drops?.(state, tool ?? null),
      undefined,
    )
    for (const stack of own ?? lootOf(state, tool ?? null, this.world.random)) this.world.popItem(position, stack)
  }

  /** A block entity's state: plain JSON that is changed in place, saved with the world and deleted with the block.
   * @template {object} State @param {Vec3} position @param {() => State} create @returns {State} */
  data(position, create) {
    this.saved[positionKey(position)] ??= create()
    return /** @type {State} */ (this.saved[positionKey(position)])
  }

  /** Asks for one `scheduledTick` of the block now there, unless one is pending. @param {Vec3} position @param {number} delay in ticks */
  schedule(position, delay) {
    const { name } = this.get(position)
    const key = positionKey(position)
    if (this.scheduled[key]?.name !== name) this.#book(key, name, delay)
  }

  /** @param {string} key @param {string} name @param {number} delay */
  #book(key, name, delay) {
    const due = this.world.age + Math.max(Math.ceil(delay), 1)
    this.scheduled[key] = { name, due }
    if (!this.#due.get(due)?.push(key)) this.#due.set(due, [key])
  }

  /** @param {string} key */
  #runScheduled(key) {
    if (this.scheduled[key]?.due !== this.world.age) return
    const { name } = this.scheduled[key]
    const position = positionOfKey(key)
    if (!this.world.chunks.at(position)) return this.#book(key, name, TICKS_BETWEEN_TRIES)
    delete this.scheduled[key]
    const state = this.get(position)
    if (state.name === name)
      for (const behaviour of this.behavioursOf(state)) behaviour.scheduledTick?.(position, state)
  }

  tick() {
    for (const key of this.#due.get(this.world.age) ?? []) this.world.guard(() => this.#runScheduled(key))
    this.#due.delete(this.world.age)
    for (const chunk of this.world.chunks.loaded.values()) this.#tickAtRandom(chunk)
  }

  /** @param {number} id */
  #ticksAtRandom = (id) => this.behavioursOf(stateById(id)).some((behaviour) => behaviour.randomTick)

  /** @param {import('./chunks').Chunk} chunk */
  #tickAtRandom(chunk) {
    const { sections } = chunk.column
    chunk.randomSections ??= new Set([...sections.keys()].filter((at) => mayHold(sections[at], this.#ticksAtRandom)))
    for (const index of chunk.randomSections) {
      for (let turn = 0; turn < this.world.rules.randomTickSpeed; turn++) {
        const cell = Math.floor(this.world.random() * 4096)
        const state = stateById(sections[index].data.get(cell))
        for (const behaviour of this.behavioursOf(state)) {
          behaviour.randomTick?.(positionInSection(chunk, index, cell), state)
        }
      }
    }
  }
}

/** @param {{x: number, z: number}} chunk @param {number} section @param {number} cell */
function positionInSection(chunk, section, cell) {
  return new Vec3(chunk.x * 16 + (cell & 15), MIN_Y + section * 16 + (cell >> 8), chunk.z * 16 + ((cell >> 4) & 15))
}

module.exports = { Blocks, positionInSection, positionKey, positionOfKey }
