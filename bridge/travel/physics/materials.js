// What a block state does to a body that is on it or in it.
const { facts, is } = require('../../runtime/facts')

/** @typedef {import('../traits').State} State */
/** The world, as the physics asks for it. @typedef {{at(x: number, y: number, z: number): {state: State}}} Cells */
/**
 * @typedef {object} Material
 * @property {number} friction The share of its speed that a body keeps while it stands there.
 * @property {number} speed What is left of a body's speed after each tick there.
 * @property {number} jump Of the usual.
 * @property {number} bounce The share of a fall that it gives back.
 * @property {number[] | undefined} drag By axis, of a block that catches whoever is inside it.
 * @property {boolean} climbable
 * @property {'water' | 'lava' | undefined} fluid
 * @property {number} depth Of its fluid, where no more lies above.
 * @property {boolean} falling
 */

const FALLING_LEVEL = 8

/** @type {WeakMap<State, Material>} */
const known = new WeakMap()

/** @param {State} state @returns {Material} */
function read({ name, metadata, isWaterlogged }) {
  const level = name === 'water' || name === 'lava' ? metadata : 0
  const falling = level >= FALLING_LEVEL
  return {
    friction: 0.6,
    speed: 1,
    jump: 1,
    bounce: 0,
    drag: undefined,
    climbable: is('holds_a_climber', name),
    fluid: is('lava', name) ? 'lava' : isWaterlogged || is('water', name) ? 'water' : undefined,
    depth: (falling ? 8 : 8 - level) / 9,
    falling,
    ...Object.entries(facts.materials).find(([names]) => new RegExp(`^(?:${names})$`).test(name))?.[1],
  }
}

/** @param {Cells} cells @param {number} x @param {number} y @param {number} z */
function materialAt(cells, x, y, z) {
  const { state } = cells.at(Math.floor(x), Math.floor(y), Math.floor(z))
  let material = known.get(state)
  if (!material) {
    material = read(state)
    known.set(state, material)
  }
  return material
}

module.exports = { materialAt }
