// Winding tunnels where two noises are both near zero, caverns where a third is high, and lava at the bottom.
// Differs from the game: caves hold no water and have no biomes, and there are no springs.

const { LAYER, MIN_Y, indexOf } = require('../draft')
const { WATER_Y, lowestBeside } = require('./relief')

/** Noise is sampled at the corners of cubes this big, and blended inside them. */
const CELL = 4
const CORNERS = 16 / CELL + 1
const FLOOR_Y = MIN_Y + 5
/** The game floods every cave from here down. */
const LAVA_Y = -55
const ROOF = 7
const TUNNEL_WIDTH = 0.105
const CAVERN_THRESHOLD = 0.68

/** @typedef {(x: number, y: number, z: number) => number} Noise */

/** @param {Noise} noise @param {number} chunkX @param {number} chunkZ @param {number} levels */
function sampleCorners(noise, chunkX, chunkZ, levels) {
  const samples = new Float32Array(levels * CORNERS * CORNERS)
  let i = 0
  for (let y = 0; y < levels; y++) {
    for (let z = 0; z < CORNERS; z++) {
      for (let x = 0; x < CORNERS; x++) {
        samples[i++] = noise(chunkX * 16 + x * CELL, MIN_Y + y * CELL, chunkZ * 16 + z * CELL)
      }
    }
  }
  return samples
}

const CUBE = [0, 1, CORNERS, CORNERS + 1].flatMap((corner) => [corner, corner + CORNERS * CORNERS])

/** Whether the blend can lie between the bounds. @param {Float32Array} samples @param {number} cube @param {number} low @param {number} high */
function mayLieWithin(samples, cube, low, high) {
  let [above, below] = [false, false]
  for (let i = 0; i < CUBE.length; i++) {
    above ||= samples[cube + CUBE[i]] > low
    below ||= samples[cube + CUBE[i]] < high
  }
  return above && below
}

/** @param {Float32Array} samples @param {number} at @param {number} tx @param {number} tz */
function blendLevel(samples, at, tx, tz) {
  const near = samples[at] + (samples[at + 1] - samples[at]) * tx
  const far = samples[at + CORNERS] + (samples[at + CORNERS + 1] - samples[at + CORNERS]) * tx
  return near + (far - near) * tz
}

/** @param {Float32Array} samples @param {number} cube @param {number} tx @param {number} ty @param {number} tz */
function blend(samples, cube, tx, ty, tz) {
  return blendLevel(samples, cube, tx, tz) * (1 - ty) + blendLevel(samples, cube + CORNERS * CORNERS, tx, tz) * ty
}

/** The highest block that a cave may take, so that none drains a river. @param {import('./relief').Relief} relief @param {number} x @param {number} z */
function ceilingAt(relief, x, z) {
  const { height, breached } = relief(x, z)
  const lowest = Math.min(height, lowestBeside(relief, x, z))
  return breached && lowest >= WATER_Y ? height : lowest - ROOF
}

/** @param {import('.').Ingredients} ingredients @returns {import('.').Pass} */
function cavePass({ rng, relief, state }) {
  const hollows = rng.volume('caverns', 76, 34)
  /** @type {Noise[]} */
  const noises = [
    rng.volume('tunnels', 84, 46),
    rng.volume('crossing tunnels', 84, 46),
    (x, y, z) => hollows(x, y, z) - Math.max(0, y - 16) / 110,
  ]
  const [air, lava] = [state('air'), state('lava')]

  return ({ blocks }, chunkX, chunkZ) => {
    const ceilings = []
    for (let i = 0; i < LAYER; i++) ceilings.push(ceilingAt(relief, chunkX * 16 + (i & 15), chunkZ * 16 + (i >> 4)))
    const levels = Math.floor((Math.max(...ceilings) - MIN_Y) / CELL) + 1
    const [first, second, caverns] = noises.map((noise) => sampleCorners(noise, chunkX, chunkZ, levels + 1))

    for (let n = 0; n < levels * 16; n++) {
      const [cubeX, cubeY, cubeZ] = [n & 3, n >> 4, (n >> 2) & 3]
      const cube = (cubeY * CORNERS + cubeZ) * CORNERS + cubeX
      const tunnel =
        mayLieWithin(first, cube, -TUNNEL_WIDTH, TUNNEL_WIDTH) &&
        mayLieWithin(second, cube, -TUNNEL_WIDTH, TUNNEL_WIDTH)
      if (!tunnel && !mayLieWithin(caverns, cube, CAVERN_THRESHOLD, 2)) continue
      for (let i = 0; i < CELL ** 3; i++) {
        const x = cubeX * CELL + (i & 3)
        const y = MIN_Y + cubeY * CELL + (i >> 4)
        const z = cubeZ * CELL + ((i >> 2) & 3)
        if (y < FLOOR_Y || y > ceilings[z * 16 + x]) continue
        const tx = (x & 3) / CELL
        const ty = (y & 3) / CELL
        const tz = (z & 3) / CELL
        const hollow =
          (tunnel && blend(first, cube, tx, ty, tz) ** 2 + blend(second, cube, tx, ty, tz) ** 2 < TUNNEL_WIDTH ** 2) ||
          blend(caverns, cube, tx, ty, tz) > CAVERN_THRESHOLD
        if (hollow) blocks[indexOf(x, y, z)] = y <= LAVA_Y ? lava : air
      }
    }
  }
}

module.exports = { cavePass }
