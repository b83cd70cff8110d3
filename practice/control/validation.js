// Checks on what control requests carry.
/** @import { World } from '../engine/world' */
const { Vec3 } = require('vec3')
const { MAX_Y, MIN_Y } = require('../engine/chunks')
const { UserError } = require('../engine/errors')

const MOST_BLOCKS = 2_000_000
const WIDEST = 512

/** @param {unknown} given */
function pointOf(given) {
  if (
    !Array.isArray(given) ||
    given.length !== 3 ||
    !given.every((part) => Number.isFinite(part) && Math.abs(part) < 3e7)
  ) {
    throw new UserError(`A position is three numbers within the world, not ${JSON.stringify(given)}.`)
  }
  return new Vec3(given[0], given[1], given[2])
}

/** The point, once its chunk is loaded. @param {World} world @param {unknown} given */
async function loadedPoint(world, given) {
  const point = pointOf(given)
  await world.chunks.loadArea(point)
  return point
}

/** The cells between two corners, lowest layer first, once their chunks are loaded.
 * @param {World} world @param {unknown} from @param {unknown} to */
async function loadedCells(world, from, to) {
  const [a, b] = [pointOf(from).floored(), pointOf(to).floored()]
  const [low, high] = [a.min(b), a.max(b)]
  const size = high.minus(low).offset(1, 1, 1)
  if (low.y < MIN_Y || high.y > MAX_Y) throw new UserError(`Blocks lie between y ${MIN_Y} and ${MAX_Y}.`)
  if (size.volume() > MOST_BLOCKS || Math.max(size.x, size.z) > WIDEST) {
    throw new UserError(`A box may hold ${MOST_BLOCKS} blocks and be ${WIDEST} wide; split this one.`)
  }
  await world.chunks.loadArea(low, high)
  return (function* cells() {
    for (let y = low.y; y <= high.y; y++) {
      for (let z = low.z; z <= high.z; z++) for (let x = low.x; x <= high.x; x++) yield new Vec3(x, y, z)
    }
  })()
}

/** @param {unknown} given @param {string} what @param {number} low @param {number} high */
function wholeNumber(given, what, low, high) {
  if (typeof given === 'number' && Number.isInteger(given) && given >= low && given <= high) return given
  throw new UserError(`The ${what} is a whole number from ${low} to ${high}, not ${JSON.stringify(given)}.`)
}

module.exports = { loadedCells, loadedPoint, pointOf, wholeNumber }
