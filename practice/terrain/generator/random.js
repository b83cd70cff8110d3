// Repeatable randomness. Each purpose at each place has its own stream, so chunks can be made in any order.

// @ts-expect-error The package has a CommonJS build, but types only for its ES module.
const { createNoise2D, createNoise3D } = require('simplex-noise')

/** @typedef {() => number} Random From 0 up to, but not including, 1. */

/** @param {Random} random @param {number} low @param {number} high @returns {number} a whole number, ends included */
function between(random, low, high) {
  return low + Math.floor(random() * (high - low + 1))
}

/** @template T @param {Random} random @param {T[]} choices */
function pick(random, choices) {
  return choices[Math.floor(random() * choices.length)]
}

/** @param {number} value */
function scramble(value) {
  value = Math.imul(value ^ (value >>> 16), 0x21f0aaad)
  value = Math.imul(value ^ (value >>> 15), 0x735a2d97)
  return value ^ (value >>> 15)
}

class SeededRandom {
  /** @param {string} seed */
  constructor(seed) {
    this.seed = seed
  }

  /** @param {string} purpose @returns {Random} */
  stream(purpose, chunkX = 0, chunkZ = 0) {
    let state = 0
    for (const letter of `${this.seed}/${purpose}/${chunkX}/${chunkZ}`) state = scramble(state + letter.charCodeAt(0))
    return () => {
      state = (state + 0x9e3779b9) | 0
      return (scramble(state) >>> 0) / 2 ** 32
    }
  }

  /** @param {string} purpose @param {number} size in blocks @returns {(x: number, z: number) => number} from -1 to 1 */
  field(purpose, size) {
    const random = this.stream(purpose)
    const noise = createNoise2D(random)
    // Simplex noise is 0 at its origin whatever the seed, which would put a river at every spawn.
    const [shiftX, shiftZ] = [random() * 256, random() * 256]
    return (x, z) => noise(x / size + shiftX, z / size + shiftZ)
  }

  /**
   * @param {string} purpose @param {number} width @param {number} height
   * @returns {(x: number, y: number, z: number) => number} from -1 to 1
   */
  volume(purpose, width, height) {
    const random = this.stream(purpose)
    const noise = createNoise3D(random)
    const shift = random() * 256
    return (x, y, z) => noise(x / width + shift, y / height, z / width - shift)
  }
}

module.exports = { SeededRandom, between, pick }
