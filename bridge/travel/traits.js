// What a block state means to somebody on foot. It is read from the server's own registry, so any version will do.
const { is } = require('../runtime/facts')

const WATER = 1
const LAVA = 2
const HARMFUL = 4
const CLIMBABLE = 8
/** A door or a gate that a hand can open. */
const DOOR = 16
const FARMLAND = 32
const LEAVES = 64
/** Better not stepped on: it slows, or sets something off. */
const AWKWARD = 128
const SLIPPERY = 256
const UNLOADED = 512
const HOLDS_DOWN = 1024

/** The flag that each of the game's traits sets. @type {[number, string][]} */
const FLAGS = [
  [WATER, 'water'],
  [LAVA, 'lava'],
  [HARMFUL, 'hurts'],
  [HARMFUL, 'trap'],
  [CLIMBABLE, 'climbable'],
  [DOOR, 'door'],
  [FARMLAND, 'farmland'],
  [LEAVES, 'leaves'],
  [AWKWARD, 'awkward'],
  [SLIPPERY, 'slippery'],
  [HOLDS_DOWN, 'holds_down'],
]

/** The four ways out of a cell, in the order of their lanes; opposites differ in the last bit. */
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
]
const MIDDLE = 4
const WHOLE = 5
/** The part of a cell that a body sweeps, as [x0, z0, x1, z1]: to each side, standing in the middle, and all of it. */
const LANES = [
  [0.2, 0.2, 1, 0.8],
  [0, 0.2, 0.8, 0.8],
  [0.2, 0.2, 0.8, 1],
  [0.2, 0, 0.8, 0.8],
  [0.2, 0.2, 0.8, 0.8],
  [0, 0, 1, 1],
]

/**
 * @typedef {Pick<import('prismarine-block').Block, 'name' | 'type' | 'stateId' | 'metadata' | 'shapes' | 'boundingBox' | 'isWaterlogged' | 'getProperties'>} State
 *
 * @typedef {object} Traits
 * @property {State} state
 * @property {number} flags
 * @property {number[]} low Where the block begins in each lane; Infinity where the lane is free.
 * @property {number[]} high Where it ends; -Infinity where the lane is free.
 */

/** @param {State} state @returns {Traits} */
function traitsOf(state) {
  const named = FLAGS.reduce((flags, [flag, trait]) => (is(trait, state.name) ? flags | flag : flags), 0)
  return shaped(state, named | (state.isWaterlogged ? WATER : 0))
}

/** @param {State} state @param {number} flags @returns {Traits} */
function shaped(state, flags) {
  const inLanes = LANES.map(([x0, z0, x1, z1]) =>
    state.shapes.filter((shape) => shape[0] < x1 && shape[3] > x0 && shape[2] < z1 && shape[5] > z0),
  )
  return {
    state,
    flags,
    low: inLanes.map((shapes) => Math.min(...shapes.map((shape) => shape[1]))),
    high: inLanes.map((shapes) => Math.max(...shapes.map((shape) => shape[4]))),
  }
}

/** @param {State['shapes']} shapes @param {number} flags @returns {Traits} */
function standIn(shapes, flags) {
  const boundingBox = shapes.length ? 'block' : 'empty'
  return shaped({ name: '', type: -2, stateId: 0, metadata: 0, shapes, boundingBox, getProperties: () => ({}) }, flags)
}

const NOTHING = standIn([], 0)
const UNSEEN = standIn([[0, 0, 0, 1, 1, 1]], UNLOADED)

module.exports = {
  WATER,
  LAVA,
  HARMFUL,
  CLIMBABLE,
  DOOR,
  FARMLAND,
  LEAVES,
  AWKWARD,
  SLIPPERY,
  UNLOADED,
  HOLDS_DOWN,
  SIDES,
  MIDDLE,
  WHOLE,
  NOTHING,
  UNSEEN,
  traitsOf,
}
