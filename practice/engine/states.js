/** @import { Box, Properties } from './types' */
const { UserError } = require('./errors')
const { registry } = require('./registry')

const REPLACEABLE = new Set(
  `air cave_air void_air water lava short_grass fern dead_bush seagrass tall_seagrass fire soul_fire vine glow_lichen
  resin_clump light tall_grass large_fern structure_void bubble_column warped_roots nether_sprouts crimson_roots
  hanging_roots`.split(/\s+/),
)
const ALWAYS_IN_WATER = new Set(['water', 'bubble_column', 'kelp', 'kelp_plant', 'seagrass', 'tall_seagrass'])

/** @param {{type: string, num_values: number, values?: unknown[]}} property @returns {Properties[string][]} */
function valuesOf({ type, num_values: count, values }) {
  if (type === 'bool') return [true, false]
  return Array.from({ length: count }, (_, index) =>
    type === 'int' ? Number(values?.[index] ?? index) : String(values?.[index]),
  )
}

/** One state of one block. There is one object for each, so `===` compares them. */
class BlockState {
  /** @param {number} id */
  constructor(id) {
    this.id = id
    /** The block's entry in minecraft-data. */
    this.block = registry.blocksByStateId[id]
    this.name = this.block.name
    /** Booleans, numbers and strings, by the game's names. @type {Properties} */
    this.properties = {}
    let rest = id - this.block.minStateId
    for (const property of (this.block.states ?? []).toReversed()) {
      this.properties[property.name] = valuesOf(property)[rest % property.num_values]
      rest = Math.floor(rest / property.num_values)
    }
    const { blocks, shapes } = /** @type {any} */ (registry).blockCollisionShapes
    const shape = blocks[this.name]
    /** What it collides with, within its own cell. @type {Box[]} */
    this.shapes = shapes[Array.isArray(shape) ? shape[id - this.block.minStateId] : shape] ?? []
    this.isFullCube = this.shapes.length === 1 && this.shapes[0].join() === '0,0,0,1,1,1'
    this.isAir = /^(cave_|void_)?air$/.test(this.name)
    this.holdsWater = ALWAYS_IN_WATER.has(this.name) || this.properties.waterlogged === true
    this.isReplaceable = REPLACEABLE.has(this.name) || (this.name === 'snow' && this.properties.layers === 1)
  }

  /** The same block with some properties changed. @param {Properties} changes */
  with(changes) {
    for (const name of Object.keys(changes)) {
      if (!(name in this.properties)) throw new UserError(`The block ${this.name} has no property "${name}".`)
    }
    let offset = 0
    for (const property of this.block.states ?? []) {
      const values = valuesOf(property).map(String)
      const wanted = String(changes[property.name] ?? this.properties[property.name])
      if (!values.includes(wanted)) {
        throw new UserError(`The ${property.name} of ${this.name} is one of ${values.join(', ')}, not "${wanted}".`)
      }
      offset = offset * values.length + values.indexOf(wanted)
    }
    return stateById(this.block.minStateId + offset)
  }
}

/** @type {BlockState[]} */
const known = new Array(Object.keys(registry.blocksByStateId).length)

/** @param {number} id @returns {BlockState} */
function stateById(id) {
  known[id] ??= new BlockState(id)
  return known[id]
}

/** A block's default state, with any properties given. @param {string} name @param {Properties} [properties] */
function stateOf(name, properties) {
  if (!Object.hasOwn(registry.blocksByName, name)) throw new UserError(`There is no block called "${name}".`)
  const state = stateById(registry.blocksByName[name].defaultState)
  return properties ? state.with(properties) : state
}

const AIR = stateOf('air')

module.exports = { AIR, BlockState, stateById, stateOf }
